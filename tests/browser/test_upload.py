"""A file that cannot be loaded as it is: each fault has a control, which its message names."""

from playwright.sync_api import expect

ONE_ITEM = """user,rating,time,text
Зоя,5,2024-01-01,Суп был отличный. The soup was great.
Иван,4,2024-01-02,The soup was good but the bread was stale.
Олег,lots,2024-01-03,The bread was awful.
"""


def test_each_fault_of_a_file_has_a_control(workspace, page, visit, write):
    main = visit("load")
    alert, start = main.get_by_role("alert"), main.get_by_role("button", name="Load and train")

    def column(name):
        return main.get_by_role("combobox", name=name, exact=True)

    main.locator("input[type=file]").set_input_files(write(ONE_ITEM.encode("cp1251")))
    expect(alert).to_contain_text("“Encoding”")
    column("Encoding").select_option("cp1251")
    expect(alert).to_contain_text("“One item for all”")
    expect(alert).not_to_contain_text("--")
    expect(column("rating")).to_have_value("rating")

    main.get_by_label("One item for all").fill("Столовая")
    page.keyboard.press("Enter")
    expect(alert).to_contain_text("line 4")
    expect(alert).to_contain_text("“Skip rows that cannot be read”")
    expect(column("text")).to_have_value("text")
    expect(main.locator("tbody tr").first).to_contain_text("Зоя")
    expect(start).to_be_disabled()

    column("time").select_option(label="none")
    main.get_by_label("Skip rows that cannot be read").check()
    expect(main.locator(".lead")).to_contain_text("2 reviews of 1 item by 2 users. Ratings")
    expect(start).to_be_enabled()

    main.locator("input[type=file]").set_input_files(write("code,label\nx,Canteen\n", "items.csv"))
    expect(alert).to_contain_text("items.csv")
    expect(alert).not_to_contain_text("--")
    column("item's id").select_option("code")
    column("item's name").select_option("label")
    expect(start).to_be_enabled()
