"""The time to read the same sentences in each language, over English.

python -m benchmarks.speed.languages DATA/languages/parallel.jsonl.gz

Five sentences make a review. Each reader has been opened before it is timed.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.reporting import report
from concepts.reading.miner import mine_corpus

SENTENCES_A_REVIEW, WARM_UP = 5, 10


def seconds_for(sentences: list[str]) -> float:
    starts = range(0, len(sentences), SENTENCES_A_REVIEW)
    reviews = [" ".join(sentences[start : start + SENTENCES_A_REVIEW]) for start in starts]
    for texts in reviews[:WARM_UP], reviews[WARM_UP:]:
        started = time.perf_counter()
        mine_corpus("careful", texts, np.full(len(texts), np.nan))
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    rows = pd.read_json(parser.parse_args().file, lines=True)
    seconds = {language: seconds_for([each["text"] for each in rows[language]]) for language in rows}
    for language, own in seconds.items():
        report(language=language, seconds=own, over_english=own / seconds["en"])


if __name__ == "__main__":
    main()
