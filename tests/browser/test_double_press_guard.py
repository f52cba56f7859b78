"""The double-press guard accepts fast input that is not a double press."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.campaigns import fetch_responses
from tests.browser.driver import DoublePressTab, mouse_only
from tests.harness import judge

PRESS_SECONDS = 0.1
TAB_CLASS = DoublePressTab


def press_at_times(tab, name, offsets):
    """Press the button `name` at each of `offsets`, which are in seconds by the events' timestamps."""
    point = tab.find_center(name)
    tab.reset_press_guard()
    start = time.time()
    for offset in offsets:
        tab.dispatch_press(point, start + offset, click_count=1, duration=PRESS_SECONDS)
        tab.wait_for_paint()
        tab.wait_for_delivery()


def test_same_choice_on_consecutive_items_counts_and_a_triple_press_counts_once(tab, served, person):
    campaign = judge.create_judge_campaign(served, judge.make_items(range(10)))
    tab.log_in(person, f"/{campaign.path}")
    press_at_times(tab, "Yes", [0, 0.4, 0.8, 1.25, 1.75, 2.35])
    press_at_times(tab, "No", [0, 0.3, 0.6])
    assert [answers["label"] for answers in fetch_responses(person, "answers")] == ["yes"] * 6 + ["no"]


def test_presses_on_different_controls_both_count(tab, served, person):
    questions = [{"name": "even", "text": "Even?"}, {"name": "small", "text": "Small?"}]
    campaign = judge.create_judge_campaign(served, judge.make_items([2]), questions=questions)
    tab.log_in(person, f"/{campaign.path}")
    points = [tab.find_center(tab.get_button("Yes").nth(index)) for index in range(2)]
    tab.reset_press_guard()
    start = time.time()
    for point, offset in zip(points, (0, 0.2), strict=True):
        tab.dispatch_press(point, start + offset, click_count=1, duration=PRESS_SECONDS)
        tab.wait_for_paint()
    tab.expect_text("That is all for now")
    assert fetch_responses(person, "answers") == [{"even": "yes", "small": "yes"}]


@mouse_only
@pytest.mark.parametrize("detail", [0, 1])
def test_click_without_pointer_events_counts_after_a_double_press(tab, served, person, detail):
    campaign = judge.create_judge_campaign(served, judge.make_items(range(2)))
    tab.log_in(person, f"/{campaign.path}").press("Yes")
    # Some screen readers report a click count of 1.
    tab.get_button("No").dispatch_event("click", {"detail": detail})
    expect(tab.passage).to_have_count(0)
    tab.wait_for_delivery()
    assert fetch_responses(person, "answers") == [{"label": "yes"}, {"label": "no"}]
