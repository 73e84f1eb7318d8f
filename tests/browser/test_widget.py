"""The widget on a shop's page, which has another origin and a strict Content-Security-Policy."""

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect
from whytree_client import widget_token

from api.access import Access
from api.app import create_app
from graph.queries.reviews import ReviewRow, store_reviews
from tests.serving import serving

SECRET = "s" * 32
HOSTILE = [
    "🦐🦐 The shrimp was superb and <b sweet",
    "The shrimp was wonderfully fresh <i and plump",
    "</bdi><script>window.ran=1</script> my shrimp was lovely",
]


def hostile_review(number, text):
    start = text.index("shrimp")
    said = {"polarity": 1, "start": start, "end": start + 6, "strength": 1.0, "confidence": 1.0}
    said |= {"quote_start": 0, "quote_end": len(text)}
    return ReviewRow(
        f"r{number}", f"secret-{number}", "<b>shack", 5, 1, text, "x", [("shrimp", "shrimp", said)]
    )


def shop_page(whytree):
    app = FastAPI()

    @app.get("/")
    def product(token: str, into: str = "", item: str = "&lt;b>shack"):
        tag = f'src="{whytree}/widget/whytree.js" data-item="{item}" '
        tag += f'data-token="{token}" data-into="{into}"'
        policy = f"default-src 'none'; script-src {whytree}; connect-src {whytree}; "
        policy += "require-trusted-types-for 'script'"
        page = (
            f"<!doctype html><meta charset=utf-8><h1>Shack</h1><script async {tag}></script><aside></aside>"
        )
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    return app


def test_one_tag_shows_hostile_reviews_as_text_and_only_with_a_good_token(own_demo, api, page):
    store_reviews(own_demo.graph, [hostile_review(*each) for each in enumerate(HOSTILE)])
    api.post(
        "/v1/interests?new_user=true", json={"user": "zoë", "interests": {"shrimp": 4}}
    ).raise_for_status()
    app = create_app(own_demo, Access(write_keys=("w" * 16,), widget_secrets=(SECRET,)))
    with serving(app, lifespan="off") as whytree, serving(shop_page(whytree)) as shop:
        with page.expect_response("**/widget/answer") as answer:
            page.goto(f"{shop}/?token={widget_token(SECRET, 'zoë')}")
        expect(page.get_by_role("heading", level=2)).to_have_text(["What customers say", "Why it suits you"])
        quotes = page.locator("blockquote").all_text_contents()
        assert len(set(quotes)) == 2 and all(
            "<" in quote and any(quote in text for text in HOSTILE) for quote in quotes
        )
        expect(page.locator("mark")).to_have_text(["shrimp"] * 2)
        assert page.locator(".whytree").locator("img, script, a").count() == 0
        assert "secret-" not in answer.value.text()
        expect(page.locator("li").first).to_have_css("list-style-type", "none")

        reader = widget_token(SECRET, "diner-001")
        with page.expect_response("**/widget/answer") as answer:
            page.goto(f"{shop}/?item=imaginary-harbour&token={reader}")
        because = max(each["because"] for each in answer.value.json()["suits_you"]["points"])
        expect(page.get_by_text(because, exact=True).first).to_contain_text("because you")

        page.goto(f"{shop}/?into=aside&token={widget_token(SECRET, None)}")
        expect(page.locator("aside").get_by_role("heading")).to_have_text(["What customers say"])
        with page.expect_console_message(lambda message: "whytree: The token has expired" in message.text):
            page.goto(f"{shop}/?token={widget_token(SECRET, 'zoë', -2)}")
        assert page.locator(".whytree").count() == 0
