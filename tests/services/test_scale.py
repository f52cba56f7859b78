"""Bulk writes of large items, many respondents to one item, and concurrent repairs."""

import json

from eranos_server.services.consistency import ConsistencyCheck
from eranos_server.storage.batch_writer import write_documents
from eranos_server.storage.store import InvalidBatchError
from tests.harness import bws, judge
from tests.harness.admin import edit_item, get_item, get_people, search_items, set_aside
from tests.harness.campaigns import WRITE_ONLY, Campaign, get_item_id, make_passages
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES


def get_largest_size(campaign):
    """Return the size as JSON of the largest item or queue page."""
    documents = campaign.read_documents().items()
    return max(
        len(json.dumps(document)) for path, document in documents if "/items/" in path or "/queue/" in path
    )


def test_rejected_batch_is_split(project, monkeypatch):
    store = project.store
    commit = store.commit

    def commit_at_most_three(batch):
        if batch.write_count > 3:
            raise InvalidBatchError("an injected fault: the transaction is too big")
        commit(batch)

    monkeypatch.setattr(store, "commit", commit_at_most_three)
    paths = [f"split_test/{number}" for number in range(20)]
    assert write_documents(store, ((path, {"path": path}) for path in paths)) == 20
    assert [document.data["path"] for document in store.get(*paths)] == paths
    write_documents(store, ((path, None) for path in paths))


@ON_BOTH_STORES
def test_gold_item_does_not_grow_with_its_respondents(project, admin):
    campaign = judge.create_judge_campaign(
        project, judge.make_items(range(60)) + judge.make_gold_items([1000]), gold_share=0.5
    )
    people, sizes = [project.sign_up() for _ in range(4)], []
    for person in people:
        judge.submit_tasks(campaign, person, judge.create_judge_responder(), 30)
        sizes.append(
            len(
                json.dumps(
                    next(document for document in judge.read_stored_items(campaign) if "gold" in document)
                )
            )
        )
    assert sizes == sizes[:1] * 4

    (gold_id,) = search_items(campaign, admin, "is:gold")
    assert len(get_item(campaign, admin, gold_id)["content"]["judgements"]) == 4
    assert search_items(campaign, admin, f"is:gold by:{project.get_pseudonym(people[0])}") == [gold_id]
    assert gold_id in [
        record["item"] for record in expect_success(people[0].get("/api/me/data"))["responses"]
    ]
    campaign.run("check")


@ON_BOTH_STORES
def test_tuples_for_everyone_do_not_grow_with_their_respondents(project, admin):
    campaign = bws.create_bws_campaign(project, bws.make_texts(range(8)), annotators="everyone")
    people, sizes = [project.sign_up() for _ in range(4)], []
    for person in people:
        assert len(campaign.do_all_tasks(person, bws.create_bws_responder(noise=1))) == 8
        sizes.append(get_largest_size(campaign))
    assert sizes[-1] < 1.1 * sizes[0]

    reporter = project.sign_up()
    reported, skipped, *_ = campaign.claim(reporter)
    expect_success(campaign.send(reporter, reported, {"reason": "Διπλό"}, "report"))
    expect_success(campaign.send(reporter, skipped, {}, "skip"))
    done = campaign.do_all_tasks(reporter, bws.create_bws_responder(noise=1))
    assert (len(done), done[-1]["id"]) == (7, skipped["id"])
    assert [report["reason"] for report in campaign.run_json("status")["reports"]] == ["Διπλό"]
    assert edit_item(campaign, admin, get_item_id(reported), "dismiss-reports")["reports"][0]["dismissed"]
    set_aside(campaign, admin, people[0])
    status = campaign.run_json("status")
    assert (status["annotations"], status["reports"]) == (31, [])
    assert campaign.export()[1]["judgements"] == 31
    campaign.run("check")


def test_switching_to_and_from_everyone_keeps_all_judgements(project):
    campaign, people = (
        bws.create_bws_campaign(project, bws.make_texts(range(8)), annotators=2),
        [project.sign_up() for _ in range(4)],
    )
    for annotators, person in zip([2, "everyone", 3, "everyone"], people, strict=True):
        campaign.configure(annotators=annotators)
        campaign.run("publish")
        assert len(campaign.do_all_tasks(person, bws.create_bws_responder(noise=1))) == 8
        assert [campaign.claim(earlier) for earlier in people[: people.index(person)]] == [[]] * people.index(
            person
        )
        assert campaign.run_json("status")["finished"] == (8 if annotators == 3 else 0)
        campaign.run("check")
    assert campaign.export()[1]["judgements"] == 32


def test_team_is_too_small_after_switching_from_everyone(project):
    campaign, person = bws.create_bws_campaign(project, annotators="everyone"), project.sign_up()
    campaign.configure({"members": [person.email]})
    campaign.import_rows(bws.make_texts(range(8)))
    campaign.do_all_tasks(person, bws.create_bws_responder(noise=1))
    campaign.configure(annotators=2)
    campaign.run("publish")
    assert campaign.run_json("status")["stuck"] == {"compare": 8}
    before = campaign.read_documents()
    assert campaign.claim(person) == []
    assert [
        path for path in before if "/participations/" in path and path not in campaign.read_documents()
    ] == []


def test_deleted_participation_is_found_and_repaired(project):
    campaign = bws.create_bws_campaign(project, bws.make_texts(range(8)), annotators="everyone")
    campaign.do_all_tasks(project.sign_up(), bws.create_bws_responder(noise=1))
    project.console.delete(next(path for path in campaign.read_documents() if "/participations/" in path))
    assert campaign.run_json("check", "--repair")["problems"]
    campaign.run("check")
    assert campaign.run_json("status")["annotations"] == 7


def test_concurrent_repairs_apply_a_correction_once(project, admin):
    campaign, person = Campaign(project, make_passages(1), **WRITE_ONLY), project.sign_up()
    campaign.do_task(person)
    project.console.edit(
        f"{campaign.path}/annotators/{project.get_pseudonym(person)}", {"counts.annotations": 103}
    )
    project.console.edit(campaign.path, {"stock.items": 50})
    for check in [ConsistencyCheck(project.store, campaign.name) for _ in range(2)]:
        check.repair()
    assert get_people(campaign, admin)[person.email]["counts"]["annotations"] == 3
    assert campaign.run_json("status")["items"] == 1


def test_listing_a_campaigns_users_writes_nothing(project):
    campaign = Campaign(project, make_passages(1), **WRITE_ONLY)
    campaign.do_task(project.sign_up())
    ((path, paragraph),) = campaign.read_paragraphs().items()
    project.console.edit(path, {"qas": [question | {"verdict": "rejected"} for question in paragraph["qas"]]})
    before = campaign.read_documents()
    (row,) = json.loads(project.run("users", "--campaign", campaign.name, "--json").stdout)
    assert (row["rejected"], campaign.read_documents()) == (3, before)
