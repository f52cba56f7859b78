"""Files past a limit are refused by that limit, within 500 MB of memory."""

import gzip
import subprocess
import sys

import openpyxl
import pytest

_READ = """
import resource, sys
from pathlib import Path
from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.formats.tables import read_table
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
try:
    print(sum(1 for _ in read_table(Path(sys.argv[1]), ["text"], ReadOptions())), "rows")
except CommandError as error:
    print(error)
"""


def write_workbook(path, stray_cell, row_count):
    workbook = openpyxl.Workbook()
    for text in ["text", *map(str, range(row_count))]:
        workbook.active.append([text])
    workbook.active[stray_cell] = " "
    workbook.save(path)


def write_long_line(path):
    # Concatenated members expand to 1 GB.
    path.write_bytes(gzip.compress(b"text\n") + gzip.compress(b"a" * 10_000_000) * 100)


FILES = {
    "wide.xlsx": (
        lambda path: write_workbook(path, "XFD1", 3000),
        "16,384 columns; the limit is 10,000,000 cells",
    ),
    "short.xlsx": (lambda path: write_workbook(path, "XFD1", 100), "100 rows"),
    "tall.xlsx": (
        lambda path: write_workbook(path, "Z1048576", 10),
        "1,048,576 rows by 26 columns; the limit",
    ),
    "columns.csv": (
        lambda path: path.write_text(",".join(["text", *map(str, range(100_000))])),
        "100,001 columns; the limit",
    ),
    "line.csv.gz": (write_long_line, "limit of 50,000,000 characters"),
    "line.json.gz": (write_long_line, "limit of 200 times"),
    "cell.csv": (
        lambda path: path.write_text("id,text\n1," + "a" * 11_000_000),
        "line 2: a cell exceeds the limit",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_extreme_file_is_read_or_refused_by_a_limit(tmp_path, name):
    write_file, expected = FILES[name]
    write_file(tmp_path / name)
    assert expected in subprocess.check_output([sys.executable, "-c", _READ, tmp_path / name], text=True)
