"""The wording that a shop has chosen. It is kept in the graph, so every replica uses it at once."""

from pydantic import ValidationError

from basics.errors import InputError
from explain.wording import Wording
from graph.state import read_state, write_state
from workflows.answers.records import wording_from
from workflows.workspace.workspace import Workspace


def read_wording(workspace: Workspace) -> Wording:
    return wording_from(read_state(workspace.graph, "wording"))


def store_wording(workspace: Workspace, wording: Wording) -> Wording:
    write_state(workspace.writable_graph(), "wording", wording.model_dump_json())
    return wording


def changed_wording(
    wording: Wording, sentences: dict[str, str | None], block: list[str], unblock: list[str]
) -> Wording:
    given = {name: text for name, text in sentences.items() if text is not None}
    words = [word for word in dict.fromkeys(wording.blocked_words + block) if word not in unblock]
    try:
        return Wording.model_validate(wording.model_dump() | given | {"blocked_words": words})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}.") from None
