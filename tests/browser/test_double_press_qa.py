"""Each control of the `qa` kind that changes data acts once on a double click or double tap."""

from playwright.sync_api import expect

from tests.browser.campaigns import (
    LIGHTHOUSE_TEXT,
    create_answered_campaign,
    create_asked_campaign,
    create_passages,
    create_qa_campaign,
    fetch_responses,
)
from tests.browser.driver import DoublePressTab, Tab
from tests.harness.campaigns import Campaign
from tests.harness.people import expect_success

TAB_CLASS = DoublePressTab


def export_answers(served, name):
    """Return the answer texts of each exported question."""
    questions = Campaign(served, name=name).export_questions().values()
    return {qa["question"]: [answer["text"] for answer in qa["answers"]] for qa in questions}


def test_qa_write_controls_act_once(tab, served, person):
    name = create_qa_campaign(served, create_passages(6), settings={"min_questions": 1, "review_share": 0})
    tab.log_in(person, f"/campaigns/{name}")
    skipped_text = tab.text
    tab.press("Skip")
    tab.expect_other_passage(skipped_text)
    tab.press("Report")
    tab.fill({"What is wrong": "Κομμένο."})
    tab.press("Send report")
    tab.wait_for_delivery()
    words = [word.strip(",") for word in tab.write_pairs().split()]
    tab.press("Delete question 1")
    expect(tab.list_items).to_have_count(2)
    tab.press("Delete question 1")
    tab.press("Undo")
    expect(tab.list_items).to_contain_text(["Ερώτηση 2;", "Ερώτηση 3;"])
    tab.press("Submit")
    tab.press("Amend")
    tab.press("Edit question 2")
    tab.question.fill("Διορθωμένη;")
    tab.press("Done")
    tab.press("Discard changes")
    tab.press("Undo")
    tab.press("Submit changes")
    tab.wait_for_delivery()

    assert export_answers(served, name) == {"Ερώτηση 2;": [words[1]], "Διορθωμένη;": [words[2]]}
    assert len(expect_success(person.get("/api/me/data"))["reports"]) == 1


def test_qa_answer_controls_act_once(tab, served, person):
    tab.log_in(person, f"/campaigns/{create_asked_campaign(served, served.sign_up())}")
    tab.press("Unclear question")
    tab.dispatch_double_press(tab.find_point("πέτρα"))
    expect(tab.answer).to_have_text("πέτρα")
    # The second press on the last word of a span must not start another selection.
    Tab.tap(tab, "ντόπια")
    tab.tap("πέτρα")
    tab.press("Next")
    tab.press("No answer here")
    tab.press("Submit")
    tab.wait_for_delivery()
    (answers,) = fetch_responses(person, "answers")
    assert [answer.get("flag") or answer["text"] for answer in answers] == [
        "unclear",
        "ντόπια πέτρα",
        "no_answer",
    ]


def test_boundary_buttons_accept_repeated_presses(tab, served, person):
    tab.log_in(person, f"/campaigns/{create_qa_campaign(served, [LIGHTHOUSE_TEXT])}").tap("χτίστηκε")
    tab.press("Part of a word")
    tab.press("End one letter earlier")
    expect(tab.answer).to_have_text("χτίστη")


def test_qa_review_and_admin_controls_act_once(tab, served, person):
    name = create_answered_campaign(served, person, served.sign_up())
    admin = served.sign_up(role="admin")
    tab.log_in(admin, f"/campaigns/{name}")
    tab.press("Accept")
    tab.expect_text("Question 2 of 3")
    tab.press(tab.page.get_by_label("Leave out A"))
    tab.press("Accept")
    tab.press("Reject")
    tab.fill({"Reason": "Δεν το λέει."})
    tab.press("Submit")
    tab.wait_for_delivery()
    expected = {"Πότε έγινε ο φάρος;": ["1884", "το 1884"], "Από τι είναι;": ["ντόπια πέτρα", "πέρασμα"]}
    assert export_answers(served, name) == expected

    tab.open(f"/admin/campaigns/{name}/items").press("Κείμενο 1")
    question = tab.list_items.nth(2)

    def apply_override(button, verdict, scope=question):
        wait_for_verdict = lambda: expect(question.get_by_role("status")).to_contain_text(verdict)  # noqa: E731
        tab.press(scope.get_by_role("button", name=button), wait_between=wait_for_verdict)
        expect(tab.page.locator("dialog, [aria-disabled=true]")).to_have_count(0)
        wait_for_verdict()

    tab.press(question.get_by_role("button", name="Clear verdict"))
    apply_override("Clear verdict", "No verdict", tab.page.get_by_role("dialog"))
    apply_override("Accept", "Accepted")
    tab.press(question.get_by_role("button", name="Reject"))
    tab.fill({"Reason": "Ασαφής."})
    apply_override("Reject", "Rejected", tab.page.get_by_role("dialog"))
    apply_override("Restore", "Accepted")
    assert export_answers(served, name) == expected | {"Ποιος τον έχτισε;": ["Χίου"]}


def test_qa_correction_controls_act_once(tab, served, person):
    name = create_answered_campaign(served, person, served.sign_up())
    reviewer = served.sign_up(role="reviewer")
    tab.log_in(reviewer, f"/campaigns/{name}").press("Correct")
    tab.fill({"The question's wording": "Πότε χτίστηκε ο φάρος;"})
    for button in ("Done", "Accept", "Accept", "Submit"):
        tab.press(button)
    tab.wait_for_delivery()
    (reviews,) = fetch_responses(reviewer, "reviews")
    assert [review["verdict"] for review in reviews] == ["corrected", "accepted", "accepted"]


def test_stage_selector_target_and_discard_controls_act_once(tab, served, person):
    settings = {"min_questions": 1, "targets.write": 1, "unanswerable_questions": 1}
    name = create_qa_campaign(served, create_passages(6), split="dev", settings=settings)
    tab.log_in(person, f"/campaigns/{name}").question.fill("Μισή ερώτηση")
    mutations = tab.record_mutations()
    text = tab.text
    tab.press("Skip")
    tab.press("Discard and skip")
    tab.expect_other_passage(text)
    tab.wait_for_delivery()
    tab.press(
        "Writing",
        wait_between=lambda: expect(tab.get_button("Writing")).to_have_attribute("aria-pressed", "true"),
    )
    assert mutations == ["skip", "claim"]

    tab.press(tab.page.get_by_label("The passage does not answer this"))
    tab.add_pair("Αναπάντητη;", tab.text.split()[1])
    tab.write_pairs(1)
    tab.press("Submit")
    tab.wait_for_delivery()
    (questions,) = fetch_responses(person)
    assert [bool(question.get("is_impossible")) for question in questions] == [True, False]

    tab.page.reload()
    tab.get_button("Keep going").wait_for()
    claim_requests = []
    tab.page.on("request", lambda request: request.url.endswith("/claim") and claim_requests.append(request))
    tab.press("Keep going")
    expect(tab.passage).to_be_visible()
    assert [request.post_data_json["past_target"] for request in claim_requests].count(True) == 1
