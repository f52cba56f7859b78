"""Any table reads back cell for cell, and a cell's text does not depend on other rows."""

import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.formats.output import write_table
from eranos.formats.tables import read_columns, read_table

fragments = st.sampled_from(
    ['"', '""', ",", ";", "\t", "\n", " ", ' "', "'", "=", "@", "-", "a", "λέξη", "😀", "1", "\\"]
)
texts = st.lists(fragments, min_size=1, max_size=6).map("".join).filter(str.strip)
tables = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(texts, min_size=width, max_size=width), min_size=1, max_size=5)
)
HEADER = ["text", "spans", "note"]


def read_cells(path, options=None, **keywords):
    return [
        list(row.cells.values()) for row in read_table(path, ["text"], options or ReadOptions(), **keywords)
    ]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@given(tables, st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_table_from_csv_module_reads_back(tmp_path_factory, delimiter, rows, quoting):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([HEADER[: len(rows[0])], *rows])
    # With offsets into a cell, not even an apostrophe or a space may be removed.
    assert read_cells(path, offset_columns=["text"]) == rows


@given(tables)
def test_table_from_workbook_library_reads_back(tmp_path_factory, rows):
    workbook, path = openpyxl.Workbook(), tmp_path_factory.getbasetemp() / "round-trip.xlsx"
    for row in [HEADER[: len(rows[0])], *rows]:
        workbook.active.append(row)
        for cell in workbook.active[workbook.active.max_row]:
            cell.data_type = "s"
    workbook.save(path)
    assert read_cells(path, offset_columns=["text"]) == rows


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
@given(tables)
def test_exported_table_reads_back(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"exported{suffix}"
    write_table(path, HEADER[: len(rows[0])], rows)
    assert read_cells(path) == rows
    assert read_columns(path, ["text"], ReadOptions()).cells["text"] == [row[0].strip() for row in rows]


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
@pytest.mark.parametrize("filler_count", [0, 20_000])
def test_quotation_marks_in_unquoted_tsv_are_text(tmp_path, line_ending, filler_count):
    sentences = [
        '"We sail at dawn, she said.',
        "Nobody moved.",
        'Then we sail now."',
        '"Yes."',
        '"No," he said.',
    ]
    rows = [[str(number), text] for number, text in enumerate(["Filler."] * filler_count + sentences)]
    path = tmp_path / "a.tsv"
    path.write_text("".join("\t".join(row) + line_ending for row in [["id", "text"], *rows]), newline="")
    assert read_cells(path) == rows


def test_quoting_option_chooses_between_readings(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text('id\ttext\n1\t"a\n2\tb"\n')
    assert read_cells(path, ReadOptions(quoting="standard")) == [["1", "a\n2\tb"]]
    path.write_text('id,text\n1,"a\n2,b\n')
    with pytest.raises(CommandError, match=r"line 2: .*--quoting none"):
        read_cells(path)
    assert read_cells(path, ReadOptions(quoting="none")) == [["1", '"a'], ["2", "b"]]


def test_quoted_cells_span_batches_and_keep_line_numbers(tmp_path):
    path, rows = tmp_path / "a.csv", [[f"one\n{number}\nthree", "x"] for number in range(10_000)]
    write_table(path, ["text", "note"], rows)
    assert read_cells(path) == rows
    assert list(read_table(path, ["text"], ReadOptions()))[-1].location.endswith("line 29999")
