"""The fault harness. A seed fixes what is killed and when; the first broken promise ends the run.

python -m benchmarks.faults [--kills 100] [--rounds 3] [--diners 300] [--seed 0]

It kills only processes that it started, in a workspace of its own, with a 512 MB heap.
"""

import argparse
from random import Random

from benchmarks.faults.jobs import Jobs
from benchmarks.faults.posts import kill_during_posts
from benchmarks.product import scratch_product
from benchmarks.reporting import report

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument(
    "--kills", type=int, default=100, help="of the server or of Neo4j, while reviews are posted"
)
parser.add_argument("--rounds", type=int, default=3, help="of load, train, tree apply and train, each killed")
parser.add_argument("--diners", type=int, default=300, help="in the sample that is loaded")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()
random = Random(options.seed)

with scratch_product(WHYTREE_NEO4J_HEAP="512m") as product:
    jobs = Jobs(product, options.diners)
    for _ in range(options.rounds):
        report(killed=jobs.kill_each(random), same_graph=True)
    jobs.fill_the_disk()
    jobs.run_each_twice_at_once()
    report(full_disk="a clear error", two_at_once="same graph")
    report(**kill_during_posts(product, options.kills, random))
