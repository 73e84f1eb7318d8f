"""The Tree view: how each concept relates to its parent, and settling the doubtful placements."""

from playwright.sync_api import expect

from tests import cafe

FEATURES = ["shrimp", "crab", "steak", "wine", "beer", "waiter", "pizza", "soup", "patio", "portion size"]
UNLISTED = ["turnip soup", "plinth", "walnut cheesecake"]


def test_a_doubtful_placement_is_accepted_or_moved_in_one_click(
    workspace, api, cli, write, page, visit, downloaded
):
    said = [(f"user-{n}", term) for n, term in enumerate((FEATURES + UNLISTED) * 5)]
    reviews = "user,item,rating\n" + "".join(f"{user},cafe,5\n" for user, _ in said)
    aspects = "".join(f"{user},cafe,{term}:great:1\n" for user, term in said)
    cli("load", write(reviews), "--aspects", write(aspects, "aspects.txt")).check()
    built, doubts = cafe.parents(cli), api.get("/v1/tree/doubts").json()
    moved = next(each for each in doubts if each["others"])
    accepted, other = next(each for each in doubts if each != moved), moved["others"][0]

    main = visit("tree")
    listed = main.locator(".doubts strong")
    expect(listed).to_have_text([each["name"] for each in doubts])
    relations = {each["id"]: each["relation"] or "" for each in api.get("/v1/tree").json()}
    assert {row["id"]: row["relation"] for row in downloaded("tree")} == relations
    expect(main.locator(".canvas .link.kind").first).to_be_attached()
    expect(main.locator(".canvas .link.part, .canvas .link.quality").first).to_be_attached()

    page.get_by_label(f"Accept {accepted['name']} under").click()
    expect(listed).to_have_count(len(doubts) - 1)
    page.get_by_label(f"Move {moved['name']} under {other['name']}", exact=True).click()
    expect(listed).to_have_count(len(doubts) - 2)
    # A taxonomy would put the accepted one elsewhere.
    cli("load", "--remine", "--taxonomy", write(f"{accepted['id']}\toddities\n", "tree.tsv")).check()
    parents = cafe.parents(cli)
    assert (parents[accepted["id"]], parents[moved["id"]]) == (built[accepted["id"]], other["id"])

    page.get_by_label(f"Undo: Accepted {accepted['name']}").click()
    expect(page.locator(".toast")).to_contain_text("Undone")
    assert cafe.parents(cli)[accepted["id"]] == "oddities"
    assert all("status of 503" in error for error in visit.errors)  # without a model there are no counts
    visit.errors.clear()
