"""`eranos serve` keeps its data and leaves no process, however it ends.

A start takes seconds, so each test checks several things.
"""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.harness.people import expect_success
from tests.harness.served import run_eranos, serve_project, wait_until

pytestmark = pytest.mark.emulator

OWNER = {"Authorization": "Bearer owner"}
FREQUENT_SAVES = {"ERANOS_SAVE_SECONDS": "0.3"}


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "Ο έρανός μας, l'éranos"


def get_documents_name(served):
    return f"projects/{served.project}/databases/(default)/documents"


def write_notes(served, *paths):
    fields = {"text": {"stringValue": "Ζει στη Χίο. " * 50}}
    writes = [
        {"update": {"name": f"{get_documents_name(served)}/{path}", "fields": fields}} for path in paths
    ]
    url = f"{served.firestore}/v1/{get_documents_name(served)}:commit"
    expect_success(served.http.post(url, json={"writes": writes}, headers=OWNER))


def list_notes(served):
    reply = expect_success(
        served.http.get(f"{served.firestore}/v1/{get_documents_name(served)}/notes", headers=OWNER)
    )
    return {document["name"].rsplit("/")[-1] for document in reply.get("documents", [])}


def list_save_paths(directory):
    return sorted(directory.glob(".eranos/saves/[0-9]*/"))


def wait_for_stable_saves(directory):
    """Return the saves, once several intervals have passed without a new one."""

    def is_stable():
        before = list_save_paths(directory)
        time.sleep(2)
        return not (directory / ".eranos/saves/partial").exists() and before == list_save_paths(directory)

    wait_until(is_stable, timeout_seconds=60)
    return list_save_paths(directory)


def list_processes(served):
    started = psutil.Process(served.process.pid).children(recursive=True)
    assert {"node", "java"} <= {Path(process.exe()).name for process in started}
    return started


def list_running(started):
    running = []
    for process in started:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


def check_crash_keeps_saves(served, victim):
    good, started = wait_for_stable_saves(served.directory), list_processes(served)
    next(process for process in started if process.exe().endswith(victim)).kill()
    assert served.process.wait(30) == 1
    assert "stopped unexpectedly" in served.output
    assert "Traceback" not in served.output
    assert list_running(started) == []
    assert list_save_paths(served.directory) == good != []


def test_sigint_sigterm_and_sighup_save_data(directory):
    # The C locale has no Greek letters, and the directory's name has some.
    with serve_project(directory, env={"LC_ALL": "C"}) as served:
        site, person, started = served.site, served.sign_up(), list_processes(served)
        write_notes(served, "notes/ctrl-c")
        while served.process.poll() is None:
            served.process.send_signal(signal.SIGINT)
            time.sleep(0.02)
        assert (served.process.returncode, list_running(started)) == (0, [])
        assert served.output.endswith("Saved.\n")
        assert not (directory / ".eranos/local.json").exists()

    with serve_project(directory, env={"LC_ALL": "C"}) as served:
        assert (list_notes(served), served.site) == ({"ctrl-c"}, site)
        started = list_processes(served)
        write_notes(served, "notes/sigterm")
        assert (served.stop(signal.SIGTERM), list_running(started)) == (0, [])

    window, terminal = os.openpty()
    with serve_project(directory, stdout=terminal) as served:
        started = list_processes(served)
        write_notes(served, "notes/hang-up")
        os.close(terminal)
        os.close(window)
        assert (served.stop(signal.SIGHUP), list_running(started)) == (0, [])

    with serve_project(directory, env=FREQUENT_SAVES) as served:
        initial_saves = list_save_paths(directory)
        assert list_notes(served) == {"ctrl-c", "sigterm", "hang-up"}
        assert wait_for_stable_saves(directory) == initial_saves, "reads and idle time must not cause a save"
        person.served = served
        person.sign_in()
        assert person.get("/api/me").is_success
        check_crash_keeps_saves(served, "node")
    assert len(list_save_paths(directory)) == 2


def test_periodic_saves_survive_kill_during_save(directory):
    with serve_project(directory, env=FREQUENT_SAVES) as served:
        idle = wait_for_stable_saves(directory)
        write_notes(served, "notes/saved")
        wait_until(lambda: list_save_paths(directory) != idle)
        expect_success(served.call_auth_api("signUp", email="saved@uoa.gr", password="Password-1"))
        wait_for_stable_saves(directory)

        started = list_processes(served)
        partial = directory / ".eranos/saves/partial"
        java = next(process for process in started if process.name() == "java")
        # Suspending Java leaves a save incomplete. The loop repeats if the save finished first.
        while True:
            write_notes(served, *(f"bulk/{number}" for number in range(2000)))
            wait_until(partial.exists, interval_seconds=0.001)
            java.suspend()
            time.sleep(0.5)
            if partial.exists():
                break
            java.resume()
        served.stop(signal.SIGKILL)
        wait_until(lambda: not list_running(started), timeout_seconds=10)
        assert partial.exists()
        assert not (directory / ".eranos/local.json").exists()

    with serve_project(directory, env=FREQUENT_SAVES) as served:
        assert list_notes(served) == {"saved"}
        assert served.call_auth_api(
            "signInWithPassword", email="saved@uoa.gr", password="Password-1"
        ).is_success
        earlier_saves = list_save_paths(directory)
        served.console.delete("notes/saved")
        wait_until(lambda: list_save_paths(directory) != earlier_saves)
        check_crash_keeps_saves(served, "java")

    earlier, last = list_save_paths(directory)
    (last / "firestore/firestore.overall_export_metadata").write_text("")
    result = run_eranos(directory, "serve", check=False)
    assert result.returncode == 1
    assert earlier.name in result.stderr
