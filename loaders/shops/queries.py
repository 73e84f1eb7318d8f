"""Files of questions: pairs to explain, users to recommend to, and corpora of pages."""

from pathlib import Path

from basics import limits
from loaders.tables.bad_rows import TOO_LONG, BadRows, shown
from loaders.tables.cells import as_text
from loaders.tables.columns import ITEM_NAMES, PARENT_NAMES, USER_NAMES, Layout
from loaders.tables.fields import read_id, read_item_ids, reject_blank
from loaders.tables.files import open_text
from loaders.tables.json_records import json_records
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import read_table

PAIRS = Layout(
    names={"user": USER_NAMES, "item": ITEM_NAMES, "parent": PARENT_NAMES},
    required=(("user",), ("item", "parent")),
    prefix=None,
)


def read_pairs(path: Path, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """(user, item) in file order. The user may be blank."""
    table = read_table(path, PAIRS, ReviewOptions(encoding=encoding))
    users, items = read_id(table, "user"), read_item_ids(table)
    reject_blank(table, items, "item")
    table.bad.refuse()
    return list(zip(users.filter(table.kept).to_pylist(), items.filter(table.kept).to_pylist(), strict=True))


def read_ids(path: Path, encoding: str = "utf-8") -> list[str]:
    """An id a line, with no header and no quoting: any line that is not blank is an id."""
    bad = BadRows(str(path))
    ids = []
    with open_text(path, encoding) as text:
        for number, line in enumerate(text.lines(), start=1):
            if (id := line.strip()) and _is_usable(id, number, bad):
                ids.append(id)
    bad.refuse()
    return ids


def read_corpora(path: Path, encoding: str = "utf-8") -> list[list[str]]:
    """Lines of {"corpus": [ids]}."""
    bad = BadRows(str(path))
    corpora = []
    with open_text(path, encoding) as text:
        for number, query in json_records(text, bad):
            corpus = query.get("corpus") if isinstance(query, dict) else None
            if not (corpus and isinstance(corpus, list) and all(type(id) in (str, int) for id in corpus)):
                bad.add(
                    "no corpus", number, 'there is no list of ids. Write {"corpus": ["an id", "another"]}.'
                )
            elif len(corpus) > limits.LIST_LENGTH:
                bad.add(TOO_LONG, number, f"the corpus has more than {limits.LIST_LENGTH:,} ids. Use fewer.")
            elif all(_is_usable(as_text(id), number, bad) for id in corpus):
                corpora.append([as_text(id).strip() for id in corpus])
    bad.refuse()
    return corpora


def _is_usable(id: str, line: int, bad: BadRows) -> bool:
    if len(id) > limits.ID_LENGTH:
        bad.add(TOO_LONG, line, f"{shown(id)} is longer than the {limits.ID_LENGTH} characters of an id.")
    elif any(character < " " or "\ud800" <= character <= "\udfff" for character in id):
        bad.add("damaged id", line, f"{shown(id)} has a control character or a broken one. Remove it.")
    else:
        return True
    return False
