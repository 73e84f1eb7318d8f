"""Ranking the pages of a library against a corpus."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from basics import limits
from basics.errors import InputError
from ranking.ensemble import Normalisation, Ranking, rank
from ranking.pages.graph import PageGraph
from ranking.pages.metrics import METRICS
from ranking.pages.presets import PRESETS
from ranking.shapes import (
    Distribution,
    RankedEntry,
    choose_preset,
    distribution,
    metric_parts,
    reweigh,
)
from workflows.pages.library import PageLibrary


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
    compare: list[str] = []
    sample: int = Field(0, ge=0, le=limits.LIST_LENGTH)
    user: str | None = None


class PlacedEntry(RankedEntry):
    place: int = Field(description="Its place among all candidates, from 1, before any diversity")


class SimilarPages(BaseModel):
    corpus: list[str] = Field(description="The pages that the titles turned out to name")
    preset: str
    normalisation: Normalisation
    weights: dict[str, float]
    diversity: float
    personal: bool = Field(description="Whether the user's feedback or settings shaped the list")
    bottom: bool = Field(description="Whether the list starts from the lowest score")
    candidates: int = Field(description="How many pages were ranked")
    not_loaded: int = Field(description="Candidates that were left out, being only the targets of links")
    items: list[RankedEntry]
    compared: list[PlacedEntry] = Field(description="The pages asked about, wherever they stand")
    distribution: Distribution | None = Field(description="For plots, if a sample was asked for")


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
        self._compared = list(dict.fromkeys(map(library.number, options.compare)))

    def rank(self, corpus: np.ndarray) -> SimilarPages:
        graph, options = self._graph, self._options
        allowed = self._allowed.copy()
        allowed[corpus] = False
        for page in self._compared:
            if not allowed[page]:
                raise InputError(
                    f"{graph.titles[page]!r} has no place to compare: it is in the corpus, was rejected, or "
                    "is not among the candidates. Compare a candidate."
                )
        scores = _Scores(graph, corpus, allowed.nonzero()[0], self._weights, self._normalisation)
        return SimilarPages(
            corpus=[graph.titles[page] for page in corpus],
            preset=options.preset,
            normalisation=self._normalisation,
            weights=self._weights,
            diversity=options.diversity,
            personal=self._personal,
            bottom=options.bottom,
            candidates=len(scores.candidates),
            not_loaded=self._not_loaded,
            items=scores.entries(scores.ranked(options.top, options.bottom, options.diversity)),
            compared=scores.placed(self._compared) if self._compared else [],
            distribution=scores.sampled(options.sample) if options.sample else None,
        )


class _Scores:
    """One corpus's candidates, measured once."""

    def __init__(
        self,
        graph: PageGraph,
        corpus: np.ndarray,
        candidates: np.ndarray,
        weights: Mapping[str, float],
        normalisation: Normalisation,
    ) -> None:
        self.candidates = candidates
        self._graph = graph
        self._weights = weights
        self._normalisation = normalisation
        self._measures = {name: METRICS[name].measure(graph, corpus) for name in weights}

    def ranked(self, top: int, bottom: bool = False, diversity: float = 0) -> Ranking:
        return rank(
            {name: measure.values[self.candidates] for name, measure in self._measures.items()},
            self._weights,
            self._normalisation,
            top,
            bottom=bottom,
            diversity=diversity,
            likeness=lambda pool: self._graph.likeness(self.candidates[pool]),
            top_heavy=[name for name in self._measures if METRICS[name].top_heavy],
        )

    def entries(self, ranking: Ranking) -> list[RankedEntry]:
        pages = self.candidates[ranking.chosen].tolist()
        parts = metric_parts(ranking, lambda name, place: self._measures[name].evidence(pages[place]))
        return [
            RankedEntry(id=self._graph.titles[page], score=score, metrics=metrics)
            for page, score, metrics in zip(pages, ranking.score.tolist(), parts, strict=True)
        ]

    def placed(self, pages: Sequence[int]) -> list[PlacedEntry]:
        places = np.argsort(self._whole.chosen)[np.searchsorted(self.candidates, pages)]
        entries = zip(places.tolist(), self.entries(self._whole.at(places)), strict=True)
        return [PlacedEntry(place=place + 1, **dict(entry)) for place, entry in entries]

    def sampled(self, size: int) -> Distribution:
        return distribution(self._whole, size, lambda position: self._graph.titles[self.candidates[position]])

    @cached_property
    def _whole(self) -> Ranking:
        return self.ranked(len(self.candidates))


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
