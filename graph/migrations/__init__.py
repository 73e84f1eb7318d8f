"""The only code that knows what older releases stored.

A step is a module here, named like `m0001_what_it_does`, with a function `apply(stored: Stored)`. Steps run
in the order of their names, and the graph's marker lists those that have ended. One that is killed runs again
from its start, so it must pass over what it has done. A new graph needs none of them.
"""

import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from basics.progress import Progress
from graph.connection import Database

STEPS = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[1:5].isdigit())

ModelChange = Callable[[dict[str, Any], dict[str, Any]], None]
"""Changes a model file's header and its arrays by name, in place."""


class Stored(NamedTuple):
    """What a step may change. It has the workspace to itself."""

    database: Database
    folder: Path
    rewrite_models: Callable[[ModelChange], None]
    progress: Progress
