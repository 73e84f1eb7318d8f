import pytest
from pydantic import ValidationError

from explain.wording import Wording, caveat_line, evidence_line


@pytest.mark.parametrize(
    ("counts", "line"),
    [
        ((14, 2, 6, 9), "you raised it in 6 of your 9 reviews; praised 14 times here, criticised twice"),
        ((1, 0, 1, 1), "you raised it in your one review; praised once here"),
        ((3, 0, 0, 9), "praised 3 times here"),
        ((0, 0, 0, 9), "never praised here"),
    ],
)
def test_a_line_claims_no_more_than_its_counts(counts, line):
    assert evidence_line(*counts) == line


def test_a_caveat_is_called_the_readers_only_if_they_raised_it():
    assert caveat_line("oysters", 0, 5, 0) == "oysters are criticised 5 times and never praised."
    assert caveat_line("parking", 1, 5, 2).startswith("parking, which you raised twice, is criticised")


def test_reasons_without_support_are_marked():
    sentence = Wording().sentence("Cafe", ["tea"], ["cake"], personal=True)
    assert "interested in tea," in sentence and "cake, which the reviews do not back" in sentence


def test_a_name_is_never_read_as_a_placeholder():
    assert (
        Wording(general="{item}: {features}").sentence("{features}", ["tea"], [], False) == "{features}: tea"
    )


@pytest.mark.parametrize("template", ["No reasons here", "{features} for {user}"])
def test_a_template_holds_its_own_placeholders_only(template):
    with pytest.raises(ValidationError, match="features"):
        Wording(personal=template)
