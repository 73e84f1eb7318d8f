import pytest
from pydantic import ValidationError

from explain.wording import Wording, apart_line, caveat_line, evidence_line


@pytest.mark.parametrize(
    ("counts", "line"),
    [
        (
            (14, 2, "clear", 6, 9),
            "14 reviewers praise it, 2 criticise it; you mentioned it in 6 of your 9 reviews",
        ),
        ((1, 0, "thin", 1, 1), "so far 1 reviewer praises it"),
        ((3, 1, "thin", 0, 9), "so far 3 reviewers praise it, 1 criticises it"),
        ((60, 40, "mixed", 0, 9), "opinion is mixed: 60 reviewers praise it, 40 criticise it"),
        ((0, 0, "none", 0, 9), "no reviewer praises it"),
    ],
)
def test_a_line_claims_no_more_than_its_counts(counts, line):
    assert evidence_line("tea", *counts) == line


def test_a_caveat_is_called_the_readers_only_if_they_raised_it():
    assert (
        caveat_line("oysters", 0, 5, "clear", 0)
        == "oysters are criticised by 5 reviewers and praised by none."
    )
    assert caveat_line("parking", 1, 5, "clear", 2).startswith("parking, which you have mentioned twice, is")
    assert (
        caveat_line("tea", 0, 2, "thin", 1) == "tea is criticised by 2 reviewers and praised by none so far."
    )
    assert caveat_line("tea", 8, 9, "mixed", 0).endswith("praised by 8, so opinion is mixed.")


@pytest.mark.parametrize(
    ("times", "words"),
    [(1.59, "50% more often"), (2.9, "twice as often"), (3.99, "3 times"), (40, "over 10 times")],
)
def test_a_lead_over_rivals_is_rounded_down(times, words):
    assert apart_line(times, 10).startswith(f"praised {words}")


REASONS = [("jam", "thin"), ("tea", "clear"), ("pie", "mixed"), ("cake", "none")]
THIN, MIXED = "A few reviewers rate it well for jam.", "For pie, reviews are mixed but mostly good."


def test_only_a_clear_reason_performs_well():
    assert Wording().sentence("Cafe", REASONS, personal=True, is_paper=True) == (
        f"You might be interested in tea, on which this item performs well. {THIN} {MIXED} "
        "The model suggests cake, which the reviews do not back."
    )


def test_our_own_sentence_fits_a_card():
    reasons = [(name, "clear") for name in ("noise", "oysters", "tea", "jam")]
    assert (
        Wording().sentence("Cafe", reasons, False) == "Reviewers rate it highly for noise, oysters and tea."
    )


def test_a_shops_own_sentence_never_takes_in_the_weak_reasons():
    stored = Wording.model_validate_json('{"general": "Gut: {features}.", "mixed": "Gut: {features}."}')
    assert stored.sentence("Cafe", REASONS[:3], personal=False) == f"Gut: tea. {THIN} {MIXED}"
    fuller = stored.model_copy(update={"thin": "Wohl auch: {features}."})
    assert fuller.sentence("Cafe", REASONS[:3], personal=False) == f"Gut: tea. Wohl auch: jam. {MIXED}"


def test_a_name_is_never_read_as_a_placeholder():
    assert (
        Wording(general="{item}: {features}").sentence("{features}", [("tea", "clear")], False)
        == "{features}: tea"
    )


@pytest.mark.parametrize("template", ["No reasons here", "{features} for {user}"])
def test_a_template_holds_its_own_placeholders_only(template):
    with pytest.raises(ValidationError, match="features"):
        Wording(personal=template)
