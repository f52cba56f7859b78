"""Eranos as a user gets it: installed outside the checkout, from a wheel or from a git address."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.harness.people import expect_success
from tests.harness.served import serve_project

ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv", "--system-certs"]
CONTEXT = "Ο έρανος ήταν ένα δείπνο. Κάθε καλεσμένος έφερνε κάτι. Το τραπέζι στρωνόταν το βράδυ."
PAIRS = [
    ("Τι ήταν ο έρανος;", "ένα δείπνο"),
    ("Ποιος έφερνε κάτι;", "Κάθε καλεσμένος"),
    ("Πότε έτρωγαν;", "το βράδυ"),
]


def run_command(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_pins(file):
    return {Requirement(line).name: line for line in (ROOT / file).read_text().splitlines()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run_command(
        sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", directory, cwd=ROOT
    )
    return next(directory.glob("*.whl"))


@pytest.fixture
def git_url(tmp_path):
    """A repository of the files as they are now, committed or not."""
    repository = tmp_path / "repository"
    names = run_command(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).split("\0")
    for name in names:
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run_command(*git, "init")
    run_command(*git, "add", ".")
    run_command(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Test")
    return f"git+{repository.as_uri()}"


@pytest.mark.emulator
def test_installed_wheel_runs_import_to_export(wheel, tmp_path):
    venv = tmp_path / "το περιβάλλον"
    run_command(*UV, "venv", "--python", sys.executable, venv)
    # Only what the package itself asks for is installed, at the versions that the other tests use.
    constraints = ["--constraint", "requirements.txt"]
    run_command(*UV, "pip", "install", "--python", venv, *constraints, wheel, cwd=ROOT)
    passages = tmp_path / "train.json"
    article = {"title": "Έρανος", "paragraphs": [{"context": CONTEXT, "qas": []}]}
    passages.write_text(json.dumps({"version": "1.1", "data": [article]}))

    with serve_project(tmp_path / "project", command=venv / "bin/eranos") as served:
        assert 'src="/assets/' in served.http.get(served.site).text
        served.run("new", "c", "--kind", "qa", "--language", "el")
        served.run("import", "c", passages, "--passages-only")
        person = served.sign_up()
        (task,) = expect_success(person.post("/api/campaigns/c/claim"))["tasks"]
        qas = [{"question": q, "text": text, "answer_start": CONTEXT.index(text)} for q, text in PAIRS]
        expect_success(person.post(f"/api/campaigns/c/tasks/{task['id']}/submit", json={"qas": qas}))
        served.run("export", "c", "--format", "squad", "--out", tmp_path / "out")

    (paragraph,) = json.loads((tmp_path / "out/train.json").read_bytes())["data"][0]["paragraphs"]
    assert paragraph["context"] == CONTEXT
    assert [{"question": qa["question"], **qa["answers"][0]} for qa in paragraph["qas"]] == qas


def test_git_url_installs_same_files_as_wheel(wheel, git_url, tmp_path):
    run_command(*UV, "pip", "install", "--no-deps", "--target", tmp_path / "site", git_url, cwd=ROOT)
    archive = zipfile.ZipFile(wheel)
    for name in archive.namelist():
        assert ".dist-info/" in name or (tmp_path / "site" / name).read_bytes() == archive.read(name), name


def test_wheel_contains_site_sources_and_no_build_output(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert "eranos/bundled/hosting/package-lock.json" in names
    assert [name for name in names if re.search("node_modules|/dist/|__pycache__|venv", name)] == []


def test_every_requirement_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    groups = project["dependency-groups"]
    for file, requirements in [
        ("requirements.txt", project["project"]["dependencies"] + groups["dev"]),
        ("functions/requirements.txt", groups["function"]),
    ]:
        assert {canonicalize_name(Requirement(line).name) for line in requirements} <= read_pins(file).keys()
        assert all(f"{name}==" in line for name, line in read_pins(file).items())


def test_function_requirements_match_tested_versions_and_exclude_tools():
    function, everything = read_pins("functions/requirements.txt"), read_pins("requirements.txt")
    assert function.items() <= everything.items()
    assert not function.keys() & {"typer", "py-rattler", "pytest", "babel"}


@pytest.mark.parametrize("directory", ["hosting", "tools/eranos/backends/emulators/firebase-tools"])
def test_lock_files_contain_no_registry_urls(directory):
    packages = json.loads((ROOT / directory / "package-lock.json").read_bytes())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []
