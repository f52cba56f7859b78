"""The `answer` and `review` stages of qa."""

import json

import pytest

from tests.harness.campaigns import (
    Campaign,
    get_error,
    get_item_id,
    make_answer_response,
    make_passages,
    make_review_response,
    make_span,
    make_write_response,
)
from tests.harness.people import expect_success


@pytest.fixture
def team(project):
    return [project.sign_up() for _ in range(5)]


@pytest.fixture
def reviewers(project):
    return [project.sign_up(role="reviewer") for _ in range(2)]


def make_review_with(task, *judgements):
    body = make_review_response(task)
    for review, judgement in zip(body["reviews"], judgements, strict=False):
        review.update(judgement)
    return body


def test_no_reply_reveals_earlier_answer(project, reviewers):
    author, first, second = (project.sign_up() for _ in range(3))
    campaign = Campaign(project, make_passages(1), split="dev")
    campaign.do_task(author)
    campaign.do_task(first)
    reply = second.post(f"{campaign.api}/claim")
    (task,) = expect_success(reply)["tasks"]
    assert task.keys() == {"id", "stage", "skipped", "context", "title", "source", "questions"}
    assert [question.keys() for question in task["questions"]] == [{"id", "question"}] * 3
    replies = [reply, *(second.get(f"{campaign.api}{end}") for end in ["", "/feedback", "/hall-of-fame"])]
    replies += [second.get(path) for path in ["/api/me", "/api/me/data", "/api/project"]]
    replies += [campaign.send(second, task, {"answers": []}), campaign.send(second, task)]
    assert [entry.url for entry in replies if "answer_start" in entry.text] == []

    # The author's own data is what they wrote, not what a reviewer made of it.
    correction = {"verdict": "corrected", **make_span(task["context"], "ακρωτήρι")}
    campaign.do_task(reviewers[0], lambda task: make_review_with(task, correction))
    assert [entry["response"] for entry in expect_success(author.get("/api/me/data"))["responses"]] == [
        make_write_response(task)
    ]


def test_demoted_reviewer_loses_review_task(project, team):
    campaign, person = Campaign(project, make_passages(1), review_share=1), project.sign_up(role="reviewer")
    campaign.do_task(team[0])
    (task,) = campaign.claim(person)
    project.console.edit(f"users/{person.uid}", {"role": "annotator"})
    assert campaign.claim(person) == []
    assert get_error(campaign.send(person, task)) == (403, "forbidden")


def test_answer_response_must_cover_each_question_once(project, team):
    campaign = Campaign(project, make_passages(1), split="dev")
    campaign.do_task(team[0])
    (task,) = campaign.claim(team[1])
    one, two, three = make_answer_response(task)["answers"]
    before = campaign.read_documents()
    for answers, code in [
        ([one, two], "question_missing"),
        ([one, two, three, three], "question_unknown"),
        ([one, two, three | {"id": "other"}], "question_unknown"),
        ([one, two, three | {"answer_start": 1}], "span_mismatch"),
        ([one, two, three | {"flag": "unclear"}], "invalid_request"),
        ([one, two, {"id": three["id"]}], "invalid_request"),
    ]:
        assert get_error(campaign.send(team[1], task, {"answers": answers})) == (400, code)
    assert campaign.read_documents() == before


def test_flagged_and_disputed_questions_are_reviewed_outside_sample(project, team, reviewers):
    campaign = Campaign(project, make_passages(1), split="test", review_share=0)
    campaign.do_task(team[0])
    campaign.do_task(team[1])

    def answer_with_disagreement(task):
        one, two, three = make_answer_response(task)["answers"]
        wider = one | make_span(task["context"], "Ο φάρος")
        return {
            "answers": [
                wider,
                {"id": two["id"], "flag": "unclear"},
                three | make_span(task["context"], "πέτρα"),
            ]
        }

    campaign.do_task(team[2], answer_with_disagreement)
    assert campaign.claim(team[3]) == []
    (task,) = campaign.claim(reviewers[0])
    flagged, disputed = task["questions"]
    assert (flagged["cause"], flagged["flags"]) == ("disputed", ["unclear"])
    assert [(entry["text"], entry["agrees"]) for entry in disputed["others"]] == [
        ("0", True),
        ("πέτρα", False),
    ]

    for judgement, code in [
        ({"verdict": "rejected"}, "reason_missing"),
        ({"verdict": "corrected"}, "correction_unchanged"),
        ({"verdict": "corrected", "question": flagged["question"]}, "correction_unchanged"),
        ({"verdict": "corrected", "question": disputed["question"]}, "question_repeated"),
        ({"question": "Άλλη;"}, "correction_unchanged"),
        ({"drop": [5]}, "invalid_request"),
        ({"reasoning_type": ["synonymy", "ambiguous"]}, "invalid_request"),
    ]:
        assert get_error(campaign.send(reviewers[0], task, make_review_with(task, judgement))) == (400, code)
    expect_success(
        campaign.send(
            reviewers[0],
            task,
            make_review_with(task, {"verdict": "rejected", "reason": "Ασαφής"}, {"drop": [1]}),
        )
    )

    exported = campaign.export_questions()
    assert [[answer["text"] for answer in qa["answers"]] for qa in exported.values()] == [
        ["Ο", "Ο", "Ο φάρος"],
        ["0", "0"],
    ]
    files, figures = campaign.export("--reviewed")
    assert (figures["questions"], figures["left_out"]) == (1, {"rejected": 1, "unreviewed": 1})
    assert project.get_pseudonym(team[1]) not in json.dumps(files)
    assert expect_success(team[0].get(f"{campaign.api}/feedback"))["rejections"] == [
        {"heading": "Άρθρο 0", "text": flagged["question"], "reason": "Ασαφής"}
    ]


