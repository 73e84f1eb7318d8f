"""What a trained workspace's explanations say, as far as a script can tell. Read some too.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.quality.reasons
"""

from collections import Counter
from random import Random

import numpy as np

from benchmarks.reporting import report
from workflows.answers.explanations import explain_pairs
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

PAIRS, LEAST_REVIEWS, STOCK = 600, 15, 5


def main() -> None:
    workspace, chance = Workspace(Settings.from_environment()), Random(0)
    written = workspace.graph.read("MATCH (user)-[:WROTE]->()-[:ABOUT]->(item) RETURN user.id, item.id")
    seen, sizes = set(map(tuple, written)), Counter(item for _, item in written)
    users, items = sorted({user for user, _ in seen}), sorted(x for x in sizes if sizes[x] >= LEAST_REVIEWS)
    drawn = ((chance.choice(users), chance.choice(items)) for _ in range(2 * PAIRS))
    answers = list(explain_pairs(workspace, [pair for pair in drawn if pair not in seen][:PAIRS]))
    reasons = [each for answer in answers for each in answer.features]
    report(
        reasons=len(reasons) / len(answers),
        caveats=np.mean([len(answer.caveats) for answer in answers]),
        stock=sum(count for _, count in Counter(each.id for each in reasons).most_common(STOCK))
        / len(reasons),
        with_a_key_point=np.mean([bool(each.phrases) for each in reasons]),
        because=np.mean([bool(each.because) for each in reasons]),
    )


if __name__ == "__main__":
    main()
