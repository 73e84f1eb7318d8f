import pytest

from tests.cafe import REVIEWS, TAXONOMY


@pytest.fixture
def cafe(workspace, cli, write):
    """The shared workspace with five reviews, and no model."""
    assert cli("load", write(REVIEWS, "cafe.csv"), "--taxonomy", write(TAXONOMY, "cafe.tsv")).code == 0
    return workspace
