"""Whether a term and its translation come to the same concept.

python -m benchmarks.quality.twins DATA/languages/parallel.jsonl.gz

Each line has one sentence in several languages, as {language: {text, term}}. All are loaded into
one shop. Of the English terms that get a concept, `same` is the share whose translation gets it too. `near`
also counts its parent or a child. A translation whose term is not found counts against both.
"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.product import scratch_product
from benchmarks.reporting import report

PLACED = """MATCH (review:Review)-[said:MENTIONS]->()-[:NAMES]->(concept)-[:IS_A]->(parent)
    WHERE said.implied IS NULL
    RETURN review.id, said.start, said.end, concept.id, parent.id"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    lines = pd.read_json(parser.parse_args().sentences, lines=True).to_dict("records")
    marked = pd.DataFrame(
        [
            (f"{language}-{number}", number, language, own["text"], own["term"])
            for number, line in enumerate(lines)
            for language, own in line.items()
        ],
        columns=["id", "line", "language", "text", "term"],
    )
    marked["first"] = [row.text.lower().find(row.term.lower()) for row in marked.itertuples()]
    marked["last"] = (marked["first"] + marked["term"].str.len()).where(marked["first"] >= 0, 0)
    with scratch_product() as product:
        reviews = marked[["id", "text"]].assign(user=marked["id"], item="hotel")
        reviews.to_csv(path := product.folder / "reviews.csv", index=False)
        product.run("load", path)
        rows = product.workspace.graph.read(PLACED)
    found = marked.merge(pd.DataFrame(list(rows), columns=["id", "start", "end", "concept", "parent"]))
    found["overlap"] = found[["end", "last"]].min(axis=1) - found[["start", "first"]].max(axis=1)
    found = found.query("overlap > 0").sort_values(["overlap", "concept"]).drop_duplicates("id", keep="last")
    english = found.query("language == 'en'").set_index("line")
    for language, own in found.query("language != 'en'").groupby("language"):
        own = own.set_index("line").reindex(english.index)
        same = own["concept"] == english["concept"]
        near = same | (own["parent"] == english["concept"]) | (own["concept"] == english["parent"])
        report(language=language, terms=len(english), same=same.mean(), near=near.mean())


if __name__ == "__main__":
    main()
