"""The statement to show for an opinion, and how well it stands alone."""

from typing import NamedTuple

import numpy as np

from concepts.reading.passages import Passages

_TURN_MARKS, _PAUSE_MARKS, _LEADING_MARKS = frozenset(";–—()"), frozenset(",:-、"), frozenset('*"')
# How well a quote reads, by its number of words and marks.
_LENGTHS, _LENGTH_FITNESS = [1, 2, 3, 5, 16, 24, 36], [0, 0.5, 0.75, 1, 1, 0.7, 0]
_CUT_AT_A_TURN, _CUT_AT_A_PAUSE = 0.85, 0.7
_FLAW = 0.3


class Quotes(NamedTuple):
    first: np.ndarray
    stop: np.ndarray
    fitness: np.ndarray  # 0 where there is nothing fit to quote


def quotes(
    passages: Passages, first: np.ndarray, stop: np.ndarray, polarity: np.ndarray, polarities: np.ndarray
) -> Quotes:
    """Around each run of words: its sentence, or else its clauses. `polarities` is each word's polarity."""
    words = passages.language.words
    turns = _TURN_MARKS | words("turns")
    pauses = turns | _PAUSE_MARKS | words("pauses")
    dangling, function_words = pauses | words("dangling"), words("function_words")
    is_content = passages.where(lambda word: word[0].isalnum() and word not in function_words)
    is_hyphen = passages.among({"-"}) & (passages.start == np.roll(passages.end, 1))
    # Before a content word it may be that word's modifier: "Well, it works", but "Well built".
    is_modifier = np.roll(is_content | is_hyphen, -1)
    is_lead_in = passages.among(pauses | _LEADING_MARKS) | passages.among(words("lead_ins")) & ~is_modifier
    last_word, place = len(passages) - 1, np.arange(len(passages))
    next_start = np.minimum.accumulate(np.where(is_lead_in, last_word, place)[::-1])[::-1]
    previous_end = np.maximum.accumulate(np.where(passages.among(dangling) | passages.is_stop, 0, place))
    # A clause that starts so hangs on another, and so does a sentence's remainder that starts with a verb.
    is_dependent, is_verb = passages.among(words("dependents")), passages.among(words("verbs"))
    is_question = np.logical_or.reduceat(passages.among({"?"}), passages.sentence_starts[:-1])
    counted = [
        polarities < 0,
        polarities > 0,
        passages.is_markup,
        passages.among({"("}),
        passages.among({")"}),
    ]
    running = np.pad(np.array([*counted, passages.among({'"'})]).cumsum(axis=1), ((0, 0), (1, 0)))

    begins = _run_ons(passages, is_content)
    begins[passages.sentence_starts[:-1]] = True
    sentence_start = np.maximum.accumulate(np.where(begins, place, 0))

    choices = []
    for marks, fitness_of_cut in (frozenset[str](), 1), (turns, _CUT_AT_A_TURN), (pauses, _CUT_AT_A_PAUSE):
        opens = passages.among(marks) & ~is_hyphen | begins
        bounds, clause = np.append(np.flatnonzero(opens), len(passages)), opens.cumsum() - 1
        left = np.minimum(next_start[bounds[clause[first]]], first)
        right = np.maximum(previous_end[bounds[clause[stop - 1] + 1] - 1] + 1, stop)
        blame, praise, markup, opened, closed, quotation_marks = running[:, right] - running[:, left]
        is_remainder = left > next_start[sentence_start[left]]
        flaws = [
            np.where(polarity > 0, blame, praise) > 0,
            markup > 0,
            (opened != closed) | (quotation_marks % 2 == 1),
            is_remainder & (is_dependent[left] | is_verb[left]),
            is_dependent[left] & (marks is pauses),
            is_verb[right - 1] & ~passages.is_stop[right.clip(max=last_word)],
            is_question[passages.sentence[right - 1]],
        ]
        fitness = (
            fitness_of_cut
            * np.interp(right - left, _LENGTHS, _LENGTH_FITNESS)
            * _FLAW ** np.sum(flaws, axis=0)
        )
        choices.append((left, right, fitness))
    best = np.argmax([fitness for _, _, fitness in choices], axis=0)
    return Quotes(*(np.choose(best, column) for column in zip(*choices, strict=True)))


def _run_ons(passages: Passages, is_content: np.ndarray) -> np.ndarray:
    """Words that open a sentence with no stop before them, as where an export joins a headline to its text.

    "Good value The rooms are small" has one. "A night at The Grand" has none.
    """
    is_opener = passages.among(passages.language.words("openers"))
    goes_on = passages.where(lambda word: word[0].isalpha()) & ~passages.is_capitalised
    return is_opener & passages.is_capitalised & np.roll(is_content, 1) & np.roll(goes_on, -1)
