"""The function as Cloud Functions runs it: one process with many threads, under functions-framework."""

import dataclasses
import json
import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx

from eranos_rules.models.project import CONCURRENCY
from tests.harness.served import WIRETAP, wait_until


class Function:
    def __init__(self, served, source, python, env):
        self.served, self.source, self.python = served, source, python
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.site = f"http://127.0.0.1:{self.port}"
        self.log = served.directory / f"function-{self.port}.log"
        self.costs_file = served.directory / f"function-{self.port}.costs"
        self.env = os.environ | {
            "GOOGLE_CLOUD_PROJECT": served.project,
            "FIRESTORE_EMULATOR_HOST": urlsplit(served.firestore).netloc,
            "FIREBASE_AUTH_EMULATOR_HOST": urlsplit(served.auth).netloc,
            "ERANOS_COMMIT_HOST": "",
            "NO_GCE_CHECK": "true",
            "THREADS": str(CONCURRENCY),
            "WIRETAP_COSTS": str(self.costs_file),
            **WIRETAP,
            **env,
        }

    def start(self):
        command = [self.python, "-m", "functions_framework", "--target=api", "--host=127.0.0.1"]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, f"--port={self.port}"],
                cwd=self.source,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(self._is_listening)

    def _is_listening(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self.served.http.get(f"{self.site}/api/nothing").status_code == 404

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def connect_user(self, person):
        """Return a copy of `person` that calls this function directly, and not through Hosting."""
        return dataclasses.replace(person, served=SimpleNamespace(http=self.served.http, site=self.site))

    @contextmanager
    def measure_costs(self):
        """Count the documents that the function reads and writes inside the block."""
        self.costs_file.write_text("")
        counted = Counter()
        yield counted
        for line in self.costs_file.read_text().splitlines():
            counted.update(json.loads(line))


@contextmanager
def run_function(served, source=None, python=sys.executable, env=None):
    function = Function(
        served, source or Path(served.directory, ".eranos/firebase/functions"), python, env or {}
    )
    function.start()
    try:
        yield function
    finally:
        function.kill()
