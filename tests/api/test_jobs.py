import os
import time

import pandas as pd
import psutil
import pytest

from basics import limits
from loaders.shops.review_columns import REVIEWS
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import column_names
from tests import cafe

ODD_HEADER = cafe.REVIEWS.replace("user,item,rating", "who,thing,points")
COLUMNS = {"user": "who", "item": "thing", "rating": "points"}


def upload(api, content, name="reviews.csv"):
    return api.post("/v1/uploads", params={"name": name}, content=content).raise_for_status().json()["id"]


def watched(api, job, until=lambda job: job["state"] != "running"):
    while not until(job := api.get(f"/v1/jobs/{job['id']}").json()):
        assert job["state"] == "running", job
        time.sleep(0.1)
    return job


def test_a_file_is_previewed_until_its_columns_are_right_and_then_loaded(workspace, api, cli):
    id = upload(api, ODD_HEADER, "../our export.csv")
    wrong = api.post("/v1/previews", json={"upload": id}).json()
    assert wrong["header"] == ["who", "thing", "points", "time", "text"]
    assert wrong["problem"].startswith("_our export.csv")
    faulty = {"upload": upload(api, cafe.REVIEWS.replace("cafe,4", "cafe,lots"))}
    partly = api.post("/v1/previews", json=faulty).json()
    assert (partly["columns"]["rating"], partly["reviews"]) == ("rating", 4) and "line 3" in partly["problem"]
    api.delete(f"/v1/uploads/{faulty['upload']}")
    right = api.post("/v1/previews", json={"upload": id, "columns": COLUMNS}).json()
    assert (right["problem"], right["reviews"], right["users"], right["items"]) == (None, 5, 4, 2)
    assert {"user": "dan", "item": "bar", "rating": 4, "text": "The beer was great."}.items() <= (
        right["rows"][-1].items()
    )

    failed = watched(api, api.post("/v1/jobs/load", json={"reviews": id}).json())
    assert (failed["state"], failed["error"]) == ("failed", wrong["problem"])
    order = {"reviews": id, "taxonomy": upload(api, cafe.TAXONOMY, "tree.tsv"), "columns": COLUMNS}
    done = watched(api, api.post("/v1/jobs/load", json=order).json())
    assert (done["state"], done["load"]["new"], done["model"]) == ("done", 5, None)
    assert cafe.parents(cli)["crab"] == "seafood"
    assert not list(workspace.uploads_folder.iterdir())
    assert cli("jobs", "--json").objects == api.get("/v1/jobs").json() == [done, failed]


def test_one_job_runs_at_a_time_and_can_be_stopped_or_die(workspace, api):
    def waiting_load():
        job = api.post("/v1/jobs/load", json={"reviews": id}).json()
        return watched(api, job, until=lambda job: job["stage"].startswith("Waiting"))

    id = upload(api, cafe.REVIEWS)
    with workspace.exclusive():
        job = waiting_load()
        assert job["id"] in api.post("/v1/jobs/train", json={}).json()["error"]["message"]
        (child,) = (each for each in psutil.Process().children() if job["id"] in each.cmdline())
        child.kill()
        assert "ended before its time" in watched(api, job)["error"]
        job = waiting_load()
        api.delete(f"/v1/jobs/{job['id']}")
    assert watched(api, job)["state"] == "stopped"
    assert cafe.count(workspace, "Review") == 0


def test_uploads_are_limited_in_size_number_and_age(workspace, api, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 100)
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1000)
    monkeypatch.setattr(limits, "UPLOADS", 1)
    for body in (b"x" * 1001, iter([b"x" * 600] * 2)):
        assert api.post("/v1/uploads?name=big", content=body).status_code == 413
    old = upload(api, b"x" * 1000)
    assert api.post("/v1/uploads?name=more", content=b"x").json()["error"]["code"] == "over_limit"
    os.utime(workspace.uploads_folder / old, (0, 0))
    new = upload(api, b"x")
    assert api.post("/v1/jobs/load", json={"reviews": old}).status_code == 404
    assert api.delete(f"/v1/uploads/{new}").json()["bytes"] == 1
    assert not list(workspace.uploads_folder.iterdir())


@pytest.mark.parametrize("order", [{}, {"reviews": "/etc/hostname"}, {"remine": True, "scale": [5, 1]}])
def test_a_wrong_order_makes_no_job(workspace, api, order):
    assert api.post("/v1/jobs/load", json=order).status_code == 422
    assert api.get("/v1/jobs").json() == []


@pytest.mark.parametrize("save", ["to_csv", "to_parquet", "to_excel", "to_json"])
def test_every_format_gives_its_column_names(tmp_path, save):
    path, table = tmp_path / "table.xlsx", pd.DataFrame({"who": ["ann"], "points": [5], "text": ["Good."]})
    getattr(table, save)(path, **({"orient": "records"} if save == "to_json" else {"index": False}))
    assert column_names(path, REVIEWS, ReviewOptions()) == ["who", "points", "text"]
