"""The `qa` kind: unanswerable questions, the `answer` and `review` stages, stage selection and limits."""

from playwright.sync_api import expect

from eranos_rules.models.answer import Answer
from tests.browser.accessibility import assert_accessible
from tests.browser.campaigns import (
    LIGHTHOUSE_TEXT,
    claim_task,
    create_answered_campaign,
    create_asked_campaign,
    create_passages,
    create_qa_campaign,
    fetch_responses,
    submit_pairs,
)
from tests.browser.driver import SAVED_MESSAGE, mouse_only, touch_only
from tests.harness.campaigns import make_span


def fetch_only_response(person, field):
    """Return `field` of `person`'s only response, without the question ids."""
    (response,) = fetch_responses(person, field)
    return [{name: value for name, value in entry.items() if name != "id"} for entry in response]


@mouse_only
def test_write_requires_exact_unanswerable_count(tab, person, served):
    settings = {"min_questions": 1, "max_questions": 2, "unanswerable_questions": 1}
    tab.log_in(person, f"/campaigns/{create_qa_campaign(served, [LIGHTHOUSE_TEXT], settings=settings)}")
    unanswerable = tab.page.get_by_label("The passage does not answer this")
    tab.add_pair("Πότε χτίστηκε;", "1884")
    tab.expect_text("Add 1 unanswerable question to submit.")
    expect(tab.get_button("Submit")).to_be_disabled()
    tab.add_pair("Από τι;", "πέτρα")
    expect(unanswerable).to_be_checked()
    tab.add_pair("Πότε έσβησε;", "1884")

    tab.press("Edit question 1")
    tab.press(unanswerable)
    tab.press("Done")
    assert_accessible(tab, "Exactly 1 unanswerable question is needed.")
    tab.press(unanswerable)
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    assert [pair.get("is_impossible", False) for pair in fetch_responses(person)[0]] == [False, False, True]


def test_answer_requires_span_or_flag_and_draft_survives_reload(tab, person, served):
    campaign = create_asked_campaign(served, served.sign_up())
    tab.log_in(person, f"/campaigns/{campaign}").expect_text("Question 1 of 3")
    expect(tab.passage.locator("[data-marked], [data-selected]")).to_have_count(0)
    tab.press("Next")
    tab.expect_text("Mark the answer, or say why you cannot.")
    tab.tap("1884")
    tab.press("Next")
    tab.press("Unclear question")
    tab.page.reload()
    assert_accessible(tab, "Question 3 of 3")
    expect(tab.get_button("Submit")).to_be_disabled()
    tab.press("No answer here")
    tab.press(tab.list_items.nth(1))
    tab.tap("ντόπια", "πέτρα")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    assert fetch_only_response(person, "answers") == [
        make_span(LIGHTHOUSE_TEXT, "1884"),
        make_span(LIGHTHOUSE_TEXT, "ντόπια πέτρα"),
        {"flag": "no_answer"},
    ]


@mouse_only
def test_answer_by_keyboard_offline_and_amend(tab, person, served):
    tab.log_in(person, f"/campaigns/{create_asked_campaign(served, served.sign_up())}")
    expect(tab.passage).to_be_focused()
    tab.context.set_offline(True)
    tab.send_keys("1", "Enter", "?", "-", "Enter")
    tab.expect_text("1 submission waits on this device")
    tab.context.set_offline(False)
    tab.expect_text(SAVED_MESSAGE)
    assert fetch_only_response(person, "answers") == [
        make_span(LIGHTHOUSE_TEXT, "1884"),
        {"flag": "unclear"},
        {"flag": "no_answer"},
    ]
    tab.press("Amend")
    expect(tab.passage).to_be_focused()
    tab.send_keys("End", "Control+Enter")
    tab.expect_text(SAVED_MESSAGE)
    assert fetch_only_response(person, "answers")[2] == make_span(LIGHTHOUSE_TEXT, "πέρασμα")


