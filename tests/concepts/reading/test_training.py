import random

import pytest

from concepts.reading.networks.base_model import ENGLISH_BASE
from concepts.reading.networks.heads import IMPLIED_TERMS
from concepts.reading.training.labels import parse_example, read_examples


def test_an_example_is_parsed_into_spans():
    text, opinions, *_ = parse_example(
        "The [1 room] was {1-:size tiny}. {+ Would return}. We saw the [2 pool]."
    )
    assert text == "The room was tiny. Would return. We saw the pool."
    assert [
        (*(span and text[slice(*span)] for span in (each.feature, each.words)), each.polarity, each.implies)
        for each in opinions
    ] == [
        ("room", "tiny", -1, IMPLIED_TERMS.index("size")),
        (None, "Would return", 1, 0),
        ("pool", None, 0, None),
    ]


def test_no_example_has_broken_marks():
    assert [
        each.text for each in read_examples("short", "long", "drills") if set(each.text) & set("[]{}")
    ] == []


@pytest.mark.slow
def test_training_that_was_stopped_goes_on_and_learns(tmp_path):
    import torch

    from concepts.reading.training.fitting import fit
    from concepts.reading.training.quick import QuickNetwork
    from concepts.reading.training.targets import batches, label_loss, labelled_windows, of_words

    windows = labelled_windows(read_examples("short")[:40], ENGLISH_BASE.tokenizer)
    asked, losses = [], []

    def train(stop_at):
        torch.manual_seed(0)
        network = QuickNetwork(ENGLISH_BASE.word_table)

        def batches_of_epoch(epoch):
            if epoch == stop_at:
                raise KeyboardInterrupt
            asked.append(epoch)
            return batches(windows, 10_000, random.Random(epoch))

        def loss_of(batch):
            losses.append(loss := label_loss(of_words(network(batch["pieces"]), batch), batch))
            return loss

        optimiser = torch.optim.AdamW(network.parameters(), 5e-3)
        fit(network, optimiser, loss_of, batches_of_epoch, 12, tmp_path / "saved.pt")

    with pytest.raises(KeyboardInterrupt):
        train(stop_at=8)
    train(stop_at=None)
    assert asked == list(range(12)) and losses[8] < 0.8 * losses[0]
