"""Importing and exporting IOB, JSON Lines and keyword directories."""

import json
import re
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.formats.iob_writer import iter_iob_lines
from eranos_rules.kinds.spans.item import SpansItem
from eranos_rules.kinds.spans.markup import Markup, Span
from tests.harness.campaigns import get_error
from tests.harness.spans import SpansCampaign, make_file_spans, make_span_texts, mark_capitalized_words
from tests.harness.sqlite_project import ON_BOTH_STORES

IOB1 = "-DOCSTART- -X- O\n\nη DET O\nΚως N I-LOC\nΧίος N B-LOC\n10\u00a0000 NUM O\n\n. P O\n\n. P O\n"


def test_elner_round_trips(project, test_data):
    campaign, file = SpansCampaign(project), test_data / "ner/test_elNER4.iob2"
    assert campaign.run_json("import", file)["spans"] == 3798
    assert campaign.run_json("import", file)["texts"] == 0
    assert campaign.export("--format", "iob")[1]["left_out"] == {}
    assert (campaign.out / "test.iob").read_text().strip() == file.read_text().strip()
    records, _ = campaign.export_records()
    labels = Counter(span["label"] for entry in records for span in entry["spans"])
    assert labels == {"ORG": 1388, "PERSON": 1051, "LOC": 1004, "MISC": 355}
    assert (len(records), sum(len(entry["tokens"]) for entry in records)) == (2116, 62661)


def test_keyword_directory_round_trips(project, test_data):
    campaign, directory = SpansCampaign(project, keywords=True), test_data / "keywords/wikinews-fr"
    result = campaign.run_json("import", directory)
    # Two of the 295 keywords are duplicates within their list.
    assert (result["keywords"], len(result["not_kept"])) == (293, 1)
    campaign.export("--format", "keywords")
    for file in directory.glob("keys/*"):
        given, kept = (
            path.read_text().strip().splitlines() for path in (file, campaign.out / "keys" / file.name)
        )
        assert set(kept) <= {line.strip() for line in given}
        assert [line.lower() for line in kept] == list(dict.fromkeys(line.strip().lower() for line in given))
    for file in directory.glob("docsutf8/*"):
        assert (campaign.out / "docsutf8" / file.name).read_text() == file.read_text().strip()


def test_iob1_is_written_as_iob2_with_its_documents_and_repeated_sentences(project, tmp_path):
    (file := tmp_path / "dev.txt").write_text(IOB1.replace("\n", "\r\n"), encoding="utf-16", newline="")
    campaign = SpansCampaign(project)
    assert campaign.run_json("import", file)["not_kept"] == [f"column 2 of {file}"]
    campaign.export("--format", "iob")
    expected = "-DOCSTART- O\n\nη O\nΚως B-LOC\nΧίος B-LOC\n10\u00a0000 O\n\n. O\n\n. O\n\n"
    assert (campaign.out / "dev.iob").read_text() == expected


def test_nested_entities_keep_their_layers(project, tmp_path):
    content = "Κως B-ORG B-LOC\nκαι O O\nμάχη B-MISC O\nΧίου I-MISC B-LOC\n\n"
    (file := tmp_path / "nested.iob").write_text(content)
    campaign = SpansCampaign(project)
    campaign.run("import", file)
    campaign.export("--format", "iob")
    assert (campaign.out / "data.iob").read_text() == content
    assert "volunteer" not in (campaign.out / "README.md").read_text()


@ON_BOTH_STORES
def test_bare_tokens_are_marked_whole_and_keep_their_order(project, tmp_path):
    (file := tmp_path / "raw.conll").write_text("".join(f"στη O\nΧίο-{n} O\n\n" for n in range(12)))
    campaign, person = SpansCampaign(project, annotators=1), project.sign_up()
    campaign.run("import", file)
    task = campaign.claim(person)[0]
    assert get_error(campaign.send(person, task, mark_capitalized_words(task)))[1] == "span_splits_token"
    campaign.do_all_tasks(
        person, lambda task: {"spans": [{"start": 4, "text": task["context"][4:], "label": "LOC"}]}
    )
    campaign.export("--format", "iob")
    assert (campaign.out / "data.iob").read_text() == "".join(f"στη O\nΧίο-{n} B-LOC\n\n" for n in range(12))


