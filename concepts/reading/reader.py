"""A reader takes texts and gives their opinions. It sees no rating, and no other review."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd

from concepts.reading.language import foreign
from concepts.reading.networks import base_model
from concepts.reading.networks.heads import IMPLIED_TERMS, OUTPUTS
from concepts.reading.networks.weights import FOLDER, read_weights
from concepts.reading.opinions import Calibration, decided, hinted
from concepts.reading.passages import Passages
from concepts.reading.quotes import quotes
from concepts.reading.terms.function_words import FUNCTION_WORDS

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

    from concepts.reading.networks.runtime import Network

ReaderName = Literal["careful", "quick"]
_POINTING_REACH = 3  # "this little clip tuner"


class Reading(NamedTuple):
    opinions: pd.DataFrame
    """A row for each feature (`named`) and for each opinion's own words, which may serve several features.

    review, named, start, end, polarity, confidence, opinion_start, opinion_end, strength, quote_start,
    quote_end; `implies`, what the opinion's words speak of, or ""; `itself`, whether
    "this" or "these" points at the feature; `capitalised`, in mid-sentence.
    """
    not_english: np.ndarray
    notices: frozenset[str] = frozenset()  # those that were left unread


class Reader:
    """Safe to share between threads. The network is loaded when it is first needed."""

    def __init__(self, name: ReaderName, folder: Path = FOLDER) -> None:
        self.name, self._path = name, folder / f"{name}.safetensors"

    @cached_property
    def version(self) -> str:
        return f"{self.name}-{hashlib.sha256(self._path.read_bytes()).hexdigest()[:12]}"

    @cached_property
    def parts(self) -> "tuple[CompiledTokenizer, Network, Calibration]":
        from concepts.reading.networks import graphs
        from concepts.reading.networks.runtime import Network

        weights, facts = read_weights(self._path)
        if self.name == "quick":
            tokenizer = base_model.compiled_tokenizer(weights["tokenizer"].tobytes())
            network = Network(lambda _: graphs.recurrent(weights))
        else:
            tokenizer = base_model.tokenizer()
            network = Network(partial(graphs.transformer, weights | {"words": base_model.word_table()}))
        return tokenizer, network, Calibration(**facts["calibration"])

    def outputs(self, texts: Sequence[str]) -> tuple[Passages, np.ndarray]:
        """The texts' words, and what the network says of each."""
        tokenizer, network, _ = self.parts
        passages = Passages(texts, tokenizer)
        bounds = list(pairwise(passages.windows().tolist()))
        windows = [passages.window_pieces(*each) for each in bounds]
        outputs = np.empty((len(passages), OUTPUTS), np.float32)
        for number, of_pieces in network([pieces for pieces, _ in windows]):
            outputs[slice(*bounds[number])] = of_pieces[windows[number][1]]
        return passages, outputs

    def read(self, texts: Sequence[str]) -> Reading:
        # A full stop of its own gives every batch a word, so no step has an empty case.
        passages, outputs = self.outputs([*texts, "."])
        foreign_texts, foreign_words = foreign(passages)
        found = decided(hinted(passages, outputs), self.parts[2])
        found = found[~foreign_words[found["first"]] & (passages.text[found["first"]] < len(texts))]
        return Reading(_with_offsets(passages, found), np.flatnonzero(foreign_texts))


@cache
def reader_named(name: ReaderName) -> Reader:
    return Reader(name)


def _with_offsets(passages: Passages, found: pd.DataFrame) -> pd.DataFrame:
    first, stop, opinion_first, opinion_stop, polarity = (
        found[name].to_numpy() for name in ("first", "stop", "opinion_first", "opinion_stop", "polarity")
    )
    polarities = np.zeros(len(passages), np.int8)
    polarities[opinion_first[polarity != 0]] = polarity[polarity != 0]
    quoted = quotes(
        passages, np.minimum(first, opinion_first), np.maximum(stop, opinion_stop), polarity, polarities
    )
    has_words = (found["opinion"] >= 0).to_numpy() & (polarity != 0)
    is_taken = found["opinion"].isin(found["opinion"][found["named"] & has_words])
    # A second opinion of a feature adds nothing, unless its words imply a term.
    verdict = passages.sentence[first] * 2 + (polarity > 0)
    is_said = np.isin(verdict, verdict[found["named"] & (polarity != 0)])
    adds = found["named"] | is_taken | found["names_nothing"] | ~is_said | (found["implies"] > 0)
    opens_sentence = first == passages.sentence_starts[passages.sentence[first]]
    table = pd.DataFrame(
        {
            "review": passages.text[first],
            "named": found["named"],
            "start": passages.start[first],
            "end": passages.end[stop - 1],
            "polarity": polarity,
            "confidence": found["confidence"],
            "opinion_start": passages.start[opinion_first] * has_words,
            "opinion_end": passages.end[opinion_stop - 1] * has_words,
            "strength": (quoted.fitness * found["confidence"]).round(3),
            "quote_start": passages.start[quoted.first],
            "quote_end": passages.end[quoted.stop - 1],
            "implies": np.array([term or "" for term in IMPLIED_TERMS], object)[found["implies"]],
            "itself": _is_pointed_at(passages, first),
            "capitalised": passages.is_capitalised[stop - 1] & ~(opens_sentence & (stop - first == 1)),
        }
    )
    return table[adds].sort_values(["review", "start"], kind="stable", ignore_index=True)


def _is_pointed_at(passages: Passages, first: np.ndarray) -> np.ndarray:
    place = np.arange(len(passages))
    is_bound = passages.among(FUNCTION_WORDS) | passages.where(lambda word: not word[0].isalnum())
    bound = np.maximum.accumulate(np.where(is_bound, place, 0))[(first - 1).clip(min=0)]
    return passages.among({"this", "these"})[bound] & (first - bound <= _POINTING_REACH) & (bound < first)
