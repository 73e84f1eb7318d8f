"""The files in `lists/`."""

from pathlib import Path


def lines_of(name: str) -> list[str]:
    text = (Path(__file__).parent / "lists" / f"{name}.txt").read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def entries_of(name: str) -> frozenset[str]:
    return frozenset(entry.strip() for line in lines_of(name) for entry in line.split(","))
