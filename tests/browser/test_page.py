"""The web page, as an analyst uses it."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from api.access import Access
from api.app import create_app
from tests.serving import serving
from tests.wiki import ORCHARD

HARBOUR = "imaginary-harbour"
VIEWS = {
    "overview": "Start with a question",
    "profile?user=diner-001": "What diner-001 raises",
    f"explain?user=diner-001&item={HARBOUR}": "It may suit you",
    "recommend?user=diner-001&versus=popular": "Beside it: popular",
    "why-not?user=diner-001&item=mythical-teapot&diversity=0.3": "for its likeness to the list",
    f"compare?user=diner-001&item={HARBOUR}&item=pretend-grill": "Concept by concept",
    f"item?item={HARBOUR}": "What to fix first",
    "concept?concept=seafood": "shrimp",
    "tree": "concepts, with the reviews that praise",
    f"reviews?item={HARBOUR}&concept=seafood&polarity=1": "praise seafood",
    "trends?concept=service": "Period by period",
    f"rivals?item={HARBOUR}": "Concept by concept",
    "find?text=good+oysters": "Must have",
    "load": "Choose a file",
    "search?q=harb": "The Pretend Harbour",
}


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]


def test_every_view_opens_from_its_address_is_accessible_and_fits_a_phone(demo, page, visit):
    page.set_viewport_size({"width": 375, "height": 700})
    faults = {}
    for address, words in VIEWS.items():
        text, width = visit(address).inner_text(), page.evaluate("document.documentElement.scrollWidth")
        faults[address] = serious_findings(page) + [text] * (words not in text) + [width] * (width > 375)
    assert {address: own for address, own in faults.items() if own} == {}


def test_a_newcomer_learns_why_and_why_not_by_clicking(demo, page, visit, downloaded):
    main = visit("")
    page.get_by_role("link", name="Why does The Imaginary Harbour suit diner-001?").click()
    seafood = main.locator("article", has=page.get_by_role("link", name="seafood", exact=True))
    expect(seafood).to_contain_text("you mentioned it in")
    expect(seafood.locator("mark").first).to_have_text(re.compile("shrimp|crab|oysters|mussels"))
    expect(main.locator("concept-tree .node.reason")).to_have_count(3)
    page.get_by_text("How the model chose").click()
    assert ("seafood", "true") in [(row["Concept"], row["Chosen"]) for row in downloaded("scores")]

    main.get_by_role("combobox", name="seafood").select_option("off")
    expect(seafood).to_have_count(0)
    page.get_by_role("link", name="Why not", exact=True).click()
    expect(main).to_contain_text("missed the top ten")
    main.locator(".chips a").last.click()
    expect(main).to_contain_text("What held it back")


def test_why_not_places_an_item_in_the_list_that_was_shown(demo, api, page, visit):
    request = "user=diner-001&preset=popular&weight=approval=2&interest=seafood=off"
    item = api.get(f"/v1/recommendations?{request}&top=17&reasons=0").json()["items"][-1]
    main = visit(f"recommend?{request}")
    page.get_by_role("link", name="Why not", exact=True).click()
    expect(main).to_contain_text("preset popular")
    main.get_by_label("Item").fill(item["name"].split()[-1])
    page.keyboard.press("Enter")
    main.get_by_role("button", name=item["name"]).click()
    expect(main).to_contain_text(f"{item['name']} is in place 17 of")

    page.get_by_role("link", name="Compare", exact=True).click()
    expect(main).to_contain_text("What if: seafood off")
    main.get_by_label("User").fill("somebody else")
    page.go_back()
    expect(main.get_by_label("User")).to_have_value("diner-001")


def test_a_list_says_what_it_shows_and_keeps_its_sliders(demo, page, visit):
    main = visit("recommend?user=dinner-001&weight=popularity=0&weight=trending=0")
    expect(main).to_contain_text("There is no user “dinner-001”")
    expect(page.get_by_label("Thumbs up")).to_have_count(0)
    expect(main).to_contain_text(re.compile(r"Bottom of the \d+ candidates.*over all \d+ candidates", re.S))
    page.get_by_text("Parts of the score").first.click()
    assert main.locator(".evidence").first.bounding_box()["width"] > 150
    page.get_by_role("slider", name="Approval").press("Home")
    expect(main.get_by_role("alert")).to_contain_text("Every weight is zero")
    page.get_by_role("slider", name="Approval").press("End")
    expect(main).to_contain_text("Top of")
    assert all("status of 422" in error for error in visit.errors)
    visit.errors.clear()


def test_files_search_and_links_say_what_the_reader_needs(demo, page, visit, downloaded):
    main = visit(f"item?item={HARBOUR}&depth=99")
    shown = [int(each.replace("−", "-")) for each in main.locator(".points").all_inner_texts()]
    saved = [row["Share of praise against peers, in points"] for row in downloaded("rolled up the tree")]
    assert shown == [int(each) for each in saved if each] != []
    expect(visit("search?q=diner")).to_contain_text("the first 100 users")
    expect(visit(f"explain?item={HARBOUR}")).to_contain_text("whytree browse prints the login")


def test_the_keyboard_reaches_search_the_tree_and_the_sliders(demo, page, visit):
    main = visit("profile?user=diner-001")
    branch = page.get_by_role("button", name="Beneath seafood")
    expect(branch).to_have_attribute("aria-expanded", "true")  # it is what they raise most
    page.get_by_label("Zoom in").press("Enter")
    zoomed = main.locator(".panned").get_attribute("transform")
    branch.press("Enter")
    expect(branch).to_have_attribute("aria-expanded", "false")
    assert main.locator(".panned").get_attribute("transform") == zoomed and "scale(1." in zoomed
    page.get_by_role("searchbox").fill("imaginary har")
    page.keyboard.press("Enter")
    expect(main.get_by_role("link", name="The Imaginary Harbour")).to_be_visible()

    score = visit("recommend?user=diner-001").locator(".score").first
    before = score.inner_text()
    page.get_by_role("slider", name="Approval").press("End")
    expect(score).not_to_have_text(before)
    assert "weight=approval" in page.url


def test_thumbs_and_interests_are_stored_and_undone(own_demo, cli, page, visit):
    cli("load-pages", ORCHARD).check()
    for address in "recommend?user=diner-001", "similar?page=Apple&page=Orange&user=diner-001":
        best = visit(address).locator(".entries h3").first
        name = best.inner_text()
        page.get_by_label("Thumbs down").first.click()
        expect(best).not_to_have_text(name)
        page.get_by_label(re.compile("Show .* again")).click()
        expect(best).to_have_text(name)
    assert serious_findings(page) == []

    sentence = visit(f"explain?user=diner-001&item={HARBOUR}").locator(".lead")
    page.get_by_label("Not interested in seafood").click()
    expect(sentence).not_to_contain_text("seafood")
    page.locator(".toast", has_text="Not interested in seafood").get_by_text("Undo").click()
    expect(sentence).to_contain_text("seafood")

    main = visit("recommend?user=diner-001&interest=seafood=off&diversity=0.5&weight=approval=0.77")
    before = main.locator(".slider output, .score").all_inner_texts()
    for _ in range(2):
        with page.expect_response(re.compile("v1/weights/kept")):
            page.get_by_text("Keep for this user").click()
        expect(main.get_by_label("Preset")).to_have_value("")
        expect(main.locator(".slider output, .score")).to_have_text(before)
    main.get_by_label("Preset").select_option("popular")
    expect(page.get_by_role("slider", name="Approval")).to_have_value("0.4")


def test_users_text_stays_text(own_demo, api, page, visit, downloaded):
    id, name, text = "=1+1&x#/?", "<b>Bold</b> & Co", "🍷 The wine was <i onclick=x>lovely</i>."
    api.post(
        "/v1/reviews", json=[{"user": "<u>u</u>", "item": id, "rating": 5, "text": f"{text} Great crab."}]
    )
    api.post("/v1/items", json=[{"id": id, "name": "@" + name}])
    main = visit("search?q=bold")
    assert downloaded("matches")[0]["Id"] == f"'{id}"
    main.get_by_role("link", name="Bold").click()
    expect(main).to_contain_text("<u>u</u>")
    expect(main.locator("b, i, u")).to_have_count(0)
    main.get_by_role("link", name="1 review").click()
    expect(main.locator(".words")).to_have_text(f"{text} Great crab.")
    expect(main.locator(".words mark").last).to_have_text("crab")
    expect(main.locator("b, i, u")).to_have_count(0)


def test_a_key_is_asked_for_and_errors_are_shown(demo, page, visit):
    key = "k" * 16
    with serving(create_app(access=Access(read_keys=(key,)))) as url:
        main = visit("explain?item=nowhere", url)
        page.get_by_label("API key").fill("wrong")
        page.keyboard.press("Enter")
        expect(main.get_by_role("alert")).to_contain_text("does not know that key")
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(main.get_by_role("alert")).to_contain_text("There is no item 'nowhere'")
    assert all(re.search("status of (401|404)", error) for error in visit.errors)
    visit.errors.clear()


def test_the_apis_docs_ask_no_other_host_for_anything(page, api_url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{api_url}/docs")
    expect(page.get_by_text("/v1/why-not")).to_be_visible()
    assert [url for url in asked if not url.startswith((api_url, "data:"))] == []
