"""Looking at the database as a whole, and emptying it."""

import shutil
from urllib.parse import urlencode, urlsplit

from pydantic import BaseModel

from basics.errors import UnavailableError
from graph import schema
from graph.server.local import USERNAME
from model.model_folder import SCRATCH
from workflows.workspace.workspace import Workspace

AURA_HOSTS, AURA_BROWSER = ".neo4j.io", "https://browser.neo4j.io/"


class DatabaseStatus(BaseModel):
    running: bool
    bolt_uri: str | None = None
    browser_url: str | None = None
    username: str | None = None
    password: str | None = None
    outside: bool = False


def database_status(workspace: Workspace) -> DatabaseStatus:
    """Starts nothing. An outside server's password is never repeated."""
    if outside := workspace.settings.outside:
        try:
            running = bool(workspace.connection.read("RETURN 1"))
        except UnavailableError:
            running = False
        return DatabaseStatus(
            running=running,
            bolt_uri=outside.uri,
            browser_url=browser_url(workspace),
            username=outside.username,
            outside=True,
        )
    if (access := workspace.server.access()) is None:
        return DatabaseStatus(running=False)
    return DatabaseStatus(
        running=workspace.server.process() is not None,
        bolt_uri=access.bolt_uri,
        browser_url=browser_url(workspace),
        username=USERNAME,
        password=access.password,
    )


def browser_url(workspace: Workspace) -> str | None:
    """Where Neo4j Browser is: as set, else where an outside server usually has it, else our own."""
    settings = workspace.settings
    if settings.browser_url:
        return settings.browser_url
    if outside := settings.outside:
        host = urlsplit(outside.uri).hostname or ""
        if host.endswith(AURA_HOSTS):  # Aura's instances share one Browser, which must be told of them
            database = {"db": outside.database} if outside.database else {}
            return f"{AURA_BROWSER}?{urlencode({'dbms': outside.uri} | database)}"
        return f"http://[{host}]:7474/browser/" if ":" in host else f"http://{host}:7474/browser/"
    access = workspace.server.access()
    return access.browser_url if access else None


def reset(workspace: Workspace) -> None:
    graph = workspace.connection
    schema.refuse_foreign(graph)
    with workspace.exclusive():
        marker = schema.read_marker(graph)
        schema.mark_unfinished(graph, "reset")
        schema.clear(graph)
        if not (marker and marker.is_current):
            schema.mark(graph)
        delete_files(workspace)
        schema.mark_unfinished(graph, None)


def delete_files(workspace: Workspace) -> None:
    for file in (*workspace.models_folder.glob("*.safetensors"), workspace.hash_key_file):
        file.unlink(missing_ok=True)
    workspace.server.discard_import()
    for folder in (
        workspace.models_folder / SCRATCH,
        workspace.readings_folder,
        workspace.uploads_folder,
        workspace.jobs_folder,
        workspace.backups_folder,
    ):
        shutil.rmtree(folder, ignore_errors=True)
