"""Eranos as `eranos serve` runs it, and its function as production does."""

import json
from functools import partial

from tests.benchmarks.commands import run_measured
from tests.benchmarks.peers.tool import create_client, make_questions
from tests.benchmarks.synthetic_text import write_jsonl
from tests.browser.driver import Tab
from tests.harness.campaigns import WRITE_ONLY, Campaign, iter_questions
from tests.harness.function import run_function
from tests.harness.served import ERANOS, serve_project


class Annotator:
    def __init__(self, site, person, campaign):
        self.http, self.tasks = create_client(site + campaign.api), []
        self.http.headers["Authorization"] = f"Bearer {person.token}"

    def claim(self):
        self.tasks = self.tasks or self._post("/claim", {})
        return self.tasks[0]["context"]

    def submit(self, pairs):
        (task, *_), self.tasks = self.tasks, []
        self.tasks = self._post(f"/tasks/{task['id']}/submit", {"qas": pairs})

    def _post(self, path, body):
        return self.http.post(path, json=body).raise_for_status().json()["tasks"]


class Eranos:
    name = "Eranos, via Hosting"
    passage = ".passage"

    def __init__(self, directory, stack):
        self.served = stack.enter_context(serve_project(directory))

    def import_paragraphs(self, paragraphs):
        self.served.console.delete_all_data()
        # The peers have no later stages, so each paragraph gets one response in all three.
        self.campaign = Campaign(self.served, **WRITE_ONLY)
        return self._time_command(
            "import", write_jsonl(self.served.directory / "paragraphs.jsonl", paragraphs)
        )

    def import_answered_paragraphs(self, paragraphs):
        self.import_paragraphs(
            [entry | {"qas": self._make_squad_qas(entry["context"])} for entry in paragraphs]
        )

    def _make_squad_qas(self, context):
        return [
            {"question": entry.pop("question"), "answers": [entry]}
            for entry in make_questions(context, "Imported")
        ]

    def export(self):
        out = self.campaign.directory / "export"
        seconds = self._time_command("export", "--out", out)
        datasets = (json.loads(file.read_bytes()) for file in out.glob("*.json"))
        return seconds, [(context, qa["question"]) for _, context, qa in iter_questions(*datasets)]

    def _time_command(self, command, *arguments):
        return run_measured([ERANOS, command, self.campaign.name, *arguments], self.served.directory)[0]

    def sign_up(self, site=None):
        return Annotator(site or self.served.site, self.served.sign_up(), self.campaign)

    def open_page(self, context):
        self.tab = Tab(context, self.served.site, "mouse")
        return self.tab.log_in(self.served.sign_up(), f"/campaigns/{self.campaign.name}").page

    def fill_page(self, page):
        self.tab.write_pairs()
        return self.tab.get_button("Υποβολή")


class FunctionAlone:
    """The same campaign, without the emulators of Hosting and Functions in front of it."""

    name = "Eranos, function alone"

    def __init__(self, eranos, stack):
        function = stack.enter_context(run_function(eranos.served, env={"PYTHONPATH": ""}))
        self.sign_up, self.export = partial(eranos.sign_up, function.site), eranos.export
