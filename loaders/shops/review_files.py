"""Several files of reviews as one: those of a folder, or those that a pattern matches."""

import glob
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from basics.errors import InputError
from loaders.shops.item_ids import FileIds
from loaders.shops.reviews import ReviewFile, read_reviews
from loaders.shops.versions import latest_versions
from loaders.tables.options import ReviewOptions
from loaders.tables.shelf import Shelf


def files_at(path: Path) -> list[Path]:
    """Without hidden files, and the marks that an export leaves, such as _SUCCESS."""
    if not path.is_dir() and (path.exists() or not glob.has_magic(str(path))):
        return [path]
    pattern = str(Path(glob.escape(str(path)), "**") if path.is_dir() else path)
    found = sorted(map(Path, glob.glob(pattern, recursive=True)))
    if not (files := [each for each in found if each.is_file() and not each.name.startswith(("_", "~$"))]):
        raise InputError(f"There is no file in {path}. Check the path.")
    return files


def read_review_files(
    paths: Sequence[Path], options: ReviewOptions, shelf: Shelf | None = None
) -> ReviewFile:
    """Each is checked by itself. Where two hold versions of one review, the latest counts."""
    named = [file for path in paths for file in files_at(path)]
    first, *others = files = [read_reviews(path, options, shelf) for path in named]
    if not others:
        return first
    tops = {file.scale[1]: path for path, file in zip(named, files, strict=True) if file.scale}
    if len(tops) > 1:
        scales = " and ".join(f"out of {top:g} in {path}" for top, path in tops.items())
        raise InputError(f"The ratings seem to be {scales}. If all have one scale, give it with --scale.")
    both = pd.concat(
        [
            table.assign(is_withdrawn=is_withdrawn)
            for file in files
            for table, is_withdrawn in ((file.reviews, False), (file.withdrawn, True))
        ],
        ignore_index=True,
    )
    is_withdrawn = both.pop("is_withdrawn").to_numpy()
    rivals, latest = ~is_withdrawn | (both["id"] != "").to_numpy(), is_withdrawn.copy()
    latest[rivals] = latest_versions(both[rivals], one_of_a_pair=False)
    ids = [file.item_ids for file in files]
    return replace(
        first,
        reviews=both[latest & ~is_withdrawn].reset_index(drop=True),
        withdrawn=both[latest & is_withdrawn].reset_index(drop=True),
        guests={id: name for file in files for id, name in file.guests.items()},
        display_names=frozenset().union(*(file.display_names for file in files)),
        read=sum(file.read for file in files),
        superseded=sum(file.superseded for file in files) + int((~latest & ~is_withdrawn).sum()),
        skipped=dict(sum((Counter(file.skipped) for file in files), Counter[str]())),
        bad_rows=sum(file.bad_rows for file in files),
        examples=[example for file in files for example in file.examples],
        scale=min((file.scale for file in files if file.scale), default=None),
        item_names={id: name for file in files for id, name in file.item_names.items()},
        item_ids=FileIds(
            list(dict.fromkeys(id for each in ids for id in each.items)),
            {id: item for each in ids for id, item in each.parents.items()},
            {id: item for each in ids for id, item in each.others.items()},
        ),
        notes=list(dict.fromkeys(note for file in files for note in file.notes)),
    )