@mouse_only
def test_review_by_keyboard_and_author_feedback(new_browser, person, served):
    campaign = create_answered_campaign(served, person, served.sign_up())
    reviewer = served.sign_up(role="reviewer")
    tab = new_browser().log_in(reviewer, f"/campaigns/{campaign}")
    tab.expect_text("Routine check")
    expect(tab.page.get_by_label("Leave out A")).not_to_be_checked()
    tab.send_keys("Tab", "Tab", "w", "Tab", "d", "2", "Enter", "Enter")
    tab.expect_text("Change the question or its answer")
    tab.send_keys("ArrowLeft", "Shift+ArrowRight")
    assert_accessible(tab, "Rewording reopens the question")
    tab.send_keys("Enter")

    assert_accessible(tab, "Disputed")
    expect(tab.page.get_by_label("Leave out A")).to_be_checked()
    expect(tab.passage.locator("[data-selected]")).to_have_text("ντόπια πέτρα")
    tab.send_keys("ArrowDown")
    tab.expect_text("Somebody found no answer.")
    tab.send_keys("3", "Enter")
    tab.expect_text("Give the reason.")
    tab.page.keyboard.type("Δεν το λέει <b>1</b>.")
    tab.send_keys("Enter", "1", "Enter")
    tab.expect_text(SAVED_MESSAGE)
    first, second, third = fetch_only_response(reviewer, "reviews")
    assert first.items() >= (make_span(LIGHTHOUSE_TEXT, "το 1884") | {"verdict": "corrected"}).items()
    assert (first["reasoning_type"], first["answer_type"]) == ("world_knowledge", "date")
    assert second == {"verdict": "accepted", "drop": [0]}
    assert third == {"verdict": "rejected", "reason": "Δεν το λέει <b>1</b>."}

    tab = new_browser().log_in(person, "/log-in")
    tab.press(tab.page.get_by_role("region", name=campaign).get_by_role("link", name="Feedback"))
    assert_accessible(tab, "Reason: Δεν το λέει <b>1</b>.")
    tab.expect_text("Ποιος τον έχτισε;")
    expect(tab.page.locator("dl > div")).to_have_text(["Accepted1", "Corrected1", "Rejected1"])


@touch_only
def test_review_shows_reports_and_rewording_reopens_answer_stage(tab, person, served):
    campaign = create_answered_campaign(served, served.sign_up(), served.sign_up())
    reporter, reviewer = served.sign_up(role="reviewer"), served.sign_up(role="reviewer")
    task = claim_task(reporter, campaign)
    reporter.post(f"/api/campaigns/{campaign}/tasks/{task['id']}/report", json={"reason": "Λάθος χρονιά"})
    tab.log_in(reviewer, f"/campaigns/{campaign}")
    assert_accessible(tab, "Somebody reported this passage: Λάθος χρονιά")
    tab.press("Correct")
    tab.fill({"The question's wording": "Δεν θα σταλεί;"})
    tab.press("Accept")
    tab.press(tab.page.get_by_label("Leave out A"))
    tab.press("Reject")
    tab.fill({"Reason": "Ούτε αυτό"})
    assert_accessible(tab, "Question 2 of 3")
    tab.press("Done")
    tab.expect_text("Question 3 of 3")
    tab.press(tab.list_items.nth(1))
    tab.press("Accept")
    tab.press("Correct")
    tab.fill({"The question's wording": "Ποιου νησιού είναι ο φάρος;"})
    tab.page.reload()
    assert_accessible(tab, "Rewording reopens the question")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    assert fetch_only_response(reviewer, "reviews")[:2] == [{"verdict": "accepted"}] * 2
    assert [question["question"] for question in claim_task(person, campaign)["questions"]] == [
        "Ποιου νησιού είναι ο φάρος;"
    ]


@touch_only
def test_stage_switch_keeps_draft_and_reports_empty_stage(tab, person, served):
    campaign = create_qa_campaign(served, create_passages(4), split="dev")
    submit_pairs(served.sign_up(), campaign)
    tab.log_in(person, f"/campaigns/{campaign}").question.fill("Μισή ερώτηση")
    expect(tab.get_button("Reviewing")).to_have_count(0)
    tab.press("Answering")
    tab.expect_text("Question 1 of 3")
    tab.page.reload()
    assert_accessible(tab, "Question 1 of 3")
    expect(tab.get_button("Writing has your draft")).to_be_visible()
    expect(tab.get_button("Answering")).to_have_attribute("aria-pressed", "true")
    for flag in ("Unclear question", "No answer here", "Unclear question"):
        tab.press(flag)
    tab.press("Submit")
    tab.expect_text("“Answering” has nothing for you just now.")
    tab.press(tab.page.get_by_role("button", name="Writing"))
    tab.expect_no_text("has nothing for you")
    expect(tab.question).to_have_value("Μισή ερώτηση")


