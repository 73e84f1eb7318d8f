"""A trained model's arrays without what they hold of some users."""

import json
from collections.abc import Set

import numpy as np


def forget_users(arrays: dict[str, np.ndarray], ids: Set[str]) -> bool:
    """Each keeps an empty row, under an id that no request can hold. Return whether any was there."""
    users = json.loads(arrays["users"].tobytes())
    numbers = [number for number, id in enumerate(users) if id in ids]
    for number in numbers:
        users[number] = f"\0{number}"
        arrays["ranking/user_words"][number] = 0
        for name, starts in arrays.items():
            if ".user_" in name and name.endswith(".indptr"):
                for part in "data", "indices":
                    arrays[name.replace("indptr", part)][starts[number] : starts[number + 1]] = 0
    arrays["users"] = np.frombuffer(json.dumps(users).encode(), np.uint8)
    return bool(numbers)
