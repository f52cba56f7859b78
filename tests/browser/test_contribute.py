from playwright.sync_api import expect

from tests.browser.campaigns import PASSAGES, claim_task, create_passages, create_qa_campaign, fetch_responses
from tests.browser.driver import SAVED_MESSAGE, mouse_only, touch_only
from tests.harness.served import wait_until


def fetch_questions(person):
    return [[pair["question"] for pair in pairs] for pairs in fetch_responses(person)]


def test_pairs_are_edited_deleted_and_submitted_only_within_limits(task_tab, person):
    words = task_tab.write_pairs(2).split()
    task_tab.expect_text("2 of 3–5")
    expect(task_tab.get_button("Submit")).to_be_disabled()
    for number in (3, 4, 5):
        task_tab.add_pair(f"Ερώτηση {number};", words[3].strip(","))
    task_tab.expect_text("5 of 3–5")
    expect(task_tab.question).to_have_count(0)

    task_tab.press("Delete question 1")
    task_tab.press("Undo")
    task_tab.press("Delete question 4")
    task_tab.question.fill("Μισοτελειωμένη")
    task_tab.press("Edit question 2")
    task_tab.question.fill("Αλλαγμένη;")
    task_tab.tap(words[2])
    task_tab.press("Done")
    expect(task_tab.question).to_have_value("Μισοτελειωμένη")
    task_tab.press("Submit")
    task_tab.expect_text("You have a question in progress")
    task_tab.tap(words[1])
    task_tab.press("Submit")

    task_tab.expect_text(SAVED_MESSAGE)
    assert fetch_questions(person) == [
        ["Ερώτηση 1;", "Αλλαγμένη;", "Ερώτηση 3;", "Ερώτηση 5;", "Μισοτελειωμένη"]
    ]
    assert fetch_responses(person)[0][1]["text"] == words[2]


@mouse_only
def test_invalid_pair_is_rejected_with_error_message(task_tab):
    word = task_tab.write_pairs(1).split()[1]
    for question, reason in {
        " ;": "Write the question.",
        "ερώτηση  1": "This question has already been asked.",
        "α" * 301: "at most 300 characters",
        "Χωρίς απάντηση;": "Mark the answer in the passage.",
    }.items():
        task_tab.question.fill(question)
        task_tab.press("Add")
        task_tab.expect_text(reason)
    task_tab.add_pair("Με απάντηση;", word)
    task_tab.expect_text("2 of 3–5")


@mouse_only
def test_questions_accept_any_script_and_escape_html(task_tab, person):
    questions = [
        "Τι είναι το «ἔρανος»\u037e",
        "Who was Molière?",
        "أين؟",
        "哪里？",
        '<img src=x> =HYPERLINK("x")',
    ]
    for question in questions:
        task_tab.add_pair(question, (0, 1))
    expect(task_tab.list_items).to_contain_text(questions)
    expect(task_tab.page.locator("main img")).to_have_count(0)
    task_tab.press("Submit")
    task_tab.expect_text(SAVED_MESSAGE)
    assert fetch_questions(person) == [questions]


@mouse_only
def test_hints_do_not_block_adding_pair(tab, person, served):
    tab.log_in(person, f"/campaigns/{create_qa_campaign(served, PASSAGES[:1])}")
    tab.question.fill("Πότε έγινε ο φάρος;")
    tab.tap("1884", "1884")
    expect(tab.page.locator("[aria-live]")).to_be_empty()
    tab.question.fill("Ο ΦΑΡΟΣ του βόρειου ακρωτηρίου χτίστηκε το 1884;")
    tab.expect_text("close to the passage's wording")
    tab.expect_text("contain its own answer")
    tab.drag("Ο", "πέρασμα")
    tab.expect_text("That is a long answer")
    tab.press("Add")
    tab.expect_text("1 of 3–5")


def test_guidelines_dialog_keeps_draft(task_tab):
    task_tab.question.fill("Μισή ερώτηση")
    task_tab.press("Guidelines")
    task_tab.expect_text("at least 3, and at most 5")
    task_tab.press("Close")
    expect(task_tab.question).to_have_value("Μισή ερώτηση")


