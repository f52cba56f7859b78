"""A response on a live lease counts despite an admin's changes, and leases end when they should."""

import json

import pytest

from tests.harness import judge
from tests.harness.admin import edit_item, set_state
from tests.harness.campaigns import (
    WRITE_ONLY,
    Campaign,
    get_item_id,
    make_passages,
    make_review_response,
    make_write_response,
)
from tests.harness.people import expect_success


def get_outcome(campaign, person, task, body=None):
    return expect_success(campaign.send(person, task, body))["outcome"]


@pytest.mark.parametrize("is_undone", [False, True])
def test_live_lease_counts_after_its_stage_is_closed(project, is_undone):
    campaign, holder, reviewer = (
        Campaign(project, make_passages(1), split="dev"),
        project.sign_up(),
        project.sign_up(role="reviewer"),
    )
    campaign.do_task(project.sign_up())
    (task,) = campaign.claim(holder)
    campaign.run("close", "--stage", "answer", "--all")
    assert campaign.claim(reviewer) == []
    if is_undone:
        campaign.run("close", "--stage", "answer", "--undo")
    assert campaign.claim(holder) == [task]
    assert get_outcome(campaign, holder, task) == "counted"
    assert [len(qa["answers"]) for qa in campaign.export_questions().values()] == [2, 2, 2]
    assert campaign.do_task(reviewer)["stage"] == ("answer" if is_undone else "review")
    campaign.run("check")


def test_live_lease_counts_after_fewer_answers_are_published(project):
    campaign, holder = judge.create_judge_campaign(project, judge.make_items([2])), project.sign_up()
    campaign.do_task(project.sign_up(), judge.create_judge_responder())
    (task,) = campaign.claim(holder)
    campaign.configure(answers=1)
    campaign.run("publish")
    assert get_outcome(campaign, holder, task, judge.create_judge_responder()(task)) == "counted"


def test_late_response_does_not_displace_a_live_lease(project, clock):
    campaign, late, holder = (
        Campaign(project, make_passages(1)),
        project.sign_up(),
        project.sign_up(),
    )
    (task,) = campaign.claim(late)
    clock.advance(minutes=31)
    assert campaign.claim(holder) == [task]
    assert [get_outcome(campaign, person, task) for person in (late, holder)] == ["surplus", "counted"]


def test_activity_renews_a_lease_while_paused_and_not_once_closed(project, admin):
    campaign, person = Campaign(project, make_passages(1)), project.sign_up()
    (task,) = campaign.claim(person)

    def get_lease_end():
        (paragraph,) = campaign.read_paragraphs().values()
        return paragraph["work"]["leases"][0]["until"]

    for state, is_renewed in [("paused", True), ("closed", False)]:
        set_state(campaign, admin, state)
        lease_end, error = get_lease_end(), person.post(f"{campaign.api}/claim").json()["error"]
        assert (error["code"], error["details"]) == ("campaign_not_open", {state: 1})
        assert (get_lease_end() != lease_end) == is_renewed
    assert get_outcome(campaign, person, task) == "counted"


def test_override_of_one_question_supersedes_only_its_verdict(project, admin):
    campaign = Campaign(project, make_passages(1), additional_answers=0, review_share=1)
    campaign.do_task(project.sign_up(), lambda task: make_write_response(task, 4))
    reviewer = project.sign_up(role="reviewer")
    (task,) = campaign.claim(reviewer)
    ids = [question["id"] for question in task["questions"]]
    detail = edit_item(campaign, admin, get_item_id(task), "ruling", id=ids[0], verdict="accepted")
    assert campaign.claim(reviewer) == [task]

    rejections = [{"id": question_id, "verdict": "rejected", "reason": "Ασαφής"} for question_id in ids[:2]]
    reply = expect_success(
        campaign.send(reviewer, task, {"reviews": rejections + make_review_response(task)["reviews"][2:]})
    )
    assert (reply["outcome"], reply["superseded"]) == ("counted", 1)
    assert list(campaign.export_questions("--surplus")) == [ids[0], *ids[2:]]
    assert json.loads((campaign.out / "surplus.jsonl").read_text())["response"] == {"reviews": rejections[:1]}
    assert [(lease["stage"], lease["by"]) for lease in detail["leases"]] == [
        ("review", project.get_pseudonym(reviewer))
    ]
    assert project.get_pseudonym(reviewer) in detail["names"]
    campaign.run("check")


