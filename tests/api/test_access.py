import httpx
import pytest
from fastapi.testclient import TestClient

from api.access import Access
from api.app import create_app
from basics import limits
from tests.serving import serving

READ, WRITE = "r" * 16, "w" * 16
QUESTION = "/v1/explanations?item=imaginary-harbour"
REVIEW = {"user": "ann", "item": "cafe", "rating": 5}


@pytest.fixture
def keyed(demo):
    access = Access((READ,), (WRITE,), ("why.shop.test",), ("https://shop.test",))
    return TestClient(create_app(demo, access), base_url="http://why.shop.test")


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_another_address_needs_keys(cli, monkeypatch):
    assert "needs API keys" in cli("serve", "--host", "0.0.0.0").error
    monkeypatch.setenv("WHYTREE_READ_KEYS", "short")
    assert "at least 16 characters" in cli("serve").error


@pytest.mark.parametrize("prefix", ["", "/why", "/health", "/web"])
def test_every_route_needs_a_key_and_every_change_a_write_key(demo, prefix):
    reading_posts = {"/v1/explanations", "/v1/recommendations"}
    app = create_app(demo, Access((READ,), (WRITE,)))
    app.get("/added-later", include_in_schema=False)(lambda: "data")
    with (
        serving(app, root_path=prefix, lifespan="off") as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        for path, methods in client.get("/openapi.json").json()["paths"].items():
            for method in methods:
                bare, wrong, reader, writer = (
                    client.request(method, path, headers=headers).status_code
                    for headers in ({}, bearer("x" * 16), bearer(READ), {"X-API-Key": WRITE})
                )
                assert bare == wrong == (200 if path.startswith("/health/") else 401), path
                changes = method != "get" and path not in reading_posts
                assert (reader == 403) == (changes or path.startswith(("/v1/jobs", "/v1/export")))
                assert writer in ((404,) if "{id}" in path else (200, 422))
        assert client.get("/added-later").status_code == 401
        assert all(client.get(path).is_success for path in ("/", "/web/app.js", "/docs"))


@pytest.mark.parametrize(
    ("headers", "is_own"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, True),
        ({"X-Forwarded-Host": "why.example.test, inner.test"}, True),
        ({"Sec-Fetch-Site": "same-site", "X-Forwarded-Host": "other.example.test"}, False),
    ],
)
def test_the_pages_own_posts_pass_a_proxy_that_rewrites_host(demo, api, keyed, headers, is_own):
    headers = headers | {"Origin": "https://why.example.test"} | bearer(WRITE)
    assert keyed.post("/v1/purchases", json=[], headers=headers).status_code == (200 if is_own else 403)
    # Without keys, that name may be any website that has pointed itself at the proxy.
    assert api.post("/v1/purchases", json=[], headers=headers).status_code == 403


@pytest.mark.parametrize(
    "headers", [{"Host": "other.test"}, {"Origin": "https://other.test"}, {"Origin": "null"}]
)
def test_another_website_can_neither_read_nor_write(demo, api, keyed, headers):
    for client in api, keyed:
        assert client.get(QUESTION, headers=headers | bearer(WRITE)).status_code == 403
        assert client.post("/v1/reviews", json=[REVIEW], headers=headers | bearer(WRITE)).status_code == 403


def test_a_listed_origin_may_call(keyed):
    response = keyed.get(QUESTION, headers={"Origin": "https://shop.test"} | bearer(READ))
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (
        200,
        "https://shop.test",
    )


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "code"),
    [
        ("GET", "/v1/explanations?item=nowhere", {}, 404, "not_found"),
        ("GET", "/v1/nothing", {}, 404, "not_found"),
        ("PUT", "/v1/tree", {}, 405, "method_not_allowed"),
        ("GET", "/v1/explanations", {}, 422, "bad_input"),
        ("GET", f"{QUESTION}&top=21", {}, 422, "over_limit"),
        ("GET", f"{QUESTION}&user={'x' * 513}", {}, 422, "over_limit"),
        ("POST", "/v1/reviews", {"json": [REVIEW] * 1001}, 422, "over_limit"),
        ("POST", "/v1/reviews", {"json": [REVIEW | {"text": "x" * 100_001}]}, 422, "over_limit"),
        ("POST", "/v1/reviews", {"content": b"[{"}, 422, "bad_input"),
        ("POST", "/v1/reviews", {"content": b"[" * 100_000}, 400, "bad_input"),
        ("POST", "/v1/reviews", {"content": b" " * (limits.BODY_BYTES + 1)}, 413, "over_limit"),
        ("POST", "/v1/reviews", {"content": [b" " * 2**20] * 9}, 413, "over_limit"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_errors_have_one_shape(demo, api, method, path, sent, status, code):
    headers = {"Content-Type": "application/json", "X-Request-ID": "mine-1"}
    response = api.request(method, path, headers=headers, **sent)
    error = response.json()["error"]
    assert (response.status_code, error["code"], error["request_id"]) == (status, code, "mine-1")
    assert error["message"] and response.headers["x-request-id"] == "mine-1"


def test_too_many_requests_at_once_are_told_to_wait(demo, api, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_AT_ONCE", 0)
    response = api.get(QUESTION)
    assert (response.status_code, response.headers["retry-after"]) == (429, "1")


def test_an_empty_workspace_is_live_but_not_ready(workspace, api):
    assert [api.get(path).status_code for path in ("/health/live", "/health/ready", QUESTION)] == [
        200,
        503,
        503,
    ]
    assert "whytree load" in api.get("/health/ready").json()["error"]["message"]
