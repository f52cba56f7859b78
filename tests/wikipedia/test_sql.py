"""The reader of SQL dumps, on any rows and on damaged ones."""

import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.errors import CommandError
from eranos.wikipedia.ranking import sql
from eranos.wikipedia.ranking.rows import NULL
from tests.wikipedia.dump_files import format_dump, format_footer, format_header

NAMES = ["a", "s", "b"]
numbers = st.none() | st.integers(-(10**18) + 1, 10**18 - 1) | st.integers(0, 10**9)
strings = st.none() | st.text("'\"\\(),;\n\r\0 +*`aά") | st.text()
tables = st.lists(st.tuples(numbers, strings, numbers), min_size=1, max_size=12)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("sql") / "t.sql"


def read_rows(path, data, batch=1 << 18):
    path.write_bytes(data)
    with patch.object(sql, "BATCH_BYTES", batch), sql.open_dump(path, "t") as dump:
        return [
            row
            for rows in dump.iter_rows(*NAMES)
            for row in zip(
                rows.get_integers("a").tolist(),
                rows.get_strings("s"),
                rows.get_integers("b").tolist(),
                strict=True,
            )
        ]


def make_dump(values):
    return (
        format_header("t", NAMES).encode()
        + b"INSERT INTO `t` VALUES "
        + values
        + b";\n"
        + format_footer("t").encode()
    )


@given(
    rows=tables,
    rows_per_statement=st.integers(1, 12),
    line_a_row=st.booleans(),
    end=st.sampled_from(["\n", "\r\n"]),
    batch=st.integers(1, 200),
    offset=st.integers(0, 900),
)
def test_rows_round_trip_across_block_boundaries(
    path, rows, rows_per_statement, line_a_row, end, batch, offset
):
    text = format_dump(
        "t", rows, NAMES, rows_per_statement=rows_per_statement, line_a_row=line_a_row
    ).replace("\n", end)
    # The first block is 64 kB, so this moves its end over the statements.
    text = text.replace("/*!40000", f"--{'-' * (65_200 - offset)}\n/*!40000", 1)
    assert read_rows(path, text.encode(), batch) == [
        (NULL if a is None else a, (s or "").encode(), NULL if b is None else b) for a, s, b in rows
    ]


_NUMBER, _STRING = rb"(NULL|-?\d{1,18})", rb"(?:NULL|'(?:[^'\\]|\\.|'')*')"
_ROW = re.compile(rb"[\x00- ]*\(%b,%b,%b\)," % (_NUMBER, _STRING, _NUMBER), re.DOTALL)
edits = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 2), st.text("'\\(),; 0-+xN", max_size=2)), max_size=3
)


@given(rows=tables, edits=edits)
def test_damaged_rows_are_rejected_unless_still_valid(path, rows, edits):
    values = format_dump("t", rows, NAMES).encode().partition(b" VALUES ")[2].partition(b";\n")[0]
    for position, length, new in edits:
        at = position % (len(values) + 1)
        values = values[:at] + new.encode() + values[at + length :]
    if _ROW.sub(b"", values + b","):
        with pytest.raises(CommandError, match=r"t\.sql"):
            read_rows(path, make_dump(values))
    else:
        expected = [[NULL if n == b"NULL" else int(n) for n in row] for row in _ROW.findall(values + b",")]
        assert [[a, b] for a, _, b in read_rows(path, make_dump(values))] == expected


@given(rows=tables, line_a_row=st.booleans(), cut=st.integers(0, 2000))
def test_truncated_dump_is_rejected(path, rows, line_a_row, cut):
    data = format_dump("t", rows, NAMES, rows_per_statement=3, line_a_row=line_a_row).encode()
    with pytest.raises(CommandError, match=r"t\.sql"):
        read_rows(path, data[: cut % data.rindex(b"-- Dump completed")])


def test_binary_prefix_and_doubled_quotes_are_parsed(path):
    assert read_rows(path, make_dump(b"(1,_binary 'a',2),(3,'O''Neil',4)")) == [
        (1, b"a", 2),
        (3, b"O'Neil", 4),
    ]


@pytest.mark.parametrize("values", [b"(1,'`(2,'|'',0)", b"(1,'a'x'b',2)", b"(1,'a,2),(3,'b'c',4)"])
def test_unescaped_quote_is_rejected(path, values):
    with pytest.raises(CommandError, match=r"t\.sql .* a quote that is not escaped"):
        read_rows(path, make_dump(values))


def test_line_over_limit_is_rejected(path, monkeypatch):
    monkeypatch.setattr(sql, "MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(CommandError, match="longer than the limit of 1 MB"):
        read_rows(path, make_dump(b"(1,'',2)," * 200_000 + b"(1,'',2)"))
