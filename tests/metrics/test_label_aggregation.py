"""Decisions, replays and agreement, on files."""

import json
import random
import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from eranos.metrics import agreement
from tests.harness.judge import read_csv_rows
from tests.harness.sqlite_project import run_in_process


def run_aggregate(directory, labels, *options):
    run_in_process(directory, "aggregate", "labels", labels, "--out", "decisions.csv", *options)
    return {row["task"]: row["label"] for row in read_csv_rows(directory / "decisions.csv")}


@pytest.mark.parametrize(
    ("name", "majority", "ties", "weighted", "dawid_skene"),
    [("rte", 685, 65, 665, 92.75), ("bluebird", 82, 0, 73, 88.89), ("product", 7455, 0, 6857, 93.97)],
)
def test_aggregation_reproduces_published_accuracies(
    test_data, tmp_path, name, majority, ties, weighted, dawid_skene
):
    labels = test_data / f"crowd/{name}.labels.csv"
    truth = [(row["task"], row["label"]) for row in read_csv_rows(test_data / f"crowd/{name}.truth.csv")]
    (tmp_path / "gold.csv").write_text("\n".join(map(",".join, [("task", "label"), *truth[::10]])))

    decided = run_aggregate(tmp_path, labels)
    assert (len(decided.items() & truth), list(decided.values()).count("")) == (majority, ties)
    decided = run_aggregate(tmp_path, labels, "--method", "weighted", "--gold", "gold.csv")
    assert len(decided.items() & set(truth) - set(truth[::10])) == weighted
    decided = run_aggregate(tmp_path, labels, "--method", "dawid-skene")
    assert 100 * len(decided.items() & truth) / len(truth) == pytest.approx(dawid_skene, abs=0.5)


@pytest.mark.parametrize(("name", "majority"), [("rte", 0.8969), ("bluebird", 0.7593)])
def test_replay_matches_majority_with_half_the_judgements(test_data, tmp_path, name, majority):
    labels, truth = (test_data / f"crowd/{name}.{part}.csv" for part in ("labels", "truth"))
    result = json.loads(run_in_process(tmp_path, "replay", labels, "--truth", truth, "--json").stdout)
    assert result["majority_accuracy"] == pytest.approx(majority, abs=1e-4)
    assert result["accuracy"] >= majority
    assert result["share_of_judgements"] <= 0.5


def test_task_and_worker_ids_ignore_number_format(tmp_path):
    rows = ["task,worker,label", "1,7,no", "1.0,7.0,yes", "1.0,8,yes", "1,9,no", "1.5,7,no"]
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    assert run_aggregate(tmp_path, "labels.csv") == {"1": "yes", "1.5": "no"}


