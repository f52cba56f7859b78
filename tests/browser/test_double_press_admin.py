"""Each control of the admin pages that changes data acts once on a double click or double tap."""

from playwright.sync_api import expect

from tests.browser.campaigns import (
    create_asked_campaign,
)
from tests.browser.driver import DoublePressTab
from tests.harness import judge
from tests.harness.campaigns import Campaign, get_item_id
from tests.harness.people import expect_success
from tests.harness.served import wait_until

TAB_CLASS = DoublePressTab


def test_admin_controls_act_once(tab, served, person):
    name = create_asked_campaign(served, person)
    campaign, admin = Campaign(served, name=name), served.sign_up(role="admin")
    reporter = served.sign_up()
    (task,) = campaign.claim(reporter)
    expect_success(campaign.send(reporter, task, {"reason": "Κομμένο."}, "report"))
    tab.log_in(admin, f"/admin/{campaign.path}/items/{get_item_id(task)}")
    mutations = tab.record_mutations()

    def press_and_wait(target, text):
        tab.press(target, wait_between=lambda: tab.expect_text(text))

    press_and_wait("Close “Answering”", "Closed short")
    assert expect_success(admin.get(f"{campaign.admin_api}/items/{get_item_id(task)}"))["closed"] == [
        "answer"
    ]
    press_and_wait("Reopen", "Close “Answering”")
    tab.press("Dismiss reports")
    assert mutations == ["close", "reopen"]
    press_and_wait(
        tab.page.get_by_role("dialog").get_by_role("button", name="Dismiss reports"), "· dismissed"
    )
    press_and_wait("Paused", "Nobody gets new tasks")
    assert mutations == ["close", "reopen", "dismiss-reports", "state"]
    tab.press("People")
    tab.press("Set aside")
    press_and_wait("Set it all aside", "is set aside")

    mutations.clear()
    tab.open("/admin/accounts").page.get_by_role("searchbox").fill(person.email)
    press_and_wait("Ban", "Lift ban")
    assert mutations == [person.uid]
    assert person.get("/api/me").json()["error"]["code"] == "banned"
    tab.press("Lift ban", wait_between=lambda: tab.expect_no_text("Lift ban"))
    assert mutations == [person.uid] * 2
    assert person.get("/api/me").is_success

    tab.open("/profile").press(tab.page.get_by_label("Show my name"))
    wait_until(lambda: expect_success(admin.get("/api/me"))["show_name"])
    expect(tab.page.get_by_label("Show my name")).to_be_checked()


def test_resume_approve_and_recount_act_once(tab, served, person):
    rows = judge.make_items(range(20)) + judge.make_gold_items(range(100, 104))
    campaign = judge.create_judge_campaign(served, rows, gold_share=0.5, gold_least=1)
    judge.submit_tasks(campaign, person, judge.create_judge_responder(0), 20)
    returning = served.sign_up(person.email.replace("@", "+2@"))
    assert returning.post(f"/api/{campaign.path}/claim").json()["error"]["code"] == "approval_required"
    tab.log_in(served.sign_up(role="admin"), f"/admin/{campaign.path}/people")
    mutations = tab.record_mutations()
    buttons = tab.get_button("Let them go on")
    expect(buttons).to_have_count(2)
    for count in (1, 0):
        tab.press(buttons.first, wait_between=lambda count=count: expect(buttons).to_have_count(count))
    tab.press("Progress")
    tab.press("Recount", wait_between=lambda: tab.expect_text("Recounted"))
    assert mutations == ["resume", "resume", "recount"]
    assert campaign.claim(person)
    assert campaign.claim(returning)
