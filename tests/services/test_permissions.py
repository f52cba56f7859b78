"""Pauses, caps, bans, membership and a closed state hold for every order of requests."""

import pytest

from tests.harness import bws, spans
from tests.harness.admin import get_people, resume_person, set_aside, set_state
from tests.harness.campaigns import (
    WRITE_ONLY,
    Campaign,
    get_error,
    get_item_id,
    make_passages,
)
from tests.harness.judge import (
    create_fixed_responder,
    create_judge_campaign,
    create_judge_responder,
    make_gold_items,
    make_items,
    parse_number,
    read_csv_rows,
    submit_tasks,
)
from tests.harness.people import expect_success


def get_claim_error(campaign, person):
    reply = person.post(f"{campaign.api}/claim")
    return None if reply.is_success else reply.json()["error"]["code"]


def count_gold(tasks):
    return sum(parse_number(task["context"]) >= 1000 for task in tasks)


def create_campaign_with_gold(project, gold_count=10, **settings):
    return create_judge_campaign(
        project,
        make_items(range(200)) + make_gold_items(range(1000, 1000 + gold_count)),
        gold_share=0.5,
        **settings,
    )


def skip_tasks(campaign, person, count, action="skip"):
    skipped, tasks = [], campaign.claim(person)
    while tasks and len(skipped) < count:
        skipped.append(tasks[0])
        tasks = expect_success(campaign.send(person, tasks[0], {}, action))["tasks"]
    return skipped


@pytest.mark.parametrize("kind", ["judge", "bws"])
def test_set_aside_keeps_pause_until_resume(project, admin, kind):
    if kind == "judge":
        campaign, respond = create_campaign_with_gold(project), create_judge_responder(0)
    else:
        gold_rows = [bws.make_gold_tuple(n + 3, n + 2, n + 1, n) for n in range(1000, 1100, 10)]
        campaign = bws.create_bws_campaign(project, bws.make_texts(range(120)), gold_share=0.5)
        campaign.import_rows(gold_rows)

        def respond(task):
            picks = bws.create_bws_responder(noise=0)(task)
            return {"best": picks["worst"], "worst": picks["best"]}

    spammer = project.sign_up()
    submit_tasks(campaign, spammer, respond, 100)
    assert get_claim_error(campaign, spammer) == "paused"
    set_aside(campaign, admin, spammer)
    assert get_claim_error(campaign, spammer) == "paused"
    assert get_people(campaign, admin)[spammer.email]["counts"]["annotations"] == 0
    resume_person(campaign, admin, spammer)
    assert campaign.claim(spammer)
    campaign.run("check")


def test_expired_leases_do_not_use_up_gold(project, clock):
    campaign, spammer = create_campaign_with_gold(project), project.sign_up()
    for _ in range(12):
        campaign.claim(spammer)
        clock.advance(minutes=31)
    assert count_gold(submit_tasks(campaign, spammer, create_judge_responder(0), 150)) == 8
    assert get_claim_error(campaign, spammer) == "paused"


@pytest.mark.parametrize("submits_skipped", [False, True])
def test_skips_do_not_use_up_gold(project, submits_skipped):
    campaign, spammer = create_campaign_with_gold(project), project.sign_up()
    skipped = skip_tasks(campaign, spammer, 80)
    # An item that was served again at once would be recognisable as gold.
    assert count_gold(skipped) == len({task["id"] for task in skipped if count_gold([task])}) == 10
    assert not any(task["skipped"] for task in campaign.claim(spammer))
    if submits_skipped:
        for task in skipped:
            expect_success(campaign.send(spammer, task, create_judge_responder(0)(task)))
    else:
        submit_tasks(campaign, spammer, create_judge_responder(0), 100)
    assert get_claim_error(campaign, spammer) == "paused"


def test_skipping_gold_twice_pauses(project):
    campaign, spammer = create_campaign_with_gold(project, gold_count=5), project.sign_up()
    tasks = campaign.claim(spammer)
    while tasks:
        action, body = (
            ("skip", {}) if count_gold(tasks[:1]) else ("submit", create_judge_responder(0)(tasks[0]))
        )
        tasks = expect_success(campaign.send(spammer, tasks[0], body, action))["tasks"]
    assert get_claim_error(campaign, spammer) == "paused"


