"""A spans campaign, from its texts to its exported files."""

import json

import pytest

from tests.harness.campaigns import get_error, get_item_id
from tests.harness.people import expect_success
from tests.harness.spans import (
    NO_SPANS,
    SpansCampaign,
    create_span_responder,
    make_file_spans,
    make_span_texts,
)
from tests.harness.sqlite_project import ON_BOTH_STORES

EXPECTED_LABELS = {"Σαπφώ": "PER", "Λέσβο": "LOC"}
TEXT = make_span_texts([1])[0]["text"]


def make_labelled_span(words, label="LOC", **more):
    return {"start": TEXT.index(words), "text": words, "label": label, **more}


@ON_BOTH_STORES
def test_majority_is_kept_and_disputes_go_to_review(project):
    campaign = SpansCampaign(project, make_span_texts([1, 2, 3]))
    campaign.do_all_tasks(project.sign_up(), create_span_responder(EXPECTED_LABELS))
    seen = campaign.do_all_tasks(project.sign_up(), create_span_responder(EXPECTED_LABELS))
    assert not any("PER" in json.dumps(task) for task in seen)
    third = {
        "1": create_span_responder(EXPECTED_LABELS),
        "2": create_span_responder({"Σαπφώ": "PER"}),
        "3": create_span_responder(EXPECTED_LABELS | {"Λέσβο": "ORG"}),
    }
    campaign.do_all_tasks(project.sign_up(role="reviewer"), lambda task: third[task["context"][5]](task))

    records, figures = campaign.export_records()
    assert [(record["id"], record["spans"]) for record in records] == [
        (t, make_file_spans(TEXT, EXPECTED_LABELS)) for t in ("t1", "t2")
    ]
    assert figures["left_out"] == {"review": 1}

    task = campaign.do_task(
        project.sign_up(role="reviewer"), create_span_responder({"Σαπφώ": "PER", "τη Λέσβο": "LOC"})
    )
    assert [version["spans"][1]["label"] for version in task["versions"]] == ["LOC", "LOC", "ORG"]
    assert [record["label"] for record in task["offered"]["spans"]] == ["PER", "LOC"]
    (record,), _ = campaign.export_records("--reviewed")
    assert record["spans"] == make_file_spans(TEXT, {"Σαπφώ": "PER", "τη Λέσβο": "LOC"})
    assert len(campaign.export_records("--format", "markings")[0]) == 9

    report = campaign.run_json("report")
    # Of nine pairs, seven agree on the island. One has it against nothing twice, and against ORG twice.
    assert report["agreement"]["by_label"] == pytest.approx({"PER": 1, "LOC": 10 / 14, "ORG": 0})
    assert report["agreement"]["f1"] == pytest.approx(28 / 34)
    assert report["standings"] == {"majority": 2, "reviewer": 1}

    item = f"{campaign.admin_api}/items/{get_item_id(task)}"
    expect_success(project.sign_up(role="admin").post(f"{item}/ruling", json={"markup": NO_SPANS}))
    assert campaign.export_records()[0][2]["spans"] == []
    campaign.run("check")


@pytest.mark.parametrize(
    ("settings", "responses"),
    [
        (
            {},
            {
                "nothing_unsaid": {},
                "label_unknown": {"spans": [make_labelled_span("Λέσβο", "ISLAND")]},
                "span_mismatch": {"spans": [make_labelled_span("Λέσβο", start=0)]},
                "spans_overlap": {"spans": [make_labelled_span("Λέσβο"), make_labelled_span("τη Λέσβο")]},
                "invalid_request": {"keywords": ["ποίηση"]},
            },
        ),
        (
            {"nested": True, "links": True},
            {
                "link_missing": {"spans": [make_labelled_span("Λέσβο")]},
                "term_invalid": {"spans": [make_labelled_span("Λέσβο", id="Q1\nQ2")]},
                "spans_overlap": {
                    "spans": [
                        make_labelled_span("από τη", id="NIL"),
                        make_labelled_span("τη Λέσβο", id="NIL"),
                    ]
                },
            },
        ),
        (
            {"keywords": True},
            {
                "keyword_repeated": {"keywords": ["Ποίηση", "ποίηση"]},
                "nothing_unsaid": {"keywords": ["ποίηση"], "nothing": True},
                "too_large": {"keywords": [f"{n:0100}" for n in range(500)]},
            },
        ),
    ],
)
def test_invalid_markup_is_rejected_without_writes(project, settings, responses):
    campaign, person = SpansCampaign(project, make_span_texts([1]), **settings), project.sign_up()
    (task,) = campaign.claim(person)
    before = campaign.read_documents()
    assert [get_error(campaign.send(person, task, record))[1] for record in responses.values()] == list(
        responses
    )
    assert campaign.read_documents() == before
    assert expect_success(campaign.send(person, task, NO_SPANS))["outcome"] == "counted"


