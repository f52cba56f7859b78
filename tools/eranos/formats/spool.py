"""A temporary SQLite database."""

import sqlite3
from contextlib import AbstractContextManager, closing


def open_spool(schema: str) -> AbstractContextManager[sqlite3.Connection]:
    """Open a private database that spills to disk, for sorting and joining in constant memory."""
    connection = sqlite3.connect("")
    connection.executescript("pragma page_size = 16384; pragma cache_size = -8000; pragma journal_mode = off")
    connection.executescript(schema)
    return closing(connection)
