"""A small trained shop behind the API, for the tests of product lists."""

from fastapi.testclient import TestClient

from api.access import Access
from api.app import create_app
from graph.loading.inputs import LoadRequest
from workflows.demo.sample import generate_sample
from workflows.jobs.load import load
from workflows.jobs.train import TrainOptions, train
from workflows.workspace.database import reset


class Shop:
    def __init__(self, workspace, folder):
        reset(workspace)
        self.workspace, self.sample = workspace, generate_sample(diners=120)
        self.sample.write(folder)
        (folder / "quick.toml").write_text("epochs = 1\n")
        files = {"items": folder / "items.jsonl", "taxonomy": folder / "taxonomy.tsv"}
        load(workspace, LoadRequest(folder / "reviews.csv", reader="quick", **files))
        train(workspace, TrainOptions(config=str(folder / "quick.toml")))
        self.client = TestClient(create_app(workspace, Access()), base_url="http://localhost")

    def get(self, path, **query):
        return _body(self.client.get(f"/v1/{path}", params=query))

    def post(self, path, body, **query):
        return _body(self.client.post(f"/v1/{path}", json=body, params=query))

    def delete(self, path, **query):
        return _body(self.client.delete(f"/v1/{path}", params=query))

    def listed(self, **query):
        return ids(self.get("recommendations", reasons=0, **query))

    def reviewed(self, user):
        reviews = self.sample.reviews
        return set(reviews.item[reviews.user == user])

    def cuisine(self, name):
        items = self.sample.items
        return sorted(items.id[[paths[0][-1] == name for paths in items.categories]])


def ids(answer):
    return [entry["id"] for entry in answer["items"]]


def _body(response):
    assert response.status_code == 200, response.text
    return response.json()