def test_rejecting_one_question_keeps_the_other_answers(project, admin):
    campaign, holder = Campaign(project, make_passages(1), split="test", review_share=0), project.sign_up()
    campaign.do_task(project.sign_up())
    (task,) = campaign.claim(holder)
    edit_item(
        campaign,
        admin,
        get_item_id(task),
        "ruling",
        id=task["questions"][0]["id"],
        verdict="rejected",
        reason="Όχι",
    )
    assert get_outcome(campaign, holder, task) == "counted"
    assert [len(qa["answers"]) for qa in campaign.export_questions().values()] == [2, 2]


def test_review_counts_after_its_report_is_dismissed(project, admin):
    campaign, reporter, reviewer = (
        Campaign(project, make_passages(1), **WRITE_ONLY),
        project.sign_up(),
        project.sign_up(role="reviewer"),
    )
    expect_success(campaign.send(reporter, campaign.claim(reporter)[0], {"reason": "Λίστα"}, "report"))
    campaign.do_task(project.sign_up())
    (task,) = campaign.claim(reviewer)
    edit_item(campaign, admin, get_item_id(task), "dismiss-reports")
    first, *others = make_review_response(task)["reviews"]
    response = {"reviews": [first | {"verdict": "rejected", "reason": "Ασαφής"}, *others]}
    assert get_outcome(campaign, reviewer, task, response) == "counted"
    assert list(campaign.export_questions()) == [entry["id"] for entry in others]


def test_nothing_is_prefetched_past_a_target(project):
    campaign = Campaign(project, make_passages(12), targets={"write": 3}, **WRITE_ONLY)
    for person in [project.sign_up() for _ in range(4)]:
        assert len(judge.submit_tasks(campaign, person, make_write_response, 3)) == 3
    assert campaign.run_json("status")["finished"] == 12


def test_person_continues_past_a_target_only_by_choice(project):
    campaign, person = (
        Campaign(project, make_passages(30), targets={"write": 1}, **WRITE_ONLY),
        project.sign_up(),
    )
    campaign.do_task(person)
    assert campaign.claim(person, past_target=False) == []
    (task,) = campaign.claim(person)
    (task,) = expect_success(campaign.send(person, task, {}, "skip"))["tasks"]
    assert len(expect_success(campaign.send(person, task))["tasks"]) == 1


def test_released_task_is_free_and_returns_on_reload(project):
    campaign, person, other = Campaign(project, make_passages(1)), project.sign_up(), project.sign_up()

    def release_task():
        assert (
            expect_success(person.post(f"{campaign.api}/release", json={"tasks": [task["id"]]}))["tasks"]
            == []
        )

    (task,) = campaign.claim(person)
    assert campaign.run_json("status").get("leases") == {"write": 1}
    release_task()
    assert campaign.run_json("status")["leases"] == {}
    assert campaign.claim(person) == [task]
    release_task()
    assert campaign.claim(other) == [task]
    assert campaign.claim(person) == []


def test_admin_is_not_counted_in_the_team(project, admin):
    author, other = project.sign_up(), project.sign_up()
    campaign = Campaign(
        project, make_passages(1), split="test", members=[author.email, other.email], review_share=0
    )
    campaign.do_task(author)
    assert "--all" in campaign.run("close", "--stage", "write").stdout
    campaign.do_task(other)
    status = campaign.run_json("status")
    assert (status["team"], status["stuck"]) == (2, {"answer": 1})
    staffing = expect_success(admin.get(f"{campaign.admin_api}/staffing"))
    assert [stage["stuck"] for stage in staffing["stages"]] == [0, 1, 0]
    campaign.run("close", "--stage", "answer")
    assert campaign.run_json("status")["finished"] == 1
