import json
import time
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from eranos.cli.app import app
from eranos.wikipedia import client
from tests.wikipedia.mirror import serve_mirror


@pytest.fixture
def mirror():
    with serve_mirror() as mirror:
        yield mirror


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, time=time.time, monotonic=time.monotonic)
    monkeypatch.setattr(client, "time", clock)
    return waits


@pytest.fixture
def wiki(mirror, waits, tmp_path, monkeypatch):
    """Run `eranos wiki` in a project in tmp_path, and return its result. It can reach only the mirror."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ERANOS_WIKI_API", f"{mirror.url}/w/api.php")
    monkeypatch.setenv("ERANOS_WIKI_MIRROR", mirror.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "eranos.toml").write_text('contact = "Το εργαστήριο (lab@example.org)."', encoding="utf-8")

    def run_wiki(*arguments, as_json=True):
        words = ["wiki", *map(str, arguments), *(["--json"] if as_json else [])]
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout) if as_json else done.stdout

    return run_wiki
