"""Responses that agree with anything, and text with characters that must not be stored."""

import pytest

from tests.harness.campaigns import (
    Campaign,
    get_error,
    make_answer_response,
    make_passages,
    make_write_response,
)
from tests.harness.natural import (
    ARTICLES,
    CONSTRUCTION_QUESTION,
    LIGHTHOUSE,
    NaturalCampaign,
    make_article_rows,
)
from tests.harness.people import expect_success
from tests.harness.spans import SpansCampaign, make_span_texts


def test_whole_paragraph_does_not_agree_with_a_short_answer(project):
    campaign = Campaign(project, make_passages(1), split="test", additional_answers=1, review_share=0)
    campaign.do_task(project.sign_up())

    def respond(task):
        first, second, third = make_answer_response(task)["answers"]
        two_words = {"text": "Ο φάρος", "answer_start": 0}
        return {"answers": [first | {"text": task["context"], "answer_start": 0}, second | two_words, third]}

    task = campaign.do_task(project.sign_up(), respond)
    reviews = campaign.claim(project.sign_up(role="reviewer"))
    assert [[question["id"] for question in review["questions"]] for review in reviews] == [
        [task["questions"][0]["id"]]
    ]


def test_whole_paragraph_does_not_agree_with_a_short_label(project):
    campaign = NaturalCampaign(project, make_article_rows(ARTICLES)[:1], train_labels=2, extra_labels=0)
    campaign.submit_question(project.sign_up(), CONSTRUCTION_QUESTION)
    campaign.retrieve()
    campaign.submit_label(project.sign_up(), "1884")
    campaign.submit_label(project.sign_up(), LIGHTHOUSE[3])
    assert campaign.run_json("status")["stages"]["review"] == 1


@pytest.mark.parametrize(
    ("text", "question_code", "keyword_code"),
    [
        ("Ποια\0 λέξη;", "control_character", "control_character"),
        ("Ποια \x1b[2J;", "control_character", "control_character"),
        ("Ποια \u202eλέξη;", "control_character", "control_character"),
        ("\u3164", "question_blank", "term_invalid"),
    ],
)
def test_invisible_text_is_rejected(project, text, question_code, keyword_code):
    person = project.sign_up()
    campaign = Campaign(project, make_passages(1))
    (task,) = campaign.claim(person)
    response = make_write_response(task)
    response["qas"][0]["question"] = text
    assert get_error(campaign.send(person, task, response)) == (400, question_code)

    campaign = SpansCampaign(project, make_span_texts([1]), keywords=True)
    (task,) = campaign.claim(person)
    assert get_error(campaign.send(person, task, {"keywords": [text]})) == (400, keyword_code)
    # Persian needs the zero-width non-joiner.
    assert expect_success(campaign.send(person, task, {"keywords": ["می\u200cروم"]}))["outcome"] == "counted"


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "Άννα\u202e"])
def test_invisible_name_is_rejected(project, name):
    reply = project.sign_up().put("/api/me", json={"first_name": name, "last_name": "Β", "consent": True})
    assert get_error(reply) == (400, "invalid_request")
