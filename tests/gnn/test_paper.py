"""The paper's variant against Eq. 1 to 7, written out line by line for a tiny case."""

import math

import numpy as np
import pytest
import torch

from basics.progress import silent
from concepts.records import Corpus
from concepts.tree import Concept, ConceptTree
from explain.scorer import Scorer
from gnn.batches import on_device
from gnn.job import Trained, as_arrays
from gnn.paper_training import network_and_batches
from gnn.training import package, prepare_job
from model.config import load_config
from model.subtrees import VALUE

CPU = torch.device("cpu")
PARENT = {"food": "all", "price": "all", "meat": "food", "fruit": "food", "beef": "meat", "pork": "meat"}
TREE = ConceptTree(Concept(id, id, PARENT.get(id), (id,)) for id in ("all", *PARENT))
REVIEWS = [
    (0, 0, 5, {"beef": [1, 1], "price": [-1]}),
    (0, 1, 2, {"meat": [-1]}),
    (1, 0, 4, {"fruit": [1], "pork": [0]}),
    (2, 0, 3, {}),
    (2, 1, 1, {"food": [-1], "beef": [1]}),
]
CONFIG = load_config("paper").model_copy(
    update={"factors": 4, "interest_weight": 0.7, "quality_weight": 0.2, "l2_weight": 0.3}
)
H, K1 = 3, 2


@pytest.fixture(scope="module")
def case():
    said = sorted(
        (review, TREE.number[id], polarity)
        for review, (*_, terms) in enumerate(REVIEWS)
        for id, polarities in terms.items()
        for polarity in polarities
    )
    user, item, rating = np.array([review[:3] for review in REVIEWS], np.int32).T
    corpus = Corpus(3, 2, (1, 5), user, item, rating, np.zeros(5, np.int64), *np.array(said, np.int32).T)
    torch.manual_seed(0)
    job = prepare_job(corpus, TREE, CONFIG, None, np.random.default_rng(0), CPU, silent)
    network, batch_of = network_and_batches(job, np.zeros_like(job.validation))
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return job, network, batch_of


def observed(column, row, feature):
    """EFM's x (column 0) or y (column 1)."""
    said = [each for review in REVIEWS if review[column] == row for each in review[3].get(feature, [])]
    if not said:
        return 0.0
    return 1 + 4 / (1 + math.exp(-sum(said))) if column else 1 + 4 * (2 / (1 + math.exp(-len(said))) - 1)


def propagated(encoder, column, row, feature):
    """Eq. 1. Its b2 is the same in every score, so the softmax drops it."""
    weights, children = encoder.propagation, [id for id in PARENT if PARENT[id] == feature]
    e = dict(zip(TREE.ids, weights.embeddings, strict=False))
    scores = [
        weights.to_score
        @ torch.relu(
            weights.from_parent.weight @ e[feature]
            + weights.from_child.weight @ e[c]
            + weights.from_context.weight @ encoder.factors[row].flatten()
            + weights.from_parent.bias
        )
        for c in (feature, *children)
    ]
    alpha = torch.stack(scores).softmax(0)
    below = (a * propagated(encoder, column, row, c) for a, c in zip(alpha[1:], children, strict=True))
    return alpha[0] * observed(column, row, feature) + sum(below)


def transcribed_loss(network):
    users, items, views, loss = network.user, network.item, network.views, 0
    for i, j, r, _ in REVIEWS:
        u, v = users.factors[i], items.factors[j]
        r_h = [u[h] @ v[h] + users.bias[i] + items.bias[j] + network.mean for h in range(H)]  # Eq. 2
        loss += CONFIG.view_error_weight * sum((each - r) ** 2 for each in r_h)  # Eq. 3, first line
        loss += CONFIG.co_regularisation_weight * sum(
            (r_h[h] - r_h[h + 1]) ** 2 for h in range(H - 1)
        )  # Eq. 4
        pair = views.from_user.weight @ u.flatten() + views.from_item.weight @ v.flatten()
        w = torch.stack([views.to_score @ torch.relu(pair + views.from_view[h]) for h in range(H)]).softmax(
            0
        )  # Eq. 5
        loss += (sum(w[h] * r_h[h] for h in range(H)) - r) ** 2  # Eq. 6, and Eq. 7's first term
    for column, (encoder, weight) in enumerate(
        [(users, CONFIG.interest_weight), (items, CONFIG.quality_weight)]
    ):
        for row, factors in enumerate(encoder.factors):
            for feature in PARENT:  # Eq. 3, second line
                h = TREE.level[TREE.number[feature]] - 1
                fitted = network.projection[TREE.number[feature]] @ factors[h, :K1]
                loss += weight * (propagated(encoder, column, row, feature) - fitted) ** 2
    return loss + CONFIG.l2_weight * sum(each.square().sum() for each in network.parameters())  # Eq. 7


def test_the_batches_of_one_pass_add_up_to_the_papers_loss_and_gradients(case):
    _, network, batch_of = case
    ours = sum(network(on_device(batch_of(np.array(part)), CPU))[0] for part in ([3, 0], [1, 4, 2]))
    theirs = transcribed_loss(network)
    torch.testing.assert_close(ours, theirs, rtol=1e-5, atol=0)
    found, expected = (torch.autograd.grad(loss, list(network.parameters())) for loss in (ours, theirs))
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-4)


def test_serving_propagates_as_eq_1_does(case):
    job, network, _ = case
    fitted = package(job, Trained(as_arrays(network.export()), np.zeros(0), 0), (1, 5))
    scorer = Scorer(TREE, fitted.header, fitted.arrays)
    encoded = scorer.encode_users(job.corpus.user_records()), scorer.encode_items(job.corpus.item_records())
    for column, (encoder, served) in enumerate(zip((network.user, network.item), encoded, strict=True)):
        nodes = zip(served.tree.subtrees.rows(), served.tree.subtrees.concept, strict=True)
        expected = [propagated(encoder, column, row, TREE.ids[concept]).item() for row, concept in nodes]
        np.testing.assert_allclose(served.tree.values[:, VALUE], expected, atol=1e-5)
