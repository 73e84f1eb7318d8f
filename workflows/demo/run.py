"""`demo`: the synthetic restaurant sample, loaded and trained on like anyone's data."""

import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from basics.errors import InputError
from basics.progress import Progress
from explain.shapes import Explanation
from graph import state
from graph.loading.inputs import LoadRequest
from graph.queries.users import has_users
from workflows.answers.explanations import ExplainOptions, explain_pairs
from workflows.demo.sample import generate_sample
from workflows.demo.visitors import visitors_reviews
from workflows.jobs.load import load
from workflows.jobs.train import TrainOptions, require_torch, train
from workflows.workspace.conventions import DEMO_MARK
from workflows.workspace.workspace import Workspace


def prepare_demo(workspace: Workspace, progress: Progress) -> list[Explanation]:
    """Return the showcase: one restaurant explained to two diners, and to nobody in particular."""
    require_torch()
    database, sample = workspace.writable_graph(), generate_sample()
    if not state.read_state(database, DEMO_MARK) and has_users(database):
        raise InputError(
            "This workspace holds your own reviews, and the demo would mix synthetic ones with them. "
            "Set WHYTREE_WORKSPACE to another folder, with NEO4J_URI unset."
        )
    showcase = [(user, sample.restaurant) for user in (sample.broad_diner, sample.narrow_diner)]
    state.write_state(database, DEMO_MARK, json.dumps(showcase))
    with TemporaryDirectory() as name:
        everyones = pd.concat([sample.reviews, visitors_reviews(sample)])
        replace(sample, reviews=everyones).write(folder := Path(name))
        request = LoadRequest(
            folder / "reviews.csv", items=folder / "items.jsonl", taxonomy=folder / "taxonomy.tsv"
        )
        loaded = load(workspace, request, progress)
    if loaded.new or loaded.replaced or not state.active_model(database):
        train(workspace, TrainOptions(), progress)
    return list(explain_pairs(workspace, [*showcase, (None, sample.restaurant)], ExplainOptions(quotes=1)))
