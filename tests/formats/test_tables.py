import gzip

import pytest

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.formats.output import write_table
from eranos.formats.tables import read_columns, read_table

EXPECTED = {"task": ["a", "b\nc", "d"], "label": ["1", "", "true"]}


@pytest.mark.parametrize(
    ("name", "text", "location"),
    [
        ("plain.csv", 'task,label\na ,1\n"b\nc",\nd,true\n\n', "line 5"),
        ("titled.csv", 'Votes\n\nTask ;LABEL;\r\na;1;\r\n"b\nc";;\r\nd;true;\r\n', "line 7"),
        ("ragged.tsv", 'task\tlabel\na\t1\n"b\nc"\nd\ttrue\n', "line 5"),
        ("blank.csv", 'task,label\na,1\n , \n"b\nc",\nd,true\n', "line 6"),
        ("joined.csv", 'task,Label\na,1\n\ufefftask,Label\n"b\nc",\nd,true\n', "line 6"),
        ("lines.jsonl", '{"task":"a","label":1}\n{"task":"b\\nc"}\n{"task":"d","label":true}', "line 3"),
    ],
)
@pytest.mark.parametrize("is_gzipped", [False, True])
def test_all_table_layouts_give_same_columns(tmp_path, name, text, location, is_gzipped):
    path = tmp_path / (f"{name}.gz" if is_gzipped else name)
    path.write_bytes(gzip.compress(text.encode()) if is_gzipped else text.encode())
    columns = read_columns(path, ["task"], ReadOptions())
    assert columns.cells == EXPECTED
    with pytest.raises(CommandError, match=f"{path.name}, {location}: invalid"):
        columns.reject_rows({2: "invalid"})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("long.csv", b"task,label\na,1\nb,2,3\n", "long.csv, line 3: "),
        ("quote.csv", b'task,label\na,"1\n', "quote.csv, line 2: "),
        ("cut.csv.gz", gzip.compress(b"task\na\n")[:-9], "cut.csv.gz .*gzip"),
    ],
)
def test_invalid_table_error_has_location(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=message):
        read_columns(tmp_path / name, ["task"], ReadOptions())


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
def test_formula_escaping_round_trips(tmp_path, name):
    tasks = ["=1+1", "'=1+1", "''-ος", "-ος", "-5", "'-5", "'", "'tis"]
    write_table(tmp_path / name, ["task"], [[task] for task in tasks])
    assert read_columns(tmp_path / name, ["task"], ReadOptions()).cells == {"task": tasks}
    assert [row.get_text("task") for row in read_table(tmp_path / name, ["task"], ReadOptions())] == tasks
