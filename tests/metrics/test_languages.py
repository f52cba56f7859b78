from datetime import date

import pytest
from babel.dates import format_date
from babel.localedata import locale_identifiers
from hypothesis import given
from hypothesis import strategies as st

from eranos.errors import CommandError
from eranos.languages import load_language
from eranos.languages.interrogatives import QuestionClassifier
from eranos.languages.quantities import QuantityClassifier
from eranos.languages.tokens import tokenize_text
from eranos.languages.words import split_texts, split_words
from eranos.metrics.lexical_overlap import PassageIndex

QUESTIONS = {
    "en": {
        "In which city was he born?": "which",
        "When he died, who ruled?": "who",
        "When did the man who ruled die?": "when",
        "The man who built it was born in what year?": "what",
        "What's left, and why?": "what",
        "How many ships sank?": "how_many",
        "How did it sink?": "how",
        "In 1972, did Norway join?": "yes_no",
        "Did he know who won?": "yes_no",
        "Is it known as what?": "what",
        "Name a river.": None,
        "?": None,
    },
    "el": {
        "Ποιος έγραψε το έργο;": "who",
        "Σε ποια πόλη ζει;": "which",
        "Που γεννήθηκε;": "where",
        "Το πλοίο που βυθίστηκε πότε χτίστηκε\u037e": "when",
        "Πο\u0301σα νησιά έχει;": "how_many",
        "Για ποιο λόγο έφυγε;": "why",
        "Είναι νησί;": "yes_no",
        "Ονομάστε το πλοίο που βυθίστηκε.": None,
    },
    "is": {"Hvers vegna fór hann?": "why", "Hversu margir búa þar?": "how_many", "Er það eyja?": "yes_no"},
    "hr": {"U kojem gradu živi?": "which", "Je li to otok?": "yes_no", "Zbog čega je otišao?": "why"},
}

ANSWERS = {
    "en": {
        "date": ["12 May 1705", "1821", "the 1960s", "44 BC", "the nineteenth century", "3/4/1999", "March"],
        "other_numeric": ["1,388", "$5 million", "1500 people", "2000 years", "twenty-five", "12%"],
        None: ["Theresa May", "Apollo 11", "a long march", "one of the largest cities", "Athens"],
    },
    "el": {
        "date": ["στις 25 Μαρτίου", "τον Μάρτιο του 1821", "το 480 π.Χ.", "τον 19ο αιώνα", "το 1821"],
        "other_numeric": ["τρεις", "ένα", "1.200 κάτοικοι", "3,5%"],
        None: ["ένα νησί", "η τρίτη"],
    },
    "is": {"date": ["17. júní 1944", "árið 874", "á 13. öld"], "other_numeric": ["þrjú", "103.000 km²"]},
    "hr": {"date": ["1990. godine", "u siječnju 1991.", "u 7. stoljeću"], "other_numeric": ["2000 godina"]},
    "zh": {"date": ["1990年", "20世纪"], "other_numeric": ["三个", "10年"], None: ["北京", "大陆"]},
    "ko": {"date": ["1987년"], "other_numeric": ["3년"]},
    "ar": {"date": ["عام ١٩١١"], "other_numeric": ["٣٥"]},
    "xyz": {"date": ["1.2.1999"], "other_numeric": ["35"]},
}


def classify_quantity(quantities, text, asks_count=False, asks_date=False):
    return quantities.classify(text, tokenize_text(text), asks_count=asks_count, asks_date=asks_date)


@pytest.mark.parametrize("code", QUESTIONS)
def test_question_type_follows_interrogative(code):
    interrogatives = QuestionClassifier(load_language(code))
    assert {text: interrogatives.classify(text, split_words(text)) for text in QUESTIONS[code]} == QUESTIONS[
        code
    ]


@pytest.mark.parametrize("code", ANSWERS)
def test_rules_classify_dates_and_numbers(code):
    quantities = QuantityClassifier(load_language(code))
    expected = {text: label for label, texts in ANSWERS[code].items() for text in texts}
    assert {text: classify_quantity(quantities, text) for text in expected} == expected


def test_question_type_disambiguates_year():
    quantities = QuantityClassifier(load_language("en"))
    assert classify_quantity(quantities, "1500", asks_count=True) == "other_numeric"
    assert classify_quantity(quantities, "476", asks_date=True) == "date"


def test_date_is_detected_in_every_babel_locale():
    missed = [
        code
        for code in locale_identifiers()
        if "_" not in code
        and classify_quantity(
            QuantityClassifier(load_language(code)), format_date(date(1987, 9, 14), "long", code)
        )
        != "date"
    ]
    # Toki Pona dates have more words than the classifier's limit.
    assert set(missed) <= {"tok"}


def test_tokens_keep_numbers_abbreviations_and_vowel_signs_whole():
    assert tokenize_text("\ufeff«U.S.» $1,000.5 — Tesla’s well-known भारत 北京。") == [
        *("u.s", "1,000.5", "tesla's", "well-known", "भारत", "北", "京"),
    ]


def test_words_are_runs_of_letters_or_single_characters():
    assert split_words("Ο ΛΌΓΟΣ, καφε\u0301ς\nso\u00adft在北京1990年。") == [
        *("ο", "λόγοσ", "καφέσ", "soft", "在", "北", "京", "1990", "年"),
    ]


@given(st.lists(st.text(), min_size=1, max_size=4))
def test_split_texts_equals_splitting_separately(texts):
    assert split_texts(texts) == [split_words(text) for text in texts]


@given(*[st.lists(st.sampled_from(["a", "b", "ab", "c"]), max_size=12)] * 2)
def test_longest_run_is_longest_common_sublist(passage, question):
    def list_sublists(text):
        return {tuple(text[start:end]) for end in range(len(text) + 1) for start in range(end + 1)}

    assert PassageIndex(passage).find_longest_run(question) == max(
        map(len, list_sublists(passage) & list_sublists(question))
    )


def test_load_language_rejects_invalid_file_or_code(tmp_path):
    (tmp_path / "de.toml").write_text('artikel = ["der"]')
    with pytest.raises(CommandError, match="artikel"):
        load_language(str(tmp_path / "de.toml"))
    with pytest.raises(CommandError, match="'Greek'"):
        load_language("Greek")
