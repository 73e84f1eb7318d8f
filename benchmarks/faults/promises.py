"""What the harness's parts share."""

import time

from benchmarks.product import Product


def require(holds: object, promise: str) -> None:
    if not holds:
        raise SystemExit(f"Broken: {promise}")


def kill_neo4j(product: Product) -> None:
    if server := product.workspace.server.process():
        server.kill()
    while product.workspace.server.process():
        time.sleep(0.02)
