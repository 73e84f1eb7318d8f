from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from graph.browser.links import evidence_link


def test_browse_opens_the_guide_and_a_link_draws_the_evidence(demo, cli, page):
    page.goto(cli("browse", "--no-open").stdout.split()[0])
    page.get_by_test_id("username").fill("neo4j")
    page.get_by_test_id("password").fill(demo.server.access().password)
    page.get_by_test_id("connect").click()
    page.locator("pre.runnable", has_text="MATCH branch").first.click()
    page.get_by_test_id("editor-Run").click()
    expect(page.locator("svg .node", has_text="seafood")).to_be_visible()
    expect(page.locator("svg .node circle[fill='#1d6b4f']").first).to_be_visible()

    answer = cli("explain", "--user", "diner-002", "--item", "imaginary-harbour", "--json").object
    page.goto(answer["browser_url"])
    expect(page.locator("pre.runnable").first).to_be_visible()
    page.get_by_test_id("editor-Run").click()
    for label in "User", "Item", "Review", "Concept":
        expect(page.get_by_test_id(f"property-details-overview-node-label-{label}")).to_be_visible()


@pytest.mark.parametrize(
    "id", ['a"b', "a&b#c", "back\\slash\\", "\\u0022", "it's é🎸", "$user", "two\u2028lines"]
)
def test_a_links_query_finds_an_item_with_any_id(workspace, id):
    workspace.graph.write("CREATE (:Item {id: $id}), (:Item {id: 'other'})", id=id)
    (query,) = parse_qs(urlsplit(evidence_link("/", id, id, [id], [])).query)["arg"]
    assert not {"&", "#"} & set(query)
    assert [row["item"]["id"] for row in workspace.graph.read(query)] == [id]
