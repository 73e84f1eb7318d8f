"""Bringing what an older release stored up to date, once."""

from functools import partial
from pathlib import Path

from basics.progress import Progress
from graph import schema
from graph.backup_file import BackupReport, write_backup
from graph.migrations import Stored
from graph.migrations.runner import drop_caches, migrate
from model.model_folder import model_paths, rewrite_models
from workflows.workspace.workspace import Workspace


def save(workspace: Workspace, path: Path, progress: Progress) -> BackupReport:
    models = model_paths(workspace.models_folder)
    return write_backup(workspace.connection, models, workspace.hash_key_file, path, progress)


def upgrade(workspace: Workspace, progress: Progress) -> None:
    database = workspace.connection
    with workspace.exclusive():
        marker = schema.read_marker(database)  # another process may have done it while this one waited
        if marker is None or marker.is_current:
            return
        drop_caches(database)
        if marker.version < schema.VERSION and not schema.is_empty(database):
            workspace.backups_folder.mkdir(0o700, exist_ok=True)
            save(workspace, workspace.backups_folder / f"format-{marker.version}.zip", progress)
        rewrite = partial(rewrite_models, workspace.models_folder)
        migrate(Stored(database, workspace.folder, rewrite, progress), marker)
