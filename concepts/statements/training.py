"""Train the meanings and the judge of statements, in a few minutes on one core.

python -m concepts.statements.training DATA

DATA holds the readers' public sets. examples.py describes the rest of what it learns from.
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from concepts.languages.en.dictionary import base_forms, can_be
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.reading.networks.base_model import ENGLISH_BASE, TOKENIZER
from concepts.reading.networks.weights import write_weights
from concepts.reading.training.labels import Labelled, read_examples, read_public
from concepts.statements.examples import BARE_GROUPS, LABELS, UNKNOWN, Example, judged_examples, lines_of
from concepts.statements.network import LAYERS, SAME, WEIGHTS, framed_pieces, plain_and_negated
from concepts.text_vectors import text_vectors, unit_length

MEANING_WIDTH, FORM_WIDTH, STATE_WIDTH = 96, 32, 64
_MEANING_STEPS, _JUDGE_EPOCHS, _BATCH = 500, 5, 128
_TURN_COST, _NUDGE_COST, _APART_WEIGHT, _FILLER_COST = 2, 0.15, 0.5, 20
_FRAMES = "great for|good with|close to|easy to|hard to|too much|no|lovely|full of|works on|smells of|view of"


def narrowed(table: np.ndarray, width: int) -> torch.Tensor:
    """Unit rows along the main axes, which are half evened out."""
    centred = table - table.mean(0)
    spread, axes = np.linalg.eigh(centred.T @ centred)
    return torch.tensor(
        unit_length(centred @ axes[:, -width:] / spread[-width:] ** 0.25), dtype=torch.float32
    )


class MeaningNetwork(nn.Module):
    """The base model's vector of each piece, turned by a shared map, nudged and weighted."""

    def __init__(self, base: torch.Tensor, counts: Counter[int]) -> None:
        super().__init__()
        shares = torch.tensor([counts[piece] / counts.total() for piece in range(len(base))])
        self.base, self.rarity = base, -torch.log1p(shares / 3e-3)
        self.base_form = torch.tensor(_base_forms())
        self.turn = nn.Parameter(torch.zeros(MEANING_WIDTH, MEANING_WIDTH))
        self.nudge = nn.Embedding(
            len(base), MEANING_WIDTH + 1, _weight=torch.zeros(len(base), MEANING_WIDTH + 1)
        )
        self.negation = nn.Parameter(nn.init.orthogonal_(torch.empty(MEANING_WIDTH, MEANING_WIDTH)))

    def table(self, pieces: torch.Tensor) -> torch.Tensor:
        pieces = self.base_form[pieces]
        base, nudge = self.base[pieces], self.nudge(pieces)
        vectors = functional.normalize(base + base @ self.turn + nudge[:, 1:])
        return vectors * (self.rarity[pieces] + 3 * nudge[:, 0]).exp()[:, None]

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        bags = [pieces for text in texts for pieces in plain_and_negated(text)]
        distinct, place = torch.tensor(list(chain.from_iterable(bags))).unique(return_inverse=True)
        starts = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        sums = functional.embedding_bag(place, self.table(distinct), starts, mode="sum")
        return functional.normalize(sums[::2] + sums[1::2] @ self.negation)


def train_meanings(
    base: torch.Tensor, groups: list[list[str]], reviews: Sequence[Labelled]
) -> MeaningNetwork:
    """Each step draws three wordings of every point, and frames that differ only in what fills them."""
    chance, fillers = Random(0), list(chain(*lines_of("fillers")))
    network = MeaningNetwork(base, Counter(piece for each in reviews for piece in framed_pieces(each.text)))
    spans = ((review.text, each.feature) for review in reviews for each in review.opinions)
    features = sorted({text[slice(*span)].lower() for text, span in spans if span})
    idle = torch.tensor([pieces[0] for text in fillers if len(pieces := plain_and_negated(text)[0]) == 1])
    optimiser = torch.optim.Adam(network.parameters(), 4e-3)
    for _ in range(_MEANING_STEPS):
        drawn = [chance.choices(group, k=3) for group in groups]
        frame = chance.choice(_FRAMES.split("|"))
        drawn += [[f"{frame} {feature}"] * 3 for feature in chance.sample(features, 30)]
        vectors = network([f"{chance.choice(fillers) * (chance.random() < 0.4)} {x}" for x in chain(*drawn)])
        group = torch.arange(len(drawn)).repeat_interleave(3)
        is_same, lead = group[:, None] == group, 12 * (vectors @ vectors.T - SAME)
        loss = (
            functional.softplus(1.5 - lead[is_same]).sum()
            + functional.softplus(1 + lead[~is_same]).sum() * _APART_WEIGHT
        )
        # What no example speaks of should stay as the base model has it.
        loss = (
            loss
            + _TURN_COST * network.turn.square().sum()
            + _NUDGE_COST * network.nudge.weight.square().sum()
        )
        loss = loss + _FILLER_COST * network.table(idle).square().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return network


