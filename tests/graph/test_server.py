import json
import stat
import subprocess

import psutil

from benchmarks.product import Product, client_of


def test_the_life_of_a_workspaces_own_server(tmp_path, running_workspace):
    product = Product(tmp_path)
    server = product.workspace.server
    assert not product.objects("db", "status")[0]["running"]
    try:
        together = [product.start("db", "start", "--json", stdout=subprocess.PIPE) for _ in range(2)]
        first, second = (json.loads(each.communicate()[0]) for each in together)
        assert first == second and first["running"]
        assert first["bolt_uri"] != running_workspace.server.access().bolt_uri
        listening = [each for each in server.process().net_connections() if each.status == psutil.CONN_LISTEN]
        assert {each.laddr.ip.removeprefix("::ffff:") for each in listening} == {"127.0.0.1"}
        assert stat.S_IMODE(server.home.stat().st_mode) == 0o700
        assert first["password"] not in " ".join(server.process().cmdline())
        with client_of(first["browser_url"]) as client:
            assert "Neo4j Browser" in client.get("").text
        product.run("db", "stop")
        assert product.objects("db", "status") == [first | {"running": False}]
    finally:
        server.stop()
