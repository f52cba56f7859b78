"""A natural campaign, from its prompts to its exported files."""

import json

import pytest

from tests.harness.campaigns import get_error, get_item_id
from tests.harness.natural import (
    ARTICLES,
    CONSTRUCTION_QUESTION,
    LIGHTHOUSE,
    NO_ANSWER,
    NaturalCampaign,
    make_article_rows,
    make_span_label,
    make_tydi_example,
)
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES


@pytest.fixture
def people(project):
    return [project.sign_up() for _ in range(5)]


@pytest.fixture
def admin(project):
    return project.sign_up(role="admin")


@ON_BOTH_STORES
def test_campaign_runs_from_prompts_to_export(project, people, admin):
    campaign, (asker, *others) = NaturalCampaign(project, make_article_rows(ARTICLES), split="dev"), people
    (task,) = campaign.claim(asker)
    assert task.keys() == {"id", "stage", "skipped", "prompt"}
    assert task["prompt"] in ["\n".join(paragraphs)[:100] for paragraphs in ARTICLES.values()]
    assert "ντόπια" not in str(campaign.read_documents())
    asked = campaign.submit_question(asker, CONSTRUCTION_QUESTION)
    campaign.submit_question(asker, "Who wrote Hamlet?")
    assert expect_success(admin.get(campaign.admin_api))["splits"]["dev"]["retrieve"] == 2
    assert f"`eranos retrieve {campaign.name}`" in campaign.run("status").stdout

    assert campaign.retrieve() == {"questions": 2, "found": 1, "no_article": 1, "articles": 1, "moved": 0}
    assert campaign.retrieve() == {"questions": 1, "found": 0, "no_article": 1, "articles": 0, "moved": 0}
    assert campaign.claim(asker) == []
    for stage in ("ask", "retrieve", "label", "review"):
        reply = campaign.get_article(asker, {"id": f"{stage}-{get_item_id(asked)}"})
        assert get_error(reply) == (403, "task_not_yours")

    (task,) = campaign.claim(others[0])
    assert (task["question"], task["title"], task["likeliest"][0]) == (CONSTRUCTION_QUESTION, "Φάρος", 3)
    article = expect_success(campaign.get_article(others[0], task))
    assert [
        article["text"][record["start"] : record["end"]] for record in article["paragraphs"]
    ] == LIGHTHOUSE
    right, before = make_span_label(article, "1884"), campaign.read_documents()
    for wrong, code in [
        (right | {"answer_start": right["answer_start"] + 1}, "span_mismatch"),
        (right | {"paragraph": 2}, "span_mismatch"),
        ({"answer": "yes"}, "invalid_request"),
        ({"answer": "yes", "paragraph": 5}, "invalid_request"),
    ]:
        assert get_error(campaign.send(others[0], task, wrong)) == (400, code)
    assert campaign.read_documents() == before

    # The three disagree, so a fourth is asked. That leaves a tie, for a reviewer.
    for person, answer in zip(others, ["1884", "το 1884", NO_ANSWER, NO_ANSWER], strict=True):
        assert "1884" not in json.dumps(campaign.submit_label(person, answer))
    (task,) = campaign.claim(admin)
    assert (task["stage"], task["cause"]) == ("review", "disputed")
    drop = [label["id"] for label in task["labels"] if label["answer"] == "none"]
    expect_success(campaign.send(admin, task, {"verdict": "accepted", "drop": drop}))
    feedback = [expect_success(person.get(f"{campaign.api}/feedback")) for person in (asker, others[3])]
    assert [(record["accepted"], record["rejected"]) for record in feedback] == [(1, 0), (0, 1)]

    files, figures = campaign.export_records()
    assert figures["left_out"] == {"no_article": 1}
    (example,) = files["dev"]
    assert (example["language"], example["question_text"]) == ("greek", CONSTRUCTION_QUESTION)
    assert 0 <= example["example_id"] < 2**53
    data, spans = (
        example["document_plaintext"].encode(),
        [record["minimal_answer"] for record in example["annotations"]],
    )
    assert [data[s["plaintext_start_byte"] : s["plaintext_end_byte"]].decode() for s in spans] == [
        "1884",
        "το 1884",
    ]
    assert project.get_pseudonym(asker) not in json.dumps(example)
    answers = [{"text": "1884", "answer_start": 21}, {"text": "το 1884", "answer_start": 18}]
    (question,) = campaign.export_questions("--format", "squad").values()
    assert question == {
        "id": str(example["example_id"]),
        "question": CONSTRUCTION_QUESTION,
        "answers": answers,
    }
    assert campaign.export_records("--format", "jsonl")[0]["dev"][0]["context"] == LIGHTHOUSE[3]

    report = campaign.run_json("report", "--out", campaign.directory / "report.html")
    assert report["funnel"]["all"] == {"questions": 2, "article_found": 1, "labelled": 1, "answer_found": 1}
    assert report["aside"]["no_article"] == 1
    assert [report["agreement"][count]["unanimous"] for count in "23"] == [100, 0]
    assert report["agreement"]["3"]["majority"] == 100
    assert report["agreement"]["4"] == pytest.approx(
        {"questions": 1, "answerable": 0, "unanimous": 0, "majority": 0, "pairs": 100 / 3}
    )
    assert report["question_types"]["when"]["answer_found"] == 1
    campaign.run("check")