def test_rewording_keeps_original_and_reopens_answer_stage(project, team, reviewers):
    campaign = Campaign(project, make_passages(1), split="dev")
    for person in team[:3]:
        campaign.do_task(person)
    review = campaign.do_task(
        reviewers[0],
        lambda task: make_review_with(task, {"verdict": "corrected", "question": "Ποια λέξη έχει θέση 0;"}),
    )
    assert campaign.claim(team[1]) == []

    task = campaign.do_task(team[3])
    assert [question["question"] for question in task["questions"]] == ["Ποια λέξη έχει θέση 0;"]
    assert get_error(campaign.send(reviewers[0], review, make_review_response(review), "amend")) == (
        409,
        "amend_closed",
    )
    campaign.do_task(
        team[4], lambda task: {"answers": [{"id": task["questions"][0]["id"], "flag": "no_answer"}]}
    )
    assert campaign.claim(reviewers[0]) == []
    assert len(campaign.do_task(reviewers[1])["questions"]) == 1

    (paragraph,) = campaign.read_paragraphs().values()
    original = paragraph["qas"][0]["reviews"][0]["before"]
    assert (original["question"], len(original["answers"])) == ("Ποια είναι η λέξη 0;", 3)
    assert paragraph["work"]["stage"] == "done"
    assert campaign.run_json("check")["problems"] == []


def test_review_excludes_author_and_includes_imported_questions(project, team, reviewers):
    campaign = Campaign(project, make_passages(1), review_share=1)
    campaign.do_task(reviewers[0])
    assert campaign.claim(reviewers[0]) == []
    answers = {"text": ["Αθήνα"], "answer_start": [2]}
    campaign.import_rows(
        [{"id": "q1", "context": "Η Αθήνα", "question": "Λέξη 1;", "answers": answers, "split": "dev"}]
    )
    assert campaign.do_task(team[0])["questions"] == [{"id": "q1", "question": "Λέξη 1;"}]
    assert len(campaign.export_questions()["q1"]["answers"]) == 2
    result = campaign.export("--reviewed")[1]
    assert (result["questions"], result["left_out"]) == (0, {"unreviewed": 4})


def test_claim_applies_preferred_stage_targets_and_caps(project, team):
    campaign = Campaign(
        project, make_passages(30), split="test", targets={"write": 2}, caps={"write": 3}, review_share=0
    )
    assert campaign.claim(team[0]) == campaign.claim(team[0], stage="answer")
    # Work stops at the target, until the person asks for more.
    assert [len(campaign.do_all_tasks(team[0])) for _ in range(3)] == [2, 1, 0]
    assert expect_success(team[0].post(f"{campaign.api}/claim"))["stages"] == [
        {"stage": "write", "done": 3, "target": 2, "cap": 3},
        {"stage": "answer", "done": 0, "target": None, "cap": None},
    ]
    assert [task["stage"] for task in campaign.claim(team[1])] == ["write", "write"]
    assert [task["stage"] for task in campaign.claim(team[1], stage="answer")] == ["answer"]
    assert [task["stage"] for task in campaign.do_all_tasks(team[1])] == ["answer"] * 3 + ["write"] * 2
    assert get_error(team[1].post(f"{campaign.api}/claim", json={"stage": "review"})) == (403, "forbidden")


def test_publish_reopens_items_and_rejects_incompatible_settings(project, team):
    campaign = Campaign(project, make_passages(1), split="test", additional_answers=0, review_share=0)
    task = campaign.do_task(team[0])
    assert campaign.claim(team[1]) == []
    campaign.configure(additional_answers=1)
    campaign.run("publish")
    assert get_item_id(campaign.do_task(team[1])) == get_item_id(task)

    campaign.configure({"language": "en"}, min_questions=4)
    done = campaign.run("publish", check=False)
    assert done.returncode == 1
    assert "min_questions and language" in done.stderr
    assert project.console.get(campaign.path)["settings"]["min_questions"] == 3
    campaign.run("publish", "--force")
    assert project.console.get(campaign.path)["settings"]["min_questions"] == 4
