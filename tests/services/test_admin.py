"""An admin's operations: on the site, in the Firebase console, and with `eranos users`."""

import csv
import json
import secrets

import pytest

from tests.harness.admin import get_people, set_aside
from tests.harness.campaigns import (
    Campaign,
    get_error,
    get_item_id,
    make_answer_response,
    make_passages,
    make_review_response,
    make_span,
)
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES


def create_reviewed_campaign(project):
    """Return a paragraph with one disagreeing answer, whose question the reviewer rejected; and its team."""
    author, careful, careless = (project.sign_up() for _ in range(3))
    reviewer = project.sign_up(role="reviewer")
    campaign = Campaign(project, make_passages(1), split="dev")

    def answer_one_wrongly(task):
        first, *rest = make_answer_response(task)["answers"]
        return {"answers": [first | make_span(task["context"], "πέτρα"), *rest]}

    def reject_one_question(task):
        first, *rest = make_review_response(task)["reviews"]
        return {"reviews": [first | {"verdict": "rejected", "reason": "Ασαφής"}, *rest]}

    campaign.item = get_item_id(campaign.do_task(author))
    campaign.do_task(careful)
    campaign.do_task(careless, answer_one_wrongly)
    campaign.do_task(reviewer, reject_one_question)
    return campaign, author, careful, careless, reviewer


@ON_BOTH_STORES
def test_dashboard_reports_progress_and_annotator_counts(project, admin):
    campaign, author, careful, careless, _ = create_reviewed_campaign(project)
    board = expect_success(admin.get(campaign.admin_api))
    assert board["splits"] == {"dev": {"write": 0, "answer": 0, "review": 0, "done": 1}}
    assert sum(day["responses"].get("answer", 0) for day in board["days"]) == 2
    assert board["progress"]["annotations"] == 2
    people = get_people(campaign, admin)
    assert [people[author.email][name] for name in ("submitted", "accepted", "rejected")] == [3, 2, 1]
    assert people[author.email]["rejection_rate"] == pytest.approx(1 / 3)
    assert [people[person.email]["agreement"] for person in (author, careful, careless)] == pytest.approx(
        [1, 1, 2 / 3]
    )


@ON_BOTH_STORES
def test_admin_finds_item_and_restores_rejected_question(project, admin):
    campaign, author, *_ = create_reviewed_campaign(project)
    Campaign(project, make_passages(1), name=f"{campaign.name}-other").do_task(author)
    route = f"{campaign.admin_api}/items"

    def find_ids(query):
        return [record["id"] for record in expect_success(admin.get(route, params={"q": query}))["items"]]

    opened = expect_success(admin.get(f"{route}/{campaign.item}"))
    rejected = opened["content"]["qas"][0]
    for query in [
        "",
        "ΦΑΡΟΣ πέτρα",
        "άρθρο",
        "λέξη is:rejected",
        campaign.item,
        rejected["id"],
        f"by:{rejected['by']}",
    ]:
        assert find_ids(query) == [campaign.item], query
    assert find_ids("φάρος γεφύρι") == find_ids("is:reported") == []
    assert opened["names"][rejected["by"]].startswith("Test Annotator")

    expect_success(
        admin.post(f"{route}/{campaign.item}/ruling", json={"id": rejected["id"], "verdict": "accepted"})
    )
    assert rejected["id"] in campaign.export_questions("--reviewed")
    assert get_people(campaign, admin)[author.email]["rejected"] == 0
    assert find_ids("is:rejected") == []


def test_search_paginates_all_matches(project, admin):
    campaign = Campaign(project, make_passages(30))
    done = {get_item_id(task) for task in campaign.do_all_tasks(project.sign_up())}
    first = expect_success(admin.get(f"{campaign.admin_api}/items"))
    second = expect_success(admin.get(f"{campaign.admin_api}/items", params={"after": first["next"]}))
    assert sorted(record["id"] for record in first["items"] + second["items"]) == sorted(done)
    assert second["next"] is None


def test_set_aside_answer_reopens_item(project, admin):
    campaign, _, _, careless, _ = create_reviewed_campaign(project)
    set_aside(campaign, admin, careless)
    assert [len(qa["answers"]) for qa in campaign.export_questions().values()] == [2, 2]
    assert get_people(campaign, admin)[careless.email]["counts"]["annotations"] == 0
    assert campaign.claim(careless) == []
    assert len(campaign.do_task(project.sign_up())["questions"]) == 2
    assert campaign.run_json("check")["problems"] == []