class Judge(nn.Module):
    """Its table is a trained map of the base model's, so it knows words that no example has."""

    def __init__(self, base: torch.Tensor) -> None:
        super().__init__()
        self.base, self.drop = base * base.shape[1] ** 0.5 / 2, nn.Dropout(0.1)
        self.narrow = nn.Sequential(nn.Linear(base.shape[1], 128), nn.GELU(), nn.Linear(128, FORM_WIDTH))
        self.first, self.second = (
            nn.Linear(3 * FORM_WIDTH, STATE_WIDTH),
            nn.Linear(3 * STATE_WIDTH, STATE_WIDTH),
        )
        self.mix, self.heads = (
            nn.Linear(2 * STATE_WIDTH, STATE_WIDTH),
            nn.Linear(STATE_WIDTH, len(LABELS["plain"])),
        )

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        (distinct, place), is_real = pieces.unique(return_inverse=True), (pieces > 0)[..., None]
        states = functional.embedding(place, self.narrow(self.drop(self.base[distinct])))
        for layer in LAYERS:
            padded = functional.pad(states * is_real, (0, 0, 1, 1))
            windows = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], 2)
            states = getattr(self, layer)(windows).relu() * is_real
        pooled = torch.cat([states.amax(1), states.sum(1) / is_real.sum(1)], 1)
        return self.heads(self.mix(self.drop(pooled)).relu())


def train_judge(base: torch.Tensor, examples: Sequence[Example]) -> Judge:
    chance, network = Random(0), Judge(base)
    rows = [(torch.tensor(framed_pieces(text)), label) for text, label in examples]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = _JUDGE_EPOCHS * (len(rows) // _BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps)
    for _ in range(_JUDGE_EPOCHS):
        rows.sort(key=lambda row: len(row[0]) + 6 * chance.random())
        starts = range(0, len(rows), _BATCH)
        for start in chance.sample(starts, len(starts)):
            pieces, labels = zip(*rows[start : start + _BATCH], strict=True)
            outputs, wanted = (
                network(nn.utils.rnn.pad_sequence(list(pieces), True)),
                torch.tensor(labels).float(),
            )
            errors = functional.binary_cross_entropy_with_logits(outputs, wanted.clamp(0), reduction="none")
            optimiser.zero_grad()
            (errors * (wanted != UNKNOWN)).mean().backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def piece_vectors() -> np.ndarray:
    return text_vectors([piece.removeprefix("##") for piece in _numbers()])


def _numbers() -> dict[str, int]:
    numbers = json.loads(ENGLISH_BASE.file(TOKENIZER).read_bytes())["model"]["vocab"]
    return dict(sorted(numbers.items(), key=lambda each: each[1]))


def _base_forms() -> list[int]:
    """ "Stays" and "stayed" mean what "stay" does. "Dated" does not."""
    numbers = _numbers()

    def base_of(word: str) -> str:
        is_own = can_be(word, "ADJ") or word in FUNCTION_WORDS
        return word if is_own else (*base_forms(word, "VERB"), *base_forms(word, "NOUN"), word)[0]

    return [numbers.get(base_of(piece), number) for piece, number in numbers.items()]


def train(data: Path, vectors: np.ndarray) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    public = chain.from_iterable(map(read_public, sorted(data.glob("*.jsonl.gz"))))
    reviews = read_examples("short", "long", "complaints", "complaints") + [
        each for each in public if each.marks_opinion_words
    ]
    base, groups = narrowed(vectors, MEANING_WIDTH), [line[1:] for line in lines_of("same")]
    meanings = train_meanings(base, groups, reviews)
    examples = judged_examples(reviews)
    judge = train_judge(torch.cat([base, narrowed(ENGLISH_BASE.word_table, 160)], 1), examples)
    found = {name: values for name, values in judge.state_dict().items() if "narrow" not in name}
    found |= {"meanings": meanings.table(torch.arange(len(base))), "negation": meanings.negation}
    found["bare"] = functional.normalize(
        torch.stack([meanings(each).mean(0) for each in groups[:BARE_GROUPS]])
    )
    return {
        name: values.detach().numpy()
        for name, values in (found | {"forms": judge.narrow(judge.base)}).items()
    }


if __name__ == "__main__":
    write_weights(WEIGHTS, train(Path(sys.argv[1]), piece_vectors()), {})
