"""`mcp`."""

import typer

from whytree.terminal import open_workspace

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Offer read-only tools to an assistant, by the Model Context Protocol on standard input and output."""
    from api.assistants.server import create_server

    with open_workspace() as workspace:
        create_server(workspace).run()
