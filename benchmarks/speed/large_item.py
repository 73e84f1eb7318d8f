"""The time to explain an item with 20,000 reviews, against one with 200, and to change one of their reviews.

python -m benchmarks.speed.large_item [--reviews 20000] [--requests 300]

The reviews are synthetic and stored with their mentions: four each, over 600 terms with Zipf's frequencies,
so the large item touches more of the tree. The two items take turns, and each gets a new review after every
ten explanations. There is no HTTP, whose fixed cost would flatter the ratio. Times are medians.
The first explanation after a post or a deletion, which brings the cache up to date, is timed apart.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import product
from random import Random

import numpy as np

from benchmarks.product import scratch_product
from benchmarks.reporting import report
from concepts.hierarchy.trades import atlas
from concepts.languages.en.dictionary import can_be
from concepts.languages.en.spelling import canonical
from graph.connection import batches
from graph.queries.reviews import ReviewRow, store_reviews
from workflows.answers.explanations import explain_pairs
from workflows.jobs.deletion import delete_review

SMALL, READERS, OTHER_ITEMS = 200, 50, 10
_NOUNS = {
    entry.name for trade in atlas().trades.values() for entry in trade.entries if entry.relation == "part"
}
TERMS = Random(0).sample(sorted(x for x in _NOUNS if can_be(x, "NOUN") and canonical(x) == x), 600)
OPINIONS = {
    1: ("sturdy", "smooth", "quiet", "comfortable", "easy to use", "bright", "light", "clean", "great"),
    -1: ("flimsy", "rough", "noisy", "awkward", "hard to use", "dim", "too heavy", "dirty", "poor"),
}
ZIPF = (1 / np.arange(1, len(TERMS) + 1)).cumsum().tolist()
QUICK_TRAINING = "epochs = 1\nepoch_steps = 4\nfolds = 2\n"


def review(random: Random, user: str, item: str) -> ReviewRow:
    text, mentions = "", []
    for term in random.choices(TERMS, cum_weights=ZIPF, k=4):
        polarity = 1 if random.random() < (0.3 if TERMS.index(term) % 5 == 4 else 0.85) else -1
        (opinion,) = random.choices(OPINIONS[polarity], cum_weights=ZIPF[: len(OPINIONS[polarity])])
        first, start = len(text), len(text) + len("The ")
        text += f"The {term} is {opinion}. "
        properties = {
            "polarity": polarity,
            "start": start,
            "end": start + len(term),
            "quote_start": first,
            "quote_end": len(text) - 2,
            "opinion": opinion,
            "confidence": random.uniform(0.6, 1),
            "strength": random.random(),
        }
        mentions.append((term, term, properties))
    return ReviewRow("", user, item, random.randint(1, 5), 0, text, "aspects:synthetic", mentions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reviews", type=int, default=20_000)
    parser.add_argument("--requests", type=int, default=300)
    options, random = parser.parse_args(), Random(0)
    sizes = {"small": SMALL, "large": options.reviews}
    rows = [review(random, f"{item}{n}", item) for item, size in sizes.items() for n in range(size)]
    rows += [review(random, f"reader{n}", f"other{m}") for n in range(READERS) for m in range(OTHER_ITEMS)]
    times: dict[str, list[float]] = defaultdict(list)

    with scratch_product() as shop:
        workspace, folder = shop.workspace, shop.folder
        for batch in batches(rows, 2000):
            store_reviews(workspace.writable_graph(), batch)
        groups = [f"{term}\tgroup{n % 60}\n" for n, term in enumerate(TERMS)]
        (folder / "tree.tsv").write_text("".join(groups + [f"group{n}\tarea{n % 8}\n" for n in range(60)]))
        (folder / "quick.toml").write_text(QUICK_TRAINING)
        shop.run("load", "--taxonomy", folder / "tree.tsv")
        shop.run("train", "--config", folder / "quick.toml")

        def timed(name: str, work: Callable[..., object], *arguments: object) -> None:
            started = time.perf_counter()
            work(*arguments)
            times[name].append(1000 * (time.perf_counter() - started))

        def explain(item: str) -> None:
            (answer,) = explain_pairs(workspace, [(f"reader{random.randrange(READERS)}", item)])
            assert len(answer.features) == 3 and all(each.quotes for each in answer.features)

        def post(row: ReviewRow) -> None:
            store_reviews(workspace.graph, [row], int(time.time()))

        # The first half is for Java's compiler.
        for turn, item in product(range(-options.requests, options.requests), sizes):
            timed(f"explain_{item}" if turn >= 0 else "", explain, item)
            if turn % 10 == 0:
                timed(f"post_{item}", post, review(random, f"late{turn}", item))
                timed(f"after_post_{item}", explain, item)
            if turn % 30 == 0:
                timed(f"delete_{item}", delete_review, workspace, f"late{turn}", item, None)
                timed(f"after_deletion_{item}", explain, item)

    ms = {name: float(np.median(each)) for name, each in times.items() if name}
    report(**ms)
    report(**{name: ms[f"{name}_large"] / ms[f"{name}_small"] for name in ("explain", "after_post", "post")})


if __name__ == "__main__":
    main()
