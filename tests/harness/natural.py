"""Campaigns of the `natural` kind, and scripted responses."""

import json
import secrets

from tests.harness.campaigns import Campaign
from tests.harness.people import expect_success

LIGHTHOUSE = [
    (
        "🙂 Ο φάρος του βόρειου ακρωτηρίου είναι πέτρινος πύργος που στέκει στην είσοδο του στενού, "
        "και φαίνεται από μακριά."
    ),
    "Οι φύλακες ανέβαιναν κάθε βράδυ τη στριφογυριστή σκάλα και άναβαν τη λάμπα με λάδι.",
    "Τον χειμώνα το νησί έμενε εβδομάδες χωρίς ταχυδρομείο.",
    "Ο πύργος χτίστηκε το 1884 από ντόπια πέτρα, με σχέδια ενός Γάλλου μηχανικού.",
    "Σήμερα στεγάζει ένα μικρό μουσείο και δέχεται επισκέπτες όλο το καλοκαίρι.",
]
MASTIC = [
    "Η μαστίχα μαζεύεται κάθε καλοκαίρι στα νότια χωριά της Χίου, όπου κεντιούνται οι σχίνοι.",
    "Οι κόκκοι της καθαρίζονται ένας ένας με το μαχαίρι.",
]
ARTICLES = {"Φάρος": LIGHTHOUSE, "Μαστίχα": MASTIC}
CONSTRUCTION_QUESTION = "Πότε χτίστηκε ο πύργος του φάρου;"
NO_ANSWER = {"answer": "none"}


def make_article_rows(articles):
    return [
        {"title": title, "text": "\n".join(paragraphs), "url": "https://example.org/wiki"}
        for title, paragraphs in articles.items()
    ]


def make_span_label(article, text):
    start = article["text"].index(text)
    paragraph = next(
        n for n, extent in enumerate(article["paragraphs"]) if extent["start"] <= start < extent["end"]
    )
    return {"answer": "span", "paragraph": paragraph, "text": text, "answer_start": start}


def make_tydi_example(text="Η Αθήνα", span=(3, 13), candidate=0, **fields):
    """Return a TyDi QA record."""
    annotation = {
        "annotation_id": 2**64 - 1,
        "passage_answer": {"candidate_index": candidate},
        "minimal_answer": {"plaintext_start_byte": span[0], "plaintext_end_byte": span[1]},
        "yes_no_answer": "NONE",
    }
    return {
        "example_id": -(2**63),
        "language": "greek",
        "question_text": "Ποια;",
        "document_title": "",
        "document_url": "",
        "document_plaintext": text,
        "passage_answer_candidates": [{"plaintext_start_byte": 0, "plaintext_end_byte": len(text.encode())}],
        "annotations": [annotation],
    } | fields


class NaturalCampaign(Campaign):
    def __init__(self, served, rows=(), *, split="train", **settings):
        super().__init__(served)
        self.configure({"kind": "natural"}, **{"review_share": 0} | settings)
        if rows:
            self.import_rows(rows, "--split", split)

    def retrieve(self, articles=ARTICLES):
        file = self.directory / "articles.jsonl"
        file.write_text("".join(json.dumps(row) + "\n" for row in make_article_rows(articles)))
        return self.run_json("retrieve", file)

    def get_article(self, person, task):
        return person.get(f"{self.api}/tasks/{task['id']}/attachment")

    def submit_question(self, person, question):
        return self.do_task(person, lambda _: {"question": question}, stage="ask")

    def submit_label(self, person, answer):
        """`answer` is the text of a span, or a complete response."""

        def build_response(task):
            return (
                make_span_label(expect_success(self.get_article(person, task)), answer)
                if isinstance(answer, str)
                else answer
            )

        return self.do_task(person, build_response, stage="label")

    def export_records(self, *options):
        """Return the exported JSON Lines records by split, and the export's result."""
        self.out = self.directory / f"out-{secrets.token_hex(4)}"
        result = self.run_json("export", "--out", self.out, *options)
        return {file.stem: read_json_lines(file) for file in self.out.glob("*.jsonl")}, result

    def run_check(self):
        return self.run("check", check=False).stdout


def read_json_lines(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]
