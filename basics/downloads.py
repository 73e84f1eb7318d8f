"""Files fetched on first use, checked against a recorded SHA-256 and cached outside the workspace."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from basics.errors import UnavailableError

RETRIES = 2


def cache_folder() -> Path:
    return Path(os.environ.get("WHYTREE_CACHE") or user_cache_path("whytree")).absolute()


def cached_jar(coordinates: str) -> Path:
    """Where `group:artifact:version[:classifier]` is kept, whether or not it is there yet."""
    group, artifact, version, *classifier = coordinates.split(":")
    name = "-".join([artifact, version, *classifier])
    return cache_folder().joinpath("maven", *group.split("."), artifact, version, f"{name}.jar")


def maven_artifact(coordinates: str, sha256: str) -> Path:
    """The cached jar, downloaded first if it is absent or damaged."""
    import pooch  # slow to import, and most commands fetch nothing
    from jgo.constants import MAVEN_CENTRAL_URL

    pooch.get_logger().disabled = True
    jar, mirror = (
        cached_jar(coordinates),
        (os.environ.get("WHYTREE_MAVEN_URL") or MAVEN_CENTRAL_URL).rstrip("/"),
    )
    url = f"{mirror}/{jar.relative_to(cache_folder() / 'maven').as_posix()}"
    cache = pooch.Pooch(jar.parent, "", {jar.name: sha256}, {jar.name: url}, RETRIES)
    downloader = pooch.HTTPDownloader(timeout=120, verify=os.environ.get("SSL_CERT_FILE") or True)
    try:
        if cache.fetch(jar.name, lambda path, action, _: action, downloader) != "fetch":
            jar.chmod(0o644)  # it was a private temporary file, and a cache may be shared
        return jar
    except OSError as error:
        reply = getattr(error, "response", None)
        problem = str(error) if reply is None else f"HTTP {reply.status_code}"
    except ValueError:
        problem = "it came corrupt: its SHA-256 is not the recorded one, so it was not kept"
    raise UnavailableError(
        f"Could not download {coordinates} ({problem}). Check the network and run the command again, "
        "or set WHYTREE_MAVEN_URL to a Maven mirror that you can reach."
    )
