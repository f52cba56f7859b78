"""Reading passages from each file layout, and assigning articles to splits."""

import itertools
import json
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.formats.splits import SPLIT_SHARES, assign_splits
from eranos.formats.squad import read_paragraphs

TEXT = "Ναι, πού είναι;"


def read_contexts(tmp_path, name, content, encoding="utf-8"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [paragraph.context for paragraph in read_paragraphs(tmp_path / name, ReadOptions(encoding))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'id;text\n1;"{TEXT}"\n'),
        ("a.csv", f'id,text,note\n1,"{TEXT}",Πού; Πότε; Πώς; Γιατί;\n'),
        ("a.csv", f"text\n{TEXT}\n"),
        ("a.csv", f'text\r\n"{TEXT}"\r\n'),
        ("a.csv", f'Κείμενα, 2027;;\n;;\n ID ; Text ;\n\n1;"{TEXT}";\n;;\n'),
        ("a.csv", f'id, context\n1, "{TEXT}"\n'),
        ("a.csv", f"text\n{TEXT}".encode("utf-8-sig")),
        ("a.CSV", f"id\ttext\r\n1\t{TEXT}".encode("utf-16")),
        ("a.tsv", f'title\ttext\n"Ναι" και όχι\t{TEXT}\n'),
        ("a.txt", f"title\ttext\nΝαι\t{TEXT}\n".encode("utf-16")),
        ("a.json", json.dumps([{"Text": TEXT}], indent=1)),
        ("a.json", json.dumps({"data": [{"context": TEXT, "split": None}]}).encode("utf-16")),
        ("a.json", json.dumps({"text": TEXT})),
        ("a.jsonl", json.dumps([{"text": TEXT}], indent=1)),
        ("a.jsonl", "\n" + json.dumps({"text": TEXT, "data": [1]}) + "\r\n\r\n"),
    ],
)
def test_all_layouts_give_same_row(tmp_path, name, content):
    assert read_contexts(tmp_path, name, content) == [TEXT]


def test_workbook_may_have_title_row_and_numeric_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Οδηγίες"])
    sheet = book.create_sheet()
    for row in [["Κείμενα"], [], ["Title", "Context", "Split"], [1821, TEXT, "Validation"]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    (paragraph,) = read_paragraphs(tmp_path / "a.xlsx", ReadOptions())
    assert (paragraph.title, paragraph.context, paragraph.split) == ("1821", TEXT, "dev")


def read_workbook_contexts(tmp_path, second):
    book = openpyxl.Workbook()
    for sheet, rows in [
        (book.active, [["id", "text", "year", "unused"], [1, "α", 2020]]),
        (book.create_sheet("Δεύτερο"), second),
    ]:
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    return [paragraph.context for paragraph in read_paragraphs(tmp_path / "a.xlsx", ReadOptions())]


def test_workbook_joins_matching_sheets_and_skips_notes(tmp_path):
    assert read_workbook_contexts(tmp_path, [["Text", "Comment", "ID"], ["β", None, 2]]) == ["α", "β"]
    assert (
        read_workbook_contexts(tmp_path, [["Σημειώσεις"], ["Από το 2020"]])
        == read_workbook_contexts(tmp_path, [])
        == ["α"]
    )


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ([["column", "meaning"], ["text", "the passage"], ["id", "its number"]], "'Sheet' .* 'Δεύτερο'"),
        ([[2, "β"], [3, "γ"]], "'Δεύτερο' .*--sheet"),
    ],
)
def test_workbook_rejects_ambiguous_sheet(tmp_path, second, message):
    with pytest.raises(CommandError, match=message):
        read_workbook_contexts(tmp_path, second)


def test_repeated_header_is_skipped_except_in_single_column(tmp_path):
    assert read_contexts(tmp_path, "a.csv", "\ufeffID,Text\n1,α\n\ufeffid,TEXT\n2,Text\n") == ["α", "Text"]
    assert read_contexts(tmp_path, "a.csv", ",text\n0,α\n,text\n0,β\n") == ["α", "β"]
    assert read_contexts(tmp_path, "a.csv", "text\nα\ntext\n") == ["α", "text"]


