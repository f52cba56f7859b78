from playwright.sync_api import expect

from tests.browser.campaigns import PASSAGES, create_qa_campaign, fetch_responses, submit_pairs
from tests.browser.driver import SAVED_MESSAGE, mouse_only, touch_only
from tests.harness.people import expect_success
from tests.harness.served import wait_until

UNSENT_MESSAGE = "1 submission waits on this device"


def drop_submissions(tab):
    """Abort every submit request, and no other request."""
    tab.context.route("**/submit", lambda route: route.abort())


@touch_only
def test_draft_survives_reloads_and_closed_tab(task_tab, campaign):
    text = task_tab.write_pairs()
    word = text.split()[2]
    task_tab.question.fill("Μισή ερώτ")
    task_tab.tap(word)
    for _ in range(5):
        task_tab.page.reload()
        task_tab.expect_passage(text)
    task_tab.page.close()
    tab = task_tab.open_new_tab().open("/")
    tab.press("Continue your draft")
    tab.expect_passage(text)
    expect(tab.list_items).to_have_count(3)
    expect(tab.question).to_have_value("Μισή ερώτ")
    expect(tab.answer).to_have_text(word)


@touch_only
def test_offline_responses_are_queued_and_saved_after_delivery(task_tab, person):
    task_tab.context.set_offline(True)
    first = task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_other_passage(first)
    task_tab.expect_text(UNSENT_MESSAGE)
    task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_text("2 submissions wait on this device")
    task_tab.expect_text("Waiting for a connection")
    task_tab.expect_no_text("saved")
    assert fetch_responses(person) == []

    task_tab.context.set_offline(False)
    task_tab.expect_text(SAVED_MESSAGE)
    task_tab.expect_text("0 of 3–5")
    assert len(fetch_responses(person)) == 2


@mouse_only
def test_outbox_survives_closed_tab_and_is_sent_from_any_page(task_tab, person):
    drop_submissions(task_tab)
    task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_text(UNSENT_MESSAGE)
    task_tab.page.close()
    task_tab.context.unroute_all()
    tab = task_tab.open_new_tab()
    with tab.page.expect_response("**/submit"):
        tab.open("/privacy")
    assert len(fetch_responses(person)) == 1


@mouse_only
def test_transient_errors_are_retried_and_counted_once(task_tab, person, campaign):
    def drop_reply(route):
        assert route.fetch().ok
        route.abort()

    task_tab.page.route("**/submit", drop_reply, times=1)
    rate_limit_error = {"error": {"code": "too_many_requests", "message": "", "details": {"seconds": 1}}}
    task_tab.page.route("**/submit", lambda route: route.fulfill(status=429, json=rate_limit_error), times=1)
    task_tab.page.route("**/submit", lambda route: route.fulfill(status=503, body="<h1>Busy</h1>"), times=1)
    task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_text(UNSENT_MESSAGE)
    task_tab.expect_text(SAVED_MESSAGE)
    assert person.get("/api/me").json()["counts"][campaign]["annotations"] == 3
    assert len(fetch_responses(person)) == 1


@mouse_only
def test_draft_and_outbox_survive_expired_session(task_tab, person):
    task_tab.write_pairs()
    drop_submissions(task_tab)
    task_tab.press("Submit")
    task_tab.expect_text(UNSENT_MESSAGE)
    second = task_tab.write_pairs(1)
    auth_error = {"error": {"code": "unauthenticated", "message": "", "details": {}}}
    task_tab.context.route("**/submit", lambda route: route.fulfill(status=401, json=auth_error))
    task_tab.expect_text("Your sign-in has expired")
    task_tab.context.unroute_all()
    task_tab.log_in(person).expect_passage(second)
    task_tab.expect_text("1 of 3–5")
    task_tab.expect_text(SAVED_MESSAGE)
    assert len(fetch_responses(person)) == 1


