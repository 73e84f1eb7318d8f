"""What the page keeps and forgets: before an answer is there, after an undo, and between subjects."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

USER = "diner-001"


@contextmanager
def unanswered(page, path):
    """Requests to a route wait until the end."""
    waiting, pattern = [], re.compile(rf"/v1/{path}\?")
    page.route(pattern, lambda route: waiting.append(route))
    yield
    for route in waiting:
        route.continue_()
    page.unroute(pattern)


def test_all_that_was_set_before_the_list_refreshed_counts(own_demo, api, page, visit):
    main = visit(f"recommend?user={USER}")
    with unanswered(page, "recommendations"):
        for key in ("Home", "ArrowRight", "ArrowRight"):
            page.get_by_role("slider", name="Approval").press(key)
        page.get_by_role("slider", name="Popularity").press("End")
        page.get_by_role("slider", name="Diversity").press("End")
        interests = main.locator("section", has_text="What if").get_by_role("combobox")
        interests.nth(0).select_option("up")
        interests.nth(1).select_option("off")
        page.get_by_text("Keep for this user").click()
        expect(page.locator(".toast")).to_contain_text("Kept")
    kept = api.get("/v1/weights", params={"user": USER}).json()["kept"]
    assert kept["weights"].pop("popularity") >= 1
    assert (kept["weights"], kept["diversity"]) == ({"approval": 0.02}, 1)
    expect(main).to_contain_text(re.compile(r"What if: .* up, .* off"))

    main.get_by_role("combobox", name="User").fill("diner-002")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"recommend\?user=diner-002$"))
    expect(page.locator(".toast")).to_have_count(0)


def test_an_undo_goes_back_one_step(own_demo, api, page, visit):
    def verdicts():
        return [each["verdict"] for each in api.get("/v1/feedback", params={"user": USER}).json()]

    toast = page.locator(".toast")
    name = visit(f"recommend?user={USER}").locator(".entries h3").first.inner_text()
    with unanswered(page, "recommendations"):
        page.get_by_label(f"Thumbs up: {name}").click()
        page.get_by_label(f"Thumbs down: {name}").click()
        expect(toast).to_contain_text("Not shown again")
        assert verdicts() == ["down"]
        toast.get_by_text("Undo").click()
        expect(toast).to_contain_text("Undone")
    assert verdicts() == ["up"]

    main = visit("concept?concept=oysters")
    for name in ("bivalves", "shells"):
        main.locator("details").evaluate("editor => editor.open = true")
        main.get_by_label("New name").fill(name)
        page.keyboard.press("Enter")
        expect(main.locator(".verdict h2")).to_contain_text(name)
    toast.get_by_text("Undo").dblclick()
    expect(toast).to_contain_text("Undone")
    expect(main.locator(".verdict h2")).to_contain_text("bivalves")


def test_a_new_search_starts_clean_and_a_heading_names_every_filter(demo, page, visit):
    main = visit("find?text=good+oysters,+steak&must=steak")
    main.get_by_label("What matters").fill("good wine")
    page.keyboard.press("Enter")
    expect(main.locator(".wishes strong")).to_have_text(["wine"])

    filters = "text=oysters&min_stars=2&max_stars=4&since=2020-01-02&until=2030-03-04"
    heading = visit(f"reviews?{filters}").locator(".lead")
    expect(heading).to_contain_text("rated 2 to 4 from 2 Jan 2020 to 4 Mar 2030 with the words “oysters”")


def test_going_back_finds_the_tree_as_it_was_left(demo, page, visit):
    def seen():
        return main.locator(".panned").get_attribute("transform"), main.locator(".node").count()

    page.set_viewport_size({"width": 1280, "height": 500})
    main = visit("tree")
    main.locator(".branch[aria-expanded=true]").last.press("Enter")
    page.get_by_label("Zoom in").click()
    concept = main.locator(".node a:not(.count)").nth(3)
    page.evaluate("scrollTo(0, 120)")
    left = seen()
    concept.dispatch_event("click")
    expect(main.locator(".verdict")).to_be_visible()
    page.go_back()
    page.wait_for_selector(".panned")
    assert seen() == left and "scale(1)" not in left[0]
    page.wait_for_function("() => scrollY === 120")
