"""Campaigns of the `spans` kind, whose entities are the capitalized words."""

import json
import re

from tests.harness.campaigns import Campaign

NO_SPANS = {"nothing": True}


def make_span_texts(numbers):
    return [{"id": f"t{n}", "text": f"🙂 το {n} η Σαπφώ έφυγε από τη Λέσβο."} for n in numbers]


def make_file_spans(text, labels):
    """Return spans in the import format: `make_file_spans(text, {"Σαπφώ": "PER"})`."""
    return [
        {"start": text.index(words), "end": text.index(words) + len(words), "label": label}
        for words, label in labels.items()
    ]


def create_span_responder(labels, **fields):
    """Return a responder that marks the keys of `labels` as spans."""

    def build_response(task):
        matches = ((words, task["context"].index(words)) for words in labels)
        return {
            "spans": [
                {"start": start, "text": words, "label": labels[words], **fields} for words, start in matches
            ]
        }

    return build_response


def mark_capitalized_words(task):
    words = re.finditer(r"\b[A-ZΑ-Ω]\w+", task["context"])
    spans = [{"start": word.start(), "text": word[0], "label": "LOC"} for word in words]
    return {"spans": spans} if spans else NO_SPANS


class SpansCampaign(Campaign):
    def __init__(self, served, rows=(), **settings):
        super().__init__(served)
        self.configure({"kind": "spans"}, **settings)
        if rows:
            self.import_rows(rows)

    def export_records(self, *options):
        """Return the exported records, and the export's result."""
        result = self.export(*options)[1]
        lines = (line for file in sorted(self.out.glob("*.jsonl")) for line in file.read_bytes().splitlines())
        return list(map(json.loads, lines)), result
