"""A reader takes texts and gives their opinions. It sees no rating, and no other review."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from concepts.languages.identify import language_of
from concepts.languages.language import ENGLISH, Language
from concepts.reading.doubts import QUICK_SHARE, doubtful_sentences
from concepts.reading.networks.base_model import ENGLISH_BASE, MULTILINGUAL_BASE, Tokenizer
from concepts.reading.networks.heads import IMPLIED_TERMS, OUTPUTS
from concepts.reading.networks.weights import FOLDER, read_weights
from concepts.reading.opinions import Calibration, decided, hinted
from concepts.reading.passages import Passages
from concepts.reading.quotes import quotes

if TYPE_CHECKING:
    from concepts.reading.networks.runtime import Network

ReaderName = Literal["careful", "quick"]
"""Of English. Other languages have one reader."""
MULTILINGUAL = "multilingual"
_EDITION = b"3"  # of the code around the weights
_POINTING_REACH = 3  # "this little clip tuner"
_FEWEST_TO_IDENTIFY = 4  # words and marks of a sentence


class Reader:
    """Safe to share between threads. The network is loaded when it is first needed."""

    def __init__(self, name: str, folder: Path = FOLDER) -> None:
        self.name, self._path = name, folder / f"{name}.safetensors"

    @cached_property
    def version(self) -> str:
        """It changes with whatever changes a reading."""
        sifter = reader_named("quick").version.encode() if self.name == "careful" else b""
        return f"{self.name}-{hashlib.sha256(self._path.read_bytes() + sifter + _EDITION).hexdigest()[:12]}"

    @cached_property
    def parts(self) -> "tuple[Tokenizer, Network, Calibration]":
        from concepts.reading.networks import graphs
        from concepts.reading.networks.runtime import Network

        weights, facts = read_weights(self._path)
        if self.name == "quick":
            tokenizer = Tokenizer.of(weights["tokenizer"].tobytes())
            network = Network(lambda _: graphs.recurrent(weights), weights["words"])
        else:
            base = MULTILINGUAL_BASE if self.name == MULTILINGUAL else ENGLISH_BASE
            tokenizer = base.tokenizer
            weights = base.weights() | weights if base.is_multilingual else weights
            network = Network(partial(graphs.transformer, weights), base.word_table)
        return tokenizer, network, Calibration(**facts["calibration"])

    def outputs(self, texts: Sequence[str], language: Language = ENGLISH) -> tuple[Passages, np.ndarray]:
        """The texts' words, and what the network says of each."""
        passages = Passages(texts, self.parts[0], language)
        if self.name != "careful":
            return passages, self._said_of(passages)
        outputs = reader_named("quick")._said_of(passages)  # the two share their pieces
        doubtful = doubtful_sentences(passages, outputs)
        words, closer = doubtful[passages.sentence], self._said_of(passages.only(doubtful))
        outputs[words] = QUICK_SHARE * outputs[words] + (1 - QUICK_SHARE) * closer
        return passages, outputs

    def unsifted_outputs(self, text: str) -> np.ndarray:
        """Of this reader's network alone. The quick one finds no opinion in a few bare words."""
        return self._said_of(Passages([text], self.parts[0], ENGLISH))

    def _said_of(self, passages: Passages) -> np.ndarray:
        bounds = list(pairwise(passages.windows().tolist()))
        windows = [passages.window_pieces(*each) for each in bounds]
        outputs = np.empty((len(passages), OUTPUTS), np.float32)
        for number, of_pieces in self.parts[1]([pieces for pieces, _ in windows]):
            outputs[slice(*bounds[number])] = of_pieces[windows[number][1]]
        return outputs

    def read(self, texts: Sequence[str], language: Language = ENGLISH) -> pd.DataFrame:
        """A row for each feature (`named`) and for each opinion's words, which may serve several features.

        review, named, start, end, polarity, confidence, opinion_start, opinion_end, strength, quote_start,
        quote_end; `implies`, what the opinion's words speak of, or ""; `itself`, whether
        "this" or "these" points at the feature; `capitalised`, in mid-sentence.
        """
        # A full stop of its own gives every batch a word, so no step has an empty case.
        passages, outputs = self.outputs([*texts, "."], language)
        found = decided(hinted(passages, outputs), self.parts[2])
        found = found[passages.text[found["first"]] < len(texts)]
        if language is ENGLISH:
            sentence = passages.sentence[found["first"]]
            found = found[~np.isin(sentence, _in_another_language(passages, np.unique(sentence)))]
        return _with_offsets(passages, found)


@cache
def reader_named(name: str) -> Reader:
    return Reader(name)


def _in_another_language(passages: Passages, sentences: np.ndarray) -> list[int]:
    """Among those of an English text. One with two of English's function words needs no closer look."""
    is_english = passages.among(ENGLISH.words("function_words")) & (passages.end - passages.start > 2)
    starts, signs = passages.sentence_starts, np.bincount(passages.sentence, is_english)
    doubtful = sentences[(signs[sentences] < 2) & (np.diff(starts)[sentences] >= _FEWEST_TO_IDENTIFY)]
    first, last = starts[doubtful], starts[doubtful + 1] - 1
    places = zip(
        doubtful.tolist(), passages.text[first], passages.start[first], passages.end[last], strict=True
    )
    return [
        sentence
        for sentence, text, start, end in places
        if language_of(passages.texts[text][start:end], ENGLISH.code) != ENGLISH.code
    ]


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
    function_words, pointers = map(passages.language.words, ("function_words", "pointers"))
    is_bound = passages.among(function_words | pointers) | passages.where(lambda word: not word[0].isalnum())
    bound = np.maximum.accumulate(np.where(is_bound, place, 0))[(first - 1).clip(min=0)]
    return passages.among(pointers)[bound] & (first - bound <= _POINTING_REACH) & (bound < first)
