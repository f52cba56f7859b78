"""Best-worst scaling: the design, and `eranos aggregate bws` and `eranos sample` as whole commands."""

import csv
import itertools
import random
import statistics
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from eranos.kinds.bws.design import design_tuples
from tests.benchmarks.commands import run_measured
from tests.benchmarks.synthetic_text import LETTERS
from tests.harness.served import ERANOS, serve_project


def write_judgements(path, count):
    """Write judgements by four of 200 annotators for each tuple, from true scores with Gaussian noise."""
    generator = np.random.default_rng(count)
    rows = design_tuples(count // 4, 4, 4, 0).repeat(4, axis=0)
    perceived = generator.normal(size=count // 4)[rows] + generator.normal(0, 0.7, rows.shape)
    picks = np.take_along_axis(
        rows, np.column_stack([perceived.argmax(axis=1), perceived.argmin(axis=1)]), axis=1
    )
    table = np.column_stack([generator.integers(200, size=count), rows, picks])
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["annotator", "item_1", "item_2", "item_3", "item_4", "best", "worst"])
        writer.writerows([f"t{cell}" for cell in row] for row in table[generator.permutation(count)].tolist())


def write_corpus(directory, megabytes):
    """Write synthetic Greek with Zipfian frequencies, and a lexicon of 20,000 of its less frequent forms."""
    rng = random.Random(0)
    words = ["".join(rng.choices(LETTERS, k=rng.randint(5, 9))) for _ in range(1_000_000)]
    shares, generator = np.cumsum(1 / np.arange(1, len(words) + 1)), np.random.default_rng(0)
    pool = np.array(words, object)
    blocks = (pool[shares.searchsorted(generator.random(100_000) * shares[-1])] for _ in itertools.count())
    stream = itertools.chain.from_iterable(blocks)
    forms = rng.sample(words[20_000:], 20_000)
    lines = [", ".join(forms[start : start + 10]) for start in range(0, len(forms), 10)]
    (directory / "lexicon.txt").write_text("\n".join(lines), encoding="utf-8")

    def make_sentence():
        sampled_words = itertools.islice(stream, rng.randint(5, 20))
        return " ".join(sampled_words).capitalize() + rng.choice("....;!")

    with (directory / "corpus.txt").open("wb") as file:
        while file.tell() < megabytes * 1e6:
            link = ["@name https://example.org/a"] * (rng.random() < 0.1)
            file.write(" ".join([*(make_sentence() for _ in range(rng.randint(1, 6))), *link, "\n"]).encode())


def measure_command(directory, *arguments):
    seconds, cpu, peak = run_measured([ERANOS, *arguments], directory)
    return seconds, f"{cpu:.1f} s of CPU, {peak:.0f} MB"


def run():
    for texts in (1_000, 100_000):
        seconds = statistics.median(timeit.repeat(partial(design_tuples, texts, 4, 4, 0), number=1, repeat=3))
        print(f"design, {texts:,} texts: {seconds:.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        for count in (10_000, 1_000_000):
            write_judgements(directory / "votes.csv", count)
            for method in ("counting", "model"):
                seconds, usage = measure_command(
                    directory, "aggregate", "bws", "votes.csv", "--method", method, "--out", "s.csv"
                )
                print(f"aggregate, {count:,} judgements, {method}: {seconds:.2f} s, {usage}", flush=True)
        for megabytes in (200, 20):
            write_corpus(directory, megabytes)
            seconds, usage = measure_command(
                directory, "sample", "corpus.txt", "--lexicon", "lexicon.txt", "--size", 8000
            )
            print(f"sample, {megabytes} MB: {megabytes / seconds:.1f} MB/s, {usage}", flush=True)
        seconds, usage = measure_command(directory, "sample", "corpus.txt", "--size", 8000)
        print(f"sample, 20 MB with no lexicon: {20 / seconds:.1f} MB/s, {usage}", flush=True)
        with serve_project(directory / "project") as served:
            served.run("new", "scaled", "--kind", "bws", "--language", "el")
            seconds, _, peak = run_measured(
                [ERANOS, "import", "scaled", directory / "sample.csv"], served.directory
            )
            print(f"import, those 8,000 texts: {seconds:.2f} s, {peak:.0f} MB")
