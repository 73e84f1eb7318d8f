"""Pages like a corpus, for anyone or for one user."""

from collections.abc import Iterator, Sequence

from ranking.pages.metrics import METRICS
from ranking.pages.presets import PRESETS
from ranking.shapes import MetricDescription, RankingChoices, choose_preset, ranking_choices
from workflows.answers.lists.preferences import Preferences, user_preferences
from workflows.pages.library import PageLibrary, page_library
from workflows.pages.ranking import PageOptions, PageRanker, SimilarPages
from workflows.workspace.workspace import Workspace


def similar_pages(
    workspace: Workspace, corpora: Sequence[Sequence[str]], options: PageOptions
) -> Iterator[SimilarPages]:
    """An answer for each corpus. Every title is checked before the first answer is made."""
    library = page_library(workspace)
    preferences = user_preferences(workspace, options.user, "pages") if options.user else Preferences.of(None)
    ranker = page_ranker(library, options, preferences)
    return map(ranker.rank, [library.corpus(titles) for titles in corpora])


def page_ranker(library: PageLibrary, options: PageOptions, preferences: Preferences) -> PageRanker:
    options = preferences.completed(options)
    weights = preferences.weights(choose_preset(PRESETS, options.preset))
    return PageRanker(library, options, weights, preferences.rejected)


def page_choices() -> RankingChoices:
    described = (
        MetricDescription(name=name, label=metric.label, description=metric.description)
        for name, metric in METRICS.items()
    )
    return ranking_choices(described, PRESETS)
