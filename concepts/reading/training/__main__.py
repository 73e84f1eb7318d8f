"""Train the readers, and write their weights. A run that is stopped goes on from its work folder.

python -m concepts.reading.training DATA WORK [--out FOLDER] [--balance FOLDER | --multilingual]

DATA holds the labelled sets as *.jsonl.gz. concepts/reading/weights/MODEL_CARD.md describes them.
"""

import argparse
import logging
import random
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from concepts.reading.networks.weights import FOLDER, read_weights, write_weights
from concepts.reading.reader import MULTILINGUAL, Reader
from concepts.reading.training.calibration import UNCALIBRATED, calibrate
from concepts.reading.training.careful import balance_careful, train_careful
from concepts.reading.training.labels import Labelled, pros_and_cons, read_examples, read_public
from concepts.reading.training.multilingual import foreign_examples, train_multilingual
from concepts.reading.training.quick import train_quick

_LISTS = 400
log = logging.getLogger(__name__)


def ship(name: str, weights: Mapping[str, np.ndarray], held_out: list[Labelled], folder: Path) -> Reader:
    """It is calibrated as it will run, in eight bits."""
    path = folder / f"{name}.safetensors"
    write_weights(path, weights, {"calibration": UNCALIBRATED._asdict()})
    calibration, scores = calibrate(Reader(name, folder), held_out)
    write_weights(path, weights, {"calibration": calibration._asdict()})
    log.info("%s, on the held-out domain: %s; %s", name, scores, calibration)
    return Reader(name, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=FOLDER)
    parser.add_argument("--held-out", default="beauty", help="the set that calibrates, and is not trained on")
    parser.add_argument("--balance", type=Path, help="go on from the weights here, with the last stage alone")
    parser.add_argument("--multilingual", action="store_true", help="train that reader, and not the English")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    public = {
        path.name.split(".")[0]: read_public(path) for path in sorted(arguments.data.glob("*.jsonl.gz"))
    }
    if arguments.held_out not in public:
        parser.error(f"{arguments.data} has no {arguments.held_out}.jsonl.gz. Name a set with --held-out.")
    held_out = public.pop(arguments.held_out)
    for folder in arguments.work, arguments.out:
        folder.mkdir(parents=True, exist_ok=True)

    if arguments.multilingual:
        weights = train_multilingual(public, arguments.work)
        ship(MULTILINGUAL, weights, foreign_examples(held_out=True) + held_out[::8], arguments.out)
        return
    if arguments.balance:
        trained = read_weights(arguments.balance / "careful.safetensors")[0]
    else:
        trained = train_careful(public, arguments.work)
    careful = ship("careful", balance_careful(trained, public, arguments.work), held_out, arguments.out)
    reviews = [review for each in public.values() for review in each] + read_examples(
        "short", "long", "drills", "drills"
    )
    reviews += list(pros_and_cons(reviews, _LISTS, random.Random(0)))
    ship(
        "quick", train_quick(reviews, careful, arguments.work / "quick.pt").shipped(), held_out, arguments.out
    )


if __name__ == "__main__":
    main()