def test_article_stays_in_one_split_across_imports(project):
    campaign = NaturalCampaign(project, [{"question": CONSTRUCTION_QUESTION}], split="test")
    campaign.retrieve()
    campaign.import_rows(
        [{"question": f"Πότε χτίστηκε ο πύργος {number};"} for number in range(3)], "--split", "dev"
    )
    assert campaign.retrieve({"Φάρος": [*LIGHTHOUSE, "Μια νέα παράγραφος."]})["moved"] == 3
    titles = ["Φάρος", *"αβγ"] * 5
    campaign.import_rows(
        [make_tydi_example(example_id=n, document_title=title) for n, title in enumerate(titles)]
    )
    held = {
        (record["article"]["title"], record["split"])
        for record in campaign.read_documents().values()
        if "article" in record
    }
    assert (len(held), dict(held)["Φάρος"]) == (4, "test")
    campaign.run("check")


@ON_BOTH_STORES
def test_long_article_is_stored_once_in_verified_parts(project, people):
    campaign = NaturalCampaign(
        project, [{"question": CONSTRUCTION_QUESTION}, {"question": "Από τι χτίστηκε ο πύργος του φάρου;"}]
    )
    filler = [f"{number} {'𞤀𞤣𞤤𞤢𞤥 ' * 500}".strip() for number in range(150)]
    assert campaign.retrieve({"Φάρος": filler + LIGHTHOUSE})["found"] == 2
    parts = {path: record for path, record in campaign.read_documents().items() if "/attachments/" in path}
    assert len(parts) == 2
    assert max(len(record["content"].encode()) for record in parts.values()) < 1_000_000
    assert campaign.submit_label(people[0], "1884")["likeliest"][0] == 153
    assert campaign.export_records()[1]["splits"] == {"train": {"questions": 1, "labels": 1, "answered": 1}}

    project.console.edit(max(parts), {"content": "Άλλο"})
    assert [problem["path"] for problem in campaign.run_json("check", check=False)["problems"]] == [
        min(parts)
    ]
    assert campaign.export_records()[1]["left_out"] == {"unlabelled": 1, "broken": 1}
    project.console.edit(max(parts), parts[max(parts)])
    campaign.run("check")


def test_gold_and_quiz_are_graded_and_not_exported(project, people, admin):
    (article, _), person = make_article_rows(ARTICLES), people[0]
    quiz = article | {"question": "Από τι είναι ο πύργος;", "gold": "ντόπια πέτρα", "quiz": "yes"}
    gold = article | {"question": "Έχει μουσείο ο φάρος;", "gold": "yes"}
    questions = [{"question": f"Πότε χτίστηκε ο πύργος {number};"} for number in range(25)]
    campaign = NaturalCampaign(project, [quiz, gold, *questions], gold_share=0.5)
    campaign.retrieve()

    (task,) = expect_success(person.get(f"{campaign.api}/quiz"))["tasks"]
    responses = {task["id"]: make_span_label(expect_success(campaign.get_article(person, task)), "πέτρα")}
    result = expect_success(person.post(f"{campaign.api}/quiz", json={"attempt": 0, "responses": responses}))
    assert (result["passed"], result["lessons"][0]["solution"]) == (True, "ντόπια πέτρα")

    done = campaign.do_all_tasks(person, lambda _: {"answer": "yes", "paragraph": 4})
    assert len(done) == 26
    assert len({frozenset(task) for task in done}) == 1
    assert [record["accuracy"] for record in expect_success(admin.get(campaign.admin_api))["people"]] == [1]
    assert campaign.export_records()[1]["questions"] == 25
    assert campaign.export_records("--format", "jsonl")[1]["left_out"] == {"no_span": 25}
    campaign.run("check")
