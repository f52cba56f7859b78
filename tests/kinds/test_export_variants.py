"""Less regular exports and public files. The records are written here in the shapes of the real ones."""

import json

import pytest

from tests.harness.judge import create_judge_campaign, read_csv_rows
from tests.harness.spans import SpansCampaign
from tests.harness.sqlite_project import run_in_process
from tests.kinds.test_import_options import KINDS, create_campaign, get_error, write_csv
from tests.kinds.test_tool_exports import (
    CHIOS,
    TEXT,
    WRITERS,
    export_spans,
    format_lines,
)


def write_records(path, records):
    path.write_text(format_lines(records))
    return path


def build_task(text, *results):
    return {"data": {"text": text}, "annotations": [{"completed_by": 1, "result": list(results)}]}


def build_choice(question, choice, **offsets):
    return {"type": "choices", "from_name": question, "value": {"choices": [choice], **offsets}}


def test_cells_after_the_tag_are_ignored_and_counted(project, tmp_path):
    campaign, path = SpansCampaign(project), tmp_path / "a.iob2"
    path.write_text("# sent_id = 1\n1\tOn\tO\n2\tChios\tB-LOC\t-\tann\n3\tnow\tO\n")
    assert any("(1)" in entry for entry in campaign.run_json("import", path)["not_kept"])
    assert export_spans(campaign) == [[("Chios", "LOC")]]
    path.write_text("On\tO\nGate\tO\tB-LOC\nnow\tO\n")
    assert "line 2" in get_error(campaign, "import", path)


def test_metonymic_column_needs_a_choice_and_flags_end_sentences(project, tmp_path):
    campaign, path = SpansCampaign(project), tmp_path / "a.tsv"
    lines = [
        "TOKEN NE-COARSE-LIT NE-COARSE-METO NE-NESTED MISC",
        "Athens B-loc B-org _ _",
        "voted O O _ EndOfLine|EndOfSentence",
        "St. B-loc O _ EndOfSentence",
        "Ives I-loc O _ EndOfSentence",
    ]
    path.write_text("\n".join(lines).replace(" ", "\t"))
    assert "--column tags=HEADER" in get_error(campaign, "import", path)
    campaign.run("import", path, "--column", "tags=NE-COARSE-LIT")
    assert export_spans(campaign) == [[("Athens", "loc")], [("St. Ives", "loc")]]


@pytest.mark.parametrize("labels", [["yes"], ["yes", "no"]])
@pytest.mark.parametrize("write_export", WRITERS)
def test_labels_are_not_imported_as_absence_of_spans(project, tmp_path, write_export, labels):
    result = SpansCampaign(project).run_json("import", write_export(tmp_path / "a.jsonl", labels))
    assert (result["texts"], result["final"], result.get("with_versions")) == (1, 0, None)


@pytest.mark.parametrize("kind", ["qa", "natural", "bws"])
def test_unusable_annotations_are_counted(project, tmp_path, kind):
    records = [build_task(f"{TEXT} {number}", build_choice("q", "yes")) for number in range(7)]
    records += [{"text": TEXT, "spans": [CHIOS]}, {"data": {"text": "Unseen"}, "annotations": []}]
    path = write_records(tmp_path / "a.jsonl", records)
    assert create_campaign(project, kind).run_json("import", path)["unused_annotations"] == 8


def test_answer_to_another_question_is_not_a_judgement(project, tmp_path):
    records = [
        build_task("One", build_choice("topic", "yes"), build_choice("spam", "no")),
        build_task("Two", build_choice("spam", "yes")),
    ]
    result = create_judge_campaign(project).run_json("import", write_records(tmp_path / "a.jsonl", records))
    assert "judgements" not in result
    assert len(result["not_kept"]) == 2


def test_choice_on_a_span_is_not_a_span(project, tmp_path):
    span = {"type": "labels", "from_name": "label", "value": {"start": 15, "end": 20, "labels": ["LOC"]}}
    task, campaign = (
        build_task(TEXT, span, build_choice("sure", "yes", start=15, end=20)),
        SpansCampaign(project),
    )
    assert len(campaign.run_json("import", write_records(tmp_path / "a.jsonl", [task]))["not_kept"]) == 1
    assert export_spans(campaign) == [[("Chios", "LOC")]]


def test_records_without_id_are_distinguished_by_every_text(project, tmp_path):
    records = [{"text": TEXT, "hypothesis": text, "answer": "accept", "accept": ["yes"]} for text in "AB"]
    result = create_judge_campaign(project).run_json("import", write_records(tmp_path / "a.jsonl", records))
    assert (result["items"], result["judgements"]) == (2, 2)


