"""Refusing a query parameter that a route does not take: with `catgory=` ignored, the list would be wrong."""

from difflib import get_close_matches

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params

from basics.errors import InputError

_taken: dict[str, list[str]] = {}  # by route


async def refuse_unknown(request: Request) -> None:
    route = request.scope["route"]
    if request.method == "GET" and not route.include_in_schema:
        return  # a file, to whose address people add `?v=2`
    if (taken := _taken.get(route.unique_id)) is None:
        names = {field.alias for field in get_flat_params(route.dependant)} - request.path_params.keys()
        taken = _taken[route.unique_id] = sorted(names)
    for name in (name[:40] for name in request.query_params if name not in taken):
        near = "".join(f" Did you mean {each!r}?" for each in get_close_matches(name.lower(), taken, 1))
        raise InputError(
            f"There is no query parameter {name!r}.{near} This route takes: {', '.join(taken) or 'none'}."
        )
