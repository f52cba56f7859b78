"""The `write` stage of qa."""

import pytest

from tests.harness.campaigns import (
    WRITE_ONLY,
    Campaign,
    get_error,
    get_item_id,
    iter_questions,
    make_passages,
    make_span,
    make_write_response,
)
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES

CONTEXT = "🙂 Ζει στη Χίο. Ο καφε\u0301ς  είναι 𞤀𞤣𞤤𞤢𞤥 1989. " + "λ" * 2001


@pytest.fixture
def leased_task(project):
    campaign, person = Campaign(project, [CONTEXT]), project.sign_up()
    return campaign, person, campaign.claim(person)[0]


def make_response_with_pair(task, **changes):
    body = make_write_response(task)
    body["qas"][1] |= changes
    return body


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"question": " \u200b ;"}, "question_blank"),
        ({"question": "α" * 301}, "question_too_long"),
        ({"question": "ΠΟΙΑ  ΕΊΝΑΙ Η ΛΈΞΗ 0 \u037e"}, "question_repeated"),
        ({"text": "", "answer_start": 0}, "span_blank"),
        (make_span(CONTEXT, "  "), "span_blank"),
        (make_span(CONTEXT, "λ" * 2001), "span_too_long"),
        (make_span(CONTEXT, " Χίο"), "span_padded"),
        (make_span(CONTEXT, "καφε"), "span_splits_character"),
        ({"text": "Χίο", "answer_start": 11}, "span_mismatch"),
        ({"text": "λ", "answer_start": -1}, "span_mismatch"),
        ({"text": "Χίο", "answer_start": 10**30}, "span_mismatch"),
    ],
)
def test_invalid_pair_is_rejected_without_writes(leased_task, changes, code):
    campaign, person, task = leased_task
    before = campaign.read_documents()
    reply = campaign.send(person, task, make_response_with_pair(task, **changes))
    assert get_error(reply) == (400, code)
    assert reply.json()["error"]["details"]["pair"] == 2
    assert campaign.read_documents() == before


@pytest.mark.parametrize(
    ("count", "code"), [(0, "too_few_questions"), (2, "too_few_questions"), (6, "too_many_questions")]
)
def test_paragraph_requires_three_to_five_questions(leased_task, count, code):
    campaign, person, task = leased_task
    assert get_error(campaign.send(person, task, make_write_response(task, count))) == (400, code)


@pytest.mark.parametrize(
    "changes", [{"answer_start": "10"}, {"answer_start": True}, {"by": "me"}, {"text": None}]
)
def test_error_names_field_of_wrong_type(leased_task, changes):
    campaign, person, task = leased_task
    reply = campaign.send(person, task, make_response_with_pair(task, **changes))
    assert get_error(reply) == (400, "invalid_request")
    assert f"qas.1.{next(iter(changes))}" in reply.json()["error"]["message"]


def test_submit_requires_lease(project, leased_task):
    campaign, _, task = leased_task
    other = project.sign_up()
    for task_id in [task["id"], "write-00-00", "write-..", f"review-{get_item_id(task)}"]:
        assert campaign.send(other, task | {"id": task_id}).status_code == 403


@ON_BOTH_STORES
def test_export_preserves_text_in_any_script(project):
    cases = {
        "🙂 Ζει στη Χίο.": ("Χίο", 10),
        "𞤀𞤣𞤤𞤢𞤥 1989": ("1989", 6),
        "Το 2007 έβγαλε 7 δίσκους.": ("7", 15),
        "Στη  Χίο τώρα": ("Χίο", 5),
        "Νέα\nΣμύρνη": ("Νέα\nΣμύρνη", 0),
        "ولد في القاهرة عام 1911": ("القاهرة", 7),
    }
    questions = [
        "Τι είπε ο «Molière»;",
        "Ποῦ ἦν\u037e",
        "أين ولد؟",
        "他住在哪里？",
        '=HYPERLINK("x") <img src=x>',
    ]

    def respond(task):
        text, start = cases[task["context"]]
        return {
            "qas": [{"question": question, "text": text, "answer_start": start} for question in questions]
        }

    campaign = Campaign(project, cases)
    campaign.do_all_tasks(project.sign_up(), respond)
    actual = [
        (context, qa["question"], qa["answers"])
        for _, context, qa in iter_questions(campaign.export()[0]["train"])
    ]
    assert actual == [
        (context, question, [{"text": text, "answer_start": start}])
        for context, (text, start) in cases.items()
        for question in questions
    ]


@ON_BOTH_STORES
def test_documents_mirror_squad_with_custom_bounds(project):
    campaign = Campaign(project, make_passages(1), min_questions=1, max_questions=2, **WRITE_ONLY)
    person = project.sign_up()
    (task,) = campaign.claim(person)
    assert get_error(campaign.send(person, task)) == (400, "too_many_questions")
    expect_success(campaign.send(person, task, make_write_response(task, 1)))
    ((path, paragraph),) = campaign.read_paragraphs().items()
    assert project.console.get(path.partition("/paragraphs/")[0]) == {"title": "Άρθρο 0", "split": "train"}
    assert paragraph["context"] == task["context"]
    (qa,) = paragraph["qas"]
    assert qa == {
        "id": qa["id"],
        "question": "Ποια είναι η λέξη 0;",
        "answers": [{"text": "Ο", "answer_start": 0}],
        "by": project.get_pseudonym(person),
    }


def test_unanswerable_questions_are_exported_only_to_squad2(project):
    campaign, person = Campaign(project, make_passages(1), unanswerable_questions=1), project.sign_up()
    (task,) = campaign.claim(person)
    assert get_error(campaign.send(person, task)) == (400, "unanswerable_count")
    plausible = make_span(task["context"], "1884")
    unanswerable = {"question": "Πότε γκρεμίστηκε;", "is_impossible": True, **plausible}
    expect_success(campaign.send(person, task, {"qas": [*make_write_response(task)["qas"], unanswerable]}))

    *answerable, last = campaign.export_questions("--format", "squad2").values()
    assert [qa["is_impossible"] for qa in answerable] == [False] * 3
    assert (last["is_impossible"], last["answers"], last["plausible_answers"]) == (True, [], [plausible])
    files, figures = campaign.export()
    assert (len(list(iter_questions(files["train"]))), figures["left_out"]) == (3, {"unanswerable": 1})
