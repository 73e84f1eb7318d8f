"""An accent written with its letter or after it names one item, wherever an id is given."""

JOINED, APART = "caf\xe9", "cafe\u0301"


def items(workspace):
    query = "MATCH (item:Item) RETURN item.id, COUNT { (item)<-[:ABOUT|BOUGHT]-() }, item.price"
    return sorted(map(tuple, workspace.graph.read(query)))


def test_posts_and_loads_find_an_item_however_it_was_stored(workspace, api, cli, write):
    def post_all(item):
        api.post("/v1/reviews", json=[{"user": "ann", "item": item, "rating": 5}]).raise_for_status()
        api.post("/v1/purchases", json=[{"user": "bob", "item": item}]).raise_for_status()
        api.post("/v1/items", json=[{"id": item, "price": 3}]).raise_for_status()

    post_all(APART)
    workspace.graph.write("CREATE (:Item {id: $id, name: $id})", id=f"old {APART}")  # as a release stored it
    post_all(f"old {JOINED}")
    cli("load", write(f"user,item,rating\neve,{APART},4\neve,old {JOINED},4\n"), "--reader", "quick").check()
    assert items(workspace) == [(JOINED, 3, 3), (f"old {APART}", 3, 3)]


def test_requests_take_either_spelling(own_demo, api):
    review = {"user": "ann", "item": JOINED, "rating": 5, "text": "The shrimp was wonderful."}
    api.post("/v1/reviews", json=[review]).raise_for_status()
    for route in ("explanations", "reviews", "trends", "rivals"):
        joined, apart = (api.get(f"/v1/{route}", params={"item": id}) for id in (JOINED, APART))
        assert apart.status_code == joined.status_code == 200, apart.text
    assert len(api.get("/v1/reviews", params={"item": APART}).json()["reviews"]) == 1
    assert not api.get("/v1/reviews", params={"user": "ann", "without": APART}).json()["reviews"]
    listed = api.get("/v1/recommendations", params={"user": "diner-002", "candidate": APART}).json()
    assert [each["id"] for each in listed["items"]] == [JOINED]
