"""whytree's own variants in a trial."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from concepts.hierarchy.outline import Outline
from concepts.tree import ConceptTree
from evaluation.trial import LIST_LENGTH, REASONS, Answers, Trial
from explain.choice import weigh
from explain.rivalry import Rivalry
from explain.scorer import Scorer
from model.config import ModelConfig
from ranking.products.fitting import fit_ranking
from ranking.products.ranker import ProductRanker


def answers_of(trial: Trial, config: ModelConfig, device: str, with_lists: bool = True) -> Answers:
    """Validation reviews only decide when to stop. The lists are those of `recommend`'s ensemble."""
    from gnn.training import fit

    data, train, test = trial.data, trial.train, trial.test
    corpus, validation = trial.untested
    vectors = trial.text_vectors
    started = perf_counter()
    fitted = fit(
        corpus,
        trial.tree,
        data.catalogue,
        config,
        seed=trial.seed,
        device=device,
        validation=validation,
        text_vectors=vectors,
    )
    seconds = perf_counter() - started
    scorer = Scorer(trial.tree, fitted.header, fitted.arrays)
    users, items = scorer.encode_users(train.user_records()), scorer.encode_items(train.item_records())
    lists = None
    if with_lists and trial.wanted:
        ranking = fit_ranking(
            train, data.catalogue, data.purchases, scorer, texts=trial.train_texts, seed=trial.seed
        )
        lists = list(
            ProductRanker(*ranking).top_items(scorer, train, data.purchases, trial.asked, LIST_LENGTH)
        )
    pairs = users, items, test.user, test.item
    topics = [scorer.topics(*pairs, LIST_LENGTH, new)[0] for new in (False, True)]
    rivals = map(Rivalry.fit(train, data.catalogue, trial.tree).of, range(train.item_count))
    weighed = weigh(scorer, items, trial.evidence, rivals)
    reasons = scorer.reasons(users, weighed, test.user, test.item, REASONS)[0]
    return Answers(seconds, scorer.ratings(*pairs), lists, reasons, topics)


def flat_tree_answers(trial: Trial, config: ModelConfig, device: str, with_lists: bool = True) -> Answers:
    """With every concept directly under the root. The reasons are still judged on the real tree."""
    flat = flattened(trial.tree)
    answers = answers_of(on_tree(trial, flat), config, device, with_lists)
    back = renumbering(flat, trial.tree)
    return answers._replace(
        reasons=back[answers.reasons], topics=[back[each] for each in answers.topics or []]
    )


def flattened(tree: ConceptTree) -> ConceptTree:
    outline = Outline.of(tree)
    outline.parents = dict.fromkeys(outline.parents, outline.root)
    return outline.tree()


def on_tree(trial: Trial, tree: ConceptTree) -> Trial:
    """`tree` has the same concepts, in other places."""
    corpus = trial.data.corpus
    concept = renumbering(trial.tree, tree)[corpus.mention_concept]
    order = np.lexsort((concept, corpus.mention_review))
    corpus = replace(corpus, mention_concept=concept[order], mention_polarity=corpus.mention_polarity[order])
    return replace(trial, tree=tree, data=replace(trial.data, corpus=corpus))


def renumbering(source: ConceptTree, target: ConceptTree) -> np.ndarray:
    """Its last entry keeps the padding of -1."""
    return np.array([*(target.number[id] for id in source.ids), -1], np.int32)