def test_legacy_encoding_requires_option(tmp_path):
    content = f"text\n{TEXT}".encode("windows-1253")
    with pytest.raises(CommandError, match="--encoding"):
        read_contexts(tmp_path, "a.csv", content)
    assert read_contexts(tmp_path, "a.csv", content, "windows-1253") == [TEXT]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "line 1: .*context or text"),
        ("a.csv", "text\n", "a.csv [^,]"),
        ("a.txt", '{"text": "α"}\n', "a.txt .*--format jsonl"),
        ("a.json", json.dumps([{"text": "α", "id": 2**64 - 1}]), "a.json .*\\.jsonl"),
        ("a.csv", "id,text\n1,α\ntext,id\nβ,2\n", "line 3: .*header"),
        ("a.csv", "id,text\n1,α\n2,Ναι, όχι\n", "line 3: .*cells"),
        ("a.csv", 'id,text\n1,"α\nβ"\n2,"γ\n3,δ\n', "line 4: .*quot"),
        ("a.csv", "id,text\n1,\n", "line 2: .*context"),
        ("a.csv", "text,Text\nα,β\n", "line 1: .* text"),
        ("a.csv", "text,split\nα,holdout\n", "line 2: .*'holdout'"),
        ("a.csv", "text\n" + "α" * 100_001, "line 2: .*100,001.*100,000"),
        ("a.json", '{"data": [{"paragraphs": [{"context": "α"', "a.json .*EOF"),
        (
            "a.json",
            '{"data": [{"paragraphs": [{"qas": []}]}]}',
            "record 1, paragraph 1: context",
        ),
        ("a.json", "[" * 100_000, "a.json .*200"),
        ("a.jsonl", '{"text": "α"}\n{"text": "\\ud83d"}', "line 2"),
        ("a.xlsx", "text\nα", "a.xlsx "),
        ("a.docx", "α", "a.docx: .*\\.csv"),
    ],
    ids=lambda value: value[:30],
)
def test_reader_rejects_invalid_file(tmp_path, name, content, message):
    with pytest.raises(CommandError, match=message):
        read_contexts(tmp_path, name, content)


def test_file_cannot_set_workflow_state(tmp_path):
    qa = {
        "question": "Πού;",
        "answers": [{"text": "α", "answer_start": 0, "by": "x"}],
        "by": "x",
        "verdict": "accepted",
    }
    read_contexts(
        tmp_path, "a.json", json.dumps([{"context": "α", "qas": [qa], "work": {"closed": ["review"]}}])
    )
    (paragraph,) = read_paragraphs(tmp_path / "a.json", ReadOptions())
    assert (paragraph.qas[0].annotator_id, paragraph.qas[0].verdict, paragraph.work.closed) == (
        None,
        None,
        [],
    )


def compute_split_error(sizes, splits):
    passages = Counter()
    for size, split in zip(sizes, splits, strict=True):
        passages[split] += size
    return max(abs(passages[split] - share * sum(sizes)) for split, share in SPLIT_SHARES.items())


def assign_by_size(sizes, seed=0):
    splits = assign_splits({str(n): size for n, size in enumerate(sizes)}, Counter(), Counter(), seed)
    return [splits[str(n)] for n in range(len(sizes))]


@given(st.lists(st.integers(1, 200), min_size=20, max_size=60), st.integers(0, 9))
def test_twenty_articles_give_three_per_split_near_target_shares(sizes, seed):
    splits = assign_by_size(sizes, seed)
    assert min(splits.count(split) for split in SPLIT_SHARES) >= 3
    assert compute_split_error(sizes, splits) <= max(*sizes, sum(sorted(sizes)[:6]) - 0.2 * sum(sizes)) + 1e-9


@given(st.lists(st.integers(1, 30), min_size=3, max_size=7))
def test_split_assignment_is_near_exhaustive_optimum(sizes):
    assignments = (
        assignment
        for assignment in itertools.product(SPLIT_SHARES, repeat=len(sizes))
        if len(set(assignment)) == 3
    )
    assert compute_split_error(sizes, assign_by_size(sizes)) <= min(
        compute_split_error(sizes, assignment) for assignment in assignments
    ) + 0.05 * sum(sizes)


def test_split_assignment_is_determined_by_seed():
    assert assign_by_size([5] * 50, 1) == assign_by_size([5] * 50, 1) != assign_by_size([5] * 50, 2)
