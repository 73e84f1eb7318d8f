"""Record workspaces as a release leaves them.

From the repository's root, with the release checked out in another folder:

    PYTHONPATH=../release:. python -P -m tests.promises.record tests/promises/COMMIT

A recording is never made again or edited. A new release gets a new folder.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from api.app import create_app
from tests.promises import raw_graph, tour

REMEMBERED = [
    "explain --item cafe --json",
    "feedback --user dan --json",
    "feedback --user dan --pages --json",
    "interests --user dan --json",
    "weights --user dan --json",
    "profile --user jane@example.com --json",
    "feedback --user jane@example.com --json",
    "weights --user jane@example.com --json",
    "explain --item canteen --json",
    "corrections --json",
    "wording --json",
    "tree --json",
    "models --json",
    "similar Crab --compare Sea --json",
    "GET /v1/explanations",
    "GET /v1/feedback",
]


def record(target, workspace):
    tour.command("db start")
    with raw_graph.raw_queries(workspace) as run:
        client = TestClient(create_app(), base_url="http://localhost")
        tour.take(tour.BUILDING, client)
        answers = tour.take(tour.ASKING, client)
        remembered = {step: answers[step] for step in REMEMBERED}
        remembered["ratings"] = tour.ratings_by_model("jane@example.com")
        _keep_workspace(run, workspace, target / "shop")
        _write_rows(target / "shop" / "answers.json", remembered)

        tour.take(["reset --yes", f"{tour.LOAD} --hash-users", tour.LATER_LOAD, *tour.DELETING], client)
        _keep_workspace(run, workspace, target / "hashed")


def _keep_workspace(run, workspace, target):
    (target / "files").mkdir(parents=True)
    for path in [*workspace.glob("models/*"), *workspace.glob("*.key")]:
        (copy := target / "files" / path.relative_to(workspace)).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)
    _write_rows(target / "graph.json", raw_graph.dump(run))
    tour.command("backup {out}/backup.zip", out=target)


def _write_rows(path, lists):
    parts = (
        f"{json.dumps(name)}: [\n" + ",\n".join(map(raw_graph.to_json, rows)) for name, rows in lists.items()
    )
    path.write_text("{" + "\n],\n".join(parts) + "\n]}\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ.pop("NEO4J_URI", None)
        os.environ["WHYTREE_WORKSPACE"] = str(workspace := Path(scratch, "workspace"))
        try:
            record(Path(sys.argv[1]), workspace)
        finally:
            tour.command("db stop")
