"""Downloading an edition's dumps, all of one date."""

import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path

import httpx
from pydantic import BaseModel, ValidationError

from eranos.errors import CommandError
from eranos.progress import track_progress
from eranos.wikipedia.client import RetryableError, call_with_retry, open_http_client, require_success
from eranos.wikipedia.editions import Edition
from eranos.wikipedia.ranking.dumps import TABLES, Dumps, group_dumps


class _File(BaseModel):
    size: int = 0
    sha1: str = ""


class _Job(BaseModel):
    status: str
    files: dict[str, _File] = {}


class _Status(BaseModel):
    jobs: dict[str, _Job]


def download_dumps(server: str, edition: Edition, directory: Path, contact: str) -> Dumps:
    """Use a complete set of dumps in `directory` if there is one. Otherwise resume or start a download."""
    directory.mkdir(parents=True, exist_ok=True)
    database = edition.database
    for (name, _), dumps in sorted(group_dumps(directory).items(), reverse=True):
        if name == database and len(dumps) == len(TABLES):
            return dumps
    base = f"{server.rstrip('/')}/{database}"
    with open_http_client(contact) as http:
        index = call_with_retry(base, lambda: require_success(http.get(f"{base}/"))).text
        dates = set(re.findall(r'href="(\d{8})/"', index))
        started_dates = {date for date in dates if any(directory.glob(f"{database}-{date}-*.sql.gz*"))}
        for date in sorted(dates, key=lambda date: (date in started_dates, date), reverse=True):
            finished = _list_finished_files(http, f"{base}/{date}/dumpstatus.json")
            dumps = {table: directory / f"{database}-{date}-{table}.sql.gz" for table in TABLES}
            if all(path.name in finished for path in dumps.values()):
                for path in dumps.values():
                    _download_file(http, f"{base}/{date}/{path.name}", path, finished[path.name])
                return dumps
    raise CommandError(f"{base}/ has no date with finished dumps of {', '.join(TABLES)}.")


def _list_finished_files(http: httpx.Client, url: str) -> dict[str, _File]:
    def fetch_status() -> bytes:
        reply = http.get(url)
        return b"" if reply.status_code == 404 else require_success(reply).content

    try:
        jobs = _Status.model_validate_json(call_with_retry(url, fetch_status)).jobs.values()
    except ValidationError:
        return {}  # A run that has only just begun has no status yet.
    return {name: file for job in jobs if job.status == "done" for name, file in job.files.items()}


def _download_file(http: httpx.Client, url: str, path: Path, listed: _File) -> None:
    if path.exists():
        return
    print(f"Downloading {path.name}, {listed.size / 1e6:,.1f} MB.", file=sys.stderr)
    part = path.with_name(f"{path.name}.part")
    part.touch()
    with track_progress(path.name, listed.size) as report_progress:
        while part.stat().st_size < listed.size:
            call_with_retry(url, lambda: _resume_download(http, url, part, report_progress))
    with part.open("rb") as file:
        digest = hashlib.file_digest(file, "sha1").hexdigest()
    if listed.sha1 not in ("", digest):
        part.unlink()
        raise CommandError(f"{path.name} is damaged: its checksum is wrong. Run the command again.")
    part.replace(path)


def _resume_download(
    http: httpx.Client, url: str, part: Path, report_progress: Callable[[int], None]
) -> None:
    """An attempt that adds any bytes counts as a success, even if its connection breaks."""
    previous_size = part.stat().st_size
    headers = {"Range": f"bytes={previous_size}-", "Accept-Encoding": "identity"}
    try:
        with http.stream("GET", url, headers=headers) as reply, part.open("ab") as file:
            # A server that ignores the range sends the whole file.
            if require_success(reply).status_code != 206:
                file.seek(0)
                file.truncate()
            for chunk in reply.iter_raw():
                file.write(chunk)
                report_progress(file.tell())
    except httpx.TransportError:
        if part.stat().st_size <= previous_size:
            raise
    if part.stat().st_size <= previous_size:
        raise RetryableError("the file is shorter than the server lists it")
