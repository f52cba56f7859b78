"""One campaign from passages to the report, whose expected figures are derived in the comments."""

import json
import os
import subprocess
import sys

import pytest

from tests.harness.campaigns import Campaign, make_span

CONTEXT = "Ο φάρος της Χίου χτίστηκε το 1884 από ντόπια γκρίζα πέτρα και έχει 3 ορόφους."
WHEN, WHAT, HOW_MANY, WHERE = "Πότε χτίστηκε;", "Τι υλικό είχε;", "Πόσους ορόφους έχει;", "Πού είναι;"
AUTHOR = {WHEN: "το 1884", WHAT: "ντόπια γκρίζα πέτρα", HOW_MANY: "3", WHERE: "φάρος"}
FIRST = {WHEN: "1884", WHAT: "πέτρα", HOW_MANY: "3 ορόφους", WHERE: "Χίου"}
SECOND = {WHEN: "1884", WHAT: "γκρίζα πέτρα", HOW_MANY: "3", WHERE: "της Χίου"}
REVIEW = {
    WHEN: {"verdict": "accepted", "reasoning_type": "syntactic_variation"},
    WHAT: {
        "verdict": "corrected",
        **make_span(CONTEXT, "πέτρα"),
        "reasoning_type": "synonymy",
        "answer_type": "common_noun",
    },
    HOW_MANY: {"verdict": "accepted", "reasoning_type": "syntactic_variation"},
    WHERE: {"verdict": "rejected", "reason": "Λάθος απάντηση"},
}
LOAD = """
import json, sys, datasets
print(json.dumps({name: split.to_list() for name, split in datasets.load_dataset(sys.argv[1]).items()}))
"""


def test_write_answer_review_export_report(served, tmp_path):
    campaign = Campaign(served, [CONTEXT], split="dev")
    campaign.do_task(
        served.sign_up(),
        lambda _: {"qas": [{"question": q, **make_span(CONTEXT, a)} for q, a in AUTHOR.items()]},
    )
    for answers in (FIRST, SECOND):
        campaign.do_task(
            served.sign_up(),
            lambda task, answers=answers: {
                "answers": [
                    {"id": q["id"], **make_span(CONTEXT, answers[q["question"]])} for q in task["questions"]
                ]
            },
        )
    campaign.do_task(
        served.sign_up(role="reviewer"),
        lambda task: {"reviews": [{"id": q["id"], **REVIEW[q["question"]]} for q in task["questions"]]},
    )

    campaign.export("--format", "jsonl")
    offline = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", LOAD, campaign.out], env=offline))
    assert {row["question"]: row["answers"]["text"] for row in loaded["validation"]} == {
        WHEN: ["το 1884", "1884", "1884"],
        WHAT: ["πέτρα", "πέτρα", "γκρίζα πέτρα"],
        HOW_MANY: ["3", "3 ορόφους", "3"],
    }

    report = campaign.run_json("report")

    def get_counts(table):
        return {name: row["count"] for name, row in report[table].items() if row["count"]}

    assert (report["splits"]["dev"]["questions"], report["rejected"]) == (3, 1)
    # Without articles, and as corrected: 1884, πέτρα, 3.
    assert report["answer_tokens"]["histogram"] == {"1": 3}
    assert get_counts("answer_types") == {"date": 1, "other_numeric": 1, "common_noun": 1}
    assert get_counts("question_types") == {"when": 1, "what": 1, "how_many": 1}
    assert get_counts("reasoning_types") == {"synonymy": 1, "syntactic_variation": 2}
    # FIRST against the others, before the correction. Only 1884 is exact. πέτρα is half of γκρίζα πέτρα, and
    # half of 3 ορόφους is 3: each has an F1 of 2/3.
    human = report["human_performance"]["dev"]
    assert (human["exact"], human["f1"]) == pytest.approx((100 / 3, 100 * (1 + 2 / 3 + 2 / 3) / 3))
