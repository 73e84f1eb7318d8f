import inspect
import json
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pytest
from whytree_client import Client, WhytreeError, answers, changes, client, options, to_frame
from whytree_client.tables import json_lines

from api.app import create_app
from tests.wiki import ORCHARD

CLIENT = Path(__file__).parents[2] / "client"
ITEM, USER = "imaginary-harbour", "diner-001"


@pytest.fixture
def whytree(api_url):
    with Client(api_url, trust_env=False) as connected:
        yield connected


def test_it_imports_nothing_of_whytrees_and_no_pandas():
    code = "import sys, whytree_client; print(*{'pandas', 'numpy', 'pydantic', 'basics'} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code], cwd=CLIENT / "src").strip()


def test_its_types_have_only_the_servers_fields():
    openapi = create_app().openapi()
    schemas = {
        name: set(each.get("properties", ())) for name, each in openapi["components"]["schemas"].items()
    }
    for name, shape in inspect.getmembers(answers, lambda each: hasattr(each, "__required_keys__")):
        assert any(
            shape.__required_keys__ <= schemas[each] for each in schemas if name in each.split("__")
        ), name
    for shape, path in (options.ReviewFilters, "/v1/reviews"), (options.FindOptions, "/v1/find"):
        assert shape.__optional_keys__ <= {
            each["name"] for each in openapi["paths"][path]["get"]["parameters"]
        }
    assert options.Reading.__optional_keys__ == schemas["PreviewOrder"] - {"upload", "items"}
    assert options.ExplainOptions.__optional_keys__ <= schemas["Batch"]
    assert options.ListOptions.__optional_keys__ <= schemas["ListRequest"]


def test_a_frames_gaps_dates_and_numbers_survive():
    times = pd.to_datetime(["2024-03-01 10:00", None])
    frame = pd.DataFrame({"item": [2**60 + 1, 3], "user": [7, np.nan], "rating": [4.5, 5], "time": times})
    assert list(map(json.loads, json_lines(frame.set_index("item")).splitlines())) == [
        {"item": 2**60 + 1, "user": 7, "rating": 4.5, "time": "2024-03-01T10:00:00"},
        {"item": 3, "user": None, "rating": 5, "time": None},
    ]


def test_every_question_is_answered(demo, whytree, api, monkeypatch):
    monkeypatch.setattr(client, "BATCH", 2)
    monkeypatch.setattr(client, "REVIEWS_A_PAGE", 7)
    listed = [each["id"] for each in whytree.recommend(USER, top=3)["items"]]
    explained = whytree.explain_pairs(pd.DataFrame({"user": [USER, None, USER], "item": listed}), top=1)
    assert to_frame(explained, each="features")["item"].tolist() == listed
    assert [each["personal"] for each in explained] == [True, False, True]
    reason = whytree.explain(USER, ITEM)["features"][0]
    behind = to_frame(whytree.reviews(item=ITEM, concept=reason["id"], polarity=1))
    assert len(behind) == behind["id"].nunique() == reason["praised"] > 7
    assert to_frame(whytree.trend(reason["id"], ITEM, by="quarter")["periods"])["praised"].sum() == len(
        behind
    )

    for answer, route in [
        (whytree.topics(USER, ITEM, 2, new=True), f"topics?user={USER}&item={ITEM}&top=2&new=true"),
        (whytree.alerts(ITEM), f"alerts?item={ITEM}"),
        (whytree.fixes(ITEM, 1), f"fixes?item={ITEM}&top=1"),
        (whytree.rivals(ITEM, "pretend-grill"), f"rivals?item={ITEM}&rival=pretend-grill"),
        (whytree.find("crab", must=["wine"]), "find?text=crab&must=wine"),
        (whytree.compare(USER, *listed[:2]), f"comparisons?user={USER}&item={listed[0]}&item={listed[1]}"),
        (whytree.why_not(USER, ITEM), f"why-not?user={USER}&item={ITEM}"),
        (whytree.similar_items([ITEM], 2), f"similar-items?item={ITEM}&top=2"),
        (whytree.profile(USER), f"profiles?user={USER}"),
        (whytree.item_report(ITEM), f"reports/item?item={ITEM}"),
        (whytree.concept_report("crab"), "reports/concept?concept=crab"),
        (whytree.search("harb"), "search?q=harb"),
        (whytree.overview(), "overview"),
        (whytree.tree(), "tree"),
        (whytree.doubts(3), "tree/doubts?top=3"),
    ]:
        assert answer == api.get(f"/v1/{route}").json(), route
    with pytest.raises(WhytreeError, match="no item 'nothing'") as refusal:
        whytree.explain(USER, "nothing")
    assert refusal.value.code == "not_found"


