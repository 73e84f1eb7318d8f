"""compose.yaml, the Makefile and the declared versions, as far as they can be checked without Docker."""

import re
import runpy
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


@pytest.mark.parametrize(
    ("password", "is_taken"),
    [
        ("0f3a9c1d", True),
        ("a $b *c;d", True),
        ("0f3a9c1", False),
        ("base64/has+slashes", False),
        ("-0f3a9c1d", False),
    ],
)
def test_neo4j_starts_only_with_a_password_that_its_image_takes(password, is_taken):
    ((name, wait),) = SERVICES["neo4j"]["depends_on"].items()
    command = [word.replace("$$", "$") for word in SERVICES[name]["entrypoint"]]
    check = subprocess.run(command, env={"PASSWORD": password}, capture_output=True, text=True)
    assert wait["condition"] == "service_completed_successfully"
    assert (check.returncode == 0, "openssl rand" not in check.stderr) == (is_taken, is_taken)
    assert password not in check.stderr


@pytest.mark.parametrize("name", ["api", "job", "train"])
def test_mirrors_reach_the_build_and_the_container(name):
    assert {"WHYTREE_MAVEN_URL", "HF_ENDPOINT"} <= SERVICES[name]["environment"].keys()
    assert "PIP_INDEX_URL" in SERVICES[name]["build"]["args"]


def test_make_pins_uv_and_gives_it_no_deprecated_flag():
    steps = subprocess.check_output(["make", "-Bn", "demo", "lowest", "wheel-check"], cwd=ROOT, text=True)
    assert re.search(r"pip install .*uv==\d", steps) and "--resolution lowest-direct" in steps
    assert "--native-tls" not in steps + (ROOT / ".ci" / "try-install").read_text()


def run_with_stubs(script, folder, refused, **variables):
    """What a shell script asks uv for, where uv fails if it is given `refused`."""
    for name in ("uv", "pip", "useradd", "install", "touch"):
        (folder / name).write_text(f'#!/bin/sh\necho {name} "$@"\ncase "$*" in *{refused}*) exit 1; esac\n')
        (folder / name).chmod(0o755)
    ran = subprocess.check_output(["/bin/sh", "-ec", script], env={"PATH": folder, **variables}, text=True)
    return [line for line in ran.splitlines() if line.startswith("uv ")]


@pytest.mark.parametrize(("refused", "tries"), [("nothing", 1), ("--torch-backend", 2)])
def test_pytorch_comes_without_cuda_where_its_index_is_in_reach(tmp_path, refused, tries):
    steps = subprocess.check_output(
        ["make", "-sBn", "--no-print-directory", ".venv/for-demo"], cwd=ROOT, text=True
    )
    by_make = run_with_stubs(
        steps[steps.index(".venv/bin/uv pip") :].replace(".venv/bin/", ""), tmp_path, refused
    )
    dockerfile = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    (script,), defaults = re.findall("RUN (.*)", dockerfile), re.findall(r'ARG (\w+)="(.*)"', dockerfile)
    assert SERVICES["api"]["build"]["args"] == ["PIP_INDEX_URL"]
    by_docker = run_with_stubs(script, tmp_path, refused, **dict(defaults))
    for asked, backend in (by_make, "auto"), (by_docker, "cpu"):
        assert len(asked) == tries and all("[train]" in each for each in asked)
        assert f"--torch-backend {backend}" in asked[0]


@pytest.mark.parametrize("minor", range(10, 16))
@pytest.mark.parametrize(
    ("system", "machine"), [("Linux", "x86_64"), ("Darwin", "arm64"), ("Darwin", "x86_64")]
)
def test_make_refuses_a_python_that_has_no_wheels(monkeypatch, minor, system, machine):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    assert (f"3.{minor}" in SpecifierSet(declared)) == (is_declared := 11 <= minor <= 14)
    said = []
    with monkeypatch.context() as patch:
        patch.setattr("platform.system", lambda: system)
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr("sys.exit", said.append)
        patch.setattr("sys.version_info", (3, minor, 0))
        runpy.run_path(str(ROOT / ".ci" / "check-python"))
    assert any("3.11 to 3.14" in each for each in said) != is_declared
    assert any("Intel Macs" in each for each in said) == ((system, machine) == ("Darwin", "x86_64"))
