"""How a caller names stored reviews: in a request, or in a file with a row for each."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from loaders.tables.options import ReviewOptions


class ReviewName(BaseModel):
    """One review by its id, with its item or user if others have that id; or all of a user's of an item."""

    model_config = ConfigDict(extra="forbid")

    id: str | None = Field(None, description="The shop's own, or the one that an answer gives.")
    user: str | None = None
    item: str | None = None


def read_review_names(path: Path) -> list[ReviewName]:
    from loaders.shops.review_columns import REVIEWS
    from loaders.tables.columns import Layout
    from loaders.tables.fields import read_id
    from loaders.tables.reader import read_table

    layout = Layout(
        {field: REVIEWS.names[field] for field in ReviewName.model_fields}, (("id", "user"), ("id", "item"))
    )
    table = read_table(path, layout, ReviewOptions())
    ids, users, items = (read_id(table, field) for field in ReviewName.model_fields)
    table.bad.refuse()
    rows = zip(ids.to_pylist(), users.to_pylist(), items.to_pylist(), strict=True)
    # Beside an id, the author may be a guest's name, or one that has changed.
    return [
        ReviewName(id=id or None, user=None if id else user, item=item or None) for id, user, item in rows
    ]