@mouse_only
def test_target_and_cap_show_progress_and_cap_stops_assignment(tab, person, served):
    settings = {"min_questions": 1, "additional_answers": 0, "targets.write": 1, "caps.write": 2}
    tab.log_in(person, f"/campaigns/{create_qa_campaign(served, create_passages(6), settings=settings)}")
    tab.expect_text("0 of 1 · limit 2")
    expect(tab.get_button("Answering")).to_have_count(0)
    tab.write_pairs(1)
    tab.press("Submit")
    assert_accessible(tab, "1, target reached")
    tab.press("Keep going")
    tab.write_pairs(1)
    tab.press("Submit")
    tab.expect_text("You have reached the most that one person may do")
    expect(tab.get_button("Look again")).to_have_count(0)


@mouse_only
def test_non_member_sees_members_only_error(tab, person, served):
    campaign = create_qa_campaign(served, create_passages(1), members=["another@uoa.gr"])
    tab.log_in(person, f"/campaigns/{campaign}")
    assert_accessible(tab, "only for the people on its list")
    for page in ("guidelines", "hall-of-fame", "feedback"):
        tab.open(f"/campaigns/{campaign}/{page}").expect_heading("Members only")


@mouse_only
def test_typeahead_hyphen_does_not_trigger_flag_shortcut(tab, person, served):
    context = "Το εμβόλιο για την COVID-19 ήρθε το 2020."
    campaign = create_qa_campaign(served, [context], split="dev")
    submit_pairs(served.sign_up(), campaign)
    tab.log_in(person, f"/campaigns/{campaign}")
    expect(tab.passage).to_be_focused()
    tab.page.keyboard.type("COVID-19")
    expect(tab.answer).to_have_text("COVID-19")
    tab.send_keys("Enter")
    # The pause exceeds the typeahead's timeout.
    tab.page.keyboard.type("COVID")
    tab.page.wait_for_timeout(1100)
    tab.send_keys("-", "Enter", "-", "Enter")
    tab.wait_for_delivery()
    assert fetch_only_response(person, "answers") == [
        make_span(context, "COVID-19"),
        make_span(context, "COVID-"),
        {"flag": "no_answer"},
    ]


@mouse_only
def test_escape_in_a_correction_keeps_the_span(tab, person, served):
    campaign = create_answered_campaign(served, person, served.sign_up())
    tab.log_in(served.sign_up(role="reviewer"), f"/campaigns/{campaign}").press("Correct")
    tab.tap("πέτρα")
    tab.send_keys("Escape")
    expect(tab.page.locator(".docked")).to_be_focused()
    expect(tab.answer).to_have_text("πέτρα")


@touch_only
def test_review_panel_leaves_half_of_a_small_screen_free(tab, person, served):
    campaign = create_answered_campaign(served, person, served.sign_up())
    tab.page.set_viewport_size({"width": 360, "height": 640})
    tab.log_in(served.sign_up(role="reviewer"), f"/campaigns/{campaign}")
    for verdict in ("Accept", "Correct", "Reject"):
        tab.press(verdict)
        assert tab.page.locator(".docked").bounding_box()["height"] < 320
        expect(tab.get_button("Accept")).to_be_in_viewport(ratio=1)


@mouse_only
def test_correction_compares_other_answers_by_token_f1(tab, person, served):
    campaign = create_answered_campaign(served, person, served.sign_up())
    tab.log_in(served.sign_up(role="reviewer"), f"/campaigns/{campaign}").press("Correct")
    for first, last, agrees in [("Χίου", "από", True), ("Χίου", "φωτίζει", False)]:
        tab.drag(first, last)
        expect(tab.page.get_by_label("Leave out A")).to_be_checked(checked=not agrees)
        other = Answer(**make_span(LIGHTHOUSE_TEXT, "το 1884"))
        assert (
            other.is_in_agreement(Answer(**make_span(LIGHTHOUSE_TEXT, tab.answer.text_content()))) == agrees
        )
