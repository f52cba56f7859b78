from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.campaigns import (
    claim_task,
    create_answered_campaign,
    create_asked_campaign,
    create_passages,
    create_qa_campaign,
    submit_pairs,
    submit_response,
)
from tests.browser.driver import mouse_only, touch_only
from tests.harness.campaigns import Campaign, get_item_id
from tests.harness.people import expect_success
from tests.harness.served import wait_until


def find_row(tab, text):
    return tab.page.locator("tbody tr").filter(has_text=text)


@mouse_only
def test_non_admin_loads_no_admin_page_or_chunk(tab, served):
    requested_urls = []
    tab.page.on("request", lambda request: requested_urls.append(request.url))
    tab.log_in(served.sign_up(role="reviewer"), "/admin/accounts").expect_text("Your account is not allowed")
    expect(tab.page.get_by_role("link", name="Admin")).to_have_count(0)
    assert not [url for url in requested_urls if "/assets/Admin" in url or "/api/admin" in url]


def test_admin_navigates_to_question_and_overrides_verdict(tab, admin, person, served):
    campaign = create_answered_campaign(served, person, served.sign_up())
    reviewer = served.sign_up(role="reviewer")
    task = claim_task(reviewer, campaign)
    verdicts = [
        {"verdict": "corrected", "question": "Ποια χρονιά έγινε ο φάρος;"},
        {"verdict": "accepted", "reasoning_type": "synonymy"},
        {"verdict": "rejected", "reason": "Δεν το λέει."},
    ]
    reviews = [
        {"id": question["id"]} | verdict
        for question, verdict in zip(task["questions"], verdicts, strict=True)
    ]
    submit_response(reviewer, campaign, task, reviews=reviews)
    wait_until(lambda: campaign in admin.get("/api/project").text)

    tab.log_in(admin, "/log-in").press("Admin")
    assert_accessible(tab, campaign)
    tab.press(campaign)
    assert_accessible(tab, "By split and stage")
    expect(find_row(tab, "dev").locator("td")).to_have_text(["0", "1", "0", "0"])
    expect(tab.page.get_by_role("region", name="By day").locator("td")).to_have_text(["1", "1", "1"])

    tab.press("People")
    assert_accessible(tab, person.email)
    cells = find_row(tab, person.email).locator("[data-name] > :first-child")
    expect(cells).to_contain_text(["1", "0", "0", "3", "33%", "33%"])
    tab.press(find_row(tab, person.email).get_by_role("link"))
    assert_accessible(tab, "Found: 1 passage")
    tab.press("Κείμενο 1")
    tab.press(tab.page.get_by_text("Before this review"))
    assert_accessible(tab, "Πότε έγινε ο φάρος;")
    tab.expect_text("Accepted · Synonymy")

    def fetch_rejections():
        feedback = expect_success(person.get(f"/api/campaigns/{campaign}/feedback"))
        return [(rejection["text"], rejection["reason"]) for rejection in feedback["rejections"]]

    verdict = tab.list_items.get_by_role("status")
    tab.press("Restore")
    expect(verdict).to_contain_text(["Corrected", "Accepted", "Accepted"])
    tab.press(tab.list_items.nth(1).get_by_role("button", name="Reject"))
    tab.fill({"Reason": "Ασαφής."})
    tab.press(tab.page.get_by_role("dialog").get_by_role("button", name="Reject"))
    expect(verdict.nth(1)).to_have_text("Rejected Ασαφής.")
    assert fetch_rejections() == [("Από τι είναι;", "Ασαφής.")]
    tab.press(tab.list_items.nth(1).get_by_role("button", name="Clear verdict"))
    assert fetch_rejections() == [("Από τι είναι;", "Ασαφής.")]
    tab.press(tab.page.get_by_role("dialog").get_by_role("button", name="Clear verdict"))
    expect(verdict.nth(1)).to_have_text("No verdict")
    assert fetch_rejections() == []


