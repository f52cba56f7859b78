"""The `natural` kind: its three stages and its admin view."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.driver import SAVED_MESSAGE, mouse_only, touch_only
from tests.harness.campaigns import get_item_id
from tests.harness.natural import (
    CONSTRUCTION_QUESTION,
    LIGHTHOUSE,
    NO_ANSWER,
    NaturalCampaign,
    make_article_rows,
)


def select_words(tab, *words):
    tab.passage = tab.page.locator(".passage", has_text=words[0])
    tab.tap(*words)


@mouse_only
def test_question_passes_ask_label_and_review_stages(tab, served, person):
    campaign = NaturalCampaign(
        served,
        [*make_article_rows({"Φάρος": LIGHTHOUSE}), {"question": "Who?"}],
        train_labels=2,
        extra_labels=0,
    )
    path, replies = f"/campaigns/{campaign.name}", []
    tab.page.on("response", lambda reply: "/api/" in reply.url and replies.append(reply))
    tab.log_in(person, path).expect_passage(f"{LIGHTHOUSE[0][:100]}…")
    tab.question.fill("who")
    tab.send_keys("Enter")
    assert_accessible(tab, "This question has already been asked.")
    tab.question.fill(CONSTRUCTION_QUESTION)
    tab.send_keys("Enter")
    tab.expect_text(SAVED_MESSAGE)
    assert not [reply.url for reply in replies if "μακριά" in reply.text() or "Γάλλου" in reply.text()]
    assert any("ακρωτηρίου" in reply.text() for reply in replies)
    tab.log_out()

    campaign.retrieve()
    task = campaign.submit_label(served.sign_up(), NO_ANSWER)
    tab.log_in(served.sign_up(), path)
    expect(tab.passage).to_have_count(3)
    expect(tab.passage.first).to_have_text(LIGHTHOUSE[3])
    select_words(tab, "ντόπια", "πέτρα")
    tab.page.reload()
    expect(tab.answer).to_have_text("ντόπια πέτρα")
    assert_accessible(tab, CONSTRUCTION_QUESTION)
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    tab.log_out()

    tab.log_in(served.sign_up(role="admin"), path).expect_text("Disputed")
    tab.press("Correct")
    select_words(tab, "1884")
    assert_accessible(tab, "The prompt:")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    (question,) = campaign.export_questions("--format", "squad").values()
    assert question["answers"] == [{"text": "1884", "answer_start": 21}]

    tab.open(f"/admin/campaigns/{campaign.name}/items/{get_item_id(task)}")
    assert_accessible(tab, "Γάλλου μηχανικού")
    tab.expect_text("left out")
    tab.press("Clear verdict")
    tab.press(tab.page.get_by_role("dialog").get_by_role("button", name="Clear verdict"))
    tab.expect_text("No verdict")


@touch_only
def test_quiz_and_yes_label_in_whole_article(tab, served, person):
    quiz = make_article_rows({"Φάρος": LIGHTHOUSE})[0] | {
        "question": "Πόσο ψηλός είναι;",
        "gold": "none",
        "quiz": 1,
    }
    campaign = NaturalCampaign(served, [quiz, {"question": "Είναι πέτρινος ο πύργος του φάρου;"}])
    campaign.retrieve()
    tab.log_in(person, f"/campaigns/{campaign.name}").expect_text("Πόσο ψηλός είναι;")
    tab.press("No answer")
    tab.press("Submit")
    tab.expect_text("The answer: No answer")
    tab.press(tab.page.locator("main .button.primary"))

    tab.press("Yes")
    tab.expect_text("Now choose the paragraph that shows it.")
    tab.press("Whole article (5)")
    expect(tab.passage).to_have_text(LIGHTHOUSE)
    select_words(tab, "ταχυδρομείο")
    assert_accessible(tab, "Yes · Paragraph 3")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    (annotation,) = campaign.export_records()[0]["train"][0]["annotations"]
    assert (annotation["yes_no_answer"], annotation["passage_answer"]) == ("YES", {"candidate_index": 2})


@touch_only
def test_labels_that_disagree_with_correction_are_dropped_by_default(tab, served):
    campaign = NaturalCampaign(
        served, [{"question": CONSTRUCTION_QUESTION}], train_labels=3, extra_labels=0, review_share=1
    )
    campaign.retrieve()
    for answer in ("ντόπια πέτρα", "το 1884", NO_ANSWER):
        campaign.submit_label(served.sign_up(), answer)
    tab.page.set_viewport_size({"width": 360, "height": 640})
    tab.log_in(served.sign_up(role="reviewer"), f"/{campaign.path}").press("Correct")
    select_words(tab, "1884")
    labels = tab.page.get_by_role("list", name="Labels").get_by_role("listitem")
    dropped_labels = labels.filter(has=tab.page.get_by_role("button", pressed=True))
    expect(dropped_labels).to_have_count(2)
    for label in dropped_labels.all():
        expect(label).to_be_in_viewport(ratio=0.9)
    assert tab.page.locator(".docked").bounding_box()["height"] < 320
    assert_accessible(tab, "2 left out")
    toggle = labels.filter(has_text="ντόπια").get_by_role("button")
    for count in (1, 2):
        tab.press(toggle)
        expect(dropped_labels).to_have_count(count)
    tab.press("Submit")
    tab.wait_for_delivery()
    (question,) = campaign.export_questions("--format", "squad").values()
    assert sorted(answer["text"] for answer in question["answers"]) == ["1884", "το 1884"]
    assert len(campaign.export_records()[0]["train"][0]["annotations"]) == 2
