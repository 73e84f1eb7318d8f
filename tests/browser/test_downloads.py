"""A CSV holds what its table shows, and is safe to open in a spreadsheet."""

import re

HARBOUR = "imaginary-harbour"
TABLES = {  # address and name -> where it stands on the page
    (f"item?item={HARBOUR}", "rolled up the tree"): ".report",
    (f"item?item={HARBOUR}&depth=1", "fixes"): "section:has(> .row > h2:text('What to fix first'))",
    (f"compare?user=diner-001&item={HARBOUR}&item=pretend-grill", "concept by concept"): ".comparison",
    (f"rivals?item={HARBOUR}", "concept by concept"): ".rivals",
    ("concept?concept=seafood", "best items"): "section:has(> .row > h2:text('Best items'))",
    ("find?text=good+oysters,+steak", "found"): ".entries",
}


def test_a_file_has_every_quote_count_and_verdict_of_its_table(demo, api, visit, downloaded):
    files = []
    for (address, name), place in TABLES.items():
        lines = visit(address).locator(place).locator("tbody tr, article, :scope > li").all()
        files.append(rows := downloaded(name))
        assert len(rows) == len(lines) > 0, name
        for row, line in list(zip(rows, lines, strict=True))[:5]:
            saved = "\n".join(row.values())
            assert [each for each in line.locator("q").all_text_contents() if each not in saved] == []
            counts = {re.sub(r"\D", "", each) for each in line.locator("a.count").all_text_contents()}
            assert counts <= set(re.findall(r"\d+", saved)), (name, row)

    report, _, compared, *_ = files
    assert {row["Concept"]: row["Parent"] for row in report}["shrimp"] == "seafood"
    answer = api.get(f"/v1/comparisons?user=diner-001&item={HARBOUR}&item=pretend-grill").json()
    names = {each["item"]: each["name"] for each in answer["items"]}
    assert [row["Ahead"] for row in compared] == [
        names.get(each["better"], "") for each in answer["concepts"]
    ]


def test_no_cell_runs_as_a_formula_or_turns_into_a_number(demo, page, visit, downloaded):
    cells = {
        "=1+1": "'=1+1",
        "\n@SUM(A1)": "'\n'@SUM(A1)",
        "＝1+1": "'＝1+1",
        "fine;=1+1": "fine;'=1+1",
        "Pros:\n- quiet; cheap": "Pros:\n- quiet; cheap",
        "007": "'007",
        "12e3": "'12e3",
        "1234567890123456789": "'1234567890123456789",
        -0.5: "-0.5",
    }
    visit("search")
    page.evaluate(
        """async (cells) => {
            const { csvButton } = await import("./web/parts/table.js");
            const { render } = await import("./web/vendor/lit-html.js");
            const place = document.querySelector("header").appendChild(document.createElement("div"));
            render(csvButton("cells", [{ label: "-label", value: (row) => row }], cells), place);
        }""",
        list(cells),
    )
    assert downloaded("cells") == [{"'-label": each} for each in cells.values()]