@touch_only
def test_admin_dismisses_report_reopens_item_and_pauses_campaign(tab, admin, person, served):
    campaign = create_qa_campaign(served, create_passages(1))
    task = claim_task(person, campaign)
    person.post(f"/api/campaigns/{campaign}/tasks/{task['id']}/report", json={"reason": "<img src=x>"})
    tab.log_in(admin, f"/admin/campaigns/{campaign}").press("Reports 1")
    tab.expect_text("<img src=x>")
    tab.press("Κείμενο 1")
    tab.press("Close “Writing”")
    assert_accessible(tab, "Closed short: Writing")
    tab.press("Reopen")
    tab.expect_no_text("Closed short")
    tab.press("Dismiss reports")
    assert_accessible(tab, "This cannot be undone.")
    tab.press(tab.page.get_by_role("dialog").get_by_role("button", name="Dismiss reports"))
    tab.press("Reports")
    tab.expect_text("No report is waiting.")

    tab.press("Paused")
    tab.expect_text("Nobody gets new tasks.")
    wait_until(lambda: "campaign_not_open" in person.post(f"/api/campaigns/{campaign}/claim").text)
    tab.press("Open")
    tab.expect_no_text("Nobody gets new tasks.")
    assert admin.get(f"/api/admin/campaigns/{campaign}").json()["state"] == "open"


@mouse_only
def test_search_paginates_and_set_aside_covers_all_batches(tab, admin, person, served):
    campaign = create_qa_campaign(served, create_passages(52), settings={"review_share": 0})
    tasks = [claim_task(person, campaign)]
    while tasks:
        tasks = submit_pairs(person, campaign, task=tasks[0])["tasks"]
    tab.log_in(admin, f"/admin/campaigns/{campaign}/items").expect_text("Found so far: 25 passages")
    tab.press("Look further")
    tab.expect_text("Found so far: 50 passages")
    link = tab.page.locator("main li a").nth(40)
    tab.press(link)
    tab.expect_text("Submissions")
    tab.page.go_back()
    expect(link).to_be_in_viewport()
    # The server paginates by the longer term, which every passage contains.
    tab.page.get_by_role("searchbox").fill("ΚΕΙΜΕΝΟ φαρος")
    tab.send_keys("Enter")
    expect(tab.page.get_by_role("status")).to_contain_text("Found")
    tab.press("With rejections")
    tab.expect_text("Nothing matches.")
    tab.page.go_back()
    expect(tab.page.get_by_role("searchbox")).to_have_value("ΚΕΙΜΕΝΟ φαρος")
    tab.page.get_by_role("searchbox").fill("κειμενο 47")
    tab.send_keys("Enter")
    tab.expect_text("Found: 1 passage")
    tab.expect_text("Κείμενο 47")

    tab.press("People")
    tab.press("Set aside")
    assert_accessible(tab, "Their 52 submissions leave the dataset")
    assert admin.get(f"/api/admin/campaigns/{campaign}").json()["progress"]["annotations"] == 156
    tab.press("Set it all aside")
    tab.expect_text("Their work on 52 passages is set aside.")
    tab.expect_text("156 set aside")
    assert admin.get(f"/api/admin/campaigns/{campaign}").json()["splits"]["train"]["write"] == 52


@mouse_only
def test_admin_edits_roles_and_bans_of_other_accounts_only(tab, admin, person):
    tab.log_in(admin, "/admin/accounts").expect_text(person.email)
    expect(find_row(tab, admin.email).locator("select, button")).to_have_count(0)
    tab.page.get_by_role("searchbox").fill(person.email.upper())
    expect(tab.page.locator("tbody tr")).to_have_count(1)
    with tab.page.expect_response("**/accounts/*"):
        find_row(tab, person.email).get_by_role("combobox").select_option("Reviewer")
    assert person.get("/api/me").json()["role"] == "reviewer"
    tab.press("Ban")
    assert_accessible(tab, "Banned")
    assert person.get("/api/me").json()["error"]["code"] == "banned"
    tab.press("Lift ban")
    tab.expect_no_text("Banned")
    assert person.get("/api/me").is_success


