"""How many quotes are unfit to publish, and what the test costs beside a search for one word.

python -m benchmarks.quality.publishing FILE...    each a CSV file with a `text` column
"""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.reporting import report
from concepts.reading.miner import Miner
from concepts.reading.publishable import is_publishable

REVIEWS, CONTEXT = 2000, 80


def seconds(test: Callable[[str, int, int], object], windows: list[tuple[str, int, int]]) -> float:
    started = time.process_time()
    for window in windows:
        test(*window)
    return time.process_time() - started


def main() -> None:
    for path in map(Path, sys.argv[1:]):
        texts = pd.read_csv(path)["text"].dropna().sample(frac=1, random_state=0)[:REVIEWS].tolist()
        said = Miner("quick").mine(texts).mentions.query("polarity != 0 and strength > 0")
        places = said[["review", "quote_start", "quote_end"]].drop_duplicates().to_numpy().tolist()
        windows = [
            (texts[review][(first := max(start - CONTEXT, 0)) : end + CONTEXT], start - first, end - first)
            for review, start, end in places
        ]
        withheld = sum(not is_publishable(*window) for window in windows) / len(windows)
        own = seconds(is_publishable, windows)
        peer = seconds(lambda text, *_, word=re.compile(r"\bxyzzy\b", re.I): word.search(text), windows)
        report(data=path.name, quotes=len(windows), withheld=withheld, searches=own / peer)
        print(f"{1e6 * own / len(windows):.0f} microseconds a quote", file=sys.stderr)


if __name__ == "__main__":
    main()
