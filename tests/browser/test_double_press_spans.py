"""Each control of the `spans` kind that changes data acts once on a double click or double tap."""

from playwright.sync_api import expect

from tests.browser.campaigns import (
    LIGHTHOUSE_TEXT,
    create_passages,
    fetch_responses,
)
from tests.browser.driver import DoublePressTab
from tests.harness.campaigns import get_item_id
from tests.harness.spans import SpansCampaign, create_span_responder, make_file_spans

TAB_CLASS = DoublePressTab


def test_spans_controls_act_once_and_deletions_are_undone(tab, served, person):
    initial_labels = {"Σαπφώ": "PER", "Λέσβο": "LOC", "Σικελία": "LOC"}
    texts = [f"Το {number} η Σαπφώ έφυγε από τη Λέσβο για τη Σικελία." for number in range(4)]
    campaign = SpansCampaign(
        served,
        [{"text": text, "spans": make_file_spans(text, initial_labels)} for text in texts],
        annotators=1,
    )
    campaign.configure(correct=True)
    campaign.run("publish")
    tab.log_in(person, f"/{campaign.path}")
    # An unchanged text leaves the next one's Submit button at the same position.
    tab.press("Submit")
    tab.wait_for_delivery()
    text = tab.text
    tab.press("Remove Σαπφώ PER")
    expect(tab.list_items).to_have_count(2)
    tab.press("Remove Λέσβο LOC")
    tab.drag("για", "Σικελία")
    tab.press(tab.page.get_by_role("button", name="MISC"))
    expect(tab.list_items).to_have_text(["για τη Σικελία MISC"])
    tab.press("Undo")
    tab.press("Undo")
    tab.press("Submit")
    tab.wait_for_delivery()

    assert len(fetch_responses(person, "spans")) == 2
    exported = {record["text"]: record["spans"] for record in campaign.export_records()[0]}
    assert exported[text] == make_file_spans(text, {"Λέσβο": "LOC", "Σικελία": "LOC"})


def test_spans_link_review_and_override_controls_act_once(tab, served, person):
    text = "Η Σαπφώ έφυγε από τη Λέσβο για τη Σικελία."
    labels = {"Σαπφώ": "PER", "Λέσβο": "LOC", "Σικελία": "LOC"}
    candidates = [{"candidates": [{"id": f"Q{index}", "name": name}]} for index, name in enumerate(labels)]
    spans = [
        span | candidate for span, candidate in zip(make_file_spans(text, labels), candidates, strict=True)
    ]
    campaign = SpansCampaign(served, [{"text": text, "spans": spans}], annotators=2, links=True)
    tab.log_in(person, f"/{campaign.path}").press("Submit")
    # Each link selects the next span, whose candidate then has the same position.
    for name in ("Σαπφώ Q0", "No entry (NIL)", "Σικελία Q2", "Submit"):
        tab.press(name)
    tab.wait_for_delivery()
    assert [span["id"] for span in fetch_responses(person, "spans")[0]] == ["Q0", "NIL", "Q2"]
    tab.log_out()

    def export_ids():
        return [span["id"] for span in campaign.export_records()[0][0]["spans"]]

    task = campaign.do_task(served.sign_up(), create_span_responder({"Σαπφώ": "PER"}, id="Q0"))
    tab.log_in(served.sign_up(role="admin"), f"/{campaign.path}")
    tab.press(tab.page.get_by_role("checkbox", name="Λέσβο"))
    tab.press("Submit")
    tab.wait_for_delivery()
    assert export_ids() == ["Q0", "NIL"]

    mutations = tab.open(f"/admin/{campaign.path}/items/{get_item_id(task)}").record_mutations()
    tab.press("Decide it yourself")
    tab.press(tab.page.get_by_role("checkbox", name="Σαπφώ"))
    tab.press("Submit", wait_between=lambda: tab.expect_text("Ruling:"))
    tab.press("Take the ruling back", wait_between=lambda: tab.expect_no_text("Ruling:"))
    tab.press("Undo", wait_between=lambda: tab.expect_text("Ruling:"))
    assert (mutations.count("ruling"), export_ids()) == (3, ["NIL"])


def test_keyword_controls_act_once(tab, served, person):
    campaign = SpansCampaign(
        served, [{"text": LIGHTHOUSE_TEXT}, {"text": create_passages(1)[0]}], annotators=1, keywords=True
    )
    tab.log_in(person, f"/{campaign.path}").press("Nothing here")
    tab.press("Submit")
    for keyword in ("φάρος", "νησί", "θάλασσα"):
        tab.fill({"Keyword": keyword})
        tab.press("Add")
    tab.press("Remove φάρος")
    tab.press("Remove νησί")
    tab.press("Undo")
    tab.press("Submit")
    tab.wait_for_delivery()
    assert sorted(sorted(row["keywords"]) for row in campaign.export_records()[0]) == [
        [],
        ["θάλασσα", "νησί"],
    ]