def test_label_studio_table_is_matched_to_questions_and_aggregated(project, tmp_path):
    def write_table(column):
        rows = [[1, 1, 1, "yes", TEXT], [2, 2, 1, "yes", TEXT], ["", "", 2, "", "Unseen"]]
        return write_csv(tmp_path / "a.csv", [["annotation_id", "annotator", "id", column, "text"], *rows])

    questions = [{"name": "spam", "text": "Is it spam?", "choices": ["yes", "no"]}]
    campaign = create_judge_campaign(project, questions=questions)
    assert "--column label=" in campaign.run_json("import", write_table("other"), "--dry-run")["not_kept"][0]
    path = write_table("spam")
    assert campaign.run_json("import", path)["judgements"] == 2
    run_in_process(tmp_path, "aggregate", "labels", path, "--column", "label=spam", "--out", "out.csv")
    assert [row["label"] for row in read_csv_rows(tmp_path / "out.csv")] == ["yes"]


def test_doccano_file_with_comments_and_unlabelled_texts_is_aggregated(tmp_path):
    records = [
        {"id": 1, "text": "One", "label": [], "Comments": []},
        {"id": 2, "text": "Two", "label": ["yes"], "Comments": ["unsure"]},
    ]
    path = write_records(tmp_path / "all.jsonl", records)
    run_in_process(tmp_path, "aggregate", "labels", path, "--out", "out.csv")
    assert [(row["task"], row["label"]) for row in read_csv_rows(tmp_path / "out.csv")] == [("2", "yes")]


def test_skipped_rows_keep_their_content_and_split(project, tmp_path):
    records = [{"text": TEXT}, {"title": "B", "paragraphs": ["Not an object"]}]
    campaign = create_campaign(project, "qa")
    campaign.run("import", write_records(tmp_path / "news.test.jsonl", records), "--skip-invalid")
    skipped_path = project.directory / "news.test.invalid.jsonl"
    assert json.loads(skipped_path.read_text())["paragraphs"] == ["Not an object"]
    write_records(skipped_path, [{"title": "B", "text": "Corrected"}])
    assert campaign.run_json("import", skipped_path)["splits"] == {"test": 1}


def test_skipped_row_reserves_no_split(project, tmp_path):
    question = {"id": "q1", "question": "Who?", "answers": [{"text": "Maria", "answer_start": 0}]}
    records = [
        {"title": "A", "context": TEXT, "qas": [question], "split": "train"},
        {"title": "B", "context": "Maria left", "qas": [question], "split": "train"},
        {"title": "B", "context": "Another text", "split": "test"},
    ]
    path = write_records(tmp_path / "a.jsonl", records)
    result = create_campaign(project, "qa").run_json("import", path, "--skip-invalid")
    assert (result["invalid"], result["splits"]) == (1, {"train": 1, "test": 1})


def test_table_of_texts_and_labels_is_not_read_as_ids_and_texts(project, tmp_path):
    campaign, path = create_campaign(project, "bws"), tmp_path / "a.tsv"
    path.write_text("tweet\tlabel\n" + "".join(f"Tweet {number}\t{number % 3}\n" for number in range(12)))
    assert "--column text=HEADER" in get_error(campaign, "import", path)
    assert campaign.run_json("import", path, "--column", "text=tweet")["texts"] == 12


def test_answer_column_of_a_table_is_not_a_prodigy_decision(project, tmp_path):
    path = write_csv(tmp_path / "a.csv", [["text", "answer"], ["One", "accept"], ["Two", "reject"]])
    result = SpansCampaign(project).run_json("import", path)
    assert (result["final"], result["not_kept"]) == (0, ["the column answer"])


def test_label_studio_completions_are_annotations(project, tmp_path):
    span = {"type": "labels", "from_name": "label", "value": {"start": 15, "end": 20, "labels": ["LOC"]}}
    task = {"data": {"text": TEXT}, "completions": [{"result": [span]}], "predictions": []}
    (campaign := SpansCampaign(project)).run("import", write_records(tmp_path / "a.jsonl", [task]))
    assert export_spans(campaign) == [[("Chios", "LOC")]]


@pytest.mark.parametrize("kind", ["qa", "natural"])
def test_unusable_brat_annotations_are_counted(project, tmp_path, kind):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text("T1\tLOC 15 20\tChios\n")
    assert create_campaign(project, kind).run_json("import", tmp_path)["unused_annotations"] == 1


def test_corrected_file_is_imported_with_the_same_column_option(project, tmp_path):
    campaign, options = SpansCampaign(project), ["--column", "text=body"]
    records = [{"body": "One"}, {"body": TEXT, "spans": [CHIOS | {"end": 99}]}]
    campaign.run("import", write_records(tmp_path / "renamed.jsonl", records), "--skip-invalid", *options)
    skipped_path = project.directory / "renamed.invalid.jsonl"
    skipped_path.write_text(skipped_path.read_text().replace("99", "20"))
    assert campaign.run_json("import", skipped_path, *options)["final"] == 1


@pytest.mark.parametrize("kind", KINDS)
def test_skipping_every_row_is_an_error(project, tmp_path, kind):
    campaign = create_campaign(project, kind)
    get_error(
        campaign, "import", write_csv(tmp_path / "a.csv", [["title", "text"], ["A", ""]]), "--skip-invalid"
    )
    assert not campaign.read_documents()
