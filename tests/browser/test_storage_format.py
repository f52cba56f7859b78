"""The site restores and delivers drafts and outbox entries of storage format 1.

storage_format_1.json holds that site's `localStorage`, unedited but for the placeholders UID and CAMPAIGN.
For each kind it was captured with one item of `ROWS` submitted but unacknowledged, and a draft of the other.
"""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.campaigns import PASSAGES
from tests.browser.driver import mouse_only
from tests.harness import bws, judge, spans
from tests.harness.campaigns import Campaign
from tests.harness.natural import ARTICLES, make_article_rows
from tests.harness.people import expect_success

FIXTURE = Path(__file__).with_name("storage_format_1.json")
QUESTIONS = [{"name": "even", "text": "Even?"}, {"name": "small", "text": "Small?"}]

ROWS = {
    "qa": [{"title": "Κείμενο", "context": passage} for passage in PASSAGES[:2]],
    "judge": judge.make_items([2, 4]),
    "bws": bws.make_texts(range(4)),
    "spans": spans.make_span_texts([1, 2]),
    "natural": make_article_rows(ARTICLES),
}


SETTINGS = {"judge": {"questions": QUESTIONS}, "bws": {"appearances": 2}}


def create_campaign(served, kind):
    """Return a campaign of `kind` with two items."""
    campaign = Campaign(served)
    campaign.configure({"kind": kind}, **SETTINGS.get(kind, {}))
    campaign.import_rows(ROWS[kind])
    return campaign


def find_entry(storage, section):
    (entry,) = [value for key, value in storage.items() if f"/{section}/" in key]
    return entry


def get_task_key(task):
    """Return what identifies `task` across campaigns. Only the id of a `natural` prompt is random."""
    return task.get("prompt", task["id"])


def finish_qa(tab, draft):
    expect(tab.list_items).to_have_count(3)
    expect(tab.question).to_have_value("Μισή ερώτ")
    tab.press("Submit")
    questions = [f"Ερώτηση {number};" for number in (1, 2, 3)] + ["Μισή ερώτ"]
    return lambda response: [pair["question"] for pair in response["qas"]] == questions


def finish_judge(tab, draft):
    expect(tab.page.get_by_role("button", pressed=True)).to_have_text(["2No"])
    tab.send_keys("1")
    return lambda response: response == {"answers": {"even": "no", "small": "yes"}}


def finish_bws(tab, draft):
    best, *_, worst = draft["task"]["texts"]
    best_button = tab.list_items.filter(has_text=best["text"]).get_by_role("button", name="Most")
    expect(best_button).to_have_attribute("aria-pressed", "true")
    tab.press(tab.list_items.filter(has_text=worst["text"]).get_by_role("button", name="Least"))
    return lambda response: response == {"best": best["id"], "worst": worst["id"]}


def finish_spans(tab, draft):
    expect(tab.list_items).to_have_text(["Λέσβο LOC"])
    tab.press("Submit")
    return lambda response: (
        [(span["text"], span["label"]) for span in response["spans"]] == [("Λέσβο", "LOC")]
    )


def finish_natural(tab, draft):
    expect(tab.question).to_have_value("Πού βρίσκεται;")
    tab.press("Submit")
    return lambda response: response == {"question": "Πού βρίσκεται;"}


FINISHERS = {
    "qa": finish_qa,
    "judge": finish_judge,
    "bws": finish_bws,
    "spans": finish_spans,
    "natural": finish_natural,
}


def is_subset(sent, stored):
    """Whether `stored` has all of `sent`. The server omits empty values, and may add defaults."""
    if isinstance(sent, dict):
        return all(is_subset(value, stored.get(key)) for key, value in sent.items() if value or key in stored)
    if isinstance(sent, list):
        return all(map(is_subset, sent, stored, strict=True))
    return sent == stored


@mouse_only
@pytest.mark.parametrize("kind", ROWS)
def test_format_1_draft_and_outbox_are_delivered(tab, served, person, kind):
    campaign = create_campaign(served, kind)
    text = FIXTURE.read_text(encoding="utf-8").replace("UID", person.uid).replace("CAMPAIGN", campaign.name)
    queued, draft = (find_entry(json.loads(text)[kind], section) for section in ("outbox", "drafts"))
    # The queued response needs a lease on its item, and the first claim may give either item.
    (first_task,) = campaign.claim(person)
    (second_task,) = expect_success(campaign.send(person, first_task, {}, "skip"))["tasks"]
    if get_task_key(first_task) == get_task_key(queued["task"]):
        expect_success(campaign.send(person, second_task, {}, "skip"))
    task_ids = {get_task_key(task): task["id"] for task in (first_task, second_task)}
    for entry in (queued, draft):
        text = text.replace(entry["task"]["id"], task_ids[get_task_key(entry["task"])])
    tab.open("/privacy").page.evaluate(
        "entries => entries.forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value)))",
        list(json.loads(text)[kind].items()),
    )

    tab.log_in(person, f"/{campaign.path}").wait_for_delivery()
    is_expected = FINISHERS[kind](tab, draft)
    tab.wait_for_delivery()
    first, second = sorted(expect_success(person.get("/api/me/data"))["responses"], key=lambda row: row["at"])
    assert (first["counted"], second["counted"]) == (True, True)
    assert is_subset(queued["body"], first["response"])
    assert is_expected(second["response"])
