"""Bringing what an older release stored up to date, once."""

from functools import partial

from basics.progress import Progress
from graph import schema
from graph.migrations import Stored
from graph.migrations.runner import drop_caches, migrate
from workflows.workspace.backup_file import write_backup
from workflows.workspace.model_folder import rewrite_models
from workflows.workspace.workspace import Workspace


def upgrade(workspace: Workspace, progress: Progress) -> None:
    database = workspace.connection
    with workspace.exclusive():
        marker = schema.read_marker(database)  # another process may have done it while this one waited
        if marker is None or marker.is_current:
            return
        drop_caches(database)
        if marker.version < schema.VERSION and not schema.is_empty(database):
            workspace.backups_folder.mkdir(0o700, exist_ok=True)
            write_backup(workspace, workspace.backups_folder / f"format-{marker.version}.zip", progress)
        rewrite = partial(rewrite_models, workspace.models_folder)
        migrate(Stored(database, workspace.folder, rewrite, progress), marker)
