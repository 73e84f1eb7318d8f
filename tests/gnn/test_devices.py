"""The GPU path. All but the last test run without a GPU."""

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from basics.errors import InputError
from basics.progress import silent
from benchmarks.quality.planted import TREE, reasons
from explain.scorer import Scorer
from gnn import devices
from gnn.batches import on_device
from gnn.descent import Schedule, optimiser_for, take_step
from gnn.paper_training import network_and_batches
from gnn.rating_head import RatingBatch, RatingHead
from gnn.topic_network import TopicNetwork
from gnn.topic_training import described, topic_batches
from gnn.training import fit, prepare_job
from model.config import load_config
from model.item_traits import item_content
from model.topic_inputs import background_of
from tests.planted import sample_data

CPU = torch.device("cpu")


class Operations(TorchDispatchMode):
    """Records each operation with its shapes, and those that would make the host wait for a device.

    PyTorch tags the ones that read a value back, and the ones whose result's shape depends on values.
    """

    def __init__(self):
        super().__init__()
        self.all, self.waits = [], []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        self.all.append((operation, [each.shape for each in arguments if isinstance(each, torch.Tensor)]))
        if {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(operation.tags):
            self.waits.append(operation)
        return operation(*arguments, **options or {})


def network_of(kind):
    data = sample_data()
    config = load_config("paper" if kind == "paper" else "default")
    job = prepare_job(data.corpus, TREE, config, None, np.random.default_rng(0), CPU, silent)
    if kind == "paper":
        return network_and_batches(job, np.zeros_like(job.validation))
    if kind == "ratings":
        statistics, rating = torch.randn(len(job.corpus.user), 5), job.corpus.rating
        head = RatingHead(statistics, torch.tensor(rating), 4)
        return head, lambda chosen: RatingBatch(statistics.numpy()[chosen], rating[chosen])
    background = background_of(job.known, TREE, item_content(data.catalogue))
    network = TopicNetwork(TREE, described(job, background, None), background.usual, config)
    return network, topic_batches(job, background)


def test_the_count_of_waits_sees_them():
    with Operations() as operations:
        torch.ones(3).nonzero().sum().item()
    assert len(operations.waits) == 2


@pytest.mark.parametrize("kind", ["topics", "ratings", "paper"])
def test_a_step_never_waits_for_the_host_and_has_fixed_shapes(kind):
    network, batch_of = network_of(kind)
    optimiser, steps = optimiser_for(network, Schedule("", 1, 1, 32, 0.01, 1)), []
    for first in 0, 500, 1000:
        batch = on_device(batch_of(np.arange(first, first + 32)), CPU)
        with Operations() as operations:
            take_step(network, optimiser, batch, 1 / 32)
        steps.append(operations)
    assert steps[1].waits == [] and steps[1].all == steps[2].all

    # The meta device holds no values, and refuses to mix with a tensor that was left on the host.
    meta = torch.device("meta")
    loss, _ = network.to(meta)(on_device(batch_of(np.arange(32)), meta))
    loss.backward()
    assert all(each.grad.is_meta for each in network.parameters())


def test_auto_tries_a_card_before_it_trusts_it(monkeypatch, caplog):
    def fail(device):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging...")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(devices, "try_kernel", fail)
    assert devices.choose_device("auto") == CPU and "no kernel image" in caplog.text
    with pytest.raises(InputError, match=r"cuda:0 cannot run .* --device cpu"):
        devices.choose_device("cuda")
    monkeypatch.setattr(devices, "try_kernel", lambda device: None)
    assert devices.choose_device("auto") == torch.device("cuda:0")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("variant", ["default", "paper"])
def test_cuda_agrees_with_the_cpu(variant):
    data = sample_data()
    cpu, cuda = (
        fit(data.corpus, TREE, data.catalogue, load_config(variant), device=each) for each in ("cpu", "cuda")
    )
    assert cuda.scores["device"] == "cuda:0"
    assert cuda.scores["rmse"] == pytest.approx(cpu.scores["rmse"], rel=0.001)
    on_cpu, on_cuda = (
        np.sort(reasons(Scorer(TREE, each.header, each.arrays), data, data.corpus.user, data.corpus.item))
        for each in (cpu, cuda)
    )
    assert (on_cpu == on_cuda).all(axis=1).mean() > 0.95
