"""Gold, the accuracy floor, the quiz and balanced assignment, which several kinds share."""

from collections import Counter
from itertools import groupby

from tests.harness.campaigns import get_error, get_item_id
from tests.harness.judge import (
    create_fixed_responder,
    create_judge_campaign,
    create_judge_responder,
    make_gold_items,
    make_items,
    parse_number,
    read_stored_items,
    submit_tasks,
)
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES


def list_numbers(tasks):
    return [parse_number(task["context"]) for task in tasks]


def test_gold_is_indistinguishable_and_excluded_from_totals(project):
    campaign = create_judge_campaign(
        project,
        make_items(range(40)) + make_gold_items(range(100, 130), explanation="ΜΥΣΤΙΚΟ"),
        gold_share=0.5,
    )
    person, shapes, seen = project.sign_up(), {True: set(), False: set()}, []
    tasks = campaign.claim(person)
    while tasks:
        task = tasks[0]
        reply = expect_success(campaign.send(person, task, create_judge_responder()(task)))
        again = expect_success(campaign.send(person, task, create_judge_responder()(task), "amend"))
        seen += list_numbers([task])
        shown = {name: value for name, value in task.items() if name not in ("id", "context")}
        shapes[seen[-1] >= 100].add(
            str((sorted(shown.items()), len(task["id"]), reply["outcome"], again["outcome"]))
        )
        assert reply["counts"]["annotations"] == len(seen)
        tasks = again["tasks"]

    assert shapes[True] == shapes[False]
    assert len(seen) == len(set(seen)) > 50
    for path in (campaign.api, f"{campaign.api}/feedback", "/api/me", "/api/me/data", "/api/project"):
        text = person.get(path).text
        assert not any(sign in text for sign in ("ΜΥΣΤΙΚΟ", "gold:", "gold_right", '"gold"')), path
    status = campaign.run_json("status")
    assert (status["items"], status["annotations"]) == (40, 40)
    campaign.run("check")


def test_accuracy_below_floor_pauses_until_resume(project):
    campaign = create_judge_campaign(
        project, make_items(range(90)) + make_gold_items(range(100, 130)), gold_share=0.5, gold_least=3
    )
    careless, unsure, admin = project.sign_up(), project.sign_up(), project.sign_up(role="admin")
    done = submit_tasks(campaign, careless, create_judge_responder(0), 90)
    assert sum(number >= 100 for number in list_numbers(done)) == 3
    assert get_error(careless.post(f"{campaign.api}/claim")) == (403, "paused")
    assert get_error(campaign.send(careless, done[-1], create_fixed_responder("yes")(None), "amend")) == (
        403,
        "paused",
    )
    assert (
        sum(
            number >= 100
            for number in list_numbers(submit_tasks(campaign, unsure, create_fixed_responder(None), 90))
        )
        == 3
    )

    assert careless.email in campaign.run("status").stdout
    assert [person["stopped"] for person in campaign.run_json("status")["stopped"]] == ["paused"] * 2
    people = {record["email"]: record for record in expect_success(admin.get(campaign.admin_api))["people"]}
    assert [(people[p.email]["accuracy"], people[p.email]["stopped"]) for p in (careless, unsure)] == [
        (0, "paused"),
        (None, "paused"),
    ]
    expect_success(admin.post(f"{campaign.admin_api}/people/{project.get_pseudonym(careless)}/resume"))
    assert len(submit_tasks(campaign, careless, create_judge_responder(), 20)) == 20
    campaign.run("check")


def test_correcting_gold_lifts_pause(project):
    wrong = [record | {"gold": "no"} for record in make_items(range(100, 140, 2))]
    campaign, person = (
        create_judge_campaign(project, make_items(range(60)) + wrong, gold_share=0.5, gold_least=2),
        project.sign_up(),
    )
    submit_tasks(campaign, person, create_judge_responder(), 80)
    assert get_error(person.post(f"{campaign.api}/claim")) == (403, "paused")
    campaign.import_rows(make_gold_items(range(100, 140, 2)))
    assert campaign.claim(person)
    campaign.run("check")


