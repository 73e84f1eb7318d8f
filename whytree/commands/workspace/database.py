"""`db` and `reset`."""

from typing import Annotated

import typer

from basics.errors import InputError
from whytree.terminal import JsonFlag, open_workspace, print_json, progress_bars, say

app = typer.Typer()
db = typer.Typer(help="Run the workspace's own Neo4j.", no_args_is_help=True)
app.add_typer(db, name="db")


@db.command()
def start(as_json: JsonFlag = False) -> None:
    """Start Neo4j, downloading it the first time. It runs until `db stop`."""
    with open_workspace() as workspace, progress_bars() as progress:
        if not workspace.settings.outside:
            workspace.server.start(progress)
        workspace.connection.read("RETURN 1")
    status(as_json)


@db.command()
def stop() -> None:
    """Stop Neo4j. The data stays."""
    with open_workspace() as workspace:
        if workspace.settings.outside:
            raise InputError("NEO4J_URI names your own server, which whytree does not stop. Unset it first.")
        say("Neo4j stopped." if workspace.server.stop() else "Neo4j was not running.")


@db.command()
def status(as_json: JsonFlag = False) -> None:
    """Say whether Neo4j runs, and how to log in."""
    from workflows.workspace.database import database_status

    with open_workspace() as workspace:
        found = database_status(workspace)
    if as_json:
        print_json([found])
    elif found.running:
        say(f"Neo4j is running at {found.bolt_uri}\nNeo4j Browser: {found.browser_url}")
        if not found.outside:
            say(f"Log in as {found.username}; `whytree db status --json` shows the password.")
    elif found.outside:
        say(f"Neo4j at {found.bolt_uri} does not answer. `whytree doctor` says why.")
    else:
        say("Neo4j is not running. Any command that needs it starts it, as does `whytree db start`.")


@db.command("keep-partial")
def keep_partial() -> None:
    """Keep what unfinished loads have stored, in place of running them again."""
    from graph.schema import forget_loads

    with open_workspace() as workspace, workspace.exclusive():
        forget_loads(workspace.writable_graph())
    say("What is stored now counts as whole. Run `whytree train`.")


@app.command()
def reset(yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Empty the workspace: reviews, pages, tree edits, feedback and models."""
    from graph.schema import refuse_foreign
    from workflows.workspace import database

    with open_workspace() as workspace:
        refuse_foreign(graph := workspace.connection)
        if not yes:
            typer.confirm(
                f"Delete all data at {graph.uri}, and the models in {workspace.folder}?", abort=True
            )
        database.reset(workspace)
    say("The workspace is empty.")
