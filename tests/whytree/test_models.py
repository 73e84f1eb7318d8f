import json
import os
import subprocess
import sys

import pytest
from safetensors import SafetensorError

from model import model_folder


def active(cli):
    return cli("explain", "--item", "cafe", "--json").object["model"]


def test_each_step_names_the_one_that_is_missing(workspace, cli):
    assert "whytree load" in cli("train").error
    assert "`whytree load REVIEWS`, then `whytree train`" in cli("explain", "--item", "cafe").error


def test_explain_before_train(cafe, cli):
    assert "Run `whytree train`" in cli("explain", "--item", "cafe").error
    assert [check["name"] for check in checks_of(cli) if not check["ok"]] == ["Model"]


def checks_of(cli):
    return map(json.loads, cli("doctor", "--json").stdout.splitlines())


def test_an_earlier_model_can_be_used_again(cafe, cli, write):
    first = cli("train", "--json").object["name"]
    second = cli("train", "--variant", "paper", "--config", write("epochs = 2", "a.toml"), "--json").object[
        "name"
    ]
    assert [(each["name"], each["active"]) for each in cli("models", "--json").objects] == [
        (first, False),
        (second, True),
    ]
    cli("models", "use", "1").check()
    assert active(cli) == first
    assert "no model '9'" in cli("models", "use", "9").error


@pytest.mark.parametrize("damage", [lambda content: content[:-99], lambda content: content[:-9] + b"!" * 9])
def test_a_damaged_model_says_what_to_do_and_is_never_activated(cafe, cli, damage):
    first, second = (cli("train", "--seed", seed, "--json").object["name"] for seed in (1, 2))
    path = model_folder.model_path(cafe.models_folder, first)
    path.write_bytes(damage(path.read_bytes()))
    assert "truncated or damaged" in cli("models", "use", first).error
    assert active(cli) == second
    model_folder.model_path(cafe.models_folder, second).write_bytes(b"")
    assert "Run `whytree train`" in cli("explain", "--item", "cafe").error


def test_a_newer_model_is_refused_by_its_version(cafe, cli, monkeypatch):
    cli("train").check()
    monkeypatch.setattr(model_folder, "FORMAT_VERSION", 0)
    assert "format version 4" in cli("explain", "--item", "cafe").error


def test_a_full_disk_leaves_the_active_model(cafe, cli, monkeypatch):
    def full(_, path, metadata):
        path.write_bytes(b"half")
        raise SafetensorError("Error while serializing: I/O error: No space left on device (os error 28)")

    first = cli("train", "--json").object["name"]
    monkeypatch.setattr("safetensors.numpy.save_file", full)
    assert "Free some disk space" in cli("train", "--seed", 1).error
    assert active(cli) == first and len(list(cafe.models_folder.iterdir())) == 1


def test_the_same_seed_gives_the_same_model_under_any_hash_seed(cafe, cli):
    cli("train").check()
    subprocess.run(
        [sys.executable, "-m", "whytree", "train"], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True
    )
    first, second = (
        model_folder.read_model(path).arrays for path in cafe.models_folder.glob("*.safetensors")
    )
    assert first.keys() == second.keys()
    assert all(first[name].tobytes() == second[name].tobytes() for name in first)


def test_a_device_that_is_not_there(cafe, cli):
    assert "no device 'cuda:99'" in cli("train", "--device", "cuda:99").error


def test_help_imports_nothing_heavy():
    code = "import sys, whytree.main; print({'numpy', 'neo4j', 'torch', 'fastapi'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_clearly_worse_model_does_not_take_over(own_demo, cli, write):
    before = cli("models", "--json").object["name"]
    worse = cli("train", "--config", write("propagation = false\nthemes = 1\nlearning_rate = 1.0", "a.toml"))
    assert "clearly worse" in worse.stdout and "whytree models use" in worse.stdout
    assert [each["name"] for each in cli("models", "--json").objects if each["active"]] == [before]
    assert cli("train", "--seed", 1, "--json").object["active"]
