"""The ids under which users are stored."""

import hmac
import re
import secrets

GUEST_PREFIX = "guest:"
_ADDRESSES_ONLY = b"addresses:"  # starts a key that leaves all other ids as they are
_ADDRESS = re.compile(r"\S@\w")


def is_address(id: str) -> bool:
    return bool(_ADDRESS.search(id))


def new_key(for_all: bool) -> bytes:
    return (b"" if for_all else _ADDRESSES_ONLY) + secrets.token_bytes(32)


def hashes_all(key: bytes | None) -> bool:
    return key is not None and not key.startswith(_ADDRESSES_ONLY)


def stored_id(id: str, key: bytes | None) -> str:
    """The hash is keyed, since the plain hash of an e-mail address can be found by trying addresses."""
    if key is None or not id or not (hashes_all(key) or is_address(id)):
        return id
    return hmac.digest(key, id.encode(errors="replace"), "sha256")[:16].hex()
