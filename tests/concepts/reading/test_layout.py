"""Headings, lines and markup."""

import pytest

from concepts.reading.miner import Miner


@pytest.fixture(params=["careful", "quick"], scope="module")
def mine(request):
    def mine(text):
        found = Miner(request.param).mine([text]).mentions.query("polarity != 0")
        quotes = [text[row.quote_start : row.quote_end] for row in found.itertuples() if row.strength]
        return dict(zip(found.term, found.polarity, strict=True)), set(found.opinion), set(quotes)

    return mine


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("Cons: Breakfast", {"breakfast": -1}),
        ("Pros: Towels\nCons: Comfort", {"towel": 1, "comfort": -1}),
        ("Pros: Staff and the pool\nCons: wifi, the lifts", {"staff": 1, "pool": 1, "wifi": -1, "lift": -1}),
        (
            "PROS\n- screen\n- keyboard\n\nCONS\n- fan\n- hinge",
            {"screen": 1, "keyboard": 1, "fan": -1, "hinge": -1},
        ),
        ("Pros: garden Cons: mattress", {"garden": 1, "mattress": -1}),
        ("Liked: garden\nDisliked: mattress", {"garden": 1, "mattress": -1}),
    ],
)
def test_a_bare_list_takes_the_side_of_its_heading_which_is_never_shown(mine, text, verdicts):
    found, phrases, quotes = mine(text)
    assert found == verdicts and quotes
    assert not any(word in shown.lower() for shown in phrases | quotes for word in ("pros", "cons", "liked"))


def test_prose_under_a_heading_keeps_its_own_side():
    found = Miner().mine(["Cons: Nothing, the breakfast was great"]).mentions
    assert found[["term", "polarity"]].to_numpy().tolist() == [["breakfast", 1]]


@pytest.mark.parametrize(
    "text",
    [
        "Graphics: ☐ Beautiful ☐ Good ☑ Bad",
        "Music: ☑ Wonderful ☐ Boring ☐ Terrible",
        "---{ Story }---\n[ ] Lovely\n[x] Dull\n\n---{ Sound }---\n[x] Great\n[ ] Awful",
        "Controls: ❌ Perfect ❌ Good ✅ Bad",
        "[spoiler]The ending is awful because the captain dies.[/spoiler]",
        ">!The ending is awful!<",
        "||The ending is awful||",
        '<span class="spoiler">The ending is awful</span>',
        "(view spoiler)[The ending is awful. (hide spoiler)]",
        "[quote=bo]The ending is awful.[/quote]",
        "~~The ending is awful.~~",
        "[strike]The ending is awful.[/strike]",
    ],
)
def test_tick_lists_spoilers_and_words_taken_back_are_not_read(mine, text):
    verdicts, _, quotes = mine(f"The map is wonderful.\n{text}\n\nThe camera is terrible.")
    assert verdicts == {"map": 1, "camera": -1}
    assert quotes == {"The map is wonderful", "The camera is terrible"}


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        ("[h1]Verdict[/h1] The combat is [b]superb[/b].", set()),
        ("[h1]Verdict[/h1] [i]The combat is superb[/i]", {"The combat is superb"}),
        ("[list][*]Long enough[*]The combat is superb[/list]", {"The combat is superb"}),
        ("The combat is <b>superb</b>.", set()),
        ("The combat is **superb**.", set()),
    ],
)
def test_tags_are_read_past_and_never_quoted(mine, text, quotes):
    verdicts, _, found = mine(text)
    assert verdicts["combat"] == 1 and {quote for quote in found if "combat" in quote} == quotes


@pytest.mark.parametrize("line_break", ["<br/>", "<BR>", "\r\n", "</p><p>"])
def test_a_quote_ends_with_its_line(mine, line_break):
    lines = [
        "Although the shower could be better wifi is amazing. ",
        "Overall, a very pleasant stay",
        "The room",
        "Lovely and big",
    ]
    _, _, quotes = mine(line_break.join(lines))
    assert quotes and all(any(quote in line for line in lines) for quote in quotes)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Well built, and the strap is comfortable.", "Well built, and the strap is comfortable"),
        ("Well-made case with a sturdy handle.", "Well-made case with a sturdy handle"),
        ("Plus size robes were a lovely touch.", "Plus size robes were a lovely touch"),
        ("Well, the strap is very comfortable.", "the strap is very comfortable"),
        ("Also the strap is very comfortable.", "the strap is very comfortable"),
    ],
)
def test_a_quote_drops_an_opening_word_only_if_it_modifies_nothing(mine, text, quote):
    assert mine(text)[2] == {quote}


def test_a_finished_line_takes_no_verdict_from_the_next():
    text = "Although the shower could be better wifi is amazing. <br/>Overall, a very pleasant stay"
    assert Miner().mine([text]).mentions.query("term == 'shower' and polarity > 0").empty
