"""A trained model, opened for answering."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from concepts.hierarchy.translation import language_of_shop, names_in
from concepts.tree import ConceptTree
from explain.rivalry import Rivalry, RivalsPraise
from explain.scorer import Scorer
from model.model_folder import ModelFile, model_path, read_model
from model.renumbering import renumbered, with_levels

Section = tuple[dict[str, Any], dict[str, np.ndarray]]


class Vocabulary:
    """Joins ids, which are the user's strings, and numbers, which are rows in arrays."""

    def __init__(self, ids: list[str]) -> None:
        self.ids = ids
        self.number = {id: number for number, id in enumerate(ids)}

    def __len__(self) -> int:
        return len(self.ids)

    def numbers(self, ids: Iterable[str]) -> np.ndarray:
        """-1 for an id that is not here."""
        return np.array([self.number.get(id, -1) for id in ids], np.int32)


class ActiveModel:
    def __init__(self, name: str, file: ModelFile) -> None:
        self.name = name
        self.header = file.header
        self._arrays = file.arrays
        self.tree = ConceptTree.from_json(file.header["tree"])
        self.users, self.items = (
            Vocabulary(json.loads(file.arrays[kind].tobytes())) for kind in ("users", "items")
        )
        views = file.arrays.get("scorer/views.from_view")
        levelled = self.tree if views is None else with_levels(self.tree, len(views))
        self.scorer = Scorer(levelled, *self.section("scorer"))
        has_rivals = "rivalry" in file.header["sections"]
        self._rivalry = Rivalry.from_arrays(self.section("rivalry")[1]) if has_rivals else None
        self.scale: tuple[float, float] = tuple(file.header["scale"])
        self.has_thumbs = self.scale == (0, 1)
        self.rated: bool = file.header["rated"]
        """Whether it learned from real ratings, so that its predictions may be shown."""
        self.language = language_of_shop(file.header.get("uses", {}))
        self._names = {self.language: self.tree.names}
        self.heirs: dict[str, str] = {}
        """Where each concept that an analyst has merged now counts."""

    @classmethod
    def open(cls, folder: Path, name: str) -> Self:
        return cls(name, read_model(model_path(folder, name)))

    def on(self, tree: ConceptTree) -> "ActiveModel":
        """The same model, answering by an edited tree. One that has learned no concept has none to carry."""
        if tree.concepts == self.tree.concepts or len(self.tree) == 1:
            return self
        return ActiveModel(self.name, renumbered(ModelFile(self.header, self._arrays), tree))

    def names_in(self, language: str) -> list[str]:
        """Of the concepts. Those in the shop's own language are the tree's, as analysts have edited them."""
        if language not in self._names:
            self._names[language] = names_in(self.tree, language, self.header.get("uses", {}))
        return self._names[language]

    def rivals_of(self, item: str) -> RivalsPraise | None:
        return self._rivalry.of(self.items.number.get(item, -1)) if self._rivalry else None

    def section(self, name: str) -> Section:
        prefix = f"{name}/"
        arrays = {
            key.removeprefix(prefix): array for key, array in self._arrays.items() if key.startswith(prefix)
        }
        return self.header["sections"][name], arrays


def pack_model(
    facts: dict[str, Any], tree: ConceptTree, users: list[str], items: list[str], sections: dict[str, Section]
) -> ModelFile:
    """The ids go among the arrays, since safetensors limits the size of a header."""
    arrays = {f"{name}/{key}": array for name, (_, own) in sections.items() for key, array in own.items()}
    for kind, ids in (("users", users), ("items", items)):
        arrays[kind] = np.frombuffer(json.dumps(ids).encode(), np.uint8)
    headers = {name: header for name, (header, _) in sections.items()}
    return ModelFile({**facts, "tree": tree.to_json(), "sections": headers}, arrays)
