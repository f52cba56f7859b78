"""Each control of the `natural` kind that changes data acts once on a double click or double tap."""

from playwright.sync_api import expect

from tests.browser.driver import DoublePressTab
from tests.harness.natural import CONSTRUCTION_QUESTION, LIGHTHOUSE, NaturalCampaign, make_article_rows

TAB_CLASS = DoublePressTab


def test_natural_controls_act_once(tab, served, person):
    campaign = NaturalCampaign(served, make_article_rows({"Φάρος": LIGHTHOUSE}), review_share=1)
    tab.log_in(person, f"/{campaign.path}").question.fill(CONSTRUCTION_QUESTION)
    tab.press("Submit")
    tab.wait_for_delivery()
    tab.log_out()
    campaign.retrieve()

    tab.log_in(served.sign_up(), f"/{campaign.path}").press("Yes")
    tab.passage = tab.page.locator(".passage", has_text="1884")
    tab.tap("1884")
    tab.press("Submit")
    tab.wait_for_delivery()
    (annotation,) = campaign.export_records()[0]["train"][0]["annotations"]
    assert (annotation["yes_no_answer"], annotation["passage_answer"]) == ("YES", {"candidate_index": 3})
    tab.log_out()

    tab.log_in(served.sign_up(role="reviewer"), f"/{campaign.path}").press("Leave out")
    expect(tab.get_button("Leave out")).to_have_attribute("aria-pressed", "true")
    tab.press("Correct")
    tab.press("No")
    tab.press("Paragraph 4")
    tab.press("Submit")
    tab.wait_for_delivery()
    assert [label["yes_no_answer"] for label in campaign.export_records()[0]["train"][0]["annotations"]] == [
        "NO"
    ]
