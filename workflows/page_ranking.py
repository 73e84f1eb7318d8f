"""Ranking the pages of a library against a corpus."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from loaders import limits
from ranking.ensemble import Normalisation, rank
from ranking.page_metrics import METRICS
from ranking.page_presets import PRESETS
from workflows.page_library import PageLibrary
from workflows.rankings import RankedEntry, choose_preset, metric_parts, reweigh


class PageOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    top: int = Field(10, ge=1, le=limits.LIST_LENGTH)
    bottom: bool = False
    preset: str = "default"
    weights: dict[str, float] = {}
    normalisation: Normalisation | None = None
    diversity: float = Field(0, ge=0, le=1)
    candidates: list[str] | None = None
    candidates_from: str | None = None
    user: str | None = None


class SimilarPages(BaseModel):
    corpus: list[str] = Field(description="The pages that the titles turned out to name")
    preset: str
    normalisation: Normalisation
    weights: dict[str, float]
    personal: bool = Field(description="Whether the user's feedback or settings shaped the list")
    bottom: bool = Field(description="Whether the list starts from the lowest score")
    candidates: int = Field(description="How many pages were ranked")
    not_loaded: int = Field(description="Candidates that were left out, being only the targets of links")
    items: list[RankedEntry]


class PageRanker:
    """One set of options, checked and ready for any number of corpora."""

    def __init__(
        self,
        library: PageLibrary,
        options: PageOptions,
        user_weights: Mapping[str, float] | None = None,
        rejected: Collection[str] = (),
    ) -> None:
        preset = choose_preset(PRESETS, options.preset)
        self._graph = library.graph
        self._options = options
        self._normalisation = options.normalisation or preset.normalisation
        self._weights = reweigh(user_weights or preset.weights, options.weights, METRICS)
        self._personal = bool(rejected) or user_weights not in (None, preset.weights)
        self._allowed, self._not_loaded = _candidates(library, options)
        self._allowed[[self._graph.number[id] for id in rejected if id in self._graph.number]] = False

    def rank(self, corpus: np.ndarray) -> SimilarPages:
        graph, options = self._graph, self._options
        allowed = self._allowed.copy()
        allowed[corpus] = False
        candidates = allowed.nonzero()[0]
        measures = {name: METRICS[name].measure(graph, corpus) for name in self._weights}
        ranking = rank(
            {name: measure.values[candidates] for name, measure in measures.items()},
            self._weights,
            self._normalisation,
            options.top,
            bottom=options.bottom,
            diversity=options.diversity,
            likeness=lambda pool: graph.likeness(candidates[pool]),
            top_heavy=[name for name in measures if METRICS[name].top_heavy],
        )
        chosen = candidates[ranking.chosen].tolist()
        parts = metric_parts(ranking, lambda name, place: measures[name].evidence(chosen[place]))
        return SimilarPages(
            corpus=[graph.titles[page] for page in corpus],
            preset=options.preset,
            normalisation=self._normalisation,
            weights=self._weights,
            personal=self._personal,
            bottom=options.bottom,
            candidates=len(candidates),
            not_loaded=self._not_loaded,
            items=[
                RankedEntry(id=graph.titles[page], score=score, metrics=metrics)
                for page, score, metrics in zip(chosen, ranking.score.tolist(), parts, strict=True)
            ],
        )


def _candidates(library: PageLibrary, options: PageOptions) -> tuple[np.ndarray, int]:
    """Which pages may be ranked, and how many of those asked for are stubs."""
    count = len(library.graph)
    if options.candidates is None and options.candidates_from is None:
        return np.ones(count, bool), 0
    numbers: Sequence[int | None] = [library.find(title) for title in dict.fromkeys(options.candidates or ())]
    if options.candidates_from is not None:
        numbers = [*numbers, *library.graph.links.of(library.number(options.candidates_from)).tolist()]
    loaded = [number for number in numbers if number is not None and number < count]
    allowed = np.zeros(count, bool)
    allowed[loaded] = True
    return allowed, len(numbers) - len(loaded)
