import pytest
from pydantic import ValidationError

from explain.wording import Wording, caveat_line, evidence_line


@pytest.mark.parametrize(
    ("counts", "line"),
    [
        ((14, 2, 6, 9), "you raised it in 6 of your 9 reviews; 14 reviewers praise it, 2 criticise it"),
        ((1, 0, 1, 1), "you raised it in your one review; only 1 reviewer praises it"),
        ((3, 1, 0, 9), "only 3 reviewers praise it, 1 criticises it"),
        ((60, 40, 0, 9), "opinion is mixed: 60 reviewers praise it, 40 criticise it"),
        ((0, 0, 0, 9), "no reviewer praises it"),
    ],
)
def test_a_line_claims_no_more_than_its_counts(counts, line):
    assert evidence_line("tea", *counts) == line


def test_a_caveat_is_called_the_readers_only_if_they_raised_it():
    assert caveat_line("oysters", 0, 5, 0) == "oysters are criticised by 5 reviewers and praised by none."
    assert caveat_line("parking", 1, 5, 2).startswith("parking, which you raised twice, is criticised")
    assert caveat_line("tea", 0, 1, 0) == "tea is criticised by only 1 reviewer and praised by none."
    assert caveat_line("tea", 8, 9, 0).endswith("praised by 8, so opinion is mixed.")


REASONS = [("jam", "thin"), ("tea", "clear"), ("pie", "mixed"), ("cake", "none")]


def test_only_a_clear_reason_performs_well():
    assert Wording().sentence("Cafe", REASONS, personal=True) == (
        "You might be interested in tea, on which this item performs well. "
        "There is praise for jam, though from few reviews. "
        "Opinion is mixed on pie, with more praise than criticism. "
        "The model suggests cake, which the reviews do not back."
    )


def test_a_shops_own_sentence_never_takes_in_the_weak_reasons():
    stored = Wording.model_validate_json('{"general": "Gut: {features}.", "mixed": "Gut: {features}."}')
    mixed = "Opinion is mixed on pie, with more praise than criticism."
    assert stored.sentence("Cafe", REASONS[:3], personal=False) == (
        f"Gut: tea. There is praise for jam, though from few reviews. {mixed}"
    )
    fuller = stored.model_copy(update={"thin": "Wohl auch: {features}."})
    assert fuller.sentence("Cafe", REASONS[:3], personal=False) == f"Gut: tea. Wohl auch: jam. {mixed}"


def test_a_name_is_never_read_as_a_placeholder():
    assert (
        Wording(general="{item}: {features}").sentence("{features}", [("tea", "clear")], False)
        == "{features}: tea"
    )


@pytest.mark.parametrize("template", ["No reasons here", "{features} for {user}"])
def test_a_template_holds_its_own_placeholders_only(template):
    with pytest.raises(ValidationError, match="features"):
        Wording(personal=template)
