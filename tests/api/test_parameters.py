import json

import pytest


def test_each_route_takes_its_own_parameters_and_refuses_another(running_workspace, api):
    for path, methods in api.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            own = {each["name"]: "" for each in operation.get("parameters", []) if each["in"] == "query"}
            reply = api.request(method, path, params=own | {"typo": "1"})
            assert reply.status_code == 422 and "no query parameter 'typo'" in reply.text, path
    assert api.post("/widget/answer?typo=1").status_code == 422
    assert api.get("/widget/whytree.js?v=2").status_code == api.get("/?from=mail").status_code == 200


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("catgory=toys", "Did you mean 'category'?"),
        ("USER=ann", "Did you mean 'user'?"),
        ("é%0D%0A=1", "This route takes: "),
        ("x" * 9999, "x" * 40 + "'."),
    ],
    ids=range(4),
)
def test_the_refusal_says_what_would_do(api, query, said):
    assert said in api.get(f"/v1/recommendations?{query}").json()["error"]["message"]


def test_a_batch_can_leave_out_unknown_items_and_names_them(demo, api, cli, write):
    def ask(*items, **options):
        return api.post("/v1/explanations", json={"pairs": [{"item": id} for id in items]} | options)

    items = "pretend-grill", "nowhere", "imaginary-harbour"
    warning = "Left out the pairs with an unknown item: 'nowhere'."
    assert ask(*items).status_code == 404
    rest = ask(*items[::2], skip_unknown=True).json()
    assert ask(*items, skip_unknown=True).json() == [each | {"warnings": [warning]} for each in rest]
    none = ask("nowhere", skip_unknown=True)
    assert none.status_code == 404 and "'nowhere'" in none.text
    assert json.loads(ask(*items, skip_unknown=True).headers["whytree-warnings"]) == [warning]

    pairs = write("user,item\n" + "".join(f"diner-001,{id}\n" for id in items))
    outcome = cli("explain", "--pairs", pairs, "--skip-unknown", "--json")
    assert tuple(each["item"] for each in outcome.objects) == items[::2] and warning in outcome.stderr
