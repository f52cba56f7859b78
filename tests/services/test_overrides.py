"""Admins' overrides and stale requests, console edits, and search."""

import secrets

import pytest

from tests.harness import judge
from tests.harness.admin import edit_item, get_item, get_people, search_items
from tests.harness.campaigns import (
    WRITE_ONLY,
    Campaign,
    get_error,
    get_item_id,
    make_answer_response,
    make_passages,
    make_review_response,
)
from tests.harness.natural import (
    ARTICLES,
    CONSTRUCTION_QUESTION,
    NaturalCampaign,
    make_article_rows,
    make_span_label,
)
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES

REWORDED = "Ποια είναι ακριβώς η λέξη 0;"


def reword_first_question(task):
    first, *others = make_review_response(task)["reviews"]
    return {"reviews": [first | {"verdict": "corrected", "question": REWORDED}, *others]}


def create_reworded_campaign(project):
    """Return a campaign whose first question was answered, reworded and answered again; and its ids."""
    campaign = Campaign(project, make_passages(1), split="dev", additional_answers=1)
    campaign.do_task(project.sign_up())
    campaign.do_task(project.sign_up())
    task = campaign.do_task(project.sign_up(role="reviewer"), reword_first_question)
    campaign.second_answerer = project.sign_up()
    campaign.do_task(campaign.second_answerer)
    return campaign, get_item_id(task), task["questions"][0]["id"]


@pytest.mark.parametrize("source", ["site", "console"])
def test_clearing_a_verdict_returns_the_authors_version(project, admin, source):
    campaign, item_id, question_id = create_reworded_campaign(project)
    assert campaign.export_questions()[question_id]["question"] == REWORDED
    if source == "site":
        edit_item(campaign, admin, item_id, "ruling", id=question_id, verdict=None)
    else:
        ((path, paragraph),) = campaign.read_paragraphs().items()
        project.console.edit(path, {"qas": [paragraph["qas"][0] | {"verdict": ""}, *paragraph["qas"][1:]]})
    question = campaign.export_questions()[question_id]
    assert (question["question"], len(question["answers"])) == ("Ποια είναι η λέξη 0;", 2)
    (stored,) = expect_success(campaign.second_answerer.get("/api/me/data"))["responses"]
    assert [answer["id"] for answer in stored["response"]["answers"]] == [question_id]
    assert get_item(campaign, admin, item_id)["stage"] == "review"
    campaign.run("check")


@pytest.mark.parametrize("verdict", ["restored", "accepted"])
def test_restoring_returns_the_previous_verdict(project, admin, verdict):
    campaign, item_id, question_id = create_reworded_campaign(project)
    edit_item(campaign, admin, item_id, "ruling", id=question_id, verdict="rejected", reason="Ασαφής")
    question = edit_item(campaign, admin, item_id, "ruling", id=question_id, verdict=verdict)["content"][
        "qas"
    ][0]
    assert (question["verdict"], question["question"]) == ("corrected", REWORDED)


def test_restoring_an_unreviewed_question_leaves_it_unreviewed(project, admin):
    campaign = Campaign(project, make_passages(1), **WRITE_ONLY)
    item_id, (question_id, *_) = get_item_id(campaign.do_task(project.sign_up())), campaign.export_questions()
    edit_item(campaign, admin, item_id, "ruling", id=question_id, verdict="rejected", reason="Ασαφής")
    detail = edit_item(campaign, admin, item_id, "ruling", id=question_id, verdict="restored")
    assert "verdict" not in detail["content"]["qas"][0]


def test_reworded_question_is_answered_again_after_the_stage_was_closed(project):
    campaign = Campaign(project, make_passages(1), split="dev")
    campaign.do_task(project.sign_up())
    campaign.do_task(project.sign_up())
    campaign.run("close", "--stage", "answer", "--all")
    campaign.do_task(project.sign_up(role="reviewer"), reword_first_question)
    assert campaign.run_json("status")["finished"] == 0
    assert REWORDED in [
        question["question"]
        for question in campaign.do_task(project.sign_up(), make_answer_response)["questions"]
    ]


def test_correction_drops_the_labels_that_disagree_by_default(project, admin):
    campaign, reviewer = (
        NaturalCampaign(project, make_article_rows(ARTICLES)[:1], split="dev", review_share=1),
        project.sign_up(role="reviewer"),
    )
    campaign.submit_question(project.sign_up(), CONSTRUCTION_QUESTION)
    campaign.retrieve()
    labellers = [project.sign_up() for _ in range(3)]
    for person in labellers:
        campaign.submit_label(person, "πέτρα")

    def correct(task):
        return {
            "verdict": "corrected",
            "label": make_span_label(expect_success(campaign.get_article(reviewer, task)), "1884"),
        }

    item_id = get_item_id(campaign.do_task(reviewer, correct))
    assert len(campaign.export_records()[0]["dev"][0]["annotations"]) == 1
    feedback = expect_success(labellers[0].get(f"{campaign.api}/feedback"))
    assert (feedback["accepted"], feedback["rejected"]) == (0, 1)

    edit_item(campaign, admin, item_id, "ruling", verdict=None)
    assert (
        edit_item(campaign, admin, item_id, "ruling", verdict="accepted")["content"]["verdict"] == "accepted"
    )
    assert len(campaign.export_records()[0]["dev"][0]["annotations"]) == 3


