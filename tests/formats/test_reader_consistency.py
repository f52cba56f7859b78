"""One file gives the same texts to every command that takes passages."""

import gzip
from collections import Counter

import pytest

from eranos.errors import CommandError
from eranos.formats.judge_items import read_judge_items
from eranos.formats.options import ReadOptions
from eranos.formats.predictions import read_predictions
from eranos.formats.span_items import SpansReader
from eranos.formats.squad import read_paragraphs
from eranos.kinds.natural.articles import get_article_text, iter_article_rows
from eranos.sampling.corpus import iter_paragraphs
from eranos.wikipedia.titles import read_titles
from eranos_rules.kinds.judge.settings import JudgeSettings
from eranos_rules.kinds.spans.settings import SpansSettings
from tests.harness.campaigns import Campaign

READERS = {
    "qa": lambda path: [paragraph.context for paragraph in read_paragraphs(path, ReadOptions())],
    "natural": lambda path: [get_article_text(row) for row in iter_article_rows(path, ReadOptions(), "el")],
    "spans": lambda path: [
        text.context for _, text in SpansReader(SpansSettings(), ReadOptions()).read(path)
    ],
    "sample": lambda path: [
        paragraph.text.strip()
        for paragraph in iter_paragraphs([path], "text", ReadOptions())
        if paragraph.text
    ],
}


def write_file(path, text):
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", "text\n- Ναι\nΌχι\n"),
        ("sample.csv", "id,text\n1,'- Ναι\n2,Όχι\n"),
        ("a.txt", "Κείμενα\t\r\n\t\r\nID\tText\r\n1\t- Ναι\r\n2\tΌχι\r\n"),
        ("a.txt", "text\tid\r- Ναι\t1\rΌχι\t2\r"),
        ("a.txt", "\ttext\n0\t- Ναι\n1\tΌχι\n"),
        ("a.txt.gz", "- Ναι\nΌχι\n"),
    ],
)
def test_every_reader_finds_the_same_texts(tmp_path, reader, name, content):
    assert READERS[reader](write_file(tmp_path / name, content)) == ["- Ναι", "Όχι"]


def test_gzip_changes_no_title_and_no_prediction(tmp_path):
    assert [
        paragraph.title
        for paragraph in read_paragraphs(write_file(tmp_path / "Χίος.txt.gz", "Νησί"), ReadOptions())
    ] == ["Χίος"]
    assert read_titles(
        write_file(tmp_path / "a.csv.gz", "rank,title\n1,Χίος\n"), None, ReadOptions()
    ).titles == ["Χίος"]
    assert read_predictions(write_file(tmp_path / "a.json.gz", '{"q": "Χίος"}'), ReadOptions()) == {
        "q": "Χίος"
    }


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(("name", "content"), [("a.jsonl", """{"text": "'-ος'"}"""), ("a.txt", "'-ος'")])
def test_only_spreadsheet_cells_are_unescaped(tmp_path, reader, name, content):
    assert READERS[reader](write_file(tmp_path / name, content)) == ["'-ος'"]


def test_cell_with_offsets_is_not_unescaped(tmp_path):
    file = write_file(tmp_path / "a.csv", """text,spans\n'- Χίος νησί,"[[3, 7, ""LOC""]]"\n""")
    assert READERS["spans"](file) == ["'- Χίος νησί"]
    file = write_file(tmp_path / "b.csv", "text,start,end\n'- Χίος νησί,3,7\n")
    ((*_, item),) = read_judge_items(file, ReadOptions(), JudgeSettings(), Counter())
    assert (item.context, item.highlight.text) == ("'- Χίος νησί", "Χίος")


def test_exported_highlight_offset_excludes_escape(tmp_path):
    file = write_file(tmp_path / "items.csv", "text,highlight,start\n'- Χίος νησί,Χίος,2\n")
    ((*_, item),) = read_judge_items(file, ReadOptions(), JudgeSettings(), Counter())
    assert (item.context, item.highlight.start) == ("- Χίος νησί", 2)


def test_split_is_inferred_from_gzipped_file_name(project, tmp_path):
    file = write_file(tmp_path / "dev.csv.gz", "text\nΗ Χίος είναι νησί.\n")
    assert Campaign(project).run_json("import", file)["splits"] == {"dev": 1}


def test_gzipped_document_matches_key_file(tmp_path):
    write_file(tmp_path / "a.key", "νησί\n")
    ((_, text),) = SpansReader(SpansSettings(keywords=True), ReadOptions()).read(
        write_file(tmp_path / "a.txt.gz", "Η Χίος")
    )
    assert text.imported.keywords == ["νησί"]


def test_newlines_are_normalized_only_without_offsets(tmp_path):
    def read_judge_contexts(path):
        return [
            item.context for *_, item in read_judge_items(path, ReadOptions(), JudgeSettings(), Counter())
        ]

    plain = write_file(tmp_path / "a.csv", 'text\r\n"Ναι\r\nΌχι"\r\n')
    assert READERS["qa"](plain) == READERS["spans"](plain) == read_judge_contexts(plain) == ["Ναι\nΌχι"]
    marked = write_file(tmp_path / "b.csv", 'text,start,end\r\n"Ναι\r\nΌχι",5,8\r\n')
    assert read_judge_contexts(marked) == ["Ναι\r\nΌχι"]


def test_questions_and_keywords_are_read_from_tab_separated_txt(tmp_path):
    (row,) = iter_article_rows(
        write_file(tmp_path / "a.txt", "question\tsplit\r\nΠού;\tdev\r\n"), ReadOptions(), "el"
    )
    assert row.cells == {"question": "Πού;", "split": "dev"}
    file = write_file(tmp_path / "b.txt", "text\tkeywords\r\nΗ Χίος\tνησί\r\n")
    ((_, text),) = SpansReader(SpansSettings(keywords=True), ReadOptions()).read(file)
    assert (text.context, text.imported.keywords) == ("Η Χίος", ["νησί"])


def test_carriage_return_is_line_break(tmp_path):
    assert READERS["natural"](write_file(tmp_path / "a.csv", 'text\r"Ναι\r\rΌχι"\r')) == ["Ναι\n\nΌχι"]


@pytest.mark.parametrize("reader", READERS)
def test_reader_rejects_ambiguous_single_column_txt(tmp_path, reader):
    content = "\r\nText\r\nΝαι\r\nΌχι\r\n"
    with pytest.raises(CommandError, match=r"a\.txt .*'Text'.*--format tsv"):
        READERS[reader](write_file(tmp_path / "a.txt", content))
    assert READERS[reader](write_file(tmp_path / "a.tsv", content)) == ["Ναι", "Όχι"]
