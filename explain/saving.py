"""An explanation as the graph keeps it."""

from typing import Any

from explain.shapes import Explanation, Finding


def as_saved(user: str, answer: Explanation, time: int) -> dict[str, Any]:
    """A row for `graph.queries.saved_answers`. `user` is the id as it is stored."""

    def link(kind: str, rank: int, finding: Finding, score: float, concept: str = "") -> list[Any]:
        counts = {"praised": finding.praised, "criticised": finding.criticised}
        reason = {"reason": finding.id} if concept else {}
        return [kind, concept or finding.id, {"rank": rank, "score": score, **counts, **reason}]

    links = [link("REASON", rank, each, each.score) for rank, each in enumerate(answer.features, 1)]
    links += [link("CAVEAT", rank, x, x.criticised - x.praised) for rank, x in enumerate(answer.caveats, 1)]
    links += [
        link("BECAUSE", rank, reason, source.share, source.id)
        for reason in answer.features
        for rank, source in enumerate(reason.because, 1)
    ]
    return {
        "user": user,
        "item": answer.item,
        "properties": answer.model_dump(include={"rating", "sentence", "model"}) | {"time": time},
        "links": links,
        "quotes": [
            [quote.user, quote.review, quote.text, {"concept": finding.id}]
            for finding in (*answer.features, *answer.caveats)
            for quote in finding.quotes
        ],
    }
