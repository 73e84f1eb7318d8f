"""The page, the client and the widget behind nginx, which ends TLS, rewrites Host and takes a prefix off."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect
from whytree_client import Client, WhytreeError, widget_token

from api.access import Access
from api.app import create_app
from tests.serving import serving

READ_KEY, WRITE_KEY, SECRET = "r" * 16, "w" * 16, "s" * 32
HARBOUR, USER = "imaginary-harbour", "diner-001"
CERTIFY = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes
             -keyout key.pem -out site.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"""
# The staff's name passes everything, and the shoppers' only the widget. The last server is the shop itself.
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log access.log;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
  ssl_certificate site.pem; ssl_certificate_key key.pem;
  server { listen ADDRESS ssl; server_name staff.localhost; location /why/ { proxy_pass WHYTREE/; } }
  server { listen ADDRESS ssl; server_name why.localhost;
           location /widget/ { proxy_pass WHYTREE; } location / { return 404; } }
  server { listen ADDRESS ssl; server_name shop.localhost; location / { proxy_pass SHOP; } }
}
"""


@contextmanager
def nginx(folder, whytree, shop):
    """Its port."""
    folders = [os.environ["PATH"], str(Path(sys.executable).parent), "/usr/sbin"]
    program = shutil.which("nginx", path=os.pathsep.join(folders))
    assert program, "`make nginx` fetches it"
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = {"ADDRESS": f"127.0.0.1:{port}", "WHYTREE": whytree, "SHOP": shop}
    (folder / "nginx.conf").write_text(re.sub("|".join(words), lambda word: words[word[0]], CONFIGURATION))
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        while not (folder / "nginx.pid").exists():  # it is written once the port is open
            assert process.poll() is None
            time.sleep(0.05)
        yield port
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def port(running_workspace, tmp_path):
    shop = FastAPI()

    @shop.get("/", response_class=HTMLResponse)
    def product(script: str):
        tag = f'src="{script}" data-item="{HARBOUR}" data-token="{widget_token(SECRET, USER)}"'
        return f"<!doctype html><h1>Harbour</h1><script async {tag}></script>"

    app = create_app(running_workspace, Access((READ_KEY,), (WRITE_KEY,), widget_secrets=(SECRET,)))
    with (
        serving(app, lifespan="off", root_path="/why") as whytree,
        serving(shop) as shop_url,
        nginx(tmp_path, whytree, shop_url) as port,
    ):
        yield port


def test_the_widget_shows_on_a_shops_https_page_and_opens_nothing_else(demo, port, page, tmp_path):
    for base in f"https://why.localhost:{port}", f"https://staff.localhost:{port}/why":
        page.goto(f"https://shop.localhost:{port}/?script={base}/widget/whytree.js")
        expect(page.get_by_role("heading", level=2)).to_have_text(["What customers say", "Why it suits you"])
    assert USER.encode().hex() not in (tmp_path / "access.log").read_text()

    trusted = ssl.create_default_context(cafile=tmp_path / "site.pem")
    with httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trusted, trust_env=False) as http:
        keyed = {"Authorization": f"Bearer {READ_KEY}"}
        assert http.get("/v1/overview", headers=keyed | {"Host": "why.localhost"}).status_code == 404
        assert http.get("/why/v1/overview", headers=keyed).status_code == 200
        for headers in {}, {"Authorization": f"Bearer {widget_token(SECRET, USER)}"}:
            assert http.get("/why/v1/overview", headers=headers).status_code == 401
        from_the_shop = keyed | {"Origin": f"https://shop.localhost:{port}", "Sec-Fetch-Site": "same-site"}
        assert http.get("/why/v1/overview", headers=from_the_shop).status_code == 403

    with Client(f"https://127.0.0.1:{port}/why", WRITE_KEY, verify=trusted, trust_env=False) as client:
        assert len(list(client.reviews(item=HARBOUR))) == client.item_report(HARBOUR)["reviews"] > 100
        with pytest.raises(WhytreeError, match="proxy before whytree refuses so large"):
            client.preview([{"text": "x" * 2**20}])


def test_the_page_asks_for_each_key_and_stores_through_the_proxy(own_demo, port, api, page, visit, write):
    def give(key):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_label("API key")).to_have_count(0)
        expect(main).to_have_attribute("aria-busy", "false")

    url = f"https://staff.localhost:{port}/why"
    main = visit(f"recommend?user={USER}", url)
    give(READ_KEY)
    page.get_by_label("Thumbs up").first.click()
    expect(main.get_by_role("alert")).to_contain_text("may only read")
    give(WRITE_KEY)
    page.get_by_label("Thumbs up").first.click()
    expect(page.locator(".toast")).to_contain_text("Thumbs up for")
    assert len(api.get("/v1/feedback", params={"user": USER}).json()) == 1

    visit("load", url).locator("input[type=file]").set_input_files(write("x" * 2**21))
    expect(main.get_by_role("alert")).to_contain_text("proxy before whytree refuses so large")
    assert page.goto(f"{url}/web/app.js").headers["cache-control"] == "no-cache"
    page.goto(f"{url}/docs")
    expect(page.get_by_text("/v1/why-not")).to_be_visible()
    assert all(re.search("status of (401|403|413)", error) for error in visit.errors)
    visit.errors.clear()
