"""The guarantees of task assignment."""

import json

from tests.harness.campaigns import (
    WRITE_ONLY,
    Campaign,
    get_error,
    get_item_id,
    make_passages,
    make_write_response,
)
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES


def test_late_response_is_credited_as_surplus(project, clock):
    campaign = Campaign(project, make_passages(1), **WRITE_ONLY)
    slow, quick = project.sign_up(), project.sign_up()
    (task,) = campaign.claim(slow)
    clock.advance(minutes=31)
    campaign.do_task(quick)
    reply = expect_success(campaign.send(slow, task, make_write_response(task, 5)))
    assert (reply["outcome"], reply["counts"]["annotations"]) == ("surplus", 5)

    assert campaign.export()[1]["left_out"] == {"surplus": 1}
    assert len(campaign.export_questions("--surplus")) == 3
    assert json.loads((campaign.out / "surplus.jsonl").read_text())["response"] == make_write_response(
        task, 5
    )


def test_expired_task_returns_to_its_holder(project, clock):
    campaign = Campaign(project, make_passages(1), split="test", review_share=0)
    author, second, third = (project.sign_up() for _ in range(3))
    campaign.do_task(author)
    campaign.do_task(second)
    held = campaign.claim(third)
    clock.advance(minutes=31)
    assert campaign.claim(author) == campaign.claim(second) == []
    assert [campaign.do_task(third)] == held
    assert campaign.run_json("status")["finished"] == 1


def test_skip_frees_item_and_offers_it_last(project):
    campaign, skipper, other = (
        Campaign(project, make_passages(3), **WRITE_ONLY),
        project.sign_up(),
        project.sign_up(),
    )
    (skipped,) = campaign.claim(skipper)
    (task,) = expect_success(campaign.send(skipper, skipped, {}, "skip"))["tasks"]
    assert task["id"] != skipped["id"]
    assert campaign.do_all_tasks(skipper)[2:] == [skipped | {"skipped": True}]

    campaign.import_rows([{"context": "Ένα ακόμη μικρό κείμενο."}, {"context": "Και άλλο ένα κείμενο."}])
    (skipped,) = campaign.claim(skipper)
    expect_success(campaign.send(skipper, skipped, {}, "skip"))
    assert campaign.claim(other) == [skipped]


def test_report_excludes_reporter_and_triggers_review(project):
    campaign, reporter = Campaign(project, make_passages(1), **WRITE_ONLY), project.sign_up()
    (task,) = campaign.claim(reporter)
    assert (
        expect_success(campaign.send(reporter, task, {"reason": "Κομμένο\x1b[2J"}, "report"))["tasks"] == []
    )
    assert f"{get_item_id(task)} (Άρθρο 0): Κομμένο [2J" in campaign.run("status").stdout
    campaign.do_task(project.sign_up())
    (review,) = campaign.claim(project.sign_up(role="reviewer"))
    assert [question["cause"] for question in review["questions"]] == ["reported"] * 3


def test_amend_replaces_response_until_next_stage_is_leased(project):
    campaign, author = Campaign(project, make_passages(1), split="dev"), project.sign_up()
    task = campaign.do_task(author)
    assert (
        expect_success(campaign.send(author, task, make_write_response(task, 5), "amend"))["counts"][
            "annotations"
        ]
        == 5
    )
    # The first response, arriving again from an outbox, must not undo that.
    assert expect_success(campaign.send(author, task))["counts"]["annotations"] == 5
    assert len(campaign.claim(project.sign_up())[0]["questions"]) == 5
    assert get_error(campaign.send(author, task, make_write_response(task, 4), "amend")) == (
        409,
        "amend_closed",
    )


def test_status_reports_stuck_items_and_close_finishes_them(project):
    author, other = project.sign_up(), project.sign_up()
    campaign = Campaign(
        project,
        make_passages(1),
        split="test",
        members=[author.email, other.email],
        review_share=0,
        additional_answers=20,
    )
    campaign.do_task(author)
    campaign.do_task(other)
    assert campaign.run_json("status")["stuck"] == {"answer": 1}
    campaign.run("close", "--stage", "answer")
    status = campaign.run_json("status")
    assert (status["stuck"], status["finished"]) == ({}, 1)
    assert [len(qa["answers"]) for qa in campaign.export_questions().values()] == [2, 2, 2]
    campaign.run("close", "--stage", "answer", "--undo")
    assert campaign.run_json("status")["stuck"] == {"answer": 1}


def test_paused_campaign_rejects_claims_and_accepts_submissions(project):
    campaign, person = Campaign(project, make_passages(3)), project.sign_up()
    (task,) = campaign.claim(person)
    project.console.edit(campaign.path, {"state": "Paused "})
    campaign.run("publish")
    assert get_error(person.post(f"{campaign.api}/claim")) == (409, "campaign_not_open")
    reply = expect_success(campaign.send(person, task))
    assert (reply["outcome"], reply["tasks"]) == ("counted", [])


@ON_BOTH_STORES
def test_invalid_or_deleted_paragraph_is_skipped(project):
    campaign = Campaign(project, make_passages(3), **WRITE_ONLY)
    broken, deleted, _ = campaign.read_paragraphs()
    project.console.edit(broken, {"context": 7})
    project.console.delete(deleted)
    assert len(campaign.do_all_tasks(project.sign_up())) == 1
    figures = campaign.export()[1]
    assert (figures["questions"], figures["left_out"]) == (3, {"broken": 1})
    assert broken in figures["faults"][0]
