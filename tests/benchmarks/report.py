"""`eranos report` and `eranos score qa` on synthetic Greek with SQuAD's proportions."""

import itertools
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from tests.harness.served import ERANOS, run_eranos, serve_project

ROUNDS = 3
SIZES = (1_000, 100_000)
STOP_WORDS = ["ο", "η", "το", "του", "της", "την", "των", "στο", "στην", "και", "από", "με", "που", "σε"]
OPENINGS = ["Ποιος", "Ποια", "Τι", "Πότε", "Πού", "Πώς", "Γιατί", "Πόσα", "Σε ποιο", "Κατά τον πόλεμο, ποιος"]


def write_dataset(directory, questions):
    """Write four questions for each 120 words. Dev and test, a tenth each, have three answers
    to a question.
    """
    rng = random.Random(questions)
    # A large Zipfian vocabulary, since a small one would overstate the tokenizer's cache hit rate.
    forms = [
        "".join(rng.choices("αβγδεζηθικλμνξοπρστυφχωάέίό", k=rng.randint(3, 11))) for _ in range(200_000)
    ]
    forms[20::40] = [str(rng.randint(1, 2020)) for _ in forms[20::40]]
    forms = STOP_WORDS + forms
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(forms) + 1)))

    def make_words(count):
        sampled_words = rng.choices(forms, cum_weights=weights, k=count)
        return [
            rng.choice([f"{word},", f"{word}.", word.title()]) if rng.random() < 0.2 else word
            for word in sampled_words
        ]

    def make_question(words, number, answers):
        start, length = rng.randrange(10, 100), rng.choice([1, 1, 2, 2, 3, 4, 8])
        spans = [(start, length)] + [
            (start - rng.choice([0, 0, 1]), length + rng.choice([0, 0, 1])) for _ in range(answers - 1)
        ]
        return {
            "id": f"q{number}",
            "question": " ".join(
                [rng.choice(OPENINGS), *make_words(3), *words[start - 4 : start], *make_words(2)]
            )
            + ";",
            "answers": [
                {
                    "text": " ".join(words[first : first + count]),
                    "answer_start": len(" ".join(words[:first])) + 1,
                }
                for first, count in spans
            ],
        }

    numbers, files, predictions = itertools.count(), [], {}
    for split, share, answers in [("train", 0.8, 1), ("dev", 0.1, 3), ("test", 0.1, 3)]:
        articles = []
        for article in range(round(questions * share / 100)):
            paragraphs = [
                {
                    "context": " ".join(words),
                    "qas": [make_question(words, next(numbers), answers) for _ in range(4)],
                }
                for words in (make_words(120) for _ in range(25))
            ]
            articles.append({"title": f"{split} {article}", "paragraphs": paragraphs})
            predictions |= {q["id"]: q["answers"][-1]["text"] for p in paragraphs for q in p["qas"]}
        files.append(directory / f"{split}.json")
        files[-1].write_text(json.dumps({"data": articles}, ensure_ascii=False), encoding="utf-8")
    (directory / "predictions.json").write_text(json.dumps(predictions))
    return files


def time_command(directory, *arguments, count):
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        measurements = json.loads(run_eranos(directory, *arguments, "--json", command=ERANOS).stdout)
        times.append(time.perf_counter() - start)
        assert (measurements.get("total") or measurements["splits"]["all"]["questions"]) == count
    return round(statistics.median(times), 2)


def run():
    measurements = {}
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        serve_project(Path(temporary_directory, "project")) as served,
    ):
        directory = served.directory
        for size in SIZES:
            files, campaign = write_dataset(directory, size), f"questions-{size}"
            scoring = ["score", "qa", files[1], "predictions.json", "--language", "el"]
            measurements[f"score_{size // 10}_s"] = time_command(directory, *scoring, count=size // 10)
            measurements[f"report_files_{size}_s"] = time_command(
                directory, "report", *files, "--out", "r.html", count=size
            )
            served.run("new", campaign, "--kind", "qa", "--language", "el")
            served.run("import", campaign, *files)
            measurements[f"report_campaign_{size}_s"] = time_command(
                directory, "report", campaign, "--out", "r.html", count=size
            )
    for name, measurement in measurements.items():
        print(f"{name}: {measurement}")
    return measurements