@touch_only
def test_amendment_replaces_last_response(task_tab, person):
    first = task_tab.write_pairs()
    task_tab.press("Submit")
    task_tab.expect_other_passage(first)
    task_tab.question.fill("Για το επόμενο")
    task_tab.press("Amend")
    task_tab.expect_passage(first)
    task_tab.press("Edit question 3")
    task_tab.question.fill("Διορθωμένη;")
    task_tab.press("Submit changes")
    task_tab.expect_text(SAVED_MESSAGE)
    expect(task_tab.question).to_have_value("Για το επόμενο")
    assert fetch_questions(person) == [["Ερώτηση 1;", "Ερώτηση 2;", "Διορθωμένη;"]]


@mouse_only
def test_amendment_is_rejected_after_next_stage_is_leased(tab, person, served):
    campaign = create_qa_campaign(served, PASSAGES[:1], split="dev")
    tab.log_in(person, f"/campaigns/{campaign}").write_pairs()
    tab.press("Submit")
    tab.press("Amend")
    assert claim_task(served.sign_up(), campaign)["stage"] == "answer"
    tab.add_pair("Μία ακόμη;", "1884")
    tab.press("Submit changes")
    tab.expect_text("Somebody has already built on this submission")
    tab.press("Discard changes")
    tab.expect_text("That is all for now")
    expect(tab.get_button("Amend")).to_have_count(0)
    assert len(fetch_responses(person)[0]) == 3


def test_skip_requires_confirmation_only_with_draft(task_tab):
    first = task_tab.text
    task_tab.press("Skip")
    task_tab.expect_other_passage(first)
    second = task_tab.write_pairs(1)
    task_tab.press("Skip")
    task_tab.press("Close")
    task_tab.expect_text("1 of 3–5")
    task_tab.press("Skip")
    task_tab.press("Discard and skip")
    task_tab.expect_other_passage(second)
    task_tab.expect_text("0 of 3–5")


@mouse_only
def test_skipped_item_is_reassigned_and_reported_item_is_not(tab, person, served):
    tab.log_in(person, f"/campaigns/{create_qa_campaign(served, PASSAGES[:1])}")
    tab.press("Skip")
    tab.expect_text("You skipped this text earlier")
    tab.press("Report")
    tab.fill({"What is wrong": "Είναι κομμένο."})
    tab.press("Send report")
    tab.expect_text("That is all for now")
    assert [report["reason"] for report in person.get("/api/me/data").json()["reports"]] == ["Είναι κομμένο."]


@mouse_only
def test_paused_campaign_accepts_leased_task_and_shows_notice(tab, person, served):
    campaign = create_qa_campaign(served, PASSAGES[:1])
    tab.log_in(person, f"/campaigns/{campaign}").write_pairs()
    served.console.edit(f"campaigns/{campaign}", {"state": "paused"})
    wait_until(lambda: person.post(f"/api/campaigns/{campaign}/claim").is_error)
    tab.page.reload()
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    tab.expect_text("This campaign is paused")


@mouse_only
def test_source_attribution_is_shown(tab, person, served):
    source = {"url": "https://example.org/wiki/Φάρος", "revision": "7", "licence": "CC BY-SA 4.0"}
    tab.log_in(person, f"/campaigns/{create_qa_campaign(served, create_passages(1), source=source)}")
    tab.expect_text("Source: example.org · CC BY-SA 4.0")
    expect(tab.page.get_by_role("link", name="example.org")).to_have_attribute("href", source["url"])


@mouse_only
def test_activity_renews_the_lease(new_browser, person, campaign):
    tab = new_browser()
    tab.page.clock.install()
    tab.log_in(person, f"/campaigns/{campaign}").passage.wait_for()
    tab.page.clock.fast_forward("05:00")
    with tab.page.expect_response("**/claim") as renewal:
        tab.question.press_sequentially("Πότε")
    assert renewal.value.json()["tasks"][0]["context"] == tab.text


@touch_only
def test_editor_scrolls_into_view_on_a_phone(task_tab):
    task_tab.page.set_viewport_size({"width": 360, "height": 640})
    word = task_tab.write_pairs(4).split()[0]
    task_tab.question.fill("Μισή ερώτηση")
    task_tab.expect_no_text("Ready")
    task_tab.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    task_tab.press("Submit")
    expect(task_tab.page.locator(".docked").get_by_text("in progress")).to_be_in_viewport(ratio=1)
    expect(task_tab.question).to_be_in_viewport(ratio=1)
    task_tab.add_pair("Πέμπτη;", word)
    task_tab.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    task_tab.press("Edit question 5")
    expect(task_tab.question).to_be_in_viewport(ratio=1)