@mouse_only
def test_version_conflict_rejects_mutation_and_reloads(tab, admin, person, served):
    campaign = Campaign(served, name=create_asked_campaign(served, person))
    (item,) = expect_success(admin.get(f"{campaign.admin_api}/items"))["items"]
    item_path = f"{campaign.admin_api}/items/{item['id']}"
    conflict = tab.page.get_by_role("alert")
    tab.log_in(admin, item_path.removeprefix("/api")).expect_text("Close “Answering”")
    expect_success(admin.post(f"{item_path}/close"))
    tab.press("Close “Answering”")
    expect(conflict).to_have_count(1)
    assert_accessible(tab, "Close “Reviewing”")
    assert expect_success(admin.get(item_path))["closed"] == ["answer"]

    expect_success(admin.put(f"{campaign.admin_api}/state", json={"state": "closed"}))
    tab.press("Paused")
    expect(tab.get_button("Closed")).to_have_attribute("aria-pressed", "true")
    assert expect_success(admin.get(campaign.admin_api))["state"] == "closed"

    tab.open("/admin/accounts").page.get_by_role("searchbox").fill(person.email)
    expect_success(admin.put(f"/api/admin/accounts/{person.uid}", json={"role": "reviewer"}))
    tab.press("Ban")
    expect(conflict).to_have_count(1)
    expect(find_row(tab, person.email).get_by_role("combobox")).to_have_value("reviewer")
    assert person.get("/api/me").is_success


@touch_only
def test_item_shows_its_lease_and_restore_returns_the_correction(tab, admin, person, served):
    campaign = Campaign(served, name=create_answered_campaign(served, person, served.sign_up()))
    reviewer = served.sign_up(role="reviewer")
    (task,) = campaign.claim(reviewer)
    name = expect_success(reviewer.get("/api/me"))["last_name"]
    tab.log_in(admin, f"/admin/{campaign.path}/items/{get_item_id(task)}")
    assert_accessible(tab, f"{name} has this item for “Reviewing”")
    reviews = [{"id": question["id"], "verdict": "accepted"} for question in task["questions"]]
    reviews[0] |= {"verdict": "corrected", "question": "Ποια χρονιά;"}
    expect_success(campaign.send(reviewer, task, {"reviews": reviews}))

    tab.page.reload()
    question = tab.list_items.first
    tab.press(question.get_by_role("button", name="Reject"))
    tab.fill({"Reason": "Ασαφής."})
    tab.press(tab.page.get_by_role("dialog").get_by_role("button", name="Reject"))
    tab.press("Restore")
    expect(question.get_by_role("status")).to_have_text("Corrected")
    tab.press(question.get_by_role("button", name="Clear verdict"))
    tab.press(tab.page.get_by_role("dialog").get_by_role("button", name="Clear verdict"))
    expect(question.get_by_role("status")).to_have_text("No verdict")
    assert "Πότε έγινε ο φάρος;" in {qa["question"] for qa in campaign.export_questions().values()}


@touch_only
def test_progress_page_shows_staffing_and_recounts(tab, admin, person, served):
    other = served.sign_up()
    campaign = Campaign(served, create_passages(2), split="dev", members=[person.email, other.email])
    campaign.do_task(person)
    assert campaign.claim(other)
    tab.log_in(admin, f"/admin/{campaign.path}").expect_text("2 people may take part")
    assert_accessible(tab, "The team is too small for “Answering”")
    tab.expect_text("Tasks in somebody's hands now")

    def count_annotations():
        return expect_success(admin.get(campaign.admin_api))["progress"]["annotations"]

    path = next(path for path, paragraph in campaign.read_paragraphs().items() if paragraph["qas"])
    questions = served.console.get(path)["qas"]
    served.console.edit(path, {"qas": [questions[0] | {"verdict": "rejected"}, *questions[1:]]})
    assert count_annotations() == 3
    tab.press("Recount")
    tab.expect_text("Recounted, with")
    assert count_annotations() == 2
    expect(tab.page.locator("dl > div").first).to_have_text("Questions2")


@mouse_only
def test_search_finds_unworked_items_chinese_and_authors(tab, admin, person, served):
    campaign = Campaign(served, create_passages(1))
    campaign.do_task(person)
    campaign.import_rows([{"title": "北京", "context": "国家大剧院位于北京市中心。"}])
    expect_success(
        person.put("/api/me", json={"first_name": "Test", "last_name": "Ζέφυρος", "consent": True})
    )
    tab.log_in(admin, f"/admin/{campaign.path}/items")
    for query, heading in {"剧院": "北京", "ζεφυρος": "Άρθρο 0"}.items():
        tab.page.get_by_role("searchbox").fill(query)
        with tab.page.expect_response(lambda response: "/items?q=%" in response.url):
            tab.send_keys("Enter")
        expect(tab.page.locator("main li a")).to_have_text([heading])
