"""`backup` and `restore`."""

import shlex
from functools import partial
from pathlib import Path

from basics.errors import InputError
from basics.progress import Progress, silent
from graph import schema, state, user_key
from graph.backup_file import (
    HASH_KEY,
    MODELS,
    BackupReport,
    Manifest,
    open_backup,
)
from model.model_folder import SUFFIX, model_path, read_model, write_whole
from workflows.jobs.erasure import finish_erasing
from workflows.workspace import conventions
from workflows.workspace.upgrade import save, upgrade
from workflows.workspace.workspace import Workspace


def backup(workspace: Workspace, path: Path, progress: Progress = silent) -> BackupReport:
    """Waits for loads and trainings. The API goes on serving, and taking reviews."""
    if path.exists():
        raise InputError(f"{path} exists already. Give the backup a new name.")
    schema.refuse_foreign(workspace.connection)
    with workspace.exclusive():
        workspace.check()
        finish_erasing(workspace)
        if (active := state.active_model(workspace.graph)) is not None:
            read_model(model_path(workspace.models_folder, active))
        conventions.hash_key_for_writing(workspace)  # refuses if the key is lost
        report = save(workspace, path, progress)
    finish_erasing(workspace)
    return report


def restore(workspace: Workspace, path: Path, progress: Progress = silent) -> Manifest:
    """Into an empty workspace, or over a restore that was cut short."""
    progress("Checking the backup", 0, None)
    with open_backup(path) as saved, workspace.exclusive():
        database, manifest = workspace.connection, saved.manifest
        if (marker := workspace.marker()) is None:
            schema.mark(database)
        elif not marker.unfinished and not schema.is_empty(database):
            raise InputError(
                "This workspace is not empty, so nothing was changed. Set WHYTREE_WORKSPACE to a new folder, "
                "or run `whytree reset` first."
            )
        for name in manifest.models:
            target = model_path(workspace.models_folder, name.removesuffix(SUFFIX))
            write_whole(target, partial(Path.write_bytes, data=saved.archive.read(MODELS + name)))
        if manifest.active_model:
            read_model(model_path(workspace.models_folder, manifest.active_model))
        schema.mark_unfinished(database, f"restore {shlex.quote(str(path.absolute()))}")
        schema.clear(database)
        workspace.hash_key_file.unlink(missing_ok=True)
        if HASH_KEY in saved.archive.namelist():
            user_key.store_key(database, workspace.hash_key_file, saved.archive.read(HASH_KEY))
        saved.write_graph(database, progress)
        if manifest.active_model:
            state.activate_model(database, manifest.active_model)
        schema.mark(database, manifest.migrations)
        upgrade(workspace, progress)
        schema.mark_unfinished(database, None)
        workspace.check()
    return manifest
