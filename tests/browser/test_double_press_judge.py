"""Each control of the `judge` kind that changes data acts once on a double click or double tap."""

from playwright.sync_api import expect

from tests.browser.campaigns import (
    fetch_responses,
)
from tests.browser.driver import DoublePressTab
from tests.harness import judge

TAB_CLASS = DoublePressTab
LATENCY_MS = 1000


def test_judge_with_latency_exports_the_intended_labels(tab, served):
    campaign = judge.create_judge_campaign(served, judge.make_items(range(3)), answers=1)
    tab.log_in(served.sign_up(role="admin"), f"/{campaign.path}").passage.wait_for()
    tab.set_latency(LATENCY_MS)

    def get_choice(error=0):
        label = judge.get_true_label(judge.parse_number(tab.text) + error)
        return tab.page.get_by_role("button", name=label.capitalize(), exact=True)

    for index in range(3):
        text = tab.text
        if index != 1:
            wrong_choice = get_choice(error=1)
            tab.press(wrong_choice)
            tab.press("Undo")
            # No assertion here waits: the undo must not depend on the server's reply.
            assert tab.passage.all_text_contents() == [text]
            assert wrong_choice.get_attribute("aria-pressed") == "true"
        tab.press(get_choice())
    tab.wait_for_delivery()

    def export_labels():
        campaign.export()
        rows = judge.read_csv_rows(campaign.out / "decisions.csv")
        return {row["task"]: row["label"] for row in rows}

    expected = {f"n{number}": judge.get_true_label(number) for number in range(3)}
    assert export_labels() == expected

    tab.set_latency(0)
    tab.open(f"/admin/{campaign.path}/items").press(
        tab.page.locator("main li", has_text="αριθμός 0").locator("a")
    )
    tab.press("Decide it yourself")
    tab.press("No", wait_between=lambda: tab.expect_text("Ruling:"))
    tab.press("Take the ruling back", wait_between=lambda: tab.expect_no_text("Ruling:"))
    tab.press("Undo", wait_between=lambda: tab.expect_text("Ruling:"))
    assert export_labels() == expected | {"n0": "no"}


def test_quiz_and_judge_review_controls_act_once(tab, served, person):
    quiz = judge.make_gold_items([102, 104], quiz="yes")
    campaign = judge.create_judge_campaign(served, judge.make_items([2, 4]) + quiz, answers=1)
    tab.log_in(person, f"/{campaign.path}").expect_text("Entry quiz: 1 of 2.")
    mutations = tab.record_mutations()
    for choice, button in [("No", "Try again"), ("Yes", "Begin")]:
        tab.press(choice)
        tab.expect_text("Entry quiz: 2 of 2.")
        tab.press(choice)
        tab.press(button, wait_between=lambda: expect(tab.passage).to_have_count(1))
    assert mutations == ["quiz", "quiz", "claim"]
    assert fetch_responses(person, "answers") == []
    tab.log_out()

    campaign = judge.create_judge_campaign(served, judge.make_items([2, 4]), answers=2, most_answers=2)
    for label in ("yes", "no"):
        judge.submit_tasks(campaign, served.sign_up(), judge.create_fixed_responder(label), 2)
    reviewer = served.sign_up(role="reviewer")
    tab.log_in(reviewer, f"/{campaign.path}").expect_text("The crowd could not decide")
    for label in ("Yes", "No"):
        tab.press(tab.page.locator("main section").get_by_role("button", name=label))
        tab.wait_for_delivery()
    assert fetch_responses(reviewer, "answers") == [{"label": "yes"}, {"label": "no"}]


def test_judge_correction_controls_act_once(tab, served, person, tmp_path):
    campaign = judge.create_judge_campaign(served, answers=1)
    paths = [tmp_path / f"{tag}.conllu" for tag in ("Ncmsn", "Ncmsa")]
    for path in paths:
        words = enumerate(["grad", "most"], 1)
        rows = [f"{index}\t{word}\t{word}\tNOUN\t{path.stem}\t_\t0\troot\t_\t_\n" for index, word in words]
        path.write_text("".join(rows) + "\n")
    campaign.run("import", *paths)
    judge.submit_tasks(campaign, person, lambda _: {"answers": {"1": "no", "2": "no"}}, 2)
    reviewer = served.sign_up(role="reviewer")
    tab.log_in(reviewer, f"/{campaign.path}")
    for tag in ("Ncmsn", "Ncmsa"):
        tab.press(tab.page.get_by_role("button", name=tag))
        tab.press("Submit")
        tab.wait_for_delivery()
    assert [analysis["tag"] for analysis in fetch_responses(reviewer, "analysis")] == ["Ncmsn", "Ncmsa"]