@ON_BOTH_STORES
def test_set_aside_author_moves_dependent_responses_to_surplus(project, admin):
    campaign, author, careful, _, _ = create_reviewed_campaign(project)
    set_aside(campaign, admin, author)
    assert campaign.export_questions("--surplus") == {}
    kept = [json.loads(line) for line in (campaign.out / "surplus.jsonl").read_text().splitlines()]
    assert sorted(record["stage"] for record in kept) == ["answer", "answer", "review", "write"]
    people = get_people(campaign, admin)
    assert [people[author.email][name] for name in ("submitted", "rejected", "set_aside")] == [0, 0, 3]
    assert people[careful.email]["counts"]["annotations"] == 3
    assert campaign.claim(author) == []
    assert campaign.do_task(project.sign_up())["stage"] == "write"
    assert campaign.run_json("check")["problems"] == []


def test_admin_resolves_report_and_pauses_campaign(project, admin):
    campaign, person = Campaign(project, make_passages(1)), project.sign_up()
    (task,) = campaign.claim(person)
    expect_success(campaign.send(person, task, {"reason": "Λίστα"}, "report"))
    assert expect_success(admin.get(campaign.admin_api))["reported"] == 1
    route = f"{campaign.admin_api}/items/{get_item_id(task)}"
    assert expect_success(admin.post(f"{route}/close"))["stage"] == "done"
    assert expect_success(admin.post(f"{route}/dismiss-reports"))["reports"][0]["dismissed"]
    assert campaign.claim(project.sign_up()) == []
    assert expect_success(admin.post(f"{route}/reopen"))["stage"] == "write"
    assert expect_success(admin.put(f"{campaign.admin_api}/state", json={"state": "paused"}))["reported"] == 0
    assert get_error(person.post(f"{campaign.api}/claim")) == (409, "campaign_not_open")
    assert get_error(admin.put(f"/api/admin/accounts/{admin.uid}", json={"banned": True})) == (
        403,
        "forbidden",
    )


@ON_BOTH_STORES
def test_console_edits_take_effect(project):
    campaign, author, *_ = create_reviewed_campaign(project)
    ((path, paragraph),) = campaign.read_paragraphs().items()
    one, two, three = (
        {key: qa[key] for key in ("id", "question", "answers", "by")} for qa in paragraph["qas"]
    )
    project.console.edit(
        path,
        {
            "qas": [
                one | {"verdict": "accepted"},
                two | {"verdict": " Rejected"},
                three | {"verdict": "rejected"},
            ]
        },
    )
    assert list(campaign.export_questions()) == [one["id"]]
    people = json.loads(project.run("users", "--campaign", campaign.name, "--json").stdout)
    assert [
        (record["accepted"], record["rejected"]) for record in people if record["email"] == author.email
    ] == [(1, 2)]
    campaign.run("check", "--repair")
    stats = project.console.get(campaign.path)["stats"]
    assert [stats[name] for name in ("items", "begun", "finished", "annotations", "annotators")] == [
        1,
        1,
        1,
        1,
        4,
    ]
    record = project.console.get(f"{campaign.path}/annotators/{project.get_pseudonym(author)}")
    assert (record["counts"]["annotations"], record["marks"]["rejected"]) == (3, 2)

    project.console.edit(f"users/{author.uid}", {"role": "Admin"})
    expect_success(author.get(campaign.admin_api))
    project.console.edit(f"users/{author.uid}", {"banned": True})
    assert get_error(author.get(campaign.admin_api)) == (403, "banned")


def test_class_list_includes_absent_members_and_escapes_formulas(project):
    worker, absent = project.sign_up(), f"{secrets.token_hex(4)}@uoa.gr"
    project.console.edit(f"users/{worker.uid}", {"first_name": '=HYPERLINK("x")', "last_name": "Δοκιμή, Β"})
    campaign = Campaign(project, make_passages(1), members=[worker.email, absent])
    campaign.do_task(worker)
    rows = csv.DictReader(project.run("users", "--campaign", campaign.name, "--csv").stdout.splitlines())
    assert {row["email"]: [row["first_name"], row["last_name"], row["submitted"]] for row in rows} == {
        worker.email: ['\'=HYPERLINK("x")', "Δοκιμή, Β", "3"],
        absent: ["", "", "0"],
    }


@ON_BOTH_STORES
def test_hall_of_fame_names_only_opted_in_users(project):
    campaign, anonymous, named = Campaign(project, make_passages(3)), project.sign_up(), project.sign_up()
    (project.console.edit(f"users/{named.uid}", {"first_name": "Α", "last_name": "Β", "show_name": True}))
    campaign.claim(anonymous)
    campaign.do_all_tasks(named)
    campaign.do_task(anonymous)
    hall = expect_success(anonymous.get(f"{campaign.api}/hall-of-fame"))
    assert [(record["place"], record["name"], record["annotations"]) for record in hall["leaders"]] == [
        (1, "Α Β", 6),
        (2, None, 3),
    ]
    assert hall["you"]["place"] == 2
