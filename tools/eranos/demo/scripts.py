"""The scripts that give the demo's sample responses. They make some errors, and skip unknown items."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from eranos.project.scaffold import TEMPLATES_DIRECTORY

DEMO_FILES_DIRECTORY = TEMPLATES_DIRECTORY / "demo"
ANNOTATOR_COUNT = 3

_ANSWERS = tomllib.loads((DEMO_FILES_DIRECTORY / "answers.toml").read_text("utf-8"))
_COLDEST_FIRST = (DEMO_FILES_DIRECTORY / "weather.txt").read_text("utf-8").splitlines()

Json = dict[str, Any]


@dataclass(frozen=True)
class ScriptContext:
    task: Json
    annotator_index: int
    random: Random
    read_article: Callable[[], Json]

    def should_err(self) -> bool:
        return self.random.random() < 0.06 * (1 + self.annotator_index)

    def find_answer(self, question: str, context: str) -> Json | None:
        """Return the span of the known answer to `question`. An error omits its first word."""
        text = _ANSWERS["questions"].get(question, "\0")
        if (start := context.find(text)) < 0:
            return None
        shorter = text.partition(" ")[2] if self.should_err() else ""
        return {"text": shorter or text, "answer_start": start + len(text) - len(shorter or text)}


Script = Callable[[ScriptContext], Json | None]


def write_questions(script_context: ScriptContext) -> Json | None:
    context = script_context.task["context"]
    pairs = [
        {"question": question, **span}
        for question in _ANSWERS["questions"]
        if (span := script_context.find_answer(question, context))
    ]
    return (
        {"qas": pairs}
        if len(pairs) >= 3 and len(context) % ANNOTATOR_COUNT == script_context.annotator_index
        else None
    )


def answer_questions(script_context: ScriptContext) -> Json | None:
    spans = {
        question["id"]: script_context.find_answer(question["question"], script_context.task["context"])
        for question in script_context.task["questions"]
    }
    return {"answers": [{"id": name, **(span or {"flag": "no_answer"})} for name, span in spans.items()]}


def accept_questions(script_context: ScriptContext) -> Json | None:
    return {
        "reviews": [
            {"id": question["id"], "verdict": "accepted"} for question in script_context.task["questions"]
        ]
    }


def label_article(script_context: ScriptContext) -> Json | None:
    article = script_context.read_article()
    if not (span := script_context.find_answer(script_context.task["question"], article["text"])):
        return None
    paragraph = sum(text_range["end"] <= span["answer_start"] for text_range in article["paragraphs"])
    return {"answer": "span", "paragraph": paragraph, **span}


def judge_sentence(script_context: ScriptContext) -> Json | None:
    text = script_context.task["context"]
    # A split vote is below the campaign's confidence, so that a reviewer has work.
    if "παίζει" in text:
        return {"answers": {"keep": ("yes", "no", "no")[script_context.annotator_index]}}
    is_sentence = text.endswith((".", ";")) and ":" not in text
    return (
        {"answers": {"keep": "yes" if is_sentence != script_context.should_err() else "no"}}
        if len(text) % 3
        else None
    )


def compare_texts(script_context: ScriptContext) -> Json | None:
    temperatures = {
        text["id"]: _COLDEST_FIRST.index(text["text"]) + script_context.random.gauss(0, 2)
        for text in script_context.task["texts"]
    }
    return {
        "best": max(temperatures, key=temperatures.__getitem__),
        "worst": min(temperatures, key=temperatures.__getitem__),
    }


def mark_names(script_context: ScriptContext) -> Json | None:
    matches = [
        {"start": match.start(), "text": name, "label": label}
        for label, names in _ANSWERS["names"].items()
        for name in names
        for match in re.finditer(rf"\b{name}\b", script_context.task["context"])
    ]
    spans = [span | {"label": "ORG"} if script_context.should_err() else span for span in matches]
    return {"spans": spans} if spans else None


def accept_majority(script_context: ScriptContext) -> Json | None:
    offered: Json = script_context.task["offered"]
    return offered
