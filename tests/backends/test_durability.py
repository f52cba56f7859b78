"""What `eranos serve` acknowledges survives a crash and a full disk; what it erases leaves the disk."""

import json
import os
import resource
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from eranos.backends.connection import open_store
from eranos.project.directory import Project
from tests.backends.crashes import (
    PASSWORD,
    kill_processes,
    list_processes,
    run_full_disk_scenario,
    run_kill_scenario,
)
from tests.harness.campaigns import Campaign, make_passages
from tests.harness.people import expect_success
from tests.harness.served import NO_SAVES, run_eranos, serve_project, wait_until

pytestmark = pytest.mark.emulator

FORMAT_1_SAVES = Path(__file__).with_name("format-1-saves")


@contextmanager
def limit_file_size(served):
    """Make every write to a file fail, in the served project's processes."""

    def set_limit(limit):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))

    processes = list_processes(served)
    set_limit(0)
    try:
        yield
    finally:
        set_limit(resource.RLIM_INFINITY)


def find_files_containing(directory, text):
    matches = []
    for path in (directory / ".eranos").rglob("*"):
        with suppress(FileNotFoundError, IsADirectoryError):
            if text.encode() in path.read_bytes():
                matches.append(path)
    return matches


def increment_counter(directory):
    with patch.dict(os.environ), open_store(Project(directory)) as database:
        batch = database.create_batch()
        batch.increment("notes/counter", {("counts", "a.b"): 1})
        batch.increment("notes/counter", {("counts", "a.b"): 10, ("total",): 1})
        database.commit(batch)


def test_kills_under_load_lose_no_acknowledged_response_or_account(tmp_path):
    run_kill_scenario(tmp_path, kill_count=4, item_count=6000)


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs prlimit")
def test_failed_disk_writes_return_503_and_lose_nothing(tmp_path):
    run_full_disk_scenario(tmp_path, limit_file_size)


def test_account_changes_sessions_and_command_writes_survive_a_kill(tmp_path):
    with serve_project(tmp_path, env=NO_SAVES) as served:
        auth_url, campaign = served.auth, Campaign(served, make_passages(3))
        verified, changed, deleted = (served.sign_up() for _ in range(3))
        session = expect_success(
            served.call_auth_api("signInWithPassword", email=verified.email, password=verified.password)
        )
        expect_success(served.call_auth_api("update", idToken=changed.token, password="Another-1"))
        expect_success(served.call_auth_api("delete", idToken=deleted.token))
        kill_processes(served, "all")

    with serve_project(tmp_path, env=NO_SAVES) as served:
        campaign.served = verified.served = served
        assert served.auth == auth_url
        assert verified.get("/api/me").is_success
        form = {"grant_type": "refresh_token", "refresh_token": session["refreshToken"]}
        reply = served.http.post(f"{auth_url}/securetoken.googleapis.com/v1/token?key=any", data=form)
        verified.token = expect_success(reply)["id_token"]
        assert campaign.claim(verified)
        assert served.call_auth_api(
            "signInWithPassword", email=changed.email, password="Another-1"
        ).is_success
        assert "users" not in served.console.call_auth(":lookup", localId=[deleted.uid])


def test_replay_applies_each_increment_once_and_discards_refresh_requests(tmp_path):
    saves = tmp_path / ".eranos/saves"
    with serve_project(tmp_path, env=NO_SAVES) as served:
        increment_counter(tmp_path)
        (segment,) = saves.glob("*.journal")
        records = segment.read_bytes()
    # As if the commit had been made while the save was being exported: both hold it.
    (save,) = saves.glob("[0-9]*/")
    save.with_suffix(".journal").write_bytes(records)

    with serve_project(tmp_path, env=NO_SAVES) as served:
        increment_counter(tmp_path)
        with patch.dict(os.environ), open_store(Project(tmp_path)) as database:
            batch = database.create_batch()
            # The function fails for an unknown campaign, and leaves the document.
            batch.overwrite("refreshes/unknown", {})
            database.commit(batch)
        kill_processes(served, "serve")

    with serve_project(tmp_path, env=NO_SAVES) as served:
        assert served.console.read_subtree() == {"notes/counter": {"counts": {"a.b": 22}, "total": 2}}


def test_state_directory_is_private_and_holds_no_password_or_erased_address(tmp_path):
    with serve_project(tmp_path) as served:
        auth_url, person, admin = served.auth, served.sign_up(), served.sign_up(role="admin")
    with serve_project(tmp_path, env=NO_SAVES) as served:
        person.served = admin.served = served
        assert (served.auth, person.get("/api/me").status_code) == (auth_url, 200)
        person.sign_in()
        expect_success(served.call_auth_api("sendOobCode", requestType="PASSWORD_RESET", email=person.email))
        admin.get("/api/admin/users", params={"q": person.email})
        expect_success(
            person.put("/api/me", json={"first_name": "Zenobia", "last_name": "B", "consent": True})
        )
        assert find_files_containing(tmp_path, person.password) == []
        assert find_files_containing(tmp_path, "Zenobia")
        expect_success(person.delete("/api/me"))
        local_part = person.email.partition("@")[0]
        wait_until(lambda: not find_files_containing(tmp_path, local_part), interval_seconds=0.5)
        assert find_files_containing(tmp_path, "Zenobia") == []
        assert [path for path in find_files_containing(tmp_path, admin.email) if path.suffix == ".log"] == []
    state = tmp_path / ".eranos"
    assert [path for path in [state, *state.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_format_1_saves_open_and_lose_their_plaintext_passwords(tmp_path):
    run_eranos(tmp_path, "init", tmp_path, "--domain", "uoa.gr")
    shutil.copytree(FORMAT_1_SAVES, tmp_path / ".eranos/saves")
    (account,) = json.loads(max(FORMAT_1_SAVES.glob("*/auth/accounts.json")).read_bytes())["users"]
    assert find_files_containing(tmp_path, PASSWORD)
    for _ in range(2):
        with serve_project(tmp_path) as served:
            assert served.call_auth_api(
                "signInWithPassword", email=account["email"], password=PASSWORD
            ).is_success
            assert served.console.get("notes/one") == {"text": "Χίος"}
            assert find_files_containing(tmp_path, PASSWORD) == []
            kill_processes(served, "all")
