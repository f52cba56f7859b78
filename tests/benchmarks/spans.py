"""Scoring a million tokens, compared with seqeval."""

import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.commands import run_measured
from tests.harness.served import ERANOS

LABELS = ["PER", "LOC", "ORG", "MISC"]
SEQEVAL = """
import sys
from seqeval.metrics import classification_report
def read(name):
    sentences = open(name, encoding="utf-8").read().strip().split("\\n\\n")
    return [[line.split()[-1] for line in sentence.splitlines()] for sentence in sentences]
print(classification_report(*map(read, sys.argv[1:])))
"""


def write_files(directory, tokens):
    """Write files in which about one token in eight is in an entity, and one predicted tag in
    25 is random.
    """
    rng, rows = random.Random(0), []
    tags = ["O", *(f"{part}-{label}" for part in "BI" for label in LABELS)]
    while len(rows) < tokens:
        label = rng.choice(LABELS)
        gold = [f"B-{label}", *[f"I-{label}"] * rng.randrange(3)] if rng.random() < 0.07 else ["O"]
        for tag in gold:
            predicted = rng.choice(tags) if rng.random() < 0.04 else tag
            rows.append((f"λέξη{rng.randrange(50_000)}", tag, predicted, "\n" * (rng.random() < 0.05)))
    (directory / "gold.iob").write_text("".join(f"{w} {tag}\n{end}" for w, tag, _, end in rows))
    (directory / "tagged.iob").write_text("".join(f"{w} {predicted}\n{end}" for w, _, predicted, end in rows))
    (directory / "both.iob").write_text(
        "".join(f"{w} {tag} {predicted}\n{end}" for w, tag, predicted, end in rows)
    )


def run():
    commands = {
        "score ner, two files": [ERANOS, "score", "ner", "gold.iob", "tagged.iob"],
        "score ner, one file": [ERANOS, "score", "ner", "both.iob"],
        "seqeval, two files": [sys.executable, "-c", SEQEVAL, "gold.iob", "tagged.iob"],
    }
    with tempfile.TemporaryDirectory() as name:
        for tokens in (10_000, 1_000_000):
            write_files(Path(name), tokens)
            for title, command in commands.items():
                seconds, cpu, memory = run_measured(command, name)
                print(f"{title}, {tokens:,} tokens: {seconds:.2f} s ({cpu:.2f} s of CPU), {memory:.0f} MB")
