"""The interface that the benchmark requires of a tool, and how a peer is installed and run."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import Protocol

import httpx

from tests.benchmarks.commands import create_environment
from tests.harness.campaigns import make_write_response
from tests.harness.served import wait_until


class Annotator(Protocol):
    """A client that sends the requests of the tool's own page. A rejection raises `httpx.HTTPError`."""

    def claim(self) -> str:
        """Return the text of the next paragraph."""

    def submit(self, pairs):
        """Submit `pairs`, from `make_questions`, for that paragraph."""


class Tool(Protocol):
    """A running tool. Paragraphs have a `title` and a `context`."""

    name: str
    passage: str
    """The CSS selector of the paragraph on its page."""

    def import_paragraphs(self, paragraphs) -> float:
        """Import `paragraphs` as a new project, and return the seconds taken."""

    def import_answered_paragraphs(self, paragraphs):
        """Import `paragraphs`, each with the result of `make_questions`."""

    def export(self) -> tuple[float, list[tuple[str, str]]]:
        """Return the seconds taken, and every exported question as (paragraph, question)."""

    def sign_up(self) -> Annotator: ...

    def open_page(self, context):
        """Open the contribution page in a browser context, as a new person, and return it."""

    def fill_page(self, page):
        """Enter the minimal valid response, and return the submit button."""


def make_questions(context, label):
    """Return three questions with spans. `label` makes the response unique."""
    return [
        entry | {"question": f"{label}: {entry['question']}"}
        for entry in make_write_response({"context": context})["qas"]
    ]


def install_peer(requirement, python=sys.executable):
    return create_environment(f"peer-{requirement.replace('==', '-')}", requirement, python=python)


def create_client(site=""):
    """Return a client with its own connection, and gunicorn's keep-alive timeout."""
    limits = httpx.Limits(keepalive_expiry=1)
    # Requests are plain HTTP on loopback, and loading certificates for each client is slow.
    return httpx.Client(base_url=site, timeout=120, trust_env=False, verify=False, limits=limits)


def open_page_as(context, http, path):
    """Open `path` with the session cookies of `http`."""
    url = str(http.base_url)
    context.add_cookies([{"name": name, "value": value, "url": url} for name, value in http.cookies.items()])
    page = context.new_page()
    page.goto(url + path)
    return page


@contextmanager
def run_server(command, directory, env=None):
    """Run `command`, whose last argument is its port option. Yield its URL and its startup seconds."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log, site = directory / "server.log", f"http://127.0.0.1:{port}"
    with log.open("wb") as output, create_client(site) as http:
        start = time.perf_counter()
        process = subprocess.Popen(
            [*command, str(port)],
            cwd=directory,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

        def is_ready():
            assert process.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                return http.get("/health")

        try:
            wait_until(is_ready, timeout_seconds=300)
            yield site, time.perf_counter() - start
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
