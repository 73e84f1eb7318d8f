"""A shop's questions on the page: from a count to its reviews, correcting them, and loading a file."""

import re
import time

from playwright.sync_api import expect

from tests.cafe import REVIEWS

HARBOUR = "imaginary-harbour"
WITH_COUNTS = [
    f"explain?user=diner-001&item={HARBOUR}",
    f"item?item={HARBOUR}",
    f"compare?user=diner-001&item={HARBOUR}&item=pretend-grill",
    f"rivals?item={HARBOUR}",
    f"trends?item={HARBOUR}&concept=seafood",
    "concept?concept=seafood",
    "tree",
    "profile?user=diner-001",
    "find?text=good+oysters",
]


def check_counts(api, main):
    """Some of a view's counts, spread over it, against the totals of the lists that they open."""
    expect(main.locator("a.count").first).to_be_attached()
    links = main.locator("a.count").evaluate_all(
        "all => all.map(a => [a.getAttribute('href'), a.textContent])"
    )
    figures = [(address.partition("?")[2], re.sub(r" of .*|\D", "", text)) for address, text in links]
    sample = [each for each in figures[:: len(figures) // 10 + 1] if each[1]]
    totals = [(query, str(api.get(f"/v1/reviews?{query}&top=1").json()["total"])) for query, _ in sample]
    assert totals == sample != []


def test_a_count_opens_as_many_reviews(demo, api, page, visit):
    for address in WITH_COUNTS:
        check_counts(api, visit(address))

    main = visit("concept?concept=seafood")
    praised = main.locator("a.count").first
    total = praised.inner_text().lstrip("+")
    praised.click()
    expect(main.locator(".lead")).to_have_text(f"{total} reviews praise seafood")
    first = main.locator(".review").first.inner_text()
    page.get_by_role("button", name="Older").click()
    expect(main).to_contain_text("Page 2")
    assert main.locator(".review").first.inner_text() != first
    main.get_by_label("With the words").fill("oysters")
    page.keyboard.press("Enter")
    expect(main.locator(".lead")).not_to_contain_text(total)
    expect(main.locator(".review", has_not_text="oysters")).to_have_count(0)


def test_wishes_must_haves_and_specificity_reach_the_answer(demo, api, page, visit):
    main = visit("find?text=good+oysters,+steak")
    strict = api.get("/v1/find?text=oysters&must=steak").json()["items"]
    page.get_by_label("Must have steak").click()
    expect(page.get_by_label("Must have steak")).to_have_attribute("aria-pressed", "true")
    expect(main.locator(".entries h3")).to_have_count(len(strict))
    expect(main.locator(".entries p.good", has_text="steak")).to_have_count(len(strict))

    expect(visit("recommend?wishes=steak,+oysters").locator(".entries").first).to_contain_text("Not met: ")
    main = visit(f"explain?item={HARBOUR}")
    main.get_by_label("Or say what they wish for").fill("a good steak")
    page.keyboard.press("Enter")
    expect(main).to_contain_text("Not met: praise does not lead for steak")
    main.get_by_role("button", name="Clear").click()
    sentences = set()
    for label, specificity in ("broad", 0), ("most specific", 2):
        answer = api.get("/v1/explanations", params={"item": HARBOUR, "specificity": specificity}).json()
        main.get_by_label("How specific").select_option(label=label)
        expect(main.locator(".lead")).to_have_text(answer["sentence"])
        sentences.add(answer["sentence"])
    assert len(sentences) == 2


def test_an_alert_starts_the_overview_and_its_evidence_can_be_corrected(own_demo, api, page, visit):
    review = {"item": HARBOUR, "rating": 1, "time": int(time.time())}
    texts = [f"The coffee was terrible on day {day}." for day in range(30)]
    api.post("/v1/reviews", json=[review | {"user": text, "text": text} for text in texts]).raise_for_status()
    main = visit("")
    alert = main.locator("article").first
    expect(alert).to_contain_text("(30 of 30)")
    check_counts(api, alert)
    alert.get_by_label("Mark coffee as misread").click()
    expect(alert).to_contain_text("(29 of 30)")
    page.locator(".toast").get_by_text("Undo").click()
    expect(alert).to_contain_text("(30 of 30)")

    visit("concept?concept=oysters")
    page.get_by_text("Correct this concept").click()
    main.get_by_label("New name").fill("<b>bivalves</b>")
    page.keyboard.press("Enter")
    expect(main.locator("blockquote").first).to_contain_text("seafood \u203a <b>bivalves</b>")
    main.get_by_label("Same as").fill("mussels")
    page.keyboard.press("Enter")
    expect(main.locator(".verdict")).to_contain_text(re.compile("It counts.*mussel.*oyster"))
    page.get_by_role("link", name="Tree", exact=True).click()
    page.get_by_label(re.compile("Undo: .*mussels")).click()
    expect(page.locator(".toast")).to_contain_text("Undone")
    assert "oysters" in [concept["id"] for concept in api.get("/v1/tree").json()]

    visit("concept?concept=crab")
    page.get_by_text("Correct this concept").click()
    main.get_by_label("New parent").fill("wine")
    page.keyboard.press("Enter")
    expect(main.locator(".verdict h2")).to_contain_text("wine \u203a crab")
    main.get_by_role("button", name="Hide it").click()
    expect(main.get_by_label("Undo: Hid crab")).to_be_visible()
    assert "crab" not in [concept["id"] for concept in api.get("/v1/tree").json()]


def test_an_empty_workspace_takes_a_file_and_ends_on_the_overview(workspace, api, page, visit, write):
    main = visit("")
    expect(main).to_contain_text("whytree demo")
    # Without stars, and with a column whose name says nothing.
    rows = re.sub(r",\d,", ",", REVIEWS).replace("item,rating", "spot")
    main.locator("input[type=file]").set_input_files(write(rows))
    expect(main.get_by_role("button", name="Load and train")).to_be_disabled()
    main.get_by_role("combobox", name="item", exact=True).select_option("spot")
    expect(main).to_contain_text("5 reviews of 2 items by 4 users")
    main.locator("input[type=file]").set_input_files(write("item,name\ncafe,The Corner Café\n", "items.csv"))
    expect(main.get_by_role("combobox", name="item's name")).to_have_value("name")
    main.get_by_label("Reader").select_option("quick")
    expect(main).to_have_attribute("aria-busy", "false")
    main.get_by_role("button", name="Load and train").click()
    expect(main.get_by_role("progressbar")).to_be_visible()
    expect(main).to_contain_text("Start with a question", timeout=600_000)
    (job,) = api.get("/v1/jobs").json()
    assert (job["state"], job["load"]["new"]) == ("done", 5)
    assert job["model"]["name"] == api.get("/v1/overview").json()["model"]
    expect(visit("explain?item=cafe")).to_contain_text("Reasons, from 3 reviews")
    expect(main.locator(".verdict h2")).to_have_text("The Corner Café")
    expect(main.locator(".rating")).to_have_count(0)