def test_replay_supports_many_classes_and_uses_truth_only_for_scoring(tmp_path):
    generator, rows = random.Random(0), ["task,worker,label"]
    for task in range(150):
        for worker in generator.sample(range(20), 10):
            label = task % 4 if generator.random() < worker / 20 else generator.randrange(4)
            rows.append(f"{task},{worker},{label}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    runs = []
    for shift in (0, 1):
        (tmp_path / "truth.csv").write_text(
            "task,label\n" + "".join(f"{n},{(n + shift) % 4}\n" for n in range(150))
        )
        runs.append(
            json.loads(
                run_in_process(tmp_path, "replay", "labels.csv", "--truth", "truth.csv", "--json").stdout
            )
        )
    assert runs[0]["accuracy"] > 0.9 > 0.1 > runs[1]["accuracy"]
    assert runs[0]["share_of_judgements"] == runs[1]["share_of_judgements"] < 0.6


@pytest.mark.parametrize("method", ["majority", "dawid-skene"])
def test_aggregate_reports_ties_abstentions_and_duplicates(tmp_path, method):
    (tmp_path / "a.csv").write_text("Task;Worker;Label\nt;a;no\nt;a;yes\nt;b;no\nu;c;\nv;d;yes\nw;e;no\n")
    done = run_in_process(tmp_path, "aggregate", "labels", "a.csv", "--method", method, "--json")
    result = json.loads(done.stdout)
    # One row is superseded, and one abstains.
    assert (result["ties"], [note.split()[0] for note in result["notes"]]) == (2, ["1", "1"])
    assert run_aggregate(tmp_path, "a.csv", "--method", method) == {"t": "", "u": "", "v": "yes", "w": "no"}


def test_labels_and_tasks_match_after_normalization(tmp_path):
    votes = ["1,a,Ναί", "1,b,ναι\u0301", "1,c,2", "2,a,2.0", "2,b,2", "2,c,ναί"]
    (tmp_path / "a.csv").write_text("\n".join(["task,worker,label", *votes]), encoding="utf-8")
    (tmp_path / "gold.csv").write_text("task,label\n1.0,ΝΑΊ\n2.0,2e+00\n", encoding="utf-8")
    assert run_aggregate(tmp_path, "a.csv") == {"1": "Ναί", "2": "2"}
    result = run_in_process(tmp_path, "aggregate", "labels", "a.csv", "--gold", "gold.csv", "--json").stdout
    assert json.loads(result)["accuracies"] == {"a": 1, "b": 1, "c": 0}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("task,worker,label\nt,,yes\n", [], "a.csv, line 2: .*worker"),
        ("task,label\nt,yes\n", [], "^a.csv .*worker"),
        ("task,worker,label\n", [], "^a.csv "),
        ("task,worker,label\nt,a,yes\n", ["--method", "weighted"], "--gold"),
        ("task,worker,label\nt,a,yes\n", ["--out", "a.csv"], "--out .*a.csv"),
    ],
)
def test_aggregate_rejects_invalid_input(tmp_path, table, options, message):
    (tmp_path / "a.csv").write_text(table)
    done = run_in_process(tmp_path, "aggregate", "labels", "a.csv", *options, check=False)
    assert done.returncode == 1
    assert re.search(message, done.stderr)


@given(st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 3)), st.integers(0, 2), min_size=20))
def test_kappa_and_alpha_agree_with_nltk(votes):
    rows = np.array([(*key, label) for key, label in votes.items()]).T
    data = [(worker, task, label) for (task, worker), label in votes.items()]
    if (alpha := agreement.compute_krippendorff_alpha(rows)) is not None:
        assert alpha == pytest.approx(AnnotationTask(data).alpha())
    pairs = {(pair.first, pair.second): pair for pair in agreement.compute_cohen_kappas(rows)}
    for pair_key in combinations(range(4), 2):
        shared = [
            row
            for row in data
            if row[0] in pair_key and all((row[1], worker) in votes for worker in pair_key)
        ]
        assert (pair_key in pairs) == (len(shared) >= 2 * agreement.MIN_SHARED_ITEMS)
        if pair_key in pairs and pairs[pair_key].kappa is not None:
            assert pairs[pair_key].kappa == pytest.approx(AnnotationTask(shared).kappa())
            assert pairs[pair_key].observed == pytest.approx(AnnotationTask(shared).avg_Ao())


def test_alpha_matches_krippendorff_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): four observers and twelve units."""
    table = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    cells = [
        (task, worker, int(c)) for worker, row in enumerate(table) for task, c in enumerate(row) if c != "."
    ]
    rows = np.array(cells).T
    assert (
        round(agreement.compute_krippendorff_alpha(rows), 3),
        round(agreement.compute_krippendorff_alpha(rows, ordinal=True), 3),
    ) == (0.743, 0.815)


def test_constant_labels_define_only_observed_agreement():
    rows = np.array([(task, worker, 0) for task in range(6) for worker in range(2)]).T
    assert (
        agreement.compute_observed_agreement(rows),
        agreement.compute_krippendorff_alpha(rows),
        agreement.compute_cohen_kappas(rows)[0].kappa,
    ) == (
        1,
        None,
        None,
    )
