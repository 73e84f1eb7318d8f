"""Labelled reviews as windows with a target for each head, and the loss against them."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from concepts.reading.networks.base_model import Tokenizer
from concepts.reading.networks.heads import BEGINS, CONTINUES, HEADS, OUTSIDE, POINTER_WIDTH
from concepts.reading.passages import Passages
from concepts.reading.training.labels import Labelled, Span, by_language

UNKNOWN = -100
Window = dict[str, torch.Tensor]
"""`pieces` [pieces], and for each word its `place` among them, its `sentence_number` and the targets."""

_CLASS_WEIGHTS = {
    "feature": 3.0,
    "feature_polarity": 0.6,
    "opinion": 1.5,
    "opinion_polarity": 0.5,
    "unnamed": 0.2,
    "implies": 0.4,
}
_SENTENCE_WEIGHT, _POINTER_WEIGHT = 2.5, 0.2


def words_in(passages: Passages, text: int, span: Span) -> slice:
    first, stop = np.searchsorted(passages.text, [text, text + 1])
    return slice(
        int(first + np.searchsorted(passages.end[first:stop], span[0], "right")),
        int(first + np.searchsorted(passages.start[first:stop], span[1])),
    )


def labelled_windows(reviews: Sequence[Labelled], tokenizer: Tokenizer) -> list[Window]:
    return [
        window
        for language, own in by_language(reviews).items()
        for window in _windows(own, Passages([review.text for review in own], tokenizer, language))
    ]


def _windows(reviews: Sequence[Labelled], passages: Passages) -> list[Window]:
    targets = _targets(reviews, passages)
    windows = []
    for first, stop in pairwise(passages.windows().tolist()):
        pieces, place = passages.window_pieces(first, stop)
        window = {name: values[first:stop] for name, values in targets.items()}
        pointer = window["pointer"]
        window["pointer"] = np.where((first <= pointer) & (pointer < stop), pointer - first, UNKNOWN)
        number = passages.sentence[first:stop] - passages.sentence[first]
        window |= {"pieces": pieces, "place": place, "sentence_number": number}
        windows.append({name: torch.tensor(values) for name, values in window.items()})
    return windows


def _targets(reviews: Sequence[Labelled], passages: Passages) -> dict[str, np.ndarray]:
    targets = {name: np.full(len(passages), UNKNOWN) for name in (*_CLASS_WEIGHTS, "pointer")}
    targets["feature"][:] = OUTSIDE
    targets["opinion"][np.array([review.marks_opinion_words for review in reviews])[passages.text]] = OUTSIDE
    sentences = np.zeros((len(passages.sentence_starts), 2), np.int64)

    def mark(name: str, text: int, span: Span | None, polarity: int) -> slice | None:
        words = words_in(passages, text, span) if span else None
        if words is None or words.start >= words.stop:
            return None
        targets[name][words] = CONTINUES
        targets[name][words.start] = BEGINS
        targets[f"{name}_polarity"][words] = polarity + 1
        return words

    for text, review in enumerate(reviews):
        # A feature with a lukewarm opinion and a firm one takes the firm one's side.
        for opinion in sorted(review.opinions, key=lambda each: abs(each.polarity)):
            feature = mark("feature", text, opinion.feature, opinion.polarity)
            if words := mark("opinion", text, opinion.words, opinion.polarity):
                targets["unnamed"][words] = feature is None
                targets["implies"][words] = UNKNOWN if opinion.implies is None else opinion.implies
                if feature:
                    targets["pointer"][feature.start] = words.start
            if opinion.polarity and (where := words or feature):
                sentences[passages.sentence[where.start], int(opinion.polarity > 0)] = 1
    return targets | {"sentence": sentences[passages.sentence]}


def batches(windows: Sequence[Window], pieces: int, chance: random.Random) -> list[list[Window]]:
    """In random order, each of windows of about one length, and of about `pieces` in all."""
    made: list[list[Window]] = [[]]
    for window in sorted(windows, key=lambda each: len(each["pieces"]) + 3 * chance.random()):
        if len(made[-1]) * len(window["pieces"]) >= pieces:
            made.append([])
        made[-1].append(window)
    chance.shuffle(made)
    return made


def padded(windows: Sequence[Window]) -> Window:
    return {
        name: pad_sequence(
            [each[name] for each in windows], True, 0 if name in ("pieces", "place") else UNKNOWN
        )
        for name in windows[0]
    }


def of_words(outputs: torch.Tensor, batch: Window) -> torch.Tensor:
    """[windows, pieces, outputs] to [windows, words, outputs]."""
    return outputs.take_along_dim(batch["place"][..., None], 1)


def sentence_means(values: torch.Tensor, batch: Window) -> torch.Tensor:
    """[windows, words, n] to [sentences, n]."""
    number = batch["sentence_number"]
    member = (number[:, None, :] == torch.arange(int(number.max()) + 1)[None, :, None]).float()
    sizes = member.sum(2)
    return (member @ values.float())[sizes > 0] / sizes[sizes > 0][:, None]


def pointer_scores(words: torch.Tensor, batch: Window) -> torch.Tensor:
    """[windows, feature word, opinion word]"""
    scores = words[..., HEADS["seeks"]] @ words[..., HEADS["offers"]].mT / POINTER_WIDTH**0.5
    return scores.masked_fill(batch["sentence_number"][:, None, :] < 0, -1e4)


def label_loss(words: torch.Tensor, batch: Window, complaint: float = 1, **weights: float) -> torch.Tensor:
    """`complaint` is what a missed one costs, beside a false one. `weights` replace those of some heads."""
    return torch.stack(list(_losses(words, batch, complaint, _CLASS_WEIGHTS | weights))).sum()


def _losses(
    words: torch.Tensor, batch: Window, complaint: float, weights: dict[str, float]
) -> Iterator[torch.Tensor]:
    def classes(scores: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        total = functional.cross_entropy(scores.flatten(0, 1), wanted.flatten(), reduction="sum")
        # The few known targets of an odd batch must not weigh as much as the many of a usual one.
        return total / ((wanted != UNKNOWN).sum() + 8)

    for name, weight in weights.items():
        yield weight * classes(words[..., HEADS[name]], batch[name])
    yield _POINTER_WEIGHT * classes(pointer_scores(words, batch), batch["pointer"])
    said, wanted = (
        sentence_means(each, batch) for each in (words[..., HEADS["sentence"]], batch["sentence"])
    )
    by_side = torch.tensor([complaint, 1])
    yield _SENTENCE_WEIGHT * functional.binary_cross_entropy_with_logits(said, wanted, pos_weight=by_side)