@ON_BOTH_STORES
def test_quiz_explains_answers_and_allows_second_attempt(project):
    quiz = make_gold_items(range(200, 206), quiz="yes", explanation="Δες το τελευταίο ψηφίο.")
    campaign = create_judge_campaign(project, make_items(range(20)) + quiz, quiz_length=3)
    learner, failing, admin = project.sign_up(), project.sign_up(), project.sign_up(role="admin")

    def take_quiz(person, respond):
        asked = expect_success(person.get(f"{campaign.api}/quiz"))
        assert "ψηφίο" not in str(asked)
        body = {"attempt": asked["attempt"], "responses": {t["id"]: respond(t) for t in asked["tasks"]}}
        return asked["tasks"], expect_success(person.post(f"{campaign.api}/quiz", json=body))

    assert get_error(learner.post(f"{campaign.api}/claim")) == (403, "quiz_first")
    first, failed = take_quiz(learner, create_fixed_responder(None))
    assert (failed["score"], failed["passed"], failed["tries_left"]) == (0, False, 1)
    assert [(record["solution"], record["explanation"]) for record in failed["lessons"]] == [
        (create_judge_responder()(task)["answers"]["label"], "Δες το τελευταίο ψηφίο.") for task in first
    ]
    copied = {"attempt": 0, "responses": {task["id"]: create_judge_responder()(task) for task in first}}
    assert not expect_success(learner.post(f"{campaign.api}/quiz", json=copied))["passed"]
    assert get_error(learner.post(f"{campaign.api}/quiz", json=copied | {"attempt": 1})) == (
        409,
        "quiz_changed",
    )
    assert get_error(campaign.send(learner, first[0], create_fixed_responder("yes")(None))) == (
        403,
        "task_not_yours",
    )
    second, passed = take_quiz(learner, create_judge_responder())
    assert passed["passed"]
    assert sorted(list_numbers(first + second)) == list(range(200, 206))
    assert sorted(list_numbers(campaign.do_all_tasks(learner, create_judge_responder()))) == list(range(20))

    assert [take_quiz(failing, create_judge_responder(0))[1]["tries_left"] for _ in range(2)] == [1, 0]
    assert get_error(failing.get(f"{campaign.api}/quiz")) == (403, "quiz_failed")
    expect_success(admin.post(f"{campaign.admin_api}/people/{project.get_pseudonym(failing)}/resume"))
    assert take_quiz(failing, create_judge_responder())[1]["passed"]


@ON_BOTH_STORES
def test_responses_are_balanced_across_items(project):
    campaign = create_judge_campaign(project, make_items(range(230)))
    people = [project.sign_up() for _ in range(3)]
    for person, count in zip(people, (70, 110, 90), strict=True):
        submit_tasks(campaign, person, create_judge_responder(), count)
    held = {get_item_id(task) for person in people for task in campaign.claim(person)}
    documents = {
        path.rpartition("/")[2]: record
        for path, record in campaign.read_documents().items()
        if "/items/" in path
    }
    answers = Counter(
        len(record.get("judgements", [])) for key, record in documents.items() if key not in held
    )
    assert answers.keys() == {1, 2}


def test_similar_items_are_served_together(project):
    campaign = create_judge_campaign(
        project, [row for n in range(36) for row in make_items([n], group=f"g{n % 3}")], answers=1
    )
    done = list_numbers(campaign.do_all_tasks(project.sign_up(), create_judge_responder()))
    assert [len(list(run)) for _, run in groupby(done, lambda number: number % 3)] == [12, 12, 12]


def test_cap_includes_leased_tasks(project):
    campaign = create_judge_campaign(
        project, make_items(range(40)) + make_gold_items(range(100, 110)), caps={"judge": 4}
    )
    assert len(campaign.do_all_tasks(project.sign_up(), create_judge_responder())) == 4


def test_deleted_gold_item_does_not_block_claims(project):
    campaign = create_judge_campaign(project, make_items(range(12)) + make_gold_items([100]), gold_share=0.5)
    project.console.delete(
        next(path for path, record in campaign.read_documents().items() if "gold" in record)
    )
    assert sorted(list_numbers(campaign.do_all_tasks(project.sign_up(), create_judge_responder()))) == list(
        range(12)
    )
    assert len(read_stored_items(campaign)) == 12
