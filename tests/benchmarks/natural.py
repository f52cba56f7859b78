"""Retrieval: its accuracy on XQuAD, and its time and memory on 100,000 articles.

With bm25s installed, it is timed on the same files, with its own tokenizer and no stemmer.
"""

import importlib.util
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.commands import run_measured
from tests.harness.natural import NaturalCampaign
from tests.harness.served import ERANOS, serve_project
from tests.retrieval.xquad import measure_accuracy

SIZES = [(1000, 100), (100_000, 10_000)]
ENDINGS = ["ος", "ου", "ων", "ες", "ης", "α", "ει", "ουν"]

_READ = """
import json, sys
asked = [json.loads(line) for line in open(sys.argv[2], encoding="utf-8")]
questions = [each["question"] for each in asked]
texts = (json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8"))
"""
_RETRIEVERS = {
    "eranos": """
from eranos.retrieval.bm25 import find_best_texts
found = find_best_texts(questions, texts)
""",
    "bm25s": """
import bm25s
quiet = {"show_progress": False}
index = bm25s.BM25()
index.index(bm25s.tokenize(texts, stopwords=None, **quiet), **quiet)
found = index.retrieve(bm25s.tokenize(questions, stopwords=None, **quiet), k=1, **quiet)[0][:, 0]
""",
}
_SCORE = """
right = sum(each["article"] == number for each, number in zip(asked, found))
print(f"{right / len(asked):.1%} right", end=", ", file=sys.stderr)
"""


def write_collection(directory, articles, questions):
    """Write synthetic Greek with Zipfian frequencies: 4 paragraphs of 80 words, each with one of 8 endings.

    A question is 8 words of one paragraph, half of them with a new random ending.
    """
    rng = np.random.default_rng(articles)
    syllables = [first + vowel for first in [*"βγδζθκλμνξπρστφχψ", "στ", "πρ", "κρ"] for vowel in "αεηιουω"]
    syllable_rows = rng.choice(syllables, (300_000, 4)).tolist()
    stems = [
        "".join(parts[: 1 + (rank > 100) + (rank > 3000) + rank % 2])
        for rank, parts in enumerate(syllable_rows)
    ]
    forms = np.array([stem + "τκλν"[n % 4] + end for n, stem in enumerate(stems) for end in ENDINGS], object)
    shares = np.cumsum(1 / np.arange(1, len(stems) + 1))
    paths = directory / "articles.jsonl", directory / "questions.jsonl"
    with (
        paths[0].open("w", encoding="utf-8") as texts,
        paths[1].open("w", encoding="utf-8") as questions_file,
    ):
        for number in range(articles):
            words = 8 * np.searchsorted(shares, rng.random((4, 80)) * shares[-1]) + rng.integers(
                8, size=(4, 80)
            )
            text = "\n".join(map(" ".join, forms[words]))
            print(json.dumps({"title": f"Άρθρο {number}", "text": text}, ensure_ascii=False), file=texts)
            if number % (articles // questions) == 0:
                question_words = rng.choice(words[number % 3], 8, replace=False)
                question_words[:4] = question_words[:4] // 8 * 8 + rng.integers(8, size=4)
                print(
                    json.dumps({"question": " ".join(forms[question_words]), "article": number}),
                    file=questions_file,
                )
    return paths


def print_usage(usage):
    print("{:.1f} s ({:.1f} s of CPU), {:.0f} MB".format(*usage), flush=True)


def run():
    if data := os.environ.get("ERANOS_TEST_DATA"):
        for language in ("el", "en", "tr", "zh", "ar"):
            measurements = measure_accuracy(Path(data), language)
            print(
                f"XQuAD {language}:",
                ", ".join(f"{name} {share:.1f}%" for name, share in measurements.items()),
            )
    else:
        print("Set ERANOS_TEST_DATA to measure on XQuAD.")
    with tempfile.TemporaryDirectory() as directory, serve_project(Path(directory, "project")) as served:
        for size in SIZES:
            articles, questions = write_collection(Path(directory), *size)
            print("{:,} articles, {:,} questions,".format(*size), f"{articles.stat().st_size / 1e6:.0f} MB")
            for name, program in _RETRIEVERS.items():
                if importlib.util.find_spec(name):
                    print(f"  index and answer, {name}: ", end="", flush=True)
                    print_usage(
                        run_measured([sys.executable, "-c", _READ + program + _SCORE, articles, questions])
                    )
            campaign = NaturalCampaign(served)
            for command, file in [("import", questions), ("retrieve", articles)]:
                print(f"  eranos {command}: ", end="", flush=True)
                print_usage(run_measured([ERANOS, command, campaign.name, file], served.directory))