@touch_only
def test_rejected_response_returns_as_draft_with_error(task_tab, person):
    def move_second_answer(route):
        body = route.request.post_data_json
        body["qas"][1]["answer_start"] += 1
        route.continue_(post_data=body)

    task_tab.page.route("**/submit", move_second_answer, times=1)
    text = task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_text("Question 2: The answer does not match the passage.")
    task_tab.expect_passage(text)
    task_tab.expect_no_text("saved")
    task_tab.press("Submit")
    task_tab.expect_text(SAVED_MESSAGE)
    assert len(fetch_responses(person)[0]) == 3


@mouse_only
def test_duplicate_response_returns_as_background_amendment(task_tab, person, campaign):
    drop_submissions(task_tab)
    first = task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_text(UNSENT_MESSAGE)
    task_tab.question.fill("Για το επόμενο")
    submit_pairs(person, campaign)
    task_tab.context.unroute_all()
    task_tab.expect_text("An earlier submission was not accepted.")
    expect(task_tab.question).to_have_value("Για το επόμενο")
    task_tab.press("Open it")
    task_tab.expect_passage(first)
    task_tab.press("Submit changes")
    task_tab.expect_text(SAVED_MESSAGE)
    expect(task_tab.question).to_have_value("Για το επόμενο")
    assert fetch_responses(person)[0][0]["question"] == "Ερώτηση 1;"


@mouse_only
def test_draft_of_finished_item_is_stored_as_surplus(tab, person, served):
    campaign = create_qa_campaign(served, PASSAGES[:1], settings={"lease_minutes": 0.02})
    tab.log_in(person, f"/campaigns/{campaign}").write_pairs()
    other = served.sign_up()
    tab.open("/privacy")
    wait_until(lambda: expect_success(other.post(f"/api/campaigns/{campaign}/claim"))["tasks"])
    submit_pairs(other, campaign)
    tab.open(f"/campaigns/{campaign}").expect_text("no longer reserved for you")
    tab.press("Submit")
    tab.expect_text("Saved and credited to you, but too late to count")
    tab.expect_text("That is all for now")
    assert person.get("/api/me").json()["counts"][campaign]["surplus"] == 1


@mouse_only
def test_drafts_and_outbox_are_isolated_between_accounts(task_tab, person, served, campaign):
    drop_submissions(task_tab)
    task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_text(UNSENT_MESSAGE)
    task_tab.question.fill("Του πρώτου")
    task_tab.log_out()
    task_tab.press("Log out anyway")
    task_tab.expect_text("Why it matters")
    task_tab.context.unroute_all()
    submit_requests = []
    task_tab.page.on(
        "request", lambda request: request.url.endswith("/submit") and submit_requests.append(request)
    )

    task_tab.log_in(served.sign_up(), f"/campaigns/{campaign}").expect_text("0 of 3–5")
    expect(task_tab.question).to_have_value("")
    task_tab.expect_no_text("submission")
    task_tab.log_out()
    task_tab.expect_text("Why it matters")
    assert submit_requests == []

    task_tab.log_in(person, f"/campaigns/{campaign}").expect_text(SAVED_MESSAGE)
    expect(task_tab.question).to_have_value("Του πρώτου")
    assert len(fetch_responses(person)) == 1


@mouse_only
def test_tabs_share_draft_and_session(task_tab, person, campaign):
    text = task_tab.write_pairs(2)
    other = task_tab.open_new_tab().open(f"/campaigns/{campaign}")
    other.expect_passage(text)
    other.add_pair("Από τη δεύτερη καρτέλα;", (0, 1))
    task_tab.expect_text("3 of 3–5")
    task_tab.press("Submit")
    other.expect_other_passage(text)
    other.expect_text(SAVED_MESSAGE)
    assert len(fetch_responses(person)) == 1
    task_tab.log_out()
    expect(other.get_button("Log in")).to_be_visible()


@mouse_only
def test_full_storage_is_reported_and_response_is_delivered(task_tab, person):
    task_tab.page.evaluate(
        """() => { for (let size = 1 << 22, n = 0; size; )
            try { localStorage.setItem(n++, "x".repeat(size)); } catch { size >>= 1; } }"""
    )
    task_tab.write_pairs()
    task_tab.expect_text("no room to keep your draft")
    task_tab.press("Submit")
    task_tab.expect_text(SAVED_MESSAGE)
    assert len(fetch_responses(person)) == 1
