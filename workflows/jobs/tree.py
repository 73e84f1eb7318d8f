"""Building the workspace's concept tree, and showing it."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel, Field

from basics.errors import InputError, UnavailableError
from basics.progress import Progress, silent
from concepts.hierarchy.builder import build_tree
from concepts.hierarchy.built import Built
from concepts.hierarchy.edits import Edits
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.hierarchy.term_use import PASSAGES, TermUse
from concepts.hierarchy.translation import LEAST_FOR_A_KIND, Translation
from concepts.text_vectors import Passage
from concepts.tree import ConceptTree, Relation
from graph.connection import Database
from graph.queries import concept_tree
from graph.queries.concept_tree import StoredTerm
from graph.queries.identity import fingerprint
from graph.state import ATLAS, read_state, write_state
from workflows.jobs.tree_state import TAXONOMY_KEY, TreeState, lone_root, read_taxonomy_parents
from workflows.workspace.workspace import Workspace

if TYPE_CHECKING:
    from loaders.shops.taxonomies import Taxonomy

PATIENCE_SECONDS = 3  # enough for another post, and not for a load


class TreeReport(BaseModel):
    concepts: int
    notes: list[str] = []


class TreeConcept(BaseModel):
    id: str
    name: str
    parent: str | None = Field(description="Null for the root only.")
    relation: Relation | None = Field(description="What it is of its parent. Null for the root only.")
    level: int = Field(description="1 for a leaf, and one more than its highest child for a parent.")
    terms: list[str] = Field(description="The words that count as this concept.")
    mentions: int = Field(description="Of this concept and all beneath it.")


def rebuild_tree(
    workspace: Workspace,
    taxonomy: "Taxonomy | None",
    progress: Progress = silent,
    anew: bool = False,
    posted: bool = False,
) -> TreeReport:
    """Give the graph's new terms their places, and keep every edit. Call it under `exclusive()`.

    What is placed stays, unless the tree is built `anew`, or the taxonomy or the shop's atlas has changed.
    """
    database = workspace.writable_graph()
    if taxonomy is not None:
        write_state(database, TAXONOMY_KEY, json.dumps(taxonomy.parents, sort_keys=True))
    stored = TreeState.read(database)
    try:
        seen = stored.tree_in(database) if stored else lone_root()
        state = stored.adopting(seen) if stored else TreeState(Built(seen), Edits())
    except InputError as error:
        unchanged = stored.tree() if stored else lone_root()
        return TreeReport(concepts=len(unchanged), notes=[f"Warning: the tree was not rebuilt. {error}"])

    parents, own_atlas = read_taxonomy_parents(database), read_state(database, ATLAS) or ""
    stored_terms, digest, notes = concept_tree.read_terms(database), fingerprint(parents, own_atlas), []
    translation = _translation(database, stored_terms, state.translation.uses if posted else None)
    terms = _in_english(stored_terms)
    anew, grown, built_from = anew or digest != state.built_from, state.grown, state.built_from
    new = [term for term in terms if anew or not grown.has_seen(term)]
    if anew or new or grown.whole.concept_of_term.keys() - terms.keys():
        progress("Building the tree", 0, None)
        # The other terms' passages help to place the new ones, but a post cannot wait for them.
        passages = concept_tree.read_passages(database, list(terms) if new and not posted else new, PASSAGES)
        uses = [TermUse.of(id, term.forms, term.mentions, passages.get(id, [])) for id, term in terms.items()]
        uses = [
            replace(use, passages=(Passage("", use.term, ""),)) if use.term in translation.unused else use
            for use in uses
        ]
        grown = build_tree(uses, parents, own_atlas, None if anew else grown).with_ids_of(grown.whole)
        notes, built_from = list(grown.notes), "" if grown.provisional else digest
    if grown is not state.grown or translation != state.translation:
        state = TreeState(grown, state.edits, built_from, translation)
        state = replace(state, edits=state.edits.aligned_with(state.built, grown.given))
    if state is not stored or state.tree().concepts != seen.concepts:
        seen = state.write(
            database, seen if stored else None, at_once=posted and state.tree().concepts != seen.concepts
        )
    return TreeReport(concepts=len(seen), notes=notes)


def _translation(
    database: Database, terms: dict[str, StoredTerm], uses: dict[str, dict[str, int]] | None
) -> Translation:
    """A post cannot wait for the `uses` to be counted again."""
    english = {id: term.english for id, term in terms.items() if term.english}
    kinds = {
        id: english[id] for id in english if terms[id].is_kind and terms[id].mentions >= LEAST_FOR_A_KIND
    }
    twins, unused = (
        {id: english[id] for id in english if id not in kinds},
        sorted({*english.values()} - terms.keys()),
    )
    return Translation(twins, kinds, unused, (uses or concept_tree.read_uses(database)) if english else {})


def _in_english(terms: dict[str, StoredTerm]) -> dict[str, StoredTerm]:
    """With the mentions of the other languages' terms added to their twins'."""
    mentions = Counter[str]()
    for id, term in terms.items():
        mentions[term.english or id] += term.mentions
    return {id: StoredTerm(terms[id].forms if id in terms else [id], count) for id, count in mentions.items()}


def place_posted_terms(workspace: Workspace, terms: list[str]) -> None:
    """So that answers count a term from its first review on. While a job runs, the next one does it."""
    if unplaced := concept_tree.unplaced_terms(workspace.graph, terms):
        state = TreeState.read(workspace.graph)
        if not (state and all(map(state.has_seen, unplaced))):
            with suppress(UnavailableError), workspace.exclusive(PATIENCE_SECONDS):
                rebuild_tree(workspace, None, posted=True)


def current_tree(workspace: Workspace) -> ConceptTree:
    """The tree that the next `train` uses, with analysts' edits. Raises InputError if they broke it."""
    state = TreeState.read(workspace.graph)
    return state.tree_in(workspace.graph) if state else lone_root()


def taxonomy_terms(workspace: Workspace) -> list[str]:
    """The words of the taxonomy that an earlier load supplied."""
    return taxonomy_words(read_taxonomy_parents(workspace.graph))


def describe_tree(workspace: Workspace) -> list[TreeConcept]:
    return in_reading_order(current_tree(workspace), concept_tree.read_terms(workspace.graph))


def in_reading_order(tree: ConceptTree, terms: dict[str, StoredTerm]) -> list[TreeConcept]:
    """Each concept before those beneath it, and the most mentioned of siblings first."""
    stored = [[terms[term] for term in concept.terms if term in terms] for concept in tree.concepts]
    mentions = tree.roll_up(np.array([sum(term.mentions for term in own) for own in stored])).tolist()
    order = sorted(range(len(tree)), key=lambda number: [(-mentions[n], n) for n in tree.path(number)])
    return [
        TreeConcept(
            id=tree.ids[number],
            name=tree.names[number],
            parent=tree.concepts[number].parent,
            relation=None if number == tree.root else tree.concepts[number].relation,
            level=int(tree.level[number]),
            terms=sorted({*tree.concepts[number].terms, *(f for term in stored[number] for f in term.forms)}),
            mentions=mentions[number],
        )
        for number in order
    ]
