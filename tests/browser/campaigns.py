"""Creates `qa` campaigns, and submits and fetches responses through the API."""

import json
import secrets
import shutil
from importlib.resources import files

from tests.harness.campaigns import make_span
from tests.harness.people import expect_success

PASSAGES = [
    "Ο φάρος του βόρειου ακρωτηρίου χτίστηκε το 1884 από ντόπια πέτρα και φωτίζει ακόμη το στενό πέρασμα.",
    "Η μαστίχα μαζεύεται κάθε καλοκαίρι στα νότια χωριά της Χίου, όπου οι σχίνοι κεντιούνται με το χέρι.",
    "Το πέτρινο γεφύρι ένωνε κάποτε δύο χωριά, ώσπου μια πλημμύρα παρέσυρε το μεσαίο του τόξο.",
    "Οι σφουγγαράδες έφευγαν την άνοιξη με τα καΐκια τους και γύριζαν στο νησί έξι μήνες αργότερα.",
]


def create_passages(count):
    return [f"{PASSAGES[number % len(PASSAGES)]} ({number + 1})" for number in range(count)]


def create_qa_campaign(served, contexts, *, source=None, split="train", settings=None, **fields):
    """Import each context as an article of a new campaign, and return the campaign's name."""
    name = f"site-{secrets.token_hex(4)}"
    directory = served.directory / "campaigns" / name
    directory.mkdir(parents=True)
    fields = {"title": name, "kind": "qa", "language": "el", **fields}
    fields |= {f"settings.{setting}": value for setting, value in (settings or {}).items()}
    lines = [f"{field} = {json.dumps(value)}\n" for field, value in fields.items()]
    (directory / "campaign.toml").write_text("".join(lines))
    shutil.copytree(files("eranos") / "templates/qa", directory, dirs_exist_ok=True)
    articles = [
        {"title": f"Κείμενο {number}", "paragraphs": [{"context": context, "qas": []}]}
        | ({"source": source} if source else {})
        for number, context in enumerate(contexts, 1)
    ]
    (directory / "passages.json").write_text(json.dumps({"version": "1.1", "data": articles}))
    served.run("import", name, directory / "passages.json", "--split", split)
    return name


def fetch_responses(person, field="qas"):
    """Return `field` of each of `person`'s stored responses, oldest first."""
    responses = expect_success(person.get("/api/me/data"))["responses"]
    return [
        response["response"][field] for response in sorted(responses, key=lambda response: response["at"])
    ]


def claim_task(person, campaign, **body):
    return expect_success(person.post(f"/api/campaigns/{campaign}/claim", json=body))["tasks"][0]


def submit_response(person, campaign, task, **response):
    return expect_success(person.post(f"/api/campaigns/{campaign}/tasks/{task['id']}/submit", json=response))


def submit_pairs(person, campaign, count=3, task=None):
    """Submit `count` pairs for `task`, or else for a newly claimed task, as another device would."""
    task = task or claim_task(person, campaign)
    pairs = [
        {"question": f"Αλλού {number};", "text": task["context"][0], "answer_start": 0}
        for number in range(count)
    ]
    return submit_response(person, campaign, task, qas=pairs)


LIGHTHOUSE_TEXT = "🙂 Ο φάρος της Χίου χτίστηκε το 1884 από ντόπια πέτρα και φωτίζει ακόμη το στενό πέρασμα."
QUESTION_ANSWERS = {
    "Πότε έγινε ο φάρος;": "1884",
    "Από τι είναι;": "ντόπια πέτρα",
    "Ποιος τον έχτισε;": "Χίου",
}


def create_asked_campaign(served, author, **settings):
    """Create a campaign of one passage, whose three questions are at the `answer` stage."""
    campaign = create_qa_campaign(
        served, [LIGHTHOUSE_TEXT], split="dev", settings={"additional_answers": 1} | settings
    )
    pairs = [
        {"question": question, **make_span(LIGHTHOUSE_TEXT, text)}
        for question, text in QUESTION_ANSWERS.items()
    ]
    submit_response(author, campaign, claim_task(author, campaign), qas=pairs)
    return campaign


def create_answered_campaign(served, author, answerer):
    """Create a campaign at the `review` stage, with an agreeing answer, a differing answer and a flag."""
    campaign = create_asked_campaign(served, author)
    task = claim_task(answerer, campaign)
    replies = [
        make_span(LIGHTHOUSE_TEXT, "το 1884"),
        make_span(LIGHTHOUSE_TEXT, "πέρασμα"),
        {"flag": "no_answer"},
    ]
    answers = [
        {"id": question["id"]} | reply for question, reply in zip(task["questions"], replies, strict=True)
    ]
    submit_response(answerer, campaign, task, answers=answers)
    return campaign
