"""The docs' commands and HTTP calls. Their Cypher runs in graph/test_queries.py."""

import re
import shlex
from pathlib import Path
from urllib.parse import parse_qs

import pytest
import typer

from api.app import create_app
from tests import cafe
from whytree import main

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "client/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]
# These take long, never end, need a host or a second workspace, or have a placeholder. They are only parsed.
NOT_RUN = re.compile(
    r"^(demo|serve|train|evaluate|fetch-pages|restore|reset|db stop|load (?!.*--dry-run))"
    r"|(?<!\S)[A-Z]{2,}(?!\S)"
)
FILES = {"reviews.csv": cafe.REVIEWS, "users.txt": "diner-001\ndiner-002\n"}


def shell_lines(page, program):
    """What follows the program's name, on each line of a shell block that calls it."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    calls = re.findall(rf"^(?:\w+=\S+ )*{program} ((?:'[^']*'|[^\n])+)", blocks, re.MULTILINE)
    return [shlex.split(call, comments=True) for call in calls]


def command_of(words):
    command = typer.main.get_command(main.app)
    while words and words[0] in getattr(command, "commands", {}):
        command, words = command.commands[words[0]], words[1:]
    return command, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_a_page_names_exists(page):
    for command, rest in map(command_of, shell_lines(page, "whytree")):
        command.make_context("whytree", rest)
    for mention in re.findall(r"`whytree ([^`]+)`", page.read_text()):
        command, rest = command_of(mention.split())
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)} | {"--help"}
        assert rest != mention.split() or rest[0] in {"--help", "COMMAND"}, mention
        assert {word for word in rest if word.startswith("--")} <= flags, mention


def test_every_route_and_parameter_that_a_page_names_exists():
    routes = {re.sub("{.*}", "ID", path): own for path, own in create_app().openapi()["paths"].items()}
    manual = "".join(page.read_text() for page in PAGES if page.name != "CHANGELOG.md")
    named = re.findall(r"(?:(GET|POST|PUT|DELETE) )?(?<![a-z/])(/v1/[\w/-]+)(?:\?([^`'\"\s]*))?", manual)
    assert len(named) > 40
    for method, path, query in named:
        operations = routes[re.sub("[A-Z]+$", "ID", path)]
        operations = [operations[method.lower()]] if method else operations.values()
        taken = {each["name"] for operation in operations for each in operation.get("parameters", [])}
        assert parse_qs(query, keep_blank_values=True).keys() <= taken, (path, query)


def test_the_examples_run_on_the_demo(own_demo, cli, api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHYTREE_WIDGET_SECRETS", "s" * 32)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    calls = [words for page in PAGES for words in shell_lines(page, "curl")]
    paths = [
        words[0].partition(":8000")[2] for words in calls if words[0].startswith("http://127.0.0.1:8000")
    ]
    assert paths and all(api.get(path).is_success for path in paths)
    examples = [words for page in PAGES for words in shell_lines(page, "whytree")]
    examples = [words for words in examples if not NOT_RUN.search(" ".join(words))]
    assert len(examples) > 25
    for words in examples:
        assert (outcome := cli(*words)).code == 0, f"{shlex.join(words)}: {outcome.stderr}"
