"""Importing what other annotation tools export. The records are written here in each tool's
documented shape.
"""

import json
import zipfile

import pytest
lazy import datasets

from tests.harness.judge import create_judge_campaign, read_csv_rows
from tests.harness.spans import SpansCampaign, create_span_responder
from tests.harness.sqlite_project import ON_BOTH_STORES, run_in_process

TEXT = "Maria lives on Chios"
MARIA, CHIOS = {"start": 0, "end": 5, "label": "PER"}, {"start": 15, "end": 20, "label": "LOC"}


def format_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def to_label_studio(value):
    return (
        [{"start": span["start"], "end": span["end"], "labels": [span["label"]]} for span in value]
        if isinstance(value, list)
        else value
    )


def write_label_studio(path, values):
    def build_result(value):
        if isinstance(value, str):
            return [{"type": "choices", "from_name": "sentiment", "value": {"choices": [value]}}]
        return [{"type": "labels", "from_name": "label", "value": span} for span in to_label_studio(value)]

    annotations = [
        {"completed_by": number, "result": build_result(value)} for number, value in enumerate(values)
    ]
    annotations.append({"completed_by": 9, "was_cancelled": True, "result": []})
    path.with_suffix(".json").write_text(
        json.dumps([{"id": 1, "data": {"text": TEXT}, "annotations": annotations}])
    )
    return path.with_suffix(".json")


def write_label_studio_min(path, values):
    records = [
        {"id": 1, "text": TEXT, "annotator": number, "annotation_id": number, "label": to_label_studio(value)}
        for number, value in enumerate(values)
    ]
    path.with_suffix(".json").write_text(json.dumps(records))
    return path.with_suffix(".json")


def write_argilla(path, values):
    responses = [{"user_id": f"u{number}", "value": value} for number, value in enumerate(values)]
    record = {
        "id": "1",
        "fields": {"text": TEXT},
        "status": "completed",
        "responses": {"q": responses},
        "suggestions": {},
    }
    path.with_suffix(".json").write_text(json.dumps([record]))
    return path.with_suffix(".json")


def write_argilla_flat(path, values):
    users, statuses = (
        [f"u{number}" for number in range(len(values) + 1)],
        ["submitted"] * len(values) + ["draft"],
    )
    record = {
        "id": "1",
        "text": TEXT,
        "q.responses": [*values, values[-1]],
        "q.responses.users": users,
        "q.responses.status": statuses,
    }
    path.write_text(format_lines([record]))
    return path


def write_doccano(path, values):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        for number, value in enumerate([*values, []]):
            label = [value] if isinstance(value, str) else [list(span.values()) for span in value]
            archive.writestr(
                f"user{number}.jsonl", format_lines([{"id": 1, "text": TEXT, "label": label, "Comments": []}])
            )
    return path.with_suffix(".zip")


def write_prodigy(path, values):
    records = [
        {"text": TEXT, "answer": "accept", "_annotator_id": f"u{number}"}
        | ({"accept": [value]} if isinstance(value, str) else {"spans": value})
        for number, value in enumerate(values)
    ]
    path.write_text(format_lines([*records, records[-1] | {"answer": "reject", "_annotator_id": "other"}]))
    return path


WRITERS = [
    write_label_studio,
    write_label_studio_min,
    write_argilla,
    write_argilla_flat,
    write_doccano,
    write_prodigy,
]


def export_spans(campaign):
    return [
        [(record["text"][span["start"] : span["end"]], span["label"]) for span in record["spans"]]
        for record in campaign.export_records()[0]
    ]


@pytest.mark.parametrize("write_export", WRITERS)
def test_single_version_is_final(project, tmp_path, write_export):
    campaign = SpansCampaign(project)
    assert campaign.run_json("import", write_export(tmp_path / "a.jsonl", [[CHIOS]]))["final"] == 1
    assert export_spans(campaign) == [[("Chios", "LOC")]]


@pytest.mark.parametrize("write_export", WRITERS)
def test_differing_versions_go_to_review(project, tmp_path, write_export):
    campaign, path = (
        SpansCampaign(project, annotators=2),
        write_export(tmp_path / "a.jsonl", [[MARIA, CHIOS], [CHIOS]]),
    )
    assert campaign.run_json("import", path)["with_versions"] == 1
    assert campaign.run_json("import", path)["differing"] == 0
    task = campaign.do_task(project.sign_up(role="reviewer"), create_span_responder({"Maria": "PER"}))
    assert sorted(len(version["spans"]) for version in task["versions"]) == [1, 2]
    assert export_spans(campaign) == [[("Maria", "PER")]]
    campaign.run("check")


@pytest.mark.parametrize("write_export", WRITERS)
def test_labels_become_judgements_and_aggregate(project, tmp_path, write_export):
    campaign, path = (
        create_judge_campaign(project, answers=3),
        write_export(tmp_path / "a.jsonl", ["yes", "yes", "no"]),
    )
    assert campaign.run_json("import", path)["judgements"] == 3
    campaign.run("export", "--out", tmp_path / "out")
    assert sorted(row["label"] for row in read_csv_rows(tmp_path / "out/judgements.csv")) == [
        "no",
        "yes",
        "yes",
    ]
    card = (tmp_path / "out/README.md").read_text("utf-8")
    assert "another tool: 3" in card
    assert "blind judgements" not in card
    campaign.run("check")
    run_in_process(tmp_path, "aggregate", "labels", path, "--out", "decisions.csv")
    assert [(row["label"], row["confidence"]) for row in read_csv_rows(tmp_path / "decisions.csv")] == [
        ("yes", "0.666667")
    ]


