"""What a running `eranos serve` offers."""

import re
import socket

import psutil
import pytest

from tests.harness.people import expect_success
from tests.harness.served import run_eranos, wait_until


def find_printed_link(served, email):
    pattern = rf"{re.escape(email)}[^\n]*\n  (http\S+)\n"
    return wait_until(lambda: re.search(pattern, served.output))[1]


def test_emulators_use_only_loopback(served):
    served.sign_up()
    connections = [
        connection
        for process in psutil.Process(served.process.pid).children(recursive=True)
        for connection in process.net_connections()
    ]
    listening = {connection.laddr.port for connection in connections if connection.status == "LISTEN"}
    assert listening > {int(url.rsplit(":")[-1]) for url in (served.site, served.auth, served.firestore)}
    addresses = {end.ip for connection in connections for end in (connection.laddr, connection.raddr) if end}
    assert addresses <= {"127.0.0.1", "::ffff:127.0.0.1"}


def test_every_path_serves_site_with_strict_csp(served):
    page = served.http.get(served.site + "/any/page")
    assert page.text == served.http.get(served.site).text
    policy = dict(part.split(" ", 1) for part in page.headers["Content-Security-Policy"].split("; "))
    assert (policy["default-src"], policy["script-src"]) == ("'none'", "'self'")
    assert [origin for origin in policy["connect-src"].split() if "http:" in origin] == [served.auth]
    assert page.headers["X-Content-Type-Options"] == "nosniff"


def test_only_content_hashed_files_are_cached(served):
    page = served.http.get(served.site)
    script = served.http.get(served.site + re.search(r'src="(/assets/[^"]+)"', page.text)[1])
    assert page.headers["Cache-Control"] == "no-cache"
    assert "immutable" in script.headers["Cache-Control"]
    assert "javascript" in script.headers["Content-Type"]
    assert served.http.get(served.site + "/api/project").headers["Cache-Control"] == "no-store"


def test_hosting_serves_firebase_config(served):
    assert (
        expect_success(served.http.get(served.site + "/__/firebase/init.json"))["projectId"] == served.project
    )


def test_printed_link_verifies_email(served):
    person = served.sign_up(verified=False)
    expect_success(served.http.get(find_printed_link(served, f"verify {person.email}")))
    assert expect_success(served.call_auth_api("lookup", idToken=person.token))["users"][0]["emailVerified"]


def test_printed_link_resets_password(served):
    person = served.sign_up()
    expect_success(served.call_auth_api("sendOobCode", requestType="PASSWORD_RESET", email=person.email))
    expect_success(served.http.get(find_printed_link(served, f"password of {person.email}") + "Another-1"))
    assert served.call_auth_api("signInWithPassword", email=person.email, password="Another-1").is_success


def test_failed_login_does_not_reveal_accounts(served):
    reply = served.call_auth_api("signInWithPassword", email="nobody@uoa.gr", password="Whatever-1")
    assert reply.json()["error"]["message"] == "INVALID_LOGIN_CREDENTIALS"


def test_second_serve_is_rejected_without_side_effects(served):
    second = served.run("serve", check=False)
    assert second.returncode == 1
    assert served.site in second.stderr
    assert (served.directory / ".eranos/local.json").exists()
    assert served.http.get(served.site + "/api/project").is_success


@pytest.mark.emulator
def test_port_in_use_is_rejected(tmp_path):
    run_eranos(tmp_path, "init", tmp_path, "--domain", "uoa.gr")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_eranos(tmp_path, "serve", "--port", port, check=False)
    assert result.returncode == 1
    assert str(port) in result.stderr


@pytest.mark.emulator
def test_path_with_shell_characters_is_rejected(tmp_path):
    run_eranos(tmp_path, "init", "costs $5", "--domain", "uoa.gr")
    result = run_eranos(tmp_path / "costs $5", "serve", check=False)
    assert result.returncode == 1
    assert "costs $5" in result.stderr
