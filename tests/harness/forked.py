"""Running `eranos` in a fork of a process that has its libraries loaded, which saves a second each time."""

import importlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from eranos.cli import app

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [__name__, "eranos.imports.pipeline", "firebase_admin.auth", "eranos.languages.punkt", "rich.progress"]
)


def run_forked(arguments, directory, environment):
    with tempfile.TemporaryDirectory() as temporary:
        streams = [Path(temporary, name) for name in ("stdout", "stderr")]
        process = _context.Process(target=_run_main, args=(arguments, directory, environment, streams))
        process.start()
        process.join()
        printed = [stream.read_text(encoding="utf-8") for stream in streams]
    return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def _run_main(arguments, directory, environment, streams):
    for number, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), number)
    importlib.import_module("tests.harness.wiretap.sitecustomize")
    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["eranos", *arguments]
    app.main()
