"""Reading many texts: on every worker, each distinct text once, and saved as it goes."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from basics.progress import Progress, silent
from concepts.languages.identify import UNKNOWN, language_of
from concepts.languages.language import ENGLISH, LANGUAGES, Language
from concepts.reading import readings
from concepts.reading.choice import is_telling, multilingual_problem, needs_multilingual, the_other
from concepts.reading.layout import laid_out
from concepts.reading.markup import readable
from concepts.reading.notices import Notices, find_notices
from concepts.reading.reader import MULTILINGUAL, Reader, reader_named
from concepts.reading.workers import LARGEST_PART, LARGEST_PART_ON_A_GPU, Threads, Workers

# A small job is cut fine, so that every worker has work.
_SMALLEST_PART, _PARTS_A_WORKER = 20_000, 8


class Reading(NamedTuple):
    opinions: pd.DataFrame  # as `Reader.read` gives them
    languages: np.ndarray  # each text's tag, or "" for no text
    is_multilingual: bool = False  # whether the languages other than English have been read
    notices: Notices = frozenset()  # those that were left unread
    problem: str = ""  # why those languages were not read, though they were to be

    @property
    def unread(self) -> np.ndarray:
        """The texts in a language that was not read."""
        read = list(LANGUAGES) if self.is_multilingual else [ENGLISH.code]
        return np.flatnonzero(~np.isin(self.languages, [*read, UNKNOWN, ""]))


def read_all(
    reader: Reader,
    texts: Sequence[str],
    progress: Progress = silent,
    saved: Path | None = None,
    notices: Notices | None = None,
    multilingual: bool | None = None,
    workers: Workers | None = None,
) -> Reading:
    """`saved` is a folder for what has been read, so that no later job reads it again.

    Without `notices`, these texts are the corpus in which they are looked for. Without `multilingual`, they
    are the corpus that says whether it needs that reader.
    """
    notices = find_notices(texts) if notices is None else notices
    plain = [readable(text, notices) for text in texts]
    languages = np.array([language_of(text) if text else "" for text in plain], object)
    if multilingual is None:
        multilingual = needs_multilingual(
            Counter(x for x, text in zip(languages, plain, strict=True) if is_telling(text))
        )
    present = [each for code, each in LANGUAGES.items() if each is not ENGLISH and code in languages]
    problem = multilingual_problem() if multilingual and present else ""
    parts = []
    for language in [ENGLISH, *(present if multilingual and not problem else ())]:
        rows = np.flatnonzero((languages == language.code) | ((languages == UNKNOWN) & (language is ENGLISH)))
        own = reader if language is ENGLISH else reader_named(MULTILINGUAL)
        read = _read_or_recalled(
            own, language, [plain[row] for row in rows], progress, saved, workers or Threads()
        )
        parts.append(read.assign(review=rows[read["review"]]))
    opinions = laid_out(texts, plain, pd.concat(parts, ignore_index=True))
    return Reading(opinions, languages, multilingual and not problem, notices, problem)


def _read_or_recalled(
    reader: Reader,
    language: Language,
    texts: Sequence[str],
    progress: Progress,
    saved: Path | None,
    workers: Workers,
) -> pd.DataFrame:
    keys, file = list(map(readings.key_of, texts)), saved and saved / f"{reader.version}.sqlite"
    found = readings.recall(file, list(set(keys))) if file and keys else {}
    if unread := [
        (key, text) for key, text in dict(zip(keys, texts, strict=True)).items() if key not in found
    ]:
        lengths, waiting, device = [len(text) for _, text in unread], len(unread), workers.device(reader)
        aside = the_other(reader.name, sum(lengths)) if language is ENGLISH else language.code
        stage = f"Reading with the {reader.name} reader on {device} ({aside})"
        progress(stage, len(texts) - waiting, len(texts))
        largest = LARGEST_PART_ON_A_GPU if "GPU" in device else LARGEST_PART
        size = np.clip(sum(lengths) // (_PARTS_A_WORKER * workers.count), _SMALLEST_PART, largest)
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // size)) + 1
        parts = [dict(unread[first:stop]) for first, stop in pairwise([0, *cuts, len(unread)])]
        with closing(workers.read(reader, language, [list(part.values()) for part in parts])) as results:
            for number, opinions in results:
                found |= (read := dict(zip(parts[number], opinions, strict=True)))
                if file:
                    readings.keep(file, read)
                waiting -= len(read)
                progress(stage, len(texts) - waiting, len(texts))
    return readings.unpacked([found[key] for key in keys])


def forget_readings(saved: Path, texts: Sequence[str], notices: Notices) -> None:
    readings.forget(
        saved, [readings.key_of(readable(text, each)) for text in texts for each in {notices, Notices()}]
    )
