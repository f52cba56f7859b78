"""Operations on accounts that involve Firebase Auth: roles, bans and erasure."""

import json
import secrets

import pytest

from tests.harness.admin import get_item, resume_person, set_aside
from tests.harness.campaigns import WRITE_ONLY, Campaign, get_error, get_item_id, make_passages
from tests.harness.judge import create_judge_campaign, create_judge_responder, make_items
from tests.harness.people import expect_success


def test_users_command_verifies_sets_role_and_bans(served):
    person = served.sign_up(verified=False)
    served.run("users", "verify", person.email.upper())
    served.run("users", "role", person.email, "reviewer")
    person.sign_in()
    assert (
        expect_success(person.put("/api/me", json={"first_name": "Α", "last_name": "Β", "consent": True}))[
            "role"
        ]
        == "reviewer"
    )
    served.run("users", "ban", person.email)
    assert get_error(person.get("/api/me")) == (403, "banned")
    assert [line.split()[1:] for line in served.run("users").stdout.splitlines() if person.email in line] == [
        ["Α", "Β", "reviewer", "yes", "yes", "no"]
    ]
    assert "a@uoa.example" in served.run("users", "ban", "a@uoa.example", check=False).stderr


@pytest.mark.parametrize("banned", [False, True])
def test_erasure_keeps_responses_and_removes_personal_data(served, banned):
    person, name = served.sign_up(), f"Όνομα{secrets.token_hex(4)}"
    profile = {"first_name": name, "last_name": name, "consent": True, "show_name": True}
    expect_success(person.put("/api/me", json=profile))
    campaign = Campaign(served, make_passages(30), members=[person.email])
    campaign.do_task(person)

    def find_personal_data():
        everything = json.dumps(served.console.read_subtree(), ensure_ascii=False)
        return [value for value in (person.uid, person.email, name) if value in everything]

    assert len(find_personal_data()) == 3
    if banned:
        served.run("users", "ban", person.email)
        served.run("users", "erase", person.email)
    else:
        expect_success(person.delete("/api/me"))
    assert find_personal_data() == []
    assert "users" not in served.console.call_auth(":lookup", localId=[person.uid])
    assert person.put("/api/me", json=profile).status_code == 401
    assert len(campaign.export_questions()) == 3

    again = served.sign_up(person.email, profile=False)
    assert again.put("/api/me", json=profile).status_code == (403 if banned else 200)
    if banned:
        assert find_personal_data() == []
        served.run("users", "unban", person.email)
        expect_success(again.put("/api/me", json=profile))


PROFILE = {"first_name": "Test", "last_name": "Annotator", "consent": True}


@pytest.mark.parametrize("way", ["erased", "deleted in Auth", "tagged"])
def test_returning_address_needs_approval_where_it_worked(served, admin, way):
    campaign, untouched, person = (
        create_judge_campaign(served, make_items([2])),
        create_judge_campaign(served, make_items([2])),
        served.sign_up(),
    )
    campaign.do_task(person, create_judge_responder())
    pseudonym, email = served.get_pseudonym(person), person.email
    if way == "erased":
        expect_success(person.delete("/api/me"))
    elif way == "deleted in Auth":
        expect_success(served.call_auth_api("delete", idToken=person.token))
    else:
        email = email.replace("@", "+2@")
    returning = served.sign_up(email)
    assert get_error(returning.post(f"{campaign.api}/claim")) == (403, "approval_required")
    assert untouched.claim(returning)
    hashes = {path: fields for path, fields in campaign.read_documents().items() if "/addresses/" in path}
    assert list(hashes.values()) == [{}]
    assert pseudonym not in json.dumps(hashes)
    if way == "erased":
        paths = [*hashes, f"{campaign.path}/annotators/{pseudonym}"]
        assert len(set(map(served.console.get_create_time, paths))) == 2

    people = expect_success(admin.get(campaign.admin_api))["people"]
    assert [person["email"] for person in people if person["stopped"] == "approval_required"] == [email]
    resume_person(campaign, admin, returning)
    assert campaign.claim(returning)


@pytest.mark.parametrize("is_erased", [False, True])
def test_ban_covers_tagged_addresses(served, is_erased):
    name = secrets.token_hex(4)
    earlier, person = served.sign_up(f"{name}+1@uoa.gr"), served.sign_up(f"{name}@uoa.gr")
    served.run("users", "ban", person.email)
    assert earlier.get("/api/me").status_code == 403
    for account in (earlier, person) if is_erased else ():
        served.run("users", "erase", account.email)
    later = served.sign_up(f"{name}+2@uoa.gr", profile=False)
    assert get_error(later.put("/api/me", json=PROFILE)) == (403, "banned")
    served.run("users", "unban", person.email)
    expect_success(later.put("/api/me", json=PROFILE))


@pytest.mark.parametrize("action", ["ban on the site", "ban", "erase", "set aside"])
def test_removing_a_person_releases_leases_and_dismisses_reports(served, sign_up, admin, action):
    campaign, spammer = Campaign(served, make_passages(2), **WRITE_ONLY), sign_up()
    (reported,) = campaign.claim(spammer)
    (held,) = expect_success(campaign.send(spammer, reported, {"reason": "spam"}, "report"))["tasks"]
    if action == "ban on the site":
        expect_success(admin.put(f"/api/admin/accounts/{spammer.uid}", json={"banned": True}))
    elif action == "set aside":
        set_aside(campaign, admin, spammer)
        assert get_item(campaign, admin, get_item_id(held))["leases"] == []
    else:
        served.run("users", action, spammer.email)
    assert campaign.run_json("status")["reports"] == []
    assert len(campaign.do_all_tasks(sign_up())) == 2
    assert campaign.run_json("status")["finished"] == 2
    campaign.run("check")
