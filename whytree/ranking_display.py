"""A score, taken apart for the terminal."""

import math
from typing import TYPE_CHECKING

from whytree.terminal import print_table

if TYPE_CHECKING:
    from ranking.shapes import RankedEntry

EVIDENCE_SHOWN = 4


def print_parts(entry: "RankedEntry") -> None:
    """A row for each metric, the largest contribution first."""
    parts = sorted(entry.metrics.items(), key=lambda named: -abs(named[1].contribution))
    print_table(
        ["    metric", "adds", "value", "percentile", "evidence"],
        (
            [
                f"    {name}",
                f"{part.contribution:.3f}",
                f"{part.raw:,.0f}" if part.raw.is_integer() else f"{part.raw:.3g}",
                f"{math.floor(1000 * part.percentile) / 10:.1f}",
                _first_few(part.evidence),
            ]
            for name, part in parts
        ),
    )


def _first_few(evidence: list[str]) -> str:
    more = len(evidence) - EVIDENCE_SHOWN
    return "; ".join(evidence[:EVIDENCE_SHOWN]) + (f"; and {more:,} more" if more > 0 else "")
