"""An evaluation as one HTML file, with its plots inside."""

from base64 import b64encode
from html import escape
from io import BytesIO

from matplotlib.figure import Figure

from evaluation.results import BASELINES, COLUMNS, Evaluation, Sweep

GREEN = "#1d6b4f"
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .8rem; border-bottom: 1px solid #d9dfdb; text-align: right }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
img { max-width: 100%; margin: 1rem 1rem 0 0 }
"""


def html_report(evaluation: Evaluation) -> str:
    sizes = ", ".join(f"{count:,} {part}" for part, count in evaluation.reviews.items())
    parts = [
        f"<p>Split: {evaluation.split}. Reviews: {sizes}. Seeds: {evaluation.seeds}.</p>",
        *(f"<p>{escape(note)}</p>" for note in evaluation.notes),
        "<h2>Means over the seeds</h2>",
        _table(*evaluation.table()),
        "<h2>Differences from the baselines</h2><p>Paired by seed, with 95% intervals.</p>",
        _table(*evaluation.difference_table()),
        *(_differences(evaluation, name) for name in BASELINES),
    ]
    if evaluation.sweeps:
        parts += ["<h2>Sensitivity of the paper's model</h2>", *map(_sensitivity, evaluation.sweeps)]
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>whytree evaluation</title>'
        f"<style>{STYLE}</style><main><h1>whytree evaluation</h1>{''.join(parts)}</main></html>\n"
    )


def _table(header: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"


def _differences(evaluation: Evaluation, name: str) -> str:
    found = {row.model: row.differences[name] for row in evaluation.rows if name in row.differences}
    if not found:
        return ""
    better = "lower" if name == "rmse" else "higher"
    title = f"{COLUMNS[name]} less that of {BASELINES[name]} ({better} is better)"
    figure = Figure((7, 1 + 0.3 * len(found)), layout="constrained")
    axes = figure.subplots()
    margins = [0 if each.high is None else each.high - each.mean for each in found.values()]
    axes.errorbar([each.mean for each in found.values()], list(found), xerr=margins, fmt="o", color=GREEN)
    axes.axvline(0, color="grey", linewidth=1)
    axes.set(title=title, ylim=(len(found) - 0.5, -0.5))
    return _image(figure, title)


def _sensitivity(sweep: Sweep) -> str:
    figure = Figure((3.2, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([f"{value:g}" for value in sweep.values], sweep.rmse, "o-", color=GREEN)
    axes.set(xlabel=sweep.symbol, ylabel="RMSE")
    axes.ticklabel_format(axis="y", useOffset=False)
    return _image(figure, f"RMSE by {sweep.symbol}")


def _image(figure: Figure, description: str) -> str:
    figure.savefig(drawn := BytesIO(), format="svg", metadata={"Creator": None, "Date": None})
    content = b64encode(drawn.getvalue()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{content}">'
