"""Schemathesis against every route of a server on the demo. Any 5xx answer fails the run.

python -m benchmarks.fuzz [--examples 200] [--seed 0]

Most ids in the generated requests are real ones, so that they get past the first check.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.product import scratch_product

KNOWN = {
    "user": ["diner-001", "diner-017", "diner-230", "stranger"],
    "item": ["imaginary-harbour", "pretend-grill", "mythical-cellar"],
    "page": ["Apple", "Orange", "Fruit"],
    "concept": ["seafood", "shrimp", "dining"],
    "preset": ["default"],
}
BODY_FIELDS = {
    "user": "user",
    "[*].user": "user",
    "[*].item": "item",
    "pairs[*].item": "item",
    "down[*]": "item",
}
ORCHARD = Path(__file__).parents[1] / "tests" / "orchard"


def configuration() -> str:
    places = {f"query.{name}": name for name in KNOWN} | {
        f"body.{path}": name for path, name in BODY_FIELDS.items()
    }
    return "\n".join(
        [
            *(f"[dictionaries.{name}]\nvalues = {json.dumps(values)}" for name, values in KNOWN.items()),
            "[parameters]",
            *(
                f'"{place}" = {{ dictionary = "{name}", probability = 0.8 }}'
                for place, name in places.items()
            ),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--examples", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with scratch_product() as product:
        product.run("demo", "--no-serve")
        product.run("load-pages", ORCHARD)
        (product.folder / "schemathesis.toml").write_text(configuration())
        with product.serving() as server:
            checks = f"--checks not_a_server_error --max-examples {options.examples} --seed {options.seed}"
            command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
            code = subprocess.call(
                [*command, *checks.split(), "--phases", "coverage,fuzzing"], cwd=product.folder
            )
        print(*(line for line in server.log.read_text().splitlines() if '"fault"' in line), sep="\n")
    sys.exit(code)


if __name__ == "__main__":
    main()
