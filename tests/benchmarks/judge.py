"""Adaptive stopping on recorded judgements, aggregating a million labels, and what a judgement costs.

With Crowd-Kit installed, it is timed on the same files.
"""

import importlib.util
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from eranos.formats.labels import read_labels, read_truth
from eranos.formats.options import ReadOptions
from eranos.metrics.replay import score_replay
from eranos_rules.kinds.judge.settings import JudgeSettings
from tests.benchmarks.commands import run_measured
from tests.harness.campaigns import WRITE_ONLY, Campaign, make_passages, make_write_response
from tests.harness.function import run_function
from tests.harness.judge import (
    create_judge_campaign,
    create_judge_responder,
    make_gold_items,
    make_items,
    submit_tasks,
)
from tests.harness.people import expect_success
from tests.harness.served import ERANOS, serve_project

EACH = 5
ITEMS, PEOPLE, JUDGEMENTS = 400, 8, 150

_CROWD_KIT = """
import pandas
from crowdkit.aggregation import DawidSkene
DawidSkene(n_iter=100).fit_predict(pandas.read_csv("labels.csv")).to_csv("out.csv")
"""


def write_labels(path, count, classes):
    random, people = np.random.default_rng(0), max(count // 100, 50)
    tasks = np.repeat(np.arange(count), EACH)
    workers = (random.integers(people, size=count)[tasks] + 37 * np.tile(np.arange(EACH), count)) % people
    knows = random.random(len(tasks)) < random.uniform(0, 0.9, people)[workers]
    labels = np.where(knows, tasks % classes, random.integers(classes, size=len(tasks)))
    rows = zip(tasks.tolist(), workers.tolist(), labels.tolist(), strict=True)
    path.write_text("task,worker,label\n" + "".join(f"t{t},w{w},c{c}\n" for t, w, c in rows))


def measure_judge_costs(served, function, **settings):
    campaign = create_judge_campaign(
        served, make_items(range(ITEMS)) + make_gold_items(range(ITEMS, ITEMS + 50)), **settings
    )
    return measure_costs_per_task(campaign, function, lambda seed: create_judge_responder(0.85, seed))


def measure_qa_costs(served, function):
    """The same people and turns, with as many tasks to share."""
    return measure_costs_per_task(
        Campaign(served, make_passages(3 * ITEMS), **WRITE_ONLY), function, lambda _: make_write_response
    )


def measure_costs_per_task(campaign, function, responder):
    people = [function.connect_user(campaign.served.sign_up()) for _ in range(PEOPLE)]
    done = 0
    with function.measure_costs() as counted:
        for turn in range(3):
            for seed, person in enumerate(people):
                done += len(submit_tasks(campaign, person, responder(seed + PEOPLE * turn), JUDGEMENTS // 3))
    return {"tasks": done} | {what: round(counted[what] / done, 2) for what in ("reads", "writes")}


def time_submissions(served):
    campaign, person, times = create_judge_campaign(served, make_items(range(ITEMS))), served.sign_up(), []
    tasks = campaign.claim(person)
    for _ in range(350):
        start = time.perf_counter()
        tasks = expect_success(campaign.send(person, tasks[0], create_judge_responder()(tasks[0])))["tasks"]
        times.append(1000 * (time.perf_counter() - start))
    return round(statistics.median(times[150:]), 1)


def print_usage(name, measured):
    print("  {}: {:.1f} s ({:.1f} s of CPU), {:.0f} MB".format(name, *measured), flush=True)


def aggregate(directory, tasks, classes):
    print(f"{tasks * EACH:,} labels of {classes} classes")
    write_labels(directory / "labels.csv", tasks, classes)
    for method in ("majority", "dawid-skene"):
        command = [ERANOS, "aggregate", "labels", "labels.csv", "--method", method, "--out", "out.csv"]
        print_usage(method, run_measured(command, directory))
    if importlib.util.find_spec("crowdkit"):
        print_usage("dawid-skene by Crowd-Kit", run_measured([sys.executable, "-c", _CROWD_KIT], directory))


def print_replays(data):
    for name in ("rte", "bluebird", "product"):
        labels = read_labels(data / f"crowd/{name}.labels.csv", ReadOptions())
        truth = read_truth(data / f"crowd/{name}.truth.csv", ReadOptions(), labels)
        settings = JudgeSettings(adaptive=True, most_answers=labels.rows.shape[1] // len(labels.tasks))
        runs = [score_replay(labels, truth, settings, seed) for seed in range(20)]
        for figure in ("majority_accuracy", "accuracy", "share_of_judgements"):
            values = [getattr(run, figure) for run in runs]
            print(f"{name}, {figure}: {statistics.mean(values):.1%} ({min(values):.1%} to {max(values):.1%})")


def run():
    if data := os.environ.get("ERANOS_TEST_DATA"):
        print_replays(Path(data))
    else:
        print("Set ERANOS_TEST_DATA to replay recorded judgements.")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for tasks, classes in [(2000, 2), (200_000, 2), (200_000, 10)]:
            aggregate(directory, tasks, classes)
        with serve_project(directory / "project") as served, run_function(served) as function:
            print("a judgement, with gold:", measure_judge_costs(served, function), flush=True)
            print("a judgement, adaptive:", measure_judge_costs(served, function, adaptive=True), flush=True)
            print("a qa submission:", measure_qa_costs(served, function), flush=True)
            print("submit and next through Hosting, p50:", time_submissions(served), "ms")
