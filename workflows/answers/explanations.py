"""Why an item suits a user: the active model, applied to the graph as it stands."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence

from basics import limits
from basics.errors import InputError, LimitError
from concepts.languages.language import LANGUAGES
from evidence.thresholds import CAVEATS
from explain.comparison import Comparison, comparison_of
from explain.explainer import Explainer, ExplainOptions
from explain.highlights import POINTS, Highlights, highlights_of
from explain.pairs import Pair
from explain.saving import as_saved
from explain.shapes import Explanation
from graph.connection import batches
from graph.queries.saved_answers import save_explanations
from workflows.answers.records import PAIRS_AT_ONCE, read_pairs
from workflows.workspace.database import browser_url
from workflows.workspace.workspace import Workspace


def explain_pairs(
    workspace: Workspace, pairs: Iterable[Pair], options: ExplainOptions | None = None
) -> Iterator[Explanation]:
    """An answer for each (user, item), in order. Without a user it says what the item is praised for."""
    options = options or ExplainOptions()
    if not 1 <= options.top <= limits.REASONS or not 0 <= options.quotes <= limits.QUOTES:
        raise LimitError(f"Ask for 1 to {limits.REASONS} reasons, with up to {limits.QUOTES} quotes each.")
    if not 0 <= options.caveats <= limits.CAVEATS:
        raise LimitError(f"Ask for 0 to {limits.CAVEATS} caveats.")
    if not 0 <= options.specificity <= limits.SPECIFICITY:
        raise LimitError(f"Ask for a specificity from 0 to {limits.SPECIFICITY}.")
    for block in batches(pairs, PAIRS_AT_ONCE):
        explainer = explainer_of(workspace, block, options)
        yield from _saved(workspace, explainer) if options.save else explainer.answers()


def compare(
    workspace: Workspace,
    user: str | None,
    items: list[str],
    top: int = 10,
    quotes: int = 1,
    interests: Mapping[str, float] | None = None,
    wishes: str = "",
) -> Comparison:
    if len(set(items)) != 2 or len(items) != 2:
        raise InputError("Name two different items to compare.")
    options = ExplainOptions(quotes=quotes, interests=interests or {}, wishes=wishes)
    return comparison_of(explainer_of(workspace, [(user, item) for item in items], options), top, quotes)


def highlights(
    workspace: Workspace, user: str | None, item: str, caveats: int = CAVEATS, language: str = ""
) -> Highlights:
    """A page in a language that whytree does not speak gets the shop's."""
    language = language if language.partition("-")[0].lower() in LANGUAGES else ""
    pairs = [(each, item) for each in dict.fromkeys([None, user])]
    return highlights_of(
        explainer_of(
            workspace,
            pairs,
            ExplainOptions(top=POINTS, quotes=2, caveats=caveats, links=False, language=language),
        )
    )


def explainer_of(workspace: Workspace, asked: Sequence[Pair], options: ExplainOptions) -> Explainer:
    pairs = read_pairs(workspace, asked, options.interests, options.wishes)
    return Explainer(pairs, options, browser_url(workspace) if options.links else None)


def _saved(workspace: Workspace, explainer: Explainer) -> list[Explanation]:
    answers, now = list(explainer.answers()), int(time.time())
    users = (explainer.users.ids[user] for user in explainer.pairs.u)
    save_explanations(
        workspace.writable_graph(), [as_saved(*each, now) for each in zip(users, answers, strict=True)]
    )
    return answers
