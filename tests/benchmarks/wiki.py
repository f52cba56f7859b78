"""`eranos wiki rank` compared with `gzip -dc`, and `passages` with mwparserfromhell."""

import bz2
import gzip
import json
import os
import statistics
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from tests.benchmarks.commands import run_measured
from tests.harness.served import ERANOS
from tests.wikipedia.dump_files import COLUMNS, format_footer, format_header, iter_statements
from tests.wikipedia.reference import extract_paragraphs, read_dump_articles

ROUNDS = 3
PAGES = (60_000, 150_000, 600_000)
LINKS_PER_PAGE = 50
MEGABYTES = (10, 100)
PAGE_COLUMNS = [
    *COLUMNS["page"][:4], "page_is_new", "page_random", "page_touched", "page_links_updated", "page_latest",
    "page_len", "page_content_model", "page_lang",
]  # fmt: skip


def write_dumps(directory, pages):
    """A tenth of the pages are redirects, and a sixth as many titles again are red links.

    Most links stay within a topic, and some topics link to no other. That slows convergence as real links do,
    while links drawn evenly would converge in a dozen steps.
    """
    rng = np.random.default_rng(pages)
    targets, links = pages + pages // 6, pages * LINKS_PER_PAGE
    letters = np.array(list("αβγδεζηθικλμνξοπρστυφχωάέίό"))
    words = ["".join(rng.choice(letters, rng.integers(3, 11))) for _ in range(5000)]
    shapes = ["{}_{}_{}"] * 17 + ["{}_({}_{})", "{},_{}_{}", "{}\\'_{}_{}"]
    word_indexes = rng.integers(0, 5000, (targets, 2)).tolist()
    titles = [shapes[n % 20].format(words[a], words[b], n) for n, (a, b) in enumerate(word_indexes)]
    page_ids = np.sort(rng.choice(pages * 3 // 2, pages, replace=False)) + 1
    target_ids = rng.permutation(targets) + 1
    is_redirect = rng.random(pages) < 0.1

    # The members of a topic are scattered over the ids.
    scattered, size = rng.permutation(pages), 500
    positions = rng.choice(
        np.flatnonzero(~is_redirect[scattered] & (rng.random(pages) > 0.02)), links * 5 // 4
    )
    near = scattered[positions // size * size + (size * rng.random(len(positions)) ** 2).astype(int)]
    far = (targets * rng.random(len(positions)) ** 4).astype(int)
    stays = (rng.random(len(positions)) < 0.7) | (positions // size % 25 == 0)
    pairs = np.sort(target_ids[np.where(stays, near, far)] << 32 | page_ids[scattered[positions]])
    pairs = pairs[np.diff(pairs, prepend=0) != 0]
    pairs = pairs[np.sort(rng.choice(len(pairs), links, replace=False))]

    def iter_link_rows():
        for part in np.array_split(pairs, 100):
            yield from map(
                "({},0,{})".format, (part & 0xFFFFFFFF).tolist(), (part >> 32).tolist(), strict=True
            )

    redirect_targets = np.empty(pages, int)
    redirect_targets[scattered] = scattered[np.arange(pages) // size * size + rng.integers(0, size, pages)]
    rows = {
        "page": (
            f"({page_ids[n]},0,'{titles[n]}',{is_redirect[n]:d},0,{rng.random():.12f},"
            f"'2025{n * 7919:010}','2025{n * 104729 % 10**10:010}',{n * 17},{n % 90001},'wikitext',NULL)"
            for n in range(pages)
        ),
        "linktarget": (f"({target_ids[n]},0,'{titles[n]}')" for n in np.argsort(target_ids)),
        "redirect": (
            f"({page_ids[n]},0,'{titles[redirect_targets[n]]}','','')" for n in np.flatnonzero(is_redirect)
        ),
        "pagelinks": iter_link_rows(),
    }
    for table, values in rows.items():
        with gzip.open(directory / f"elwiki-20260101-{table}.sql.gz", "wt", 6, encoding="utf-8") as file:
            file.write(format_header(table, PAGE_COLUMNS if table == "page" else COLUMNS[table]))
            file.writelines(
                iter_statements(table, values, rows_per_statement=55_000 if table == "pagelinks" else 8_000)
            )
            file.write(format_footer(table))


def write_articles(path, articles, megabytes):
    """Write repeated `articles`, with distinct words in each copy so that no paragraph is a duplicate."""
    with (bz2.open if path.suffix == ".bz2" else open)(path, "wb") as file:
        size, number = file.write(b"<mediawiki>"), 0
        while size < megabytes * 10**6:
            for title, text in articles.items():
                number += 1
                unique_text = text.replace(" the ", f" the{number} ").replace(" και ", f" και{number} ")
                size += file.write(
                    f"<page><title>{escape(title)} {number}</title><ns>0</ns><revision><id>{number}</id>"
                    f"<text>{escape(unique_text)}</text></revision></page>\n".encode()
                )
        file.write(b"</mediawiki>")
    return size / 10**6


def measure_commands(*commands):
    """Return the median seconds, CPU seconds and peak MB of each command, over interleaved runs."""
    rounds = [[run_measured(entry) for entry in commands] for _ in range(ROUNDS)]
    return [
        [round(statistics.median(measurement), 2) for measurement in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]


def measure_ranking(directory):
    eranos_usage, gzip_usage = measure_commands(
        [ERANOS, "wiki", "rank", directory, "--out", directory / "top.csv"],
        ["gzip", "-dc", *directory.glob("*.gz")],
    )
    return {
        **dict(zip(("s", "cpu_s", "mb"), eranos_usage, strict=True)),
        "gzip_s": gzip_usage[0],
        "times_gzip": round(eranos_usage[0] / gzip_usage[0], 2),
        "times_gzip_cpu": round(eranos_usage[1] / gzip_usage[1], 2),
    }


def measure_passages(directory, data):
    measurements = {}
    for language, name in [("en", "enwiki-pages-articles.slice.xml.bz2"), ("el", "el-berlin.xml")]:
        articles = read_dump_articles(data / "wikipedia/xml" / name)
        for suffix, megabytes in [*(("xml", entry) for entry in MEGABYTES), ("xml.bz2", MEGABYTES[0])]:
            size = write_articles(dump := directory / f"articles.{suffix}", articles, megabytes)
            command = [
                ERANOS,
                "wiki",
                "passages",
                dump,
                "--language",
                language,
                "--out",
                directory / "p.jsonl",
            ]
            [(seconds, cpu, memory)] = measure_commands(command)
            measurements[f"passages_{language}_{megabytes}_{suffix}"] = {
                "mb_per_s": round(size / seconds, 1),
                "mb_per_cpu_s": round(size / cpu, 1),
                "mb": memory,
            }
        texts = list(articles.values()) * (1 if language == "en" else 40)
        start = time.process_time()
        for text in texts:
            extract_paragraphs(text)
        size = sum(len(escape(text).encode()) for text in texts) / 10**6
        measurements[f"mwparserfromhell_{language}_mb_per_cpu_s"] = round(
            size / (time.process_time() - start), 1
        )
    return measurements


def run():
    measurements = {}
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        for pages in PAGES:
            write_dumps(directory, pages)
            measurements[f"rank_{pages * LINKS_PER_PAGE}_links"] = measure_ranking(directory)
        if data := os.environ.get("ERANOS_TEST_DATA"):
            measurements |= measure_passages(directory, Path(data))
        else:
            print("Set ERANOS_TEST_DATA to time `passages`, which is run on real articles.")
    print(json.dumps(measurements, indent=2))
    return measurements
