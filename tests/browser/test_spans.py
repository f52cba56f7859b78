"""The `spans` kind: marking, entity linking, keywords, review and admin overrides."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.campaigns import fetch_responses
from tests.browser.driver import SAVED_MESSAGE, mouse_only, touch_only
from tests.harness.campaigns import get_item_id
from tests.harness.spans import SpansCampaign, create_span_responder, make_file_spans

TEXT = "🙂 Το 1837 ιδρύθηκε το Πανεπιστήμιο Αθηνών, και αργότερα δίδαξε εκεί για τη Σαπφώ και τη Λέσβο."
EXPECTED_LABELS = {"Πανεπιστήμιο Αθηνών": "ORG", "Σαπφώ": "PER", "Λέσβο": "LOC"}


def apply_label(tab, name):
    if tab.device == "touch":
        tab.press(name)
    else:
        tab.send_keys(str(["PER", "LOC", "ORG", "MISC"].index(name) + 1))


def test_text_is_marked_reviewed_and_overridden(tab, served, person):
    campaign = SpansCampaign(served, [{"text": TEXT}], annotators=2)
    path = f"/campaigns/{campaign.name}"
    tab.log_in(person, path).expect_passage(TEXT)
    tab.get_button("Submit").click(force=True)
    tab.expect_text("Mark something, or choose")
    tab.drag("Πανεπιστήμιο", "Αθηνών")
    apply_label(tab, "LOC")
    tab.tap("Αθηνών")
    expect(tab.answer).to_have_text("Πανεπιστήμιο Αθηνών")
    apply_label(tab, "ORG")
    for word, name in [("Σαπφώ", "PER"), ("δίδαξε", "MISC"), ("Λέσβο", "LOC")]:
        tab.tap(word)
        apply_label(tab, name)
    tab.press("Remove δίδαξε MISC")
    tab.page.reload()
    expect(tab.list_items).to_have_text([f"{words} {name}" for words, name in EXPECTED_LABELS.items()])
    assert_accessible(tab, "Select some words")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    tab.log_out()

    task = campaign.do_task(served.sign_up(), create_span_responder({"Αθηνών": "LOC", "Σαπφώ": "PER"}))
    tab.log_in(served.sign_up(role="admin"), path)
    assert_accessible(tab, "The shaded rows are for you to decide.")
    for name in ("Αθηνών LOC", "Πανεπιστήμιο Αθηνών ORG", "Λέσβο LOC"):
        tab.press(tab.page.get_by_role("checkbox", name=name, exact=True))
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    assert campaign.export_records()[0][0]["spans"] == make_file_spans(TEXT, EXPECTED_LABELS)

    tab.open(f"/admin/campaigns/{campaign.name}/items/{get_item_id(task)}")
    assert_accessible(tab, "Review:")
    tab.press("Decide it yourself")
    tab.press(tab.page.get_by_role("checkbox", name="Λέσβο LOC"))
    tab.press("Submit")
    tab.expect_text("Ruling:")
    assert len(campaign.export_records()[0][0]["spans"]) == 2


def test_imported_and_nested_spans_are_linked(tab, served, person):
    candidates = [{"id": "Q547867", "name": "ΕΚΠΑ", "description": "πανεπιστήμιο"}]
    spans = [make_file_spans(TEXT, EXPECTED_LABELS)[0] | {"candidates": candidates}]
    campaign = SpansCampaign(served, [{"text": TEXT, "spans": spans}], annotators=1, links=True, nested=True)
    tab.log_in(person, f"/campaigns/{campaign.name}").expect_passage(TEXT)
    tab.tap("Αθηνών")
    apply_label(tab, "LOC")
    tab.page.get_by_label("The entry's id").fill("Q1524")
    tab.press("Submit")
    assert_accessible(tab, "Choose the entry that these words mean")
    tab.press("ΕΚΠΑ πανεπιστήμιο Q547867")
    tab.tap("Σαπφώ")
    apply_label(tab, "PER")
    tab.press("No entry (NIL)")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    linked_spans = [
        (TEXT[span["start"] : span["end"]], span["id"]) for span in campaign.export_records()[0][0]["spans"]
    ]
    assert linked_spans == [("Πανεπιστήμιο Αθηνών", "Q547867"), ("Αθηνών", "Q1524"), ("Σαπφώ", "NIL")]


@touch_only
def test_empty_quiz_answer_then_selected_and_typed_keywords(tab, served, person):
    rows = [{"text": "Ναι.", "keywords": [], "quiz": True}, {"text": TEXT}]
    campaign = SpansCampaign(served, rows, annotators=1, keywords=True)
    tab.log_in(person, f"/campaigns/{campaign.name}").expect_passage("Ναι.")
    tab.press("Nothing here")
    tab.press("Submit")
    tab.expect_text("The answer: Nothing here")
    tab.press("Begin")
    tab.expect_passage(TEXT)
    tab.tap("Πανεπιστήμιο", "Αθηνών")
    tab.press("Add")
    tab.fill({"Keyword": " ανώτατη  παιδεία"})
    assert_accessible(tab, "Part of a word")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    assert campaign.export_records()[0][-1]["keywords"] == ["Πανεπιστήμιο Αθηνών", "ανώτατη παιδεία"]


@touch_only
def test_unknown_imported_label_is_reported_and_twenty_labels_fit(tab, served, person):
    labels = ["PER", *(f"A_VERY_LONG_NAME_FOR_A_LABEL_{number}" for number in range(19))]
    imported_labels = {"το": labels[1], "Σαπφώ": "PERSON", "Λέσβο": labels[2]}
    campaign = SpansCampaign(
        served, [{"text": TEXT, "spans": make_file_spans(TEXT, imported_labels)}], labels=labels, annotators=1
    )
    campaign.configure(correct=True)
    campaign.run("publish")
    tab.log_in(person, f"/campaigns/{campaign.name}").expect_passage(TEXT)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.page.locator(".docked").bounding_box()["height"] < 740 / 2.5
    tab.tap("Λέσβο")
    tab.press("Remove this span")
    tab.press("Submit")
    tab.expect_text("a label that is not used here")
    expect(tab.answer).to_have_text("Σαπφώ")
    tab.press("PER")
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    assert campaign.export_records()[0][0]["spans"] == make_file_spans(
        TEXT, {"το": labels[1], "Σαπφώ": "PER"}
    )


@mouse_only
def test_imported_tokens_are_marked_by_keyboard(tab, served, person):
    tokens = ["🙂", "στη", "Χίο-Ψαρά", "(", "1822", ")"]
    campaign = SpansCampaign(served, [{"text": " ".join(tokens), "tokens": tokens}], annotators=1)
    tab.log_in(person, f"/campaigns/{campaign.name}").expect_passage(" ".join(tokens))
    tab.send_keys(
        "Home", "1", "Home", "Delete", "End", "ArrowLeft", "4", "ArrowLeft", "ArrowLeft", "ArrowLeft"
    )
    tab.send_keys("2", "Control+Enter")
    tab.expect_text(SAVED_MESSAGE)
    assert campaign.export_records()[0][0]["spans"] == make_file_spans(
        " ".join(tokens), {"Χίο-Ψαρά": "LOC", "1822": "MISC"}
    )


@mouse_only
def test_typed_nil_is_normalized_and_review_shows_entity_names(tab, served, person):
    candidates = [{"id": "Q17892", "name": "Σαπφώ η Λεσβία"}]
    rows = [{"text": TEXT, "spans": [make_file_spans(TEXT, EXPECTED_LABELS)[1] | {"candidates": candidates}]}]
    campaign = SpansCampaign(served, rows, annotators=2, links=True)
    tab.log_in(person, f"/{campaign.path}").tap("Σαπφώ")
    tab.page.get_by_label("The entry's id").fill("nil")
    tab.press("Submit")
    tab.wait_for_delivery()
    assert [span["id"] for span in fetch_responses(person, "spans")[0]] == ["NIL"]
    tab.log_out()
    campaign.do_task(served.sign_up(), create_span_responder({"Σαπφώ": "PER"}, id="Q17892"))
    tab.log_in(served.sign_up(role="reviewer"), f"/{campaign.path}")
    expect(tab.page.get_by_role("row").filter(has_text="Q17892")).to_contain_text("Σαπφώ η Λεσβία")
