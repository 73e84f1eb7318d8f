"""What the judge of statements learns from. All of `labelled/` is invented and model-labelled.

There " | " parts statements. Those on a line of `same.txt` say the same, after their side: +, - or = for
either. `fillers.txt` has words that add nothing, intensifiers first. Each other file is named for its label.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

from concepts.hierarchy.trades import atlas
from concepts.languages.en.dictionary import can_be
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.reading.training.labels import Labelled, Opinion
from concepts.statements.network import words_of

FOLDER = Path(__file__).with_name("labelled")
UNKNOWN = -1.0
# In the order of `Appraisal`.
LABELS = {
    "pointed": (1, 1, 0, UNKNOWN),
    "plain": (1, 0.5, 0, UNKNOWN),
    "empty": (1, 0, 0, UNKNOWN),
    "aside": (UNKNOWN, UNKNOWN, 1, UNKNOWN),
    "broken": (0, UNKNOWN, UNKNOWN, UNKNOWN),
}
BARE_GROUPS = 8  # the first lines of `same.txt` say only good or bad
_SIDES = {"+": 1.0, "-": 0.0, "=": 0.5}
_WRITTEN_REPEATS, _GROUP_REPEATS, _FILLED = 10, 5, 20_000
_SOUND_FRAMES = """{thing} was {very}{so}|{thing} is {very}{so}|{thing} were {very}{so}
The {thing} is {very}{so}|{so} {thing}|{so} {thing}|{very}{so}|A {very}{so} {thing}"""
_BROKEN_FRAMES = """{thing}|{thing}|{thing}|{thing} {other}|{thing} was {so} {too}|{thing} {other} are {so}
{thing} {so}|{thing} {so}|{thing} {very}{so}|{thing} {very}{so}|{thing} was {so} {other} {too}
{so} the {thing}|{thing} was {very}|{thing} was {so} {other}|{thing} are the {other} are {so}|full of {so}
{thing} to {so}|a {very}{so}|{thing} was {so} like|{thing} and {other}|{thing} with {other}"""
# People's labels do not say which opinions are asides. Those with such a word may be, so they stay unknown.
_OF_OTHERS = re.compile(
    r"\b(?:ship|deliver|arriv|pack|box|sell|amazon|old|previous|other|last one|review)", re.I
)
_SENTENCE = re.compile(r"[^.!?\s][^.!?]*")
Example = tuple[str, tuple[float, ...]]


def lines_of(name: str) -> list[list[str]]:
    return [line.split(" | ") for line in (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()]


def judged_examples(reviews: Sequence[Labelled]) -> list[Example]:
    chance = Random(0)
    written = [(text, label) for name, label in LABELS.items() for text in chain(*lines_of(name))]
    asides = set(chain(*lines_of("aside")))
    grouped = [
        (text, (0.95, float(number >= BARE_GROUPS), float(texts[0] in asides), _SIDES[side]))
        for number, (side, *texts) in enumerate(lines_of("same"))
        for text in texts
    ]
    return [
        *written * _WRITTEN_REPEATS,
        *grouped * _GROUP_REPEATS,
        *_filled(grouped, chance),
        *_derived(reviews, chance),
    ]


def _filled(grouped: Sequence[Example], chance: Random) -> Iterator[Example]:
    """The atlas's things and the examples' adjectives, in sound frames and in broken ones."""
    trades = (trade for trade in atlas().trades.values() if trade is not atlas().general)
    things = [word.lower() for trade in trades for entry in trade.entries for word in entry.words]
    things += [each for each in things if " " not in each]
    adjectives = [each for each in grouped if " " not in each[0] and can_be(each[0], "ADJ")]
    bare, intensifiers = [each for each in adjectives if not each[1][1]], lines_of("fillers")[0]
    sound, broken = (re.split("[|\n]", each) for each in (_SOUND_FRAMES, _BROKEN_FRAMES))
    for _ in range(_FILLED):
        so, (_, says, _, side) = chance.choice(bare if chance.random() < 0.3 else adjectives)
        words = {
            "thing": chance.choice(things),
            "other": chance.choice(things),
            "too": chance.choice(adjectives)[0],
        }
        words |= {"so": so, "very": f"{chance.choice(intensifiers)} " * (chance.random() < 0.4)}
        frame = chance.choice(sound)
        yield (
            frame.format(**words),
            (1, says or 0.5 * ("thing" in frame), UNKNOWN if "thing" in frame else 0, side),
        )
        if chance.random() < 0.9:
            yield chance.choice(broken).format(**words), LABELS["broken"]


def _derived(reviews: Sequence[Labelled], chance: Random) -> Iterator[Example]:
    """Labelled opinions and their sentences are whole, and most of what is cut from them at random is not."""
    empty = FUNCTION_WORDS.union(*map(words_of, chain(*lines_of("empty")[:-1])))

    def says(text: str, opinion: Opinion) -> float:
        words, feature = (
            set(words_of(text[slice(*x)])) if x else set() for x in (opinion.words, opinion.feature)
        )
        return 1 if words - feature - empty else 0.5 if feature - empty else 0

    for text, opinions, *_ in reviews:
        for sentence in _SENTENCE.finditer(text):
            own = [x for x in opinions if x.words and sentence.start() <= x.words[0] < sentence.end()]
            words, sides = sentence[0].split(), {float(each.polarity > 0) for each in own if each.polarity}
            if 3 <= len(words) <= 28:
                most, side = max((says(text, x) for x in own), default=0.1), min(sides, default=UNKNOWN)
                aside = 0 if own and not _OF_OTHERS.search(sentence[0]) else UNKNOWN
                yield sentence[0], (0.95, most, aside, side if len(sides) == 1 else UNKNOWN)
                first = chance.choice([0, chance.randrange(len(words) - 1)])
                cut = words[first : first + chance.choice([2, 3, 4, 5, 6, 9, 14, 20])]
                # The opening of a sentence is often a sentence too.
                if len(cut) < len(words) and cut[-1][-1].isalnum() and (first or cut[-1] in FUNCTION_WORDS):
                    yield " ".join(cut), (0 if cut[-1] in FUNCTION_WORDS else 0.15, UNKNOWN, UNKNOWN, UNKNOWN)
            for each in own:
                ends = [*(each.words or ()), *(each.feature or ())]
                if each.polarity and len((span := text[min(ends) : max(ends)]).split()) <= 8:
                    whole = 0.9 if each.feature or each.implies is not None else UNKNOWN
                    yield span, (whole, says(text, each), UNKNOWN, float(each.polarity > 0))
