"""`widget`."""

import html
from typing import Annotated

import typer
from typer import Option

from basics import limits
from basics.errors import InputError
from whytree.terminal import JsonFlag, open_workspace, print_json, say

app = typer.Typer()


@app.command()
def widget(
    item: Annotated[str, Option()],
    user: Annotated[str, Option(help="Without one, a visitor.")] = "",
    url: Annotated[str, Option(help="Where shoppers reach whytree.")] = "http://127.0.0.1:8000",
    seconds: Annotated[int, Option(min=1, max=limits.TOKEN_SECONDS, help="How long the token lasts.")] = 3600,
    as_json: JsonFlag = False,
) -> None:
    """Print a script tag to try on a product page. With --json, print what it would show."""
    from api.access import Access
    from api.widget.tokens import signed_token
    from workflows.answers.explanations import highlights
    from workflows.answers.records import checked_ids

    checked_ids([user, item])
    if as_json:
        with open_workspace() as workspace:
            print_json([highlights(workspace, user or None, item)])
        return
    if not (secrets := Access.from_environment().widget_secrets):
        raise InputError("Set WHYTREE_WIDGET_SECRETS here and for `serve`. `openssl rand -hex 24` makes one.")
    source, token = (
        html.escape(f"{url.rstrip('/')}/widget/whytree.js"),
        signed_token(secrets[0], user, seconds),
    )
    say(f'<script async src="{source}" data-item="{html.escape(item)}" data-token="{token}"></script>')