def test_personal_data_order_does_not_reveal_gold(project):
    campaign, person = create_campaign_with_gold(project), project.sign_up()
    done = submit_tasks(campaign, person, create_judge_responder(), 30)
    assert [record["item"] for record in expect_success(person.get("/api/me/data"))["responses"]] == list(
        map(get_item_id, done)
    )


def test_more_gold_raises_minimum_for_unpaused_annotator(project):
    campaign, person = create_campaign_with_gold(project, gold_count=1), project.sign_up()
    assert count_gold(submit_tasks(campaign, person, create_judge_responder(), 30)) == 1
    campaign.import_rows(make_gold_items(range(1001, 1020)))
    assert count_gold(submit_tasks(campaign, person, create_judge_responder(0), 100)) == 7


def test_imported_spans_are_validated_against_new_labels(project):
    (row,) = spans.make_span_texts([1])
    campaign = spans.SpansCampaign(
        project, [row | {"spans": spans.make_file_spans(row["text"], {"Λέσβο": "LOC"})}]
    )
    campaign.configure(labels=["PLACE"])
    assert campaign.run("publish", check=False).returncode == 1
    campaign.run("publish", "--force", check=False)
    assert [problem["repairable"] for problem in campaign.run_json("check", check=False)["problems"]] == [
        False
    ]


def test_admin_cannot_ban_own_tagged_address(project, admin):
    alias = project.sign_up(admin.email.replace("@", "+test@"))
    assert get_error(admin.put(f"/api/admin/accounts/{alias.uid}", json={"banned": True})) == (
        403,
        "forbidden",
    )


def test_reporting_most_gold_pauses(project):
    campaign, spammer = create_campaign_with_gold(project), project.sign_up()
    assert count_gold(skip_tasks(campaign, spammer, 150, "report")) == 8
    assert get_claim_error(campaign, spammer) == "paused"


def test_floor_applies_once_all_gold_is_answered(project):
    campaign, spammer, careful = (
        create_judge_campaign(project, make_items(range(200)), gold_share=0.5),
        project.sign_up(),
        project.sign_up(),
    )
    assert campaign.import_rows(make_gold_items(range(1000, 1005))).get("gold_shortfall") == 3
    assert count_gold(submit_tasks(campaign, spammer, create_judge_responder(0), 150)) == 5
    assert get_claim_error(campaign, spammer) == "paused"
    assert len(submit_tasks(campaign, careful, create_judge_responder(), 40)) == 40
    assert "gold_shortfall" not in campaign.import_rows(make_gold_items(range(1005, 1020)))
    assert get_claim_error(campaign, spammer) == "paused"


def test_responses_sent_while_paused_are_surplus_and_do_not_lift_the_pause(project):
    campaign, spammer = (
        create_campaign_with_gold(project, gold_count=40, gold_least=2, gold_floor=0.1),
        project.sign_up(),
    )
    tasks = campaign.claim(spammer)
    while reply_tasks := expect_success(
        campaign.send(spammer, tasks[0], create_judge_responder(0)(tasks[0]))
    )["tasks"]:
        tasks = reply_tasks
    outcomes = [
        expect_success(campaign.send(spammer, task, create_judge_responder()(task)))["outcome"]
        for task in tasks[1:]
    ]
    assert set(outcomes) == {"surplus"}
    assert get_claim_error(campaign, spammer) == "paused"


def test_abstentions_neither_fill_the_quota_nor_rank(project):
    campaign, abstainer = create_judge_campaign(project, make_items([2])), project.sign_up()
    campaign.do_task(abstainer, create_fixed_responder(None))
    for _ in range(3):
        campaign.do_task(project.sign_up(), create_judge_responder())
    assert campaign.claim(project.sign_up()) == []
    campaign.export()
    assert [
        (row["label"], float(row["confidence"])) for row in read_csv_rows(campaign.out / "decisions.csv")
    ] == [("yes", 1)]
    hall = expect_success(abstainer.get(f"{campaign.api}/hall-of-fame"))
    assert (len(hall["leaders"]), hall["you"]) == (3, None)


def test_abstentions_are_replaced_up_to_a_bound(project):
    campaign = create_judge_campaign(project, make_items([2]), answers=2)
    for _ in range(4):
        campaign.do_task(project.sign_up(), create_fixed_responder(None))
    assert campaign.run_json("status")["stages"] == {"judge": 0, "review": 1}


