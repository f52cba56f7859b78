"""Each control of the `bws` kind that changes data acts once on a double click or double tap."""

from playwright.sync_api import expect

from tests.browser.driver import DoublePressTab
from tests.harness import bws, judge

TAB_CLASS = DoublePressTab
LATENCY_MS = 1000


def test_bws_with_latency_exports_the_intended_picks(tab, served):
    campaign = bws.create_bws_campaign(
        served, bws.make_texts(range(6)), appearances=2, notice="Some soups scald."
    )
    tab.log_in(served.sign_up(role="admin"), f"/{campaign.path}").press("Show me the texts")
    expect(tab.list_items.get_by_role("button", pressed=False)).to_have_count(8)
    tab.set_latency(LATENCY_MS)

    def read_scores():
        return [bws.get_true_score(text) for text in tab.list_items.locator("p").all_text_contents()]

    def select_texts(scores, best, worst):
        for name, score in {"Most": best, "Least": worst}.items():
            tab.press(tab.list_items.nth(scores.index(score)).get_by_role("button", name=name))

    expected = []
    for index in range(3):
        expect(tab.list_items).to_have_count(4)
        scores = read_scores()
        if index == 0:
            select_texts(scores, min(scores), max(scores))
            tab.press("Undo")
            assert read_scores() == scores
            assert tab.list_items.get_by_role("button", pressed=True).count() == 2
        select_texts(scores, max(scores), min(scores))
        expected.append((max(scores), min(scores)))
    tab.wait_for_delivery()

    def export_picks():
        campaign.export("--format", "judgements")
        rows = judge.read_csv_rows(campaign.out / "judgements.csv")
        return sorted((bws.get_true_score(row["best"]), bws.get_true_score(row["worst"])) for row in rows)

    assert export_picks() == sorted(expected)

    tab.set_latency(0)
    tab.open(f"/admin/{campaign.path}/items").press(tab.page.locator("main li a").first)
    tab.press("Leave this tuple out", wait_between=lambda: tab.expect_text("This tuple is left out"))
    assert len(export_picks()) == 2
    tab.press("Put it back", wait_between=lambda: tab.expect_no_text("This tuple is left out"))
    assert export_picks() == sorted(expected)
