import json
from functools import cache

import pytest
from playwright.sync_api import expect

from tests.browser.campaigns import PASSAGES, create_qa_campaign, fetch_responses
from tests.browser.driver import SAVED_MESSAGE, mouse_only, touch_only

# One edge case on each line, so that each line's offsets also depend on all earlier cases.
EDGE_CASE_TEXT = (
    "🙂 Ζει στη Χίο.\r\n"
    "\ufeff𞤀𞤣𞤤𞤢𞤥 1989\n"
    "Το 2007 έβγαλε 7 δίσκους.\n"
    "Στη  Σάμο τώρα\n"
    "Ο καφε\u0301ς\n"
    "他住在北京。\n"
    "Το «Άξιον Εστί», το 490 π.Χ., 10\u202f%"
)


@pytest.fixture(scope="module")
def get_campaign(served):
    @cache
    def create_campaign(context, language):
        fields = {"language": language, "direction": "rtl" if language == "ar" else "ltr"}
        return create_qa_campaign(
            served, [context] * 20, settings={"min_questions": 1, "max_questions": 20}, **fields
        )

    return create_campaign


@pytest.fixture
def open_passage(tab, person, get_campaign):
    def open_campaign_page(context, language="el"):
        tab.log_in(person, f"/campaigns/{get_campaign(context, language)}").expect_passage(context)
        return tab

    return open_campaign_page


def add_selection(tab):
    """Add the selection as the answer to a new question."""
    count = tab.list_items.count()
    tab.question.fill(f"Ερώτηση {count};")
    tab.press("Add")
    expect(tab.list_items).to_have_count(count + 1)


def submit_and_fetch_spans(tab, person):
    tab.press("Submit")
    tab.expect_text(SAVED_MESSAGE)
    return [(pair["answer_start"], pair["text"]) for pair in fetch_responses(person)[-1]]


def test_offsets_count_code_points(open_passage, person):
    tab = open_passage(EDGE_CASE_TEXT)
    seven = EDGE_CASE_TEXT.index(" 7 ") + 1
    for taps in [["Χίο"], ["🙂"], ["1989"], [(seven, seven + 1)], ["Στη"], ["Σάμο"], ["Στη", "Σάμο"], ["北"]]:
        tab.tap(*taps)
        add_selection(tab)
    assert submit_and_fetch_spans(tab, person) == [
        (10, "Χίο"),
        (0, "🙂"),
        (EDGE_CASE_TEXT.index("1989"), "1989"),
        (seven, "7"),
        (EDGE_CASE_TEXT.index("Στη"), "Στη"),
        (EDGE_CASE_TEXT.index("Στη") + 5, "Σάμο"),
        (EDGE_CASE_TEXT.index("Στη"), "Στη  Σάμο"),
        (EDGE_CASE_TEXT.index("北京"), "北京"),
    ]


@mouse_only
def test_export_has_selected_offsets(tab, person, served, tmp_path):
    campaign = create_qa_campaign(served, ["🙂 Ζει στη Χίο."], settings={"min_questions": 1})
    tab.log_in(person, f"/campaigns/{campaign}").add_pair("Πού ζει;", "Χίο")
    submit_and_fetch_spans(tab, person)
    served.run("export", campaign, "--format", "squad", "--out", tmp_path)
    (article,) = [
        record for file in tmp_path.glob("*.json") for record in json.loads(file.read_bytes())["data"]
    ]
    assert article["paragraphs"][0]["qas"][0]["answers"] == [{"text": "Χίο", "answer_start": 10}]


def test_selection_includes_only_paired_and_abbreviation_punctuation(open_passage, person):
    tab = open_passage(EDGE_CASE_TEXT)
    article, dot = EDGE_CASE_TEXT.index("Το «"), EDGE_CASE_TEXT.index("δίσκους.") + 7
    for taps in [
        [(article, article + 2), "Εστί"],
        ["490", (EDGE_CASE_TEXT.index("Χ."), EDGE_CASE_TEXT.index("Χ.") + 1)],
        ["έβγαλε", (dot, dot + 1)],
        ["10"],
        ["10", "%"],
    ]:
        tab.tap(*taps)
        add_selection(tab)
    texts = [text for _, text in submit_and_fetch_spans(tab, person)]
    assert texts == ["Το «Άξιον Εστί»", "490 π.Χ.", "έβγαλε 7 δίσκους", "10", "10\u202f%"]