def test_imported_spans_are_prefilled_and_gold_is_indistinguishable(project, tmp_path):
    rows = [
        row | {"spans": make_file_spans(row["text"], EXPECTED_LABELS), "candidates": ["Q1"]}
        for row in make_span_texts(range(10, 65))
    ]
    known = [row | {"spans": [record | {"id": "Q1"} for record in row["spans"]]} for row in rows[:15]]
    (gold := tmp_path / "gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in known))
    campaign = SpansCampaign(project, links=True, annotators=1, gold_share=0.5, gold_least=2)
    assert campaign.run("import", write_rows(tmp_path, rows[1:]), "--gold", gold, check=False).returncode == 1
    assert campaign.import_rows(rows, "--gold", gold)["gold"] == 15

    careless, shapes = project.sign_up(), set()
    while (reply := careless.post(f"{campaign.api}/claim")).is_success:
        task = reply.json()["tasks"][0]
        shapes.add(json.dumps({name: task[name] for name in task if name not in ("id", "context")}))
        campaign.send(careless, task, create_span_responder(EXPECTED_LABELS, id="NIL")(task))
    assert get_error(reply) == (403, "paused")
    (shape,) = shapes
    assert '"PER"' in shape

    campaign.do_all_tasks(project.sign_up(), create_span_responder(EXPECTED_LABELS, id="Q1"))
    records, _ = campaign.export_records()
    assert [record["spans"] for record in records[:15]] == [row["spans"] for row in known]
    assert sorted(record["f1_with_gold"] for record in campaign.run_json("report")["annotators"]) == [0, 1]
    campaign.run("check")


def write_rows(directory, rows):
    (directory / "texts.json").write_text(json.dumps(rows))
    return directory / "texts.json"


def test_closed_stages_export_majority_markup(project):
    campaign = SpansCampaign(project, make_span_texts([1]))
    campaign.do_task(project.sign_up(), create_span_responder(EXPECTED_LABELS))
    campaign.do_task(project.sign_up(), create_span_responder({"Σαπφώ": "PER"}))
    for stage in ("mark", "review"):
        campaign.run("close", "--stage", stage, "--all")
    assert campaign.export_records()[0][0]["spans"] == make_file_spans(TEXT, {"Σαπφώ": "PER"})
    card = (campaign.out / "README.md").read_text()
    assert "fewer annotators than configured: 1." in card
    assert "majority's annotations: 1." in card


def test_keywords_agree_case_insensitively_and_may_be_absent(project):
    campaign = SpansCampaign(project, make_span_texts([1]), keywords=True, annotators=2)
    assert campaign.run("report", check=False).returncode == 1
    campaign.do_task(project.sign_up(), lambda _: {"keywords": ["Λέσβο", "εξορία"]})
    assert campaign.run_json("report")["agreement"]["f1"] is None
    campaign.do_task(project.sign_up(), lambda _: {"keywords": ["λέσβο", "Εξορία"]})
    assert campaign.export_records()[0][0]["keywords"] == ["Λέσβο", "εξορία"]
    assert campaign.run_json("report")["absent_keywords"] == 1
