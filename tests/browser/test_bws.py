from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.driver import mouse_only, touch_only
from tests.harness.bws import create_bws_campaign, get_true_score, make_gold_tuple, make_texts
from tests.harness.people import expect_success
from tests.harness.served import wait_until

LABEL_SETTINGS = {"question": "Which soup is the hottest?", "most": "Hottest", "least": "Coldest"}


def read_scores(tab):
    expect(tab.list_items).to_have_count(4)
    return [get_true_score(text) for text in tab.list_items.locator("p").all_text_contents()]


def find_pick_button(tab, index, name):
    return tab.list_items.nth(index).get_by_role("button", name=name)


def find_extreme_indexes(scores):
    return scores.index(max(scores)), scores.index(min(scores))


def read_stored_picks(campaign):
    """Return the true scores of the best and the worst text of each stored judgement."""
    return sorted(
        tuple(get_true_score(item["texts"][judgement[role]]["id"]) for role in ("best", "worst"))
        for item in campaign.read_documents().values()
        for judgement in item.get("judgements", [])
    )


@mouse_only
def test_keyboard_picks_undo_and_admin_exclusion(tab, served):
    campaign = create_bws_campaign(
        served, make_texts(range(8)), appearances=2, notice="Some <b>soups</b> scald.", **LABEL_SETTINGS
    )
    tab.log_in(served.sign_up(role="admin"), f"/{campaign.path}").expect_text("Some <b>soups</b> scald.")
    tab.send_keys("1", "2")
    tab.expect_no_text("Η σούπα")
    tab.press("Show me the texts")
    first_scores = read_scores(tab)
    best, worst = find_extreme_indexes(first_scores)
    tab.send_keys(*[str(worst + 1)] * 3)
    expect(find_pick_button(tab, worst, "Hottest")).to_have_attribute("aria-pressed", "true")
    assert_accessible(tab, "Which soup is the hottest?")
    tab.send_keys(str(best + 1))
    wait_until(lambda: read_stored_picks(campaign) == [(min(first_scores), max(first_scores))])
    tab.send_keys("Backspace")
    tab.expect_text("You are amending")
    expected = []
    for _ in range(4):
        scores = read_scores(tab)
        expected.append((max(scores), min(scores)))
        tab.send_keys(*(str(index + 1) for index in find_extreme_indexes(scores)))
        wait_until(lambda: read_stored_picks(campaign) == sorted(expected))
    tab.expect_text("That is all for now")

    path = next(path for path in campaign.read_documents() if "/items/" in path)
    tab.open(f"/admin/{path}").press("Leave this tuple out")
    assert_accessible(tab, "This tuple is left out")
    expect(tab.list_items.filter(has_text="Hottest").get_by_role("link")).to_contain_text("Test Annotator")


@touch_only
def test_quiz_and_long_texts_by_touch_in_greek(new_browser, served, person):
    long_rows = [
        row | {"text": row["text"] + " Ανακατεύουμε συνεχώς." * 20 + "ω" * 90} for row in make_texts(range(4))
    ]
    campaign = create_bws_campaign(
        served, [*long_rows, make_gold_tuple(40, 30, 20, 10, quiz="yes", explanation="Δείτε τους βαθμούς.")]
    )
    tab = new_browser(locale="el-GR").log_in(person, f"/{campaign.path}")
    best, worst = find_extreme_indexes(read_scores(tab))
    tab.press(find_pick_button(tab, best, "Περισσότερο"))
    tab.press(find_pick_button(tab, worst, "Λιγότερο"))
    tab.expect_text("Δείτε τους βαθμούς.")
    tab.press(tab.page.locator("main .button.primary"))
    tab.expect_text("Ανακατεύουμε")
    best, worst = find_extreme_indexes(read_scores(tab))
    tab.press(find_pick_button(tab, worst, "Περισσότερο"))
    tab.press(find_pick_button(tab, worst, "Λιγότερο"))
    expect(tab.list_items.get_by_role("button", pressed=True)).to_have_count(1)
    assert_accessible(tab, "Ποιο κείμενο ταιριάζει")
    tab.press(find_pick_button(tab, best, "Περισσότερο"))
    wait_until(lambda: read_stored_picks(campaign) == [(3, 0)])
    assert len(expect_success(person.get("/api/me/data"))["responses"]) == 1