def test_grapheme_selection_keeps_combining_marks(open_passage, person):
    tab = open_passage(EDGE_CASE_TEXT)
    start = EDGE_CASE_TEXT.index("καφε")
    tab.press("Part of a word")
    tab.tap((start, start + 1), (start + 3, start + 4))
    add_selection(tab)
    tab.tap("καφ")
    tab.press("Part of a word")
    tab.press("End one letter earlier")
    tab.press("Start one letter later")
    add_selection(tab)
    assert submit_and_fetch_spans(tab, person) == [(start, "καφε\u0301"), (start + 1, "αφε\u0301")]


def test_drag_and_tap_in_both_directions_keep_newline(open_passage, person):
    tab = open_passage("Νέα\nΣμύρνη")
    if tab.device == "touch":
        tab.page.set_viewport_size({"width": 320, "height": 640})
    for select in (tab.drag, tab.tap):
        for boundary_words in (["Νέα", "Σμύρνη"], ["Σμύρνη", "Νέα"]):
            select(*boundary_words)
            add_selection(tab)
    assert submit_and_fetch_spans(tab, person) == [(0, "Νέα\nΣμύρνη")] * 4


def test_right_to_left_text_keeps_order_and_offsets(open_passage, person):
    context = "ولد في القاهرة عام 1911"
    tab = open_passage(context, "ar")
    expect(tab.question).to_have_attribute("dir", "rtl")
    expect(tab.passage).to_have_attribute("lang", "ar")
    tab.tap("القاهرة")
    add_selection(tab)
    x_positions = [tab.find_point(word)["x"] for word in context.split()[:3]]
    assert x_positions == sorted(x_positions, reverse=True)
    tab.passage.focus()
    tab.send_keys("Home", "ArrowLeft", "Shift+ArrowLeft")
    add_selection(tab)
    assert submit_and_fetch_spans(tab, person) == [(7, "القاهرة"), (4, "في القاهرة")]


@mouse_only
def test_write_task_by_keyboard(open_passage, person):
    tab = open_passage(f"{PASSAGES[0]}\n\nBuilt by local masons.")
    expect(tab.question).to_be_focused()
    for question, keys in {
        "Τι;": ["ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft"],
        "Πότε;": ["1", "8"],
        "Ποιοι;": ["m", "Shift+ArrowLeft"],
        "Πού;": ["b", "ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"],
    }.items():
        tab.page.keyboard.type(question)
        tab.send_keys("Enter", *keys, "Enter")
        expect(tab.list_items.last).to_contain_text(question)
    tab.page.keyboard.press("Control+Enter")
    tab.expect_text(SAVED_MESSAGE)
    assert [pair["text"] for pair in fetch_responses(person)[0]] == [
        "φάρος του",
        "1884",
        "local masons",
        "Built",
    ]


@touch_only
def test_vertical_swipe_scrolls_and_editor_stays_visible(open_passage):
    tab = open_passage(" ".join(PASSAGES * 6))
    tab.swipe(*({"x": 180, "y": y} for y in range(450, 150, -50)))
    expect(tab.page.get_by_role("banner")).not_to_be_in_viewport()
    expect(tab.question).to_be_in_viewport()
    expect(tab.answer).to_have_count(0)


@mouse_only
def test_straight_quotes_are_balanced(open_passage):
    tab = open_passage("""Στο Café "Nord" και στο Bar 'Sud' πήγε l'ami.""")
    for first, last, expected in [
        ("Café", "Nord", 'Café "Nord"'),
        ("Nord", "και", '"Nord" και'),
        ("Nord", "Nord", "Nord"),
        ("Bar", "Sud", "Bar 'Sud'"),
    ]:
        tab.tap(first, last)
        expect(tab.answer).to_have_text(expected)
