"""An exported graph, for graph algorithms. Each library is imported only when it is needed."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, pd.DataFrame]
    """By label, and indexed by `key`."""
    links: dict[tuple[str, str, str], pd.DataFrame]
    """By the source's label, the type and the target's label. `source` and `target` are keys."""

    @classmethod
    def read(cls, source: str | PathLike[str] | bytes) -> Graph:
        """The folder that `whytree export` wrote, or the zip file that the server gives."""
        import pandas as pd

        if isinstance(source, bytes):
            with ZipFile(BytesIO(source)) as archive:
                tables = {
                    PurePosixPath(n).stem: pd.read_parquet(BytesIO(archive.read(n)))
                    for n in archive.namelist()
                }
        else:
            folders = (Path(source, kind).iterdir() for kind in ("nodes", "links"))
            tables = {path.stem: pd.read_parquet(path) for paths in folders for path in sorted(paths)}
        nodes = {name: table.set_index("key") for name, table in tables.items() if "-" not in name}
        links = {}
        for name in sorted(tables.keys() - nodes.keys()):
            (start, kind, end), table = name.split("-"), tables[name]
            if start in nodes and end in nodes:  # a node may have been deleted during the export
                is_whole = table["source"].isin(nodes[start].index) & table["target"].isin(nodes[end].index)
                links[start, kind, end] = table[is_whole]
        return cls(nodes, links)

    def only(self, kinds: Collection[str]) -> Graph:
        """The links of these types, and the nodes of the labels that they join."""
        links = {name: table for name, table in self.links.items() if name[1] in kinds}
        return Graph({label: self.nodes[label] for name in links for label in name[::2]}, links)

    def to_networkx(self) -> Any:
        """A MultiDiGraph. A node is `(label, key)`, and a link has its `type` among its attributes."""
        import networkx

        graph = networkx.MultiDiGraph()
        for label, table in self.nodes.items():
            graph.add_nodes_from(
                ((label, key), row | {"label": label}) for key, row in table.to_dict("index").items()
            )
        for (start, kind, end), table in self.links.items():
            graph.add_edges_from(
                ((start, row.pop("source")), (end, row.pop("target")), row | {"type": kind})
                for row in table.to_dict("records")
            )
        return graph

    def to_hetero_data(self) -> Any:
        """A PyG HeteroData. Numeric columns are tensors, `key` lists nodes, and `x` has the vectors."""
        import numpy as np
        import torch
        from torch_geometric.data import HeteroData

        def tensors(table: pd.DataFrame) -> dict[str, Any]:
            return {name: torch.tensor(own.to_numpy()) for name, own in table.select_dtypes("number").items()}

        data = HeteroData()
        for label, table in self.nodes.items():
            data[label].update({"num_nodes": len(table), "key": table.index.tolist(), **tensors(table)})
            if "vector" in table and (known := table["vector"].notna().to_numpy()).any():
                vectors = torch.tensor(np.stack(table["vector"][known].tolist()))
                data[label].x = vectors.new_zeros(len(table), vectors.shape[1])
                data[label].x[torch.tensor(known)] = vectors
        for (start, kind, end), table in self.links.items():
            rows = [
                self.nodes[at].index.get_indexer(table[of]) for at, of in ((start, "source"), (end, "target"))
            ]
            data[start, kind, end].update({"edge_index": torch.tensor(np.array(rows)), **tensors(table)})
        return data
