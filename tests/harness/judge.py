"""Campaigns that judge whether a number is even, and simulated annotators."""

import csv
import random
import re

from tests.harness.campaigns import Campaign
from tests.harness.people import expect_success


def parse_number(text):
    return int(re.search(r"\d+", text)[0])


def get_true_label(number):
    return "no" if number % 2 else "yes"


def make_items(numbers, **fields):
    return [{"id": f"n{n}", "text": f"Ο αριθμός {n} είναι ζυγός."} | fields for n in numbers]


def make_gold_items(numbers, **fields):
    return [
        row | {"gold": get_true_label(parse_number(row["text"]))} for row in make_items(numbers, **fields)
    ]


def create_judge_campaign(served, rows=(), **settings):
    campaign = Campaign(served)
    campaign.configure({"kind": "judge"}, **settings)
    if rows:
        campaign.import_rows(rows)
    return campaign


def create_fixed_responder(label):
    return lambda _: {"answers": {"label": label}}


def create_judge_responder(accuracy=1, seed=0):
    generator = random.Random(seed)
    return lambda task: create_fixed_responder(
        get_true_label(parse_number(task["context"]) + (generator.random() >= accuracy))
    )(task)


def submit_tasks(campaign, person, respond, count):
    """Submit up to `count` tasks, and return them."""
    done, tasks = [], campaign.claim(person)
    while tasks and len(done) < count:
        done.append(tasks[0])
        tasks = expect_success(campaign.send(person, tasks[0], respond(tasks[0])))["tasks"]
    return done


def read_stored_items(campaign):
    return [item for path, item in campaign.read_documents().items() if "/items/" in path]


def read_csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_tagger_files(test_data, directory, sentence_count):
    """Write the first sentences of two releases of a Croatian corpus, as two taggers' output."""
    files = []
    for name in ("web.hr.2014-09.slice.conll", "web.hr.2016.slice.conll"):
        blocks = (test_data / "treebanks" / name).read_text(encoding="utf-8").split("\n\n")
        files.append(directory / name)
        files[-1].write_text("\n\n".join(blocks[:sentence_count]) + "\n\n", encoding="utf-8")
    return files
