"""What people read, where the other tests read JSON."""

import os
import shlex
import subprocess
import sys

from tests.cafe import REVIEWS
from tests.wiki import ORCHARD


def test_each_command_speaks_plainly(cafe, cli, write):
    reviews, config = write(REVIEWS), write("epochs = 1", "quick.toml")
    for command, expected in [
        ("db status", "Neo4j is running at bolt://127.0.0.1"),
        (f"mine {reviews}", "The shrimp was"),
        (f"train --config {config}", "is active"),
        ("models", "*  0001-default"),
        ("doctor", "ok  Model"),
        ("search sea", "concept  seafood"),
        ("interests --user ann seafood=off", "seafood x 0"),
        ("profile --user ann", "x 0"),
        ("profile --user nobody", "Not personal"),
        ("wording --general 'Known for {features}.' --block superb", "Blocked words: superb"),
        ("wording --thin 'Known for {features}, say a few.'", "say a few"),
        ("explain --item cafe --link", "Known for "),
        ("wording --reset", "Blocked words: none"),
        (f"load-pages {ORCHARD}", "pages"),
        ("similar Apple Orange --preset paper-final --compare Cat", "shared_links"),
        ("similar --items cafe", "bar"),
        ("feedback --user dan --up cafe", "Thumbs learned from: 1"),
        ("feedback --user dan", "cafe"),
        ("delete review --user dan --item bar", "The review is deleted"),
        ("delete user --user ann", "with 2 reviews"),
        ("browse --queries", "// The concept tree"),
        ("tree export", "crab,crab,seafood,,,1,crab"),
    ]:
        outcome = cli(*shlex.split(command))
        assert outcome.code == 0 and expected in outcome.stdout, (command, outcome)
    assert "{features}" in cli("wording", "--personal", "Buy it.").error


def test_a_review_cannot_steer_the_terminal(cli, write):
    shown = cli("mine", write("The soup was \x1b[2J really great.\n", "reviews.txt")).stdout
    assert "soup" in shown and "\x1b" not in shown


def test_output_is_utf8_whatever_the_locale(write):
    command = [
        sys.executable,
        "-m",
        "whytree",
        "mine",
        write("The soup 😀 was delicious.\n", "reviews.txt"),
    ]
    shown = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert "😀" in shown.stdout.decode(), shown.stderr
