import pytest

from eranos.errors import CommandError
from eranos.formats.bws_texts import BwsTextReader
from eranos.formats.options import ReadOptions


def read_texts(directory, name, content):
    (directory / name).write_text(content, encoding="utf-8", newline="")
    reader = BwsTextReader()
    reader.read(directory / name, ReadOptions())
    return reader


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("litescale.tsv", '1\t- Ναι, πού;\n2\t"Όχι" είπε\n'),
        ("excel.txt", '\ufeff1\t- Ναι, πού;\r\n2\t"""Όχι"" είπε"\r\n\r\n'),
        ("quoted.tsv", '"1"\t"- Ναι, πού;"\n"2"\t"""Όχι"" είπε"\n'),
        ("headed.txt", 'ID\tText\n1\t- Ναι, πού;\n2\t"Όχι" είπε\n3\t- Ναι, πού; \n'),
        ("sample.csv", 'id,text\n1,"\'- Ναι, πού;"\n2,"""Όχι"" είπε"\n'),
    ],
)
def test_all_layouts_give_same_texts(tmp_path, name, content):
    texts = read_texts(tmp_path, name, content).texts.values()
    assert [(text.id, text.text) for text in texts] == [("1", "- Ναι, πού;"), ("2", '"Όχι" είπε')]


def test_reader_reads_litescale_example(test_data):
    reader = BwsTextReader()
    reader.read(test_data / "bws/litescale-example.tsv", ReadOptions())
    assert [text.id for text in reader.texts.values()] == list("123456789")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "1\ta\n1\tb\n", "line 2: .*'1'.*line 1"),
        ("a.tsv", "1\ta\n2\tb\nc\n", "a.tsv, line 3: "),
        ("a.txt", "a" * 4001, "line 1: .*4,001.*4,000"),
        ("a.csv", "id,text\n1,\n", "line 2: .*text"),
        ("a.csv", "text\n", "a\\.csv [^,]"),
        ("a.csv", "text_1,text_2,best,worst\na,b,a,1\n", "a.csv, line 2: .*best"),
        ("a.csv", "text_1,text_2,best,worst\na,b,1,3\n", "line 2: worst"),
    ],
)
def test_reader_rejects_invalid_row(tmp_path, name, content, message):
    with pytest.raises(CommandError, match=message):
        read_texts(tmp_path, name, content)