def test_stale_mutations_are_rejected(project, admin):
    campaign, person = Campaign(project, make_passages(1), split="dev"), project.sign_up()
    item_id = get_item_id(campaign.do_task(person))
    account = next(
        a for a in expect_success(admin.get("/api/admin/accounts"))["accounts"] if a["uid"] == person.uid
    )
    requests = [
        ("POST", f"{campaign.admin_api}/items/{item_id}/close", None, get_item(campaign, admin, item_id)),
        (
            "PUT",
            f"{campaign.admin_api}/state",
            {"state": "paused"},
            expect_success(admin.get(campaign.admin_api)),
        ),
        ("PUT", f"/api/admin/accounts/{person.uid}", {"banned": True}, account),
    ]
    for method, route, body, shown in requests:
        replies = [
            admin.request(method, route, json=body, params={"expected": shown.get("version")})
            for _ in range(2)
        ]
        assert [reply.status_code for reply in replies] == [200, 409]
        assert get_error(replies[1]) == (409, "state_changed")
    assert get_item(campaign, admin, item_id)["closed"] == ["answer"]


def test_stale_resume_does_not_lift_a_second_pause(project, admin):
    rows = judge.make_items(range(100)) + judge.make_gold_items(range(1000, 1020))
    campaign, spammer = (
        judge.create_judge_campaign(project, rows, gold_share=0.5, gold_least=2),
        project.sign_up(),
    )
    route = f"{campaign.admin_api}/people/{project.get_pseudonym(spammer)}/resume"
    judge.submit_tasks(campaign, spammer, judge.create_judge_responder(0), 50)
    expected = {"expected": get_people(campaign, admin)[spammer.email].get("version")}
    expect_success(admin.post(route, params=expected))
    judge.submit_tasks(campaign, spammer, judge.create_judge_responder(0), 50)
    assert admin.post(route, params=expected).status_code == 409


@pytest.mark.parametrize("action", ["open", "recount"])
def test_console_verdict_is_repaired_from_the_site(project, admin, action):
    campaign, author = Campaign(project, make_passages(1), **WRITE_ONLY), project.sign_up()
    item_id = get_item_id(campaign.do_task(author))
    ((path, paragraph),) = campaign.read_paragraphs().items()
    project.console.edit(
        path, {"qas": [paragraph["qas"][0] | {"verdict": "rejected"}, *paragraph["qas"][1:]]}
    )
    if action == "open":
        get_item(campaign, admin, item_id)
    else:
        assert expect_success(admin.post(f"{campaign.admin_api}/recount")) == {"repaired": 1, "next": None}
    assert expect_success(author.get(f"{campaign.api}/feedback"))["rejected"] == 1
    assert expect_success(admin.get(campaign.admin_api))["progress"]["annotations"] == 2
    campaign.run("check")


@ON_BOTH_STORES
def test_search_finds_untouched_items_unspaced_text_and_authors(project, admin):
    campaign, author, name = (
        Campaign(project, make_passages(1), **WRITE_ONLY),
        project.sign_up(),
        f"Ν{secrets.token_hex(4)}",
    )
    project.console.edit(f"users/{author.uid}", {"first_name": name, "last_name": "Δοκιμή"})
    written_id = get_item_id(campaign.do_task(author))
    answers = [{"text": "1999年", "answer_start": 8}]
    campaign.import_rows(
        [{"id": "q1", "context": "国家大剧院开工于1999年。", "question": "何时？", "answers": answers}]
    )
    campaign.import_rows(
        [{"context": f"Το γεφύρι {number} στέκει ακόμη."} for number in range(300)], "--split", "test"
    )

    (chinese_id,) = search_items(campaign, admin, "剧院")
    assert search_items(campaign, admin, "1999") == [chinese_id]
    assert search_items(campaign, admin, "院剧") == search_items(campaign, admin, "γεφ") == []
    assert len(search_items(campaign, admin, "ΓΕΦΥΡΙ 299 at:write in:test")) == 1
    assert search_items(campaign, admin, f"{name} φάρος") == [written_id]
    edit_item(campaign, admin, chinese_id, "ruling", id="q1", verdict="rejected", reason="Ασαφής")
    assert search_items(campaign, admin, "is:rejected") == [chinese_id]