def test_gold_is_validated_against_new_settings(project):
    campaign = create_judge_campaign(
        project, make_items(range(30)) + make_gold_items(range(1000, 1010)), gold_share=0.5, answers=1
    )
    campaign.configure(questions=[{"choices": ["even", "odd"]}])
    assert campaign.run("publish", check=False).returncode == 1
    assert project.console.get(campaign.path)["settings"]["questions"][0]["choices"] == ["yes", "no"]

    campaign.run("publish", "--force", check=False)
    assert [problem["repairable"] for problem in campaign.run_json("check", check=False)["problems"]] == [
        False
    ] * 10

    def respond(task):
        return create_fixed_responder("odd" if parse_number(task["context"]) % 2 else "even")(task)

    person = project.sign_up()
    assert count_gold(submit_tasks(campaign, person, respond, 15)) == 0
    campaign.export()
    assert {row["label"] for row in read_csv_rows(campaign.out / "decisions.csv")} <= {"even", "odd"}

    campaign.import_rows(
        [row | {"gold": "odd" if n % 2 else "even"} for n, row in enumerate(make_items(range(1000, 1010)))]
    )
    campaign.run("check")


@pytest.mark.parametrize("state", ["open", "closed"])
def test_responses_to_skipped_tasks_are_surplus(project, admin, state):
    campaign, person = (
        Campaign(project, make_passages(60), caps={"write": 3}, **WRITE_ONLY),
        project.sign_up(),
    )
    skipped = skip_tasks(campaign, person, 10)
    set_state(campaign, admin, state)
    assert {expect_success(campaign.send(person, task))["outcome"] for task in skipped} == {"surplus"}
    assert campaign.export_questions() == {}


def test_late_responses_count_up_to_the_cap_and_not_after_closing(project, admin, clock):
    campaign = Campaign(project, make_passages(60), caps={"write": 3}, **WRITE_ONLY)
    person, other, issued = project.sign_up(), project.sign_up(), {}
    while len(issued) < 6:
        issued |= {task["id"]: task for task in campaign.claim(person)}
        clock.advance(minutes=31)
    outcomes = [expect_success(campaign.send(person, task))["outcome"] for task in issued.values()]
    assert 0 < outcomes.count("counted") <= 3

    late_task, *_ = campaign.claim(other)
    clock.advance(minutes=31)
    set_state(campaign, admin, "closed")
    assert expect_success(campaign.send(other, late_task))["outcome"] == "surplus"


def test_set_aside_does_not_lift_a_cap(project, admin):
    campaign, person = (
        Campaign(project, make_passages(10), caps={"write": 2}, **WRITE_ONLY),
        project.sign_up(),
    )
    assert len(campaign.do_all_tasks(person)) == 2
    set_aside(campaign, admin, person)
    assert campaign.claim(person) == []


@pytest.mark.parametrize("change", ["closed", "removed"])
def test_amend_is_rejected_after_closing_or_removal(project, admin, change):
    person, campaign = project.sign_up(), create_judge_campaign(project, answers=1)
    campaign.configure({"members": [person.email]})
    campaign.import_rows(make_items(range(30)))
    first, second, *_ = campaign.claim(person)
    expect_success(campaign.send(person, first, create_fixed_responder("yes")(first)))
    if change == "closed":
        set_state(campaign, admin, "closed")
    else:
        campaign.configure({"members": []})
        campaign.run("publish")
    expected = {"closed": ("campaign_not_open", "counted"), "removed": ("not_a_member", "surplus")}[change]
    amended = campaign.send(person, first, create_fixed_responder("no")(first), "amend")
    submitted = expect_success(campaign.send(person, second, create_fixed_responder("yes")(second)))
    assert (amended.json().get("error", {}).get("code"), submitted["outcome"]) == expected
    campaign.export()
    assert {row["label"] for row in read_csv_rows(campaign.out / "decisions.csv")} == {"yes"}


def test_members_only_campaign_is_visible_to_members_alone(project, admin):
    member, outsider = project.sign_up(), project.sign_up()
    campaign = Campaign(project, make_passages(1), members=[member.email])

    def is_listed(person, **options):
        return campaign.name in person.get("/api/project", **options).text

    assert [is_listed(person) for person in (member, admin, outsider)] == [True, True, False]
    assert not is_listed(member, headers={"Authorization": ""})
    for suffix in ("", "/hall-of-fame", "/feedback", "/quiz"):
        assert get_error(outsider.get(campaign.api + suffix)) == (403, "not_a_member")
    expect_success(member.get(f"{campaign.api}/hall-of-fame"))