def test_export_counts_what_format_cannot_represent(project):
    text = "🙂 Το Πανεπιστήμιο Αθηνών, 1.837"
    spans = make_file_spans(text, {"Πανεπιστήμιο Αθηνών": "ORG", "Αθηνών": "LOC"})
    rows = [
        {"id": "../x", "text": text, "spans": [spans[0] | {"id": "Q1"}, spans[1]], "keywords": ["παιδεία"]},
        {"id": "zh", "text": "他住在北京。", "spans": [{"start": 3, "end": 5, "label": "LOC"}]},
    ]
    campaign = SpansCampaign(project, rows)
    assert campaign.export_records()[0] == [row | {"decided_by": "import"} for row in rows]

    assert campaign.export("--format", "iob")[1]["left_out"] == {"link": 1, "keyword": 1, "name": 2}
    first, second, _ = (campaign.out / "data.iob").read_text().split("\n\n")
    assert first == "🙂 O O\nΤο O O\nΠανεπιστήμιο B-ORG O\nΑθηνών I-ORG B-LOC\n, O O\n1.837 O O"
    assert second == "他 O O\n住 O O\n在 O O\n北 B-LOC O\n京 I-LOC O\n。 O O"
    assert SpansCampaign(project).run_json("import", campaign.out / "data.iob")["spans"] == 3

    assert campaign.export("--format", "keywords")[1]["left_out"] == {"link": 1, "place": 3, "name": 1}
    lists = {file.read_text() for file in campaign.out.glob("keys/*")}
    assert lists == {"παιδεία\nΠανεπιστήμιο Αθηνών\nΑθηνών\n", "北京\n"}


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        ("a.iob", "η O\nΚως B-LOC\nκαι OE\n", {}, "line 3: 'OE'"),
        ("a.iob", "η O\nΝέα Υόρκη B-LOC\n. O\n", {}, "line 2: .* 3.* 2"),
        ("a.iob", "η O\nΚως B-GPE\n", {"correct": True}, "line 1: .*'GPE'"),
        ("a.jsonl", json.dumps({"text": "Κως", "spans": [[0, 9, "LOC"]]}), {}, "line 1: .*0 to 9"),
        ("a.jsonl", json.dumps(make_span_texts([1])[0] | {"gold": True}), {}, "line 1: gold"),
        ("a.csv", "text\n", {}, "a.csv [^,]"),
    ],
)
def test_invalid_file_fails_without_publishing(project, tmp_path, name, content, settings, message):
    (tmp_path / name).write_text(content)
    campaign = SpansCampaign(project, **settings)
    assert re.search(message, campaign.run("import", tmp_path / name, check=False).stderr)
    assert campaign.read_documents() == {}


@given(st.text(min_size=1).filter(str.strip), st.data())
def test_iob_preserves_characters_and_spans(context, data):
    start = data.draw(st.integers(0, len(context) - 1))
    span = Span(start=start, text=context[start : data.draw(st.integers(start + 1, len(context)))], label="X")
    lines = "".join(iter_iob_lines([(SpansItem(context=context), Markup(spans=[span]))], 1, "\t", Counter()))
    rows = [line.split("\t") for line in lines.split("\n") if line]

    def remove_whitespace(parts):
        return "".join("".join(parts).split())

    assert remove_whitespace(token for token, _ in rows) == remove_whitespace(context)
    assert remove_whitespace(token for token, tag in rows if tag != "O") == remove_whitespace(span.text)


def write_gold_file(directory, *rows):
    (directory / "gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return directory / "gold.jsonl"


def test_gold_matches_text_across_whitespace_and_unicode_form(project, tmp_path):
    context, labels = "Η Σαπφώ, από τη Νέα\nΣμύρνη.", {"Σαπφώ": "PER", "Νέα\nΣμύρνη": "LOC"}
    gold_context, *names = (
        unicodedata.normalize("NFD", entry)
        for entry in (" Η Σαπφώ , από τη Νέα\r\nΣμύρνη . ", "Σαπφώ", "Νέα\r\nΣμύρνη")
    )
    spans = make_file_spans(gold_context, dict(zip(names, labels.values(), strict=True)))
    gold = write_gold_file(tmp_path, {"text": gold_context, "spans": spans}, {"text": "Άλλο.", "spans": []})
    campaign = SpansCampaign(project)
    result = campaign.import_rows([{"text": context}], "--gold", gold)
    assert (result["texts"], result["gold"], result["gold_apart"]) == (2, 2, 1)
    assert [(entry["text"], entry["spans"]) for entry in campaign.export_records()[0]] == [
        (context, make_file_spans(context, labels))
    ]


def test_import_rejects_empty_or_conflicting_gold_file(project, tmp_path):
    campaign, (row,) = SpansCampaign(project), make_span_texts([1])
    (tmp_path / "texts.jsonl").write_text(json.dumps(row))
    conflicting_rows = [
        row | {"spans": make_file_spans(row["text"], {"Λέσβο": label})} for label in ("LOC", "ORG")
    ]
    for rows, message in [([], "gold.jsonl [^,]"), (conflicting_rows, "gold.jsonl, line 2: ")]:
        gold = write_gold_file(tmp_path, *rows)
        failure = campaign.run("import", tmp_path / "texts.jsonl", "--gold", gold, check=False)
        assert re.search(message, failure.stderr)
    assert campaign.read_documents() == {}
