"""The only code that knows model files of formats 1 to 3."""

from typing import Any

# In format 1, `default` had views of the tree and a head for reasons. Its rating head was fitted before
# them and alone, so it stands without them.
GONE_FROM_DEFAULT = tuple(f"scorer/{part}." for part in ("user", "item", "views", "reasons", "expectations"))


def convert(header: dict[str, Any], arrays: dict[str, Any]) -> None:
    header.setdefault("rated", True)
    header.setdefault("uses", {})
    config = header["sections"]["scorer"]["config"]
    for option in ("reason_weight", "reason_epochs"):
        config.pop(option, None)
    for name in [name for name in arrays if name.startswith(GONE_FROM_DEFAULT)]:
        if config["variant"] == "default":
            del arrays[name]
