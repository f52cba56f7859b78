"""Label Studio as `label-studio start` runs it, on SQLite.

Its import and export are requests to the running server, so they include no program's start-up.
"""

import json
import secrets
import time

from tests.benchmarks.peers.tool import create_client, install_peer, make_questions, open_page_as, run_server

VERSION = "1.23.2"
TELEMETRY_OFF = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
INTERFACE = """<View>
  <Labels name="answer" toName="text"><Label value="Answer"/></Labels>
  <Text name="text" value="$context"/>
  <TextArea name="question" toName="text" perRegion="true"/>
</View>"""


def build_result(pairs):
    """Each answer is a region, which holds its question."""
    result = []
    for number, pair in enumerate(pairs):
        region = {"id": f"r{number}", "to_name": "text"}
        span = {"start": pair["answer_start"], "end": pair["answer_start"] + len(pair["text"])}
        answer, question = {"text": pair["text"], "labels": ["Answer"]}, {"text": [pair["question"]]}
        result += [
            region | {"from_name": "answer", "type": "labels", "value": span | answer},
            region | {"from_name": "question", "type": "textarea", "value": span | question},
        ]
    return result


class Annotator:
    def __init__(self, site, project):
        self.http, self.project = create_client(site), project
        self.http.get("/user/signup/")
        form = {"email": f"{secrets.token_hex(4)}@example.org", "password": secrets.token_hex(8)}
        response = self.http.post(
            "/user/signup/", data=form | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        )
        assert response.is_redirect, response.text

    def claim(self):
        self.task = self.http.get(f"/api/projects/{self.project}/next/").raise_for_status().json()
        return self.task["data"]["context"]

    def submit(self, pairs):
        body = {"result": build_result(pairs)}
        self.http.post(f"/api/tasks/{self.task['id']}/annotations/", json=body).raise_for_status()


class LabelStudio:
    name = f"Label Studio {VERSION}"
    passage = ".lsf-htx-richtext"

    def __init__(self, directory, stack):
        # It fails to start on a later Python. uv finds one of these, or fetches it.
        command = [
            install_peer(f"label-studio=={VERSION}", python=">=3.11,<3.14") / "label-studio",
            "start",
            "--no-browser",
        ]
        command += ["--internal-host", "127.0.0.1", "--data-dir", directory, "--port"]
        self.site, _ = stack.enter_context(run_server(command, directory, TELEMETRY_OFF))
        self.project = None
        self.owner = self.sign_up().http

    def import_paragraphs(self, paragraphs):
        return self._import([{"data": entry} for entry in paragraphs])

    def import_answered_paragraphs(self, paragraphs):
        results = (build_result(make_questions(entry["context"], "Imported")) for entry in paragraphs)
        pairs = zip(paragraphs, results, strict=True)
        self._import([{"data": entry, "annotations": [{"result": result}]} for entry, result in pairs])

    def _import(self, tasks):
        if self.project:
            self.owner.delete(f"/api/projects/{self.project}/").raise_for_status()
        created = self.owner.post("/api/projects/", json={"title": "Questions", "label_config": INTERFACE})
        self.project = created.raise_for_status().json()["id"]
        request = self.owner.build_request("POST", f"/api/projects/{self.project}/import", json=tasks)
        start = time.perf_counter()
        response = self.owner.send(request)
        seconds = time.perf_counter() - start
        assert response.raise_for_status().json()["task_count"] == len(tasks)
        return seconds

    def export(self):
        start = time.perf_counter()
        response = self.owner.get(f"/api/projects/{self.project}/export?exportType=JSON").raise_for_status()
        return time.perf_counter() - start, [
            (task["data"]["context"], part["value"]["text"][0])
            for task in json.loads(response.content)
            for annotation in task["annotations"]
            for part in annotation["result"]
            if part["type"] == "textarea"
        ]

    def sign_up(self):
        return Annotator(self.site, self.project)

    def open_page(self, context):
        return open_page_as(context, self.sign_up().http, f"/projects/{self.project}/data?labeling=1")

    def fill_page(self, page):
        return page.locator("button[name=submit]")
