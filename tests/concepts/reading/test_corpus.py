import pytest

from concepts.reading import corpus
from concepts.reading.corpus import read_all
from concepts.reading.reader import Reader

TEXTS = [f"The soup was cold on visit {number}. Lovely staff." for number in range(60)]


class Watched(Reader):
    def __init__(self):
        super().__init__("quick")
        self.seen = []

    def read(self, texts, language):
        self.seen += texts
        return super().read(texts, language)


def stop_half_way(stage, done, total):
    if done >= total / 2:
        raise KeyboardInterrupt


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(corpus, "_SMALLEST_PART", 100)


def test_a_job_that_was_stopped_goes_on_from_where_it_was(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        read_all(Watched(), TEXTS, stop_half_way, tmp_path)
    resumed = read_all(second := Watched(), TEXTS, saved=tmp_path)
    assert len(second.seen) <= len(TEXTS) / 2
    assert resumed.opinions.equals(read_all(Watched(), TEXTS).opinions)


def test_a_damaged_cache_is_begun_anew(tmp_path):
    whole = read_all(Watched(), TEXTS, saved=tmp_path)
    next(tmp_path.glob("*.sqlite")).write_bytes(b"damaged" * 99)
    assert read_all(second := Watched(), TEXTS, saved=tmp_path).opinions.equals(whole.opinions)
    read_all(third := Watched(), TEXTS, saved=tmp_path)
    assert (len(second.seen), third.seen) == (len(TEXTS), [])


def test_copies_are_read_once_and_count_each():
    opinions = read_all(reader := Watched(), TEXTS[:1] * 3).opinions
    assert reader.seen == TEXTS[:1] and set(opinions.review) == {0, 1, 2}


def test_what_is_saved_holds_no_word_of_a_review(tmp_path):
    read_all(Watched(), TEXTS, saved=tmp_path)
    saved = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert saved and b"soup" not in saved and b"staff" not in saved
