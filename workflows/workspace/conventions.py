"""What the first load settles for all later input: the rating scale, and whether user ids are hashed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from basics.errors import InputError
from concepts.records import Scale
from graph import user_key
from graph.connection import Database
from graph.queries.users import known_users
from graph.state import read_state, read_states, write_state
from loaders.user_ids import is_address, stored_id
from workflows.workspace.workspace import Workspace

FIVE_STARS: Scale = (1.0, 5.0)
DEMO_MARK = "demo"  # the state that says the reviews are synthetic, and holds the showcase pairs


def stored_scale(database: Database) -> Scale | None:
    text = read_state(database, "scale")
    return tuple(json.loads(text)) if text else None


def joined_scale(stored: Scale | None, new: Scale) -> Scale:
    """Half stars may lower the bottom, but ratings out of five and out of ten cannot be mixed."""
    if stored and stored[1] != new[1]:
        raise InputError(
            f"This workspace holds ratings from {stored[0]:g} to {stored[1]:g}, and these run from "
            f"{new[0]:g} to {new[1]:g}. Convert them, or load them into another WHYTREE_WORKSPACE."
        )
    return (float(min(new[0], (stored or new)[0])), float(new[1]))


@dataclass(frozen=True)
class Conventions:
    workspace: Workspace
    scale: Scale | None
    key: bytes | None
    miner_summary: str | None

    @classmethod
    def read(cls, workspace: Workspace) -> Self:
        scale, key, miner = read_states(workspace.graph, "scale", user_key.FINGERPRINT, "miner_summary")
        return cls(
            workspace,
            tuple(json.loads(scale)) if scale else None,
            user_key.checked_key(workspace.hash_key_file, key),
            miner,
        )

    def extend(self, scale: Scale | None, users: Iterable[str], hash_all: bool = False) -> bytes | None:
        """Take in what new input settles, and return the key for its users."""
        database, key = self.workspace.graph, self.key
        joined = joined_scale(self.scale, scale) if scale else self.scale
        if hash_all or (key is None and any(map(is_address, users))):
            key = user_key.start_hashing(database, self.workspace.hash_key_file, hash_all)
        if joined != self.scale:
            write_state(database, "scale", json.dumps(joined))
        return key


def hash_key_for_writing(workspace: Workspace) -> bytes | None:
    return user_key.checked_key(workspace.hash_key_file, read_state(workspace.graph, user_key.FINGERPRINT))


def stored_user_ids(workspace: Workspace, ids: list[str]) -> list[str]:
    """The ids under which the graph has these users. A caller may give the shop's id or its hash."""
    key = user_key.read_key(workspace.hash_key_file)
    if key is None and any(map(is_address, ids)):
        key = hash_key_for_writing(workspace)  # which says so if it is lost
    return user_key.as_stored(workspace.graph, ids, key) if key else ids


def user_id_for_writing(workspace: Workspace, id: str) -> str:
    """The same for a change, which without the right key would miss its user or store their id."""
    if user_key.STORED_ID.fullmatch(id) and known_users(workspace.graph, [id]):
        return id
    if (key := hash_key_for_writing(workspace)) is None and is_address(id):
        key = user_key.start_hashing(workspace.writable_graph(), workspace.hash_key_file, for_all=False)
    return stored_id(id, key)
