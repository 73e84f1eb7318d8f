"""`train`: fit a model on the graph as it stands, check it, and make it the active one."""

import os
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from basics.errors import NotReadyError
from basics.limits import release_memory
from basics.progress import Progress, silent
from concepts.tree import ConceptTree
from evaluation.succession import clearly_worse, lots_of
from explain.active_model import ActiveModel, pack_model
from explain.rivalry import Rivalry
from explain.scorer import Scorer
from graph.queries.dataset import read_dataset
from graph.training_data import TrainingData, concept_vectors
from model.config import ModelConfig, load_config
from model.model_folder import ModelFile, save_model
from ranking.products.fitting import fit_ranking
from workflows.jobs.erasure import finish_erasing
from workflows.jobs.following import follow
from workflows.jobs.tree import current_tree, rebuild_tree
from workflows.jobs.tree_state import TreeState
from workflows.workspace.conventions import FIVE_STARS, stored_scale
from workflows.workspace.models import ModelSummary, activate, summary_of
from workflows.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gnn.training import Fitted

CHECKED_PAIRS = 2000


@dataclass(frozen=True)
class TrainOptions:
    variant: str | None = None
    config: str | None = None  # a preset's name or a TOML file
    seed: int = 0
    device: str = "auto"


def require_torch() -> None:
    if not (find_spec("torch") and find_spec("torch_geometric")):
        raise NotReadyError(
            "Training needs PyTorch and PyTorch Geometric. Install whytree with its `train` extra: "
            "run pip install '.[train]' in its source folder."
        )


def train(workspace: Workspace, options: TrainOptions, progress: Progress = silent) -> ModelSummary | None:
    """Under torchrun every process fits, but only the first keeps the model; the others return None."""
    require_torch()
    config = load_config(options.config, options.variant)
    from gnn.devices import choose_device, from_first_process, process_group
    from gnn.training import fit

    is_first, device = os.environ.get("RANK", "0") == "0", choose_device(options.device)
    progress = progress if is_first else silent
    with workspace.exclusive() if is_first else nullcontext():
        # The group ends before the first process writes, so that no other waits for that.
        with process_group(device):
            # One process reads for all, since reviews may be posted between two reads.
            tree, data, vectors = from_first_process(lambda: _read(workspace, config, progress))
            release_memory()
            fitted = fit(
                data.corpus,
                tree,
                data.catalogue,
                config,
                seed=options.seed,
                device=str(device),
                progress=progress,
                rated=data.has_rating,
                text_vectors=vectors,
                lots=lots_of(data),
            )
        if not is_first:
            return None
        stored = TreeState.read(workspace.graph)
        file = _packed(tree, data, fitted, config, options.seed, progress)
        file.header["uses"] = stored.translation.uses if stored else {}
        name = save_model(workspace.models_folder, file)
        del file  # before its arrays are mapped from the disk
        release_memory()
        model = ActiveModel.open(workspace.models_folder, name)
        if worse := _worse_than_active(workspace, model, data, fitted.held_out):
            summary = summary_of(name, False, model.header).model_copy(update={"worse": worse})
        else:
            summary = activate(workspace, model)
        del model, data, fitted
    finish_erasing(workspace)  # of users who were deleted meanwhile
    follow(workspace, progress)
    return summary


def _worse_than_active(
    workspace: Workspace, model: ActiveModel, data: TrainingData, held_out: np.ndarray
) -> str:
    """Another variant is the user's choice. One that cannot be opened or held out other rows is no rival."""
    with suppress(NotReadyError):
        active = workspace.model()
        if all(
            active.header.get(fact) == model.header[fact] for fact in ("variant", "scale", "rated", "lots")
        ):
            return clearly_worse(model, active.on(model.tree), data, held_out)
    return ""


def _read(
    workspace: Workspace, config: ModelConfig, progress: Progress
) -> tuple[ConceptTree, TrainingData, np.ndarray | None]:
    workspace.require_whole()
    dataset = read_dataset(workspace.graph, progress)
    if dataset.reviews.empty:
        raise NotReadyError("There are no reviews to train on. Run `whytree load REVIEWS` first.")
    rebuild_tree(workspace, None, progress)  # posted reviews may have brought new terms
    tree = current_tree(workspace)
    data = TrainingData.of(dataset, tree, stored_scale(workspace.graph) or FIVE_STARS)
    return tree, data, concept_vectors(tree) if config.text_vectors else None


def _packed(
    tree: ConceptTree,
    data: TrainingData,
    fitted: "Fitted",
    config: ModelConfig,
    seed: int,
    progress: Progress,
) -> ModelFile:
    corpus, scorer = data.corpus, Scorer(tree, fitted.header, fitted.arrays)
    _refuse_broken(scorer, fitted, data)
    rivalry = Rivalry.fit(corpus, data.catalogue, tree).section()
    release_memory()
    ranking = fit_ranking(
        corpus,
        data.catalogue,
        data.purchases,
        scorer,
        texts=data.texts,
        rated=data.rated,
        seed=seed % 2**63,
        progress=progress,
    )
    facts = {
        "variant": config.variant,
        "seed": seed,
        "lots": "ids",
        "scale": corpus.scale,
        "trained": datetime.now(UTC).isoformat(timespec="seconds"),
        "reviews": len(corpus.user),
        "rated": data.rated,
        "scores": fitted.scores if data.rated else fitted.scores | {"rmse": None, "rmse_biases": None},
    }
    sections = {"scorer": (fitted.header, fitted.arrays), "ranking": ranking, "rivalry": rivalry}
    return pack_model(facts, tree, data.users, data.items, sections)


def _refuse_broken(scorer: Scorer, fitted: "Fitted", data: TrainingData) -> None:
    some = data.corpus.select(np.arange(len(data.corpus.user)) < CHECKED_PAIRS)
    users, items = scorer.encode_users(some.user_records()), scorer.encode_items(some.item_records())
    outputs = [scorer.ratings(users, items, some.user, some.item), *fitted.arrays.values()]
    if not all(np.isfinite(output).all() for output in outputs):
        raise NotReadyError(
            "Training diverged, so the model was not kept and the active one is unchanged. "
            "Lower learning_rate in a --config file."
        )
