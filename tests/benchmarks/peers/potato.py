"""Potato as `potato start` runs it. It imports by starting, so its import includes the server's start-up."""

import json
import re
import secrets
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.commands import run_measured
from tests.benchmarks.peers.tool import create_client, install_peer, make_questions, open_page_as, run_server
from tests.benchmarks.synthetic_text import write_jsonl

VERSION = "2.12.1"
QUOTA = 140
"""Potato reserves this many paragraphs for each user. Without a quota, every user gets all of them."""

SETTINGS = {
    "annotation_task_name": "Questions",
    "task_dir": ".",
    "data_files": ["paragraphs.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "context"},
    "output_annotation_dir": "annotations",
    "num_annotators_per_item": 1,
    "max_annotations_per_user": QUOTA,
    # Indexing for search would take half of its start-up, and the others' imports build no such index.
    "search": {"enabled": False},
    "user_config": {"allow_all_users": True},
    "annotation_schemes": [
        {"annotation_type": "span", "name": "answer", "description": "Answers", "labels": list("12345")},
        *({"annotation_type": "text", "name": f"q{n}", "description": f"Question {n}"} for n in range(1, 6)),
    ],
}


class Annotator:
    def __init__(self, site, contexts):
        self.http, self.contexts, self.saved = create_client(site), contexts, False
        form = {"email": secrets.token_hex(4), "pass": secrets.token_hex(8), "action": "signup"}
        response = self.http.post("/register", data=form)
        assert response.is_redirect, response.text

    def claim(self):
        if self.saved:
            self.saved = False
            move = {"action": "next_instance", "instance_id": self.id}
            # The header prevents a second rendering of the page.
            self.http.post("/annotate", json=move, headers={"X-Potato-Navigation": "1"}).raise_for_status()
        page = self.http.get("/annotate").raise_for_status().text
        self.id = re.search(r'id="instance_id"[^>]* value="(\d+)"', page)[1]
        return self.contexts[int(self.id)]

    def submit(self, pairs):
        body = {"instance_id": self.id, "annotations": {}, "span_annotations": []}
        for number, pair in enumerate(pairs, 1):
            span = {"start": pair["answer_start"], "end": pair["answer_start"] + len(pair["text"])}
            body["annotations"][f"q{number}:::text_box"] = pair["question"]
            body["span_annotations"].append(
                span | {"schema": "answer", "name": str(number), "value": pair["text"]}
            )
        self.http.post("/updateinstance", json=body).raise_for_status()
        self.saved = True


class Potato:
    name = f"Potato {VERSION}"
    passage = "#text-content"

    def __init__(self, directory, stack):
        self.programs, self.root = install_peer(f"potato-annotation=={VERSION}"), directory
        self.server = stack.enter_context(ExitStack())

    def import_paragraphs(self, paragraphs):
        self.server.close()
        self.directory = Path(tempfile.mkdtemp(dir=self.root))
        self.contexts = [entry["context"] for entry in paragraphs]
        rows = (entry | {"id": str(number)} for number, entry in enumerate(paragraphs))
        write_jsonl(self.directory / "paragraphs.jsonl", rows)
        (self.directory / "config.yaml").write_text(json.dumps(SETTINGS))
        command = [self.programs / "potato", "start", "config.yaml", "--host", "127.0.0.1", "--port"]
        self.site, seconds = self.server.enter_context(run_server(command, self.directory))
        return seconds

    def import_answered_paragraphs(self, paragraphs):
        """Its data file holds no responses, so a real one is copied to every paragraph in its saved state."""
        self.import_paragraphs(paragraphs)
        annotator = self.sign_up()
        annotator.submit(make_questions(annotator.claim(), "Imported"))
        self.server.close()
        (file,) = self.directory.glob("annotations/*/user_state.json")
        state = json.loads(file.read_bytes())
        state["instance_id_ordering"] = ids = list(map(str, range(len(paragraphs))))
        for part in ("instance_id_to_label_to_value", "instance_id_to_span_to_value"):
            state[part] = dict.fromkeys(ids, state[part][annotator.id])
        file.write_text(json.dumps(state))

    def export(self):
        command = [self.programs / "python", "-m", "potato.export", "--config", "config.yaml"]
        seconds, *_ = run_measured([*command, "--format", "jsonl", "--output", "export"], self.directory)
        records = map(json.loads, (self.directory / "export/annotations.jsonl").read_bytes().splitlines())
        return seconds, [
            (self.contexts[int(record["instance_id"])], label["text_box"])
            for record in records
            for label in record["labels"].values()
        ]

    def sign_up(self):
        return Annotator(self.site, self.contexts)

    def open_page(self, context):
        return open_page_as(context, self.sign_up().http, "/annotate")

    def fill_page(self, page):
        page.get_by_label("Question 1").fill("Ερώτηση;")
        return page.locator("#next-btn")
