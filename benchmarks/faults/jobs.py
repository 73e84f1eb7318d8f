"""Faults during `load`, `train` and `tree apply`. Each must end in the graph of an undisturbed run."""

import hashlib
import json
import subprocess
import time
from random import Random
from typing import NamedTuple

import psutil

from benchmarks.faults.promises import kill_neo4j, require
from benchmarks.product import Product
from explain.active_model import ActiveModel
from graph.queries.snapshots import FOLLOWED
from graph.state import active_model
from graph.transfer import read_nodes
from workflows.demo.sample import generate_sample
from workflows.workspace.database import reset

EDITS = "id,name,parent,merge_into,hide\nmussels,,,oysters,\npatio,terrace,service,,\nbeer,,,,yes\n"


class Step(NamedTuple):
    arguments: list[object]
    stages: list[float]  # the seconds at which an undisturbed run printed a line, and at which it ended
    graph: str  # afterwards


class Jobs:
    def __init__(self, product: Product, diners: int) -> None:
        self.product, folder = product, product.folder / "input"
        generate_sample(diners=diners).write(folder)
        (folder / "edits.csv").write_text(EDITS)
        load = [
            "load",
            folder / "reviews.csv",
            "--items",
            folder / "items.jsonl",
            "--taxonomy",
            folder / "taxonomy.tsv",
        ]
        commands: list[list[object]] = [load, ["train"], ["tree", "apply", folder / "edits.csv"], ["train"]]
        self.steps = [self._undisturbed(arguments) for arguments in commands]

    def kill_each(self, random: Random) -> list[str]:
        reset(self.product.workspace)
        killed = []
        for step, victim in zip(self.steps, random.sample(["whytree", "Neo4j"] * 2, 4), strict=True):
            # Most of a short job is Python's start, so the moment is chosen by the job's own stages.
            stage = random.randrange(len(step.stages) - 1) if len(step.stages) > 1 else -1
            with self._start(step.arguments) as job:
                assert job.stderr
                lines = [job.stderr.readline() for _ in range(stage + 1)]
                length = step.stages[stage + 1] - step.stages[stage] if lines else step.stages[0]
                time.sleep(length * random.uniform(0 if lines else 0.6, 1))
                job.kill() if victim == "whytree" else kill_neo4j(self.product)
                require(b"Traceback" not in job.communicate()[1], f"{step.arguments[0]} fails with a message")
            self.product.workspace.server.start()
            self._check_model()
            self.product.run(*step.arguments)
            killed.append(
                f"{victim} in {step.arguments[0]}, {lines[-1].decode().strip() if lines else 'late'}"
            )
            require(self._graph() == step.graph, f"the same graph after killing {killed[-1]}")
        return killed

    def run_each_twice_at_once(self) -> None:
        reset(self.product.workspace)
        for step in self.steps[:2]:
            for job in [self._start(step.arguments) for _ in range(2)]:
                errors = job.communicate()[1]
                require(job.returncode == 0, f"two of {step.arguments[0]} at once both finish: {errors!r}")
            require(self._graph() == step.graph, f"the same graph after two of {step.arguments[0]} at once")
        self._check_model()

    def fill_the_disk(self) -> None:
        """To Neo4j, a limit on the size of its files is a full disk, and it takes no privilege to set."""
        reset(self.product.workspace)
        load, server = self.steps[0], self.product.workspace.server
        process = server.process()
        assert process
        process.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
        errors = self._start(load.arguments).communicate()[1].decode()
        require("free disk" in errors and "Traceback" not in errors, f"a full disk is named: {errors}")
        kill_neo4j(self.product)
        self.product.run(*load.arguments)
        require(self._graph() == load.graph, "the same graph once there is room")

    def _start(self, arguments: list[object]) -> subprocess.Popen[bytes]:
        return self.product.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def _undisturbed(self, arguments: list[object]) -> Step:
        started = time.monotonic()
        with self._start(arguments) as job:
            stages = [time.monotonic() - started for _ in job.stderr or ()]
        require(job.returncode == 0, f"{arguments[0]} runs undisturbed")
        return Step(arguments, [*stages, time.monotonic() - started], self._graph())

    def _check_model(self) -> None:
        workspace = self.product.workspace
        if name := active_model(workspace.graph):
            ActiveModel.open(workspace.models_folder, name)

    def _graph(self) -> str:
        """Without the marks and times that only tell what is stale."""
        passing = dict.fromkeys(("revision", "stale", "as_of", "loaded"))
        lines = sorted(
            json.dumps(
                [
                    labels,
                    properties | passing,
                    sorted(json.dumps([*link[:3], link[3] | passing], sort_keys=True) for link in links),
                ],
                sort_keys=True,
            )
            for labels, properties, links in read_nodes(self.product.workspace.graph)
            if properties.get("id") != FOLLOWED  # it names the model, which is named by when it was trained
        )
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()