@ON_BOTH_STORES
def test_imported_versions_appear_in_report_and_admin_pages(project, tmp_path):
    campaign, admin = SpansCampaign(project, annotators=2), project.sign_up(role="admin")
    result = campaign.run_json("import", write_label_studio(tmp_path / "a", [[MARIA, CHIOS], [CHIOS]]))
    assert result["not_kept"] == ["cancelled or rejected annotations (1)"]
    campaign.run("report", "--out", tmp_path / "r.html")
    assert "66.7" in (tmp_path / "r.html").read_text("utf-8")
    # They have no accounts, and must not be listed as erased users.
    assert admin.get(campaign.admin_api).json()["people"] == []
    assert admin.get(f"{campaign.api}/hall-of-fame").json()["leaders"] == []
    (item,) = admin.get(f"{campaign.admin_api}/items").json()["items"]
    assert admin.get(f"{campaign.admin_api}/items/{item['id']}").is_success
    assert (
        campaign.run_json("import", write_label_studio(tmp_path / "a", [[MARIA], [CHIOS]]), "--dry-run")[
            "differing"
        ]
        == 1
    )
    campaign.run("check")


def test_prodigy_rejections_are_not_annotations(project, tmp_path):
    campaign, gold, system = SpansCampaign(project), tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    records = [
        {"text": f"{TEXT} {number}", "answer": answer, **({"spans": [CHIOS]} if number else {})}
        for number, answer in enumerate(["accept", "accept", "reject", "ignore"])
    ]
    gold.write_text(format_lines(records))
    result = campaign.run_json("import", gold)
    assert (result["texts"], result["final"], len(result["not_kept"])) == (4, 2, 2)
    assert export_spans(campaign) == [[], [("Chios", "LOC")]]
    system.write_text(format_lines({"text": record["text"], "spans": [CHIOS]} for record in records))
    scores = json.loads(run_in_process(tmp_path, "score", "ner", gold, system, "--json").stdout)
    assert (scores["precision"], scores["recall"]) == (50, 100)


def test_brat_directory_is_imported(project, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Title\r\n\r\n" + TEXT.encode())
    (tmp_path / "a.ann").write_text(
        "T1\tLOC 24 29\tChios\nT2\tPER 9 11;12 14\tMa ia\nR1\tIn Arg1:T2 Arg2:T1\n"
    )
    campaign = SpansCampaign(project)
    assert campaign.run_json("import", tmp_path)["not_kept"] == ["discontinuous spans (1)", "relations (1)"]
    assert export_spans(campaign) == [[("Chios", "LOC")]]


def test_ner_tags_are_read_from_parquet_and_json_lines(project, tmp_path):
    names = ["O", "B-LOC", "I-LOC"]
    features = datasets.Features(
        tokens=datasets.List(datasets.Value("string")),
        ner_tags=datasets.List(datasets.ClassLabel(names=names)),
    )
    dataset = datasets.Dataset.from_dict(
        {"tokens": [["In", "New", " ", "York"]], "ner_tags": [[0, 1, 2, 2]]}, features
    )
    dataset.to_parquet(tmp_path / "a.parquet")
    dataset.to_json(tmp_path / "a.jsonl")
    assert "--tags" in SpansCampaign(project).run("import", tmp_path / "a.jsonl", check=False).stderr
    for name, options in [("a.parquet", []), ("a.jsonl", ["--tags", ",".join(names)])]:
        (campaign := SpansCampaign(project)).run("import", tmp_path / name, *options)
        assert export_spans(campaign) == [[("New York", "LOC")]]


def test_utf16_offsets_are_refused_or_converted_and_spans_are_trimmed(project, tmp_path):
    campaign, path = SpansCampaign(project), tmp_path / "a.jsonl"
    rows = [("😀😀 Maria lives", 5, 10), ("😀😀 Maria works", 3, 8), (TEXT, 14, 20)]
    path.write_text(
        format_lines(
            {"text": text, "spans": [{"start": start, "end": end, "labels": ["PER"]}]}
            for text, start, end in rows
        )
    )
    assert "line 1: the offsets appear to count UTF-16" in campaign.run("import", path, check=False).stderr
    assert campaign.run_json("import", path, "--repair")["trimmed"] == 1
    assert export_spans(campaign) == [[("Maria", "PER")], [("Maria", "PER")], [("Chios", "PER")]]


@pytest.mark.parametrize("separator", ["\t", " "])
def test_iob_comments_are_skipped_wherever_they_are(project, tmp_path, separator):
    lines = [
        "TOKEN|NE",
        "# text = A U-lock or an E-mail",
        "# text = O barco",
        "#|O",
        "New|B-LOC",
        "# segment = 2",
        "York|I-LOC",
    ]
    lines += [" |O", "now|O"] if separator == "\t" else []
    (tmp_path / "a.tsv").write_text("\n".join(lines).replace("|", separator))
    (campaign := SpansCampaign(project)).run("import", tmp_path / "a.tsv")
    assert export_spans(campaign) == [[("New York", "LOC")]]


def test_several_named_tag_columns_need_a_choice(project, tmp_path):
    campaign, path = SpansCampaign(project), tmp_path / "a.tsv"
    path.write_text("TOKEN\tNE-COARSE\tNE-FINE\tNE-NESTED\tMISC\nChios\tB-loc\tB-loc.adm\tO\t_\n")
    assert "--column tags=HEADER" in campaign.run("import", path, check=False).stderr
    campaign.run("import", path, "--column", "tags=NE-COARSE")
    assert export_spans(campaign) == [[("Chios", "loc")]]
