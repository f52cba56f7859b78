from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.driver import mouse_only, touch_only
from tests.harness.judge import (
    create_judge_campaign,
    create_judge_responder,
    get_true_label,
    make_gold_items,
    make_items,
    parse_number,
    read_stored_items,
    submit_tasks,
    write_tagger_files,
)
from tests.harness.served import wait_until


def read_stored_answers(campaign):
    return sorted(
        list(judgement["answers"].values())
        for item in read_stored_items(campaign)
        for judgement in item.get("judgements", [])
    )


@mouse_only
def test_quiz_keyboard_answers_and_undo(tab, served, person):
    quiz = make_gold_items([7], quiz="yes", explanation="Seven is <b>odd</b>.")
    campaign = create_judge_campaign(
        served, [*make_items([2, 4], highlight="ζυγός", note="<img src=x>"), *quiz], fields=["Note"]
    )
    tab.log_in(person, f"/{campaign.path}").expect_text("Entry quiz: 1 of 1.")
    tab.send_keys("1")
    assert_accessible(tab, "Seven is <b>odd</b>.")
    tab.press("Try again")
    tab.press("No")
    tab.press("Begin")
    assert_accessible(tab, "<img src=x>")
    expect(tab.page.locator("main mark")).to_have_text("ζυγός")
    first = tab.text
    tab.send_keys("2")
    tab.expect_other_passage(first)
    tab.send_keys("Backspace")
    tab.expect_passage(first)
    wait_until(lambda: read_stored_answers(campaign) == [["no"]])
    tab.send_keys("1")
    tab.expect_other_passage(first)
    tab.expect_text("1 of 2")
    tab.send_keys("0")
    tab.expect_text("That is all for now")
    assert read_stored_answers(campaign) == [[], ["yes"]]


@touch_only
def test_admin_resumes_paused_annotator_and_overrides_item(tab, served, person):
    campaign = create_judge_campaign(
        served, make_items(range(40)) + make_gold_items(range(100, 120)), gold_share=0.5, gold_least=1
    )
    done = submit_tasks(campaign, person, create_judge_responder(0), 40)
    tab.log_in(served.sign_up(role="admin"), f"/admin/{campaign.path}")
    tab.press("1 person is paused, has failed the quiz, or needs your approval.")
    assert_accessible(tab, "0%")
    tab.press("Let them go on")
    tab.expect_no_text("Let them go on")
    task = next(
        candidate
        for candidate in [*done, *submit_tasks(campaign, person, create_judge_responder(), 15)]
        if parse_number(candidate["context"]) < 100
    )
    tab.open(f"/admin/{campaign.path}/items/{task['id'].partition('-')[2]}").press("Decide it yourself")
    label = get_true_label(parse_number(task["context"]))
    tab.press(label.capitalize())
    assert_accessible(tab, "Ruling:")
    assert [item["ruling"] for item in read_stored_items(campaign) if "ruling" in item] == [
        {"answers": {"label": label}}
    ]


@touch_only
def test_token_with_rejected_proposals_is_corrected_by_reviewer(tab, served, person, test_data, tmp_path):
    campaign = create_judge_campaign(
        served, answers=1, legend={"Ncmsn": "noun, masculine", "Var3p": "auxiliary verb, plural"}
    )
    count = campaign.run_json("import", *write_tagger_files(test_data, tmp_path, 1))["items"]
    tab.log_in(person, f"/{campaign.path}")
    assert_accessible(tab, "Are the lemma and the tag right")
    for done in range(1, count + 1):
        # Both proposals of the first token are rejected, so it goes to review.
        for group, name in enumerate(["No" if done == 1 else "Yes", "No"]):
            tab.press(
                tab.page.locator("main section fieldset")
                .nth(group)
                .get_by_role("button", name=name, exact=True)
            )
        wait_until(lambda done=done: len(read_stored_answers(campaign)) == done)
    tab.expect_text("That is all for now")
    tab.log_out()

    tab.log_in(served.sign_up(role="reviewer"), f"/{campaign.path}").expect_text(
        "type the right lemma and tag"
    )
    tab.fill({"Lemma": "grad", "Tag": "Ncmsx"})
    tab.press("Submit")
    assert_accessible(tab, "This tag is not in the tag set.")
    tab.fill({"Tag": "Ncmsn"})
    tab.press("Submit")
    tab.expect_text("That is all for now")
    assert campaign.export()[1]["sources"] == {"crowd": count - 1, "reviewer": 1}
    assert "\tgrad\tNcmsn\t" in next(campaign.out.glob("*.conll")).read_text(encoding="utf-8")


@touch_only
def test_quiz_result_shows_the_task_and_both_answers_translated(new_browser, served, person):
    quiz = make_gold_items([8], quiz="yes", highlight="ζυγός", note="Μια σημείωση")
    campaign = create_judge_campaign(served, make_items([2]) + quiz, fields=["Note"])
    tab = new_browser(locale="el-GR").log_in(person, f"/{campaign.path}")
    tab.press("Όχι")
    assert_accessible(tab, "Η απάντησή σας: Όχι")
    tab.expect_text("Η απάντηση: Ναι")
    tab.expect_text("Μια σημείωση")
    expect(tab.page.locator("main mark")).to_have_text("ζυγός")