def test_changes_are_stored_and_undone(own_demo, whytree, api, cli, monkeypatch):
    monkeypatch.setattr(changes, "BATCH", 2)
    reviews = pd.DataFrame(
        {"user": [1, 2, None], "item": 99, "rating": 5, "time": pd.Timestamp("2024-01-01")}
    )
    assert whytree.post_reviews(reviews)["new"] == 3
    assert whytree.post_items([{"id": 99, "name": "Kiosk"}]) == whytree.post_purchases(
        [{"user": 3, "item": 99}]
    )
    whytree.delete_review("1", "99")
    assert whytree.delete_user("2") == 1
    assert [review["user"].partition(":")[0] for review in whytree.reviews(item="99")] == ["guest"]
    whytree.post_reviews([{"id": id, "user": id, "item": 99, "rating": 4} for id in ("a", "b", "c")])
    assert whytree.review("a")["item"] == "99"
    assert whytree.delete_reviews([{"id": "a"}, {"user": "b", "item": 99, "rating": 4}])["reviews"] == 2
    assert whytree.delete_item("99") == 2
    assert whytree.set_interests(USER, {"wine": 0})["interests"] == {"wine": 0}
    whytree.give_feedback(USER, down=[first := whytree.recommend(USER)["items"][0]["id"]])
    assert whytree.recommend(USER)["items"][0]["id"] != first

    with pytest.raises(WhytreeError, match="no user 'dinner-001'"):
        whytree.give_feedback("dinner-001", up=[ITEM])
    assert whytree.give_feedback("newcomer", up=[ITEM], new_user=True)["known"]
    cli("load-pages", ORCHARD).check()
    alike = whytree.similar_pages("Apple", 2, "paper-final")
    assert alike == api.get("/v1/similar?page=Apple&top=2&preset=paper-final").json() and alike["items"]
    seen = whytree.preview(reviews.rename(columns={"item": "spot"}), columns={"item": "spot"})
    assert (seen["problem"], seen["reviews"], seen["rows"][0]["item"]) == (None, 3, "99")

    quote = whytree.explain(None, ITEM)["features"][0]["quotes"][0]
    made = [whytree.change_concept("crab", "rename", "crabs"), whytree.mark_misread(ITEM, quote)]
    assert whytree.corrections() == made == [whytree.undo(each["id"]) for each in made]
    with pytest.raises(WhytreeError, match=r"reviews\.jsonl.*no item column") as failure:
        whytree.load(reviews.drop(columns="item"))
    assert failure.value.code == "job_failed" and not list(own_demo.uploads_folder.iterdir())


@pytest.mark.parametrize("status", [200, 502])
def test_a_reply_that_is_not_whytrees_is_an_error(status):
    proxy = httpx.MockTransport(lambda request: httpx.Response(status, text="<html>"))
    with pytest.raises(WhytreeError, match="not whytree's"):
        Client(transport=proxy).overview()


@pytest.mark.parametrize(
    ("replies", "error", "is_deleted"),
    [
        (["running", "dropped", "proxy", "busy", "running", "done"], None, True),
        (["running", "dropped"], "may still be running: ask /v1/jobs/7", False),
        (["dropped"], "does not answer", False),
        (["busy"], "Too many", True),
    ],
)
def test_uploads_stay_while_a_job_may_need_them(monkeypatch, replies, error, is_deleted):
    monkeypatch.setattr(changes, "POLL_SECONDS", 0)
    monkeypatch.setattr(changes, "PATIENCE_SECONDS", 0 if error else 600)
    left, deleted = list(replies), []

    def server(request):
        if "uploads" in request.url.path:
            deleted.extend([len(left)] * (request.method == "DELETE"))
            return httpx.Response(200, json={"id": "u"})
        match left.pop(0):
            case "dropped":
                raise httpx.ReadError("reset")
            case "proxy":
                return httpx.Response(502, text="<html>")
            case "busy":
                refusal = {"message": "Too many.", "code": "over_limit", "request_id": "r"}
                return httpx.Response(429, json={"error": refusal})
            case state:
                return httpx.Response(200, json={"id": "7", "state": state, "load": {"new": 1}})

    with pytest.raises(WhytreeError, match=error) if error else nullcontext():
        assert Client(transport=httpx.MockTransport(server)).load([{"item": "cafe"}]) == {"new": 1}
    assert deleted == [0] * is_deleted


def test_the_notebook_runs(workspace, api_url):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(CLIENT / "examples/tour.ipynb", as_version=4)
    checks = """
        assert loaded["new"] == 240 and all(each["personal"] for each in explained)
        assert set(reasons["item"]) == set(items[best]) and len(best) == 3
        assert trend["criticised"].tolist() == [0, 0, 0, len(complaints)] and len(complaints) > 5
        named = [name for each in communities for name in each["cares about"].split(", ")]
        assert len(communities) > 2 and len(named) == len(set(named)) and {"tea", "soup"} <= set(named)
    """
    notebook.cells.append(nbformat.v4.new_code_cell(inspect.cleandoc(checks)))
    settings = {"WHYTREE_URL": api_url, "PYTHONPATH": str(CLIENT / "src"), "NO_PROXY": "127.0.0.1"}
    NotebookClient(notebook, startup_timeout=300).execute(env=os.environ | settings)
    assert any(
        "image/png" in out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])
    )
