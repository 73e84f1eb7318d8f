"""Items' names, categories and prices, from a shop's file to each view that shows or asks for them."""

from playwright.sync_api import expect

HARBOUR, GRILL = "imaginary-harbour", "pretend-grill"
NAME, CATEGORY = "Joe's “Crab” & Co", "Cafés & Bars"
ITEMS = f"""id,name,categories,price
{HARBOUR},{NAME},Out > {CATEGORY},"$1,299.50"
{GRILL},Twin,Out > {CATEGORY},0
invented-harbour,Twin,Out > {CATEGORY},19.9
"""


def test_the_page_shows_and_asks_by_name_category_and_price(own_demo, cli, write, page, visit, downloaded):
    cli("load", "--items", write(ITEMS)).check()
    main = visit("item")
    main.get_by_label("Item").fill("joe's")
    page.keyboard.press("Enter")
    expect(main.locator(".verdict h2")).to_have_text(NAME)
    expect(main.get_by_role("combobox", name="Item")).to_have_value(NAME)
    expect(main.locator(".verdict")).to_contain_text("Its peers are")

    main.get_by_role("combobox", name="Item").fill("twin")
    page.keyboard.press("Enter")
    main.get_by_role("button", name=f"Twin ({GRILL})").click()
    expect(page).to_have_url(f"{page.url.partition('#')[0]}#/item?item={GRILL}")

    main = visit("find?text=good+service,+good+food")
    main.get_by_label("Category").fill(CATEGORY.lower())
    page.keyboard.press("Enter")
    expect(main.locator(".entries h3")).to_have_count(3)
    prices = main.locator(".entries .tag", has_text="price")
    assert sorted(prices.all_inner_texts()) == ["price 0", "price 1,299.50", "price 19.90"]
    assert sorted(row["Price"] for row in downloaded("found")) == ["0", "1299.5", "19.9"]
    main.get_by_label("Highest price").fill("0")
    page.keyboard.press("Enter")
    expect(prices).to_have_text(["price 0"])

    main = visit(f"rivals?item={HARBOUR}&rival={GRILL}&rival=invented-harbour")
    expect(main.locator(".card .tag")).to_have_text(["price 1,299.50", "price 0", "price 19.90"])
    expect(main.get_by_label("Rival 1")).to_have_value("Twin")
    counts = [name for name in downloaded("concept by concept")[0] if name.startswith("praised")]
    assert counts == [f"praised: {NAME}", f"praised: Twin ({GRILL})", "praised: Twin (invented-harbour)"]

    main = visit("recommend")
    main.get_by_label("Category").fill(f"Out > {CATEGORY}")
    page.keyboard.press("Enter")
    best = main.get_by_role("region", name="Top of 3").locator("h3")
    expect(best).to_have_count(3)
    assert sorted(best.all_inner_texts()) == [NAME, "Twin", "Twin"]
    expect(visit(f"reviews?item={HARBOUR}").locator(".lead")).to_contain_text(f"reviews of {NAME}")
    expect(visit(f"trends?item={HARBOUR}").locator(".lead")).to_contain_text(NAME)
    expect(visit(f"explain?item={HARBOUR}").locator(".verdict h2")).to_have_text(NAME)
