import csv
import json
import re
from unittest.mock import ANY

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats import spearmanr

from eranos.formats.bws_judgements import read_judgements
from eranos.formats.options import ReadOptions
from eranos.metrics.bws_scores import CountingScorer, LogitScorer
from tests.harness.sqlite_project import run_in_process


def read_scores(path, column="score"):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["item"]: float(row[column]) for row in csv.DictReader(file)}


def run_aggregate(directory, file, *options):
    done = run_in_process(directory, "aggregate", "bws", file, "--out", "scores.csv", "--json", *options)
    return json.loads(done.stdout), read_scores(directory / "scores.csv")


def test_counting_reproduces_semrel_scores_and_reliability(test_data, tmp_path):
    result, scores = run_aggregate(
        tmp_path, test_data / "bws/semrel-hindi-dev.annotations.csv.gz", "--scaled"
    )
    published = read_scores(test_data / "bws/semrel-hindi-dev.key.csv", "published_score")
    assert (len(scores), len(published)) == (300, 276)
    assert {item: scores[item] for item in published} == pytest.approx(published, abs=0.005001)
    expected = {"spearman": 0.954, "pearson": 0.957, "trials": 100, "split": "within tuples"}
    assert result["split_half"] == pytest.approx(expected, abs=0.003)


def test_model_is_more_reliable_than_counting_across_tuples(test_data):
    judgements = read_judgements(test_data / "bws/semrel-hindi-dev.annotations.csv.gz", ReadOptions())
    tuples, generator = (
        np.unique(np.sort(judgements.shown), axis=0, return_inverse=True)[1],
        np.random.default_rng(0),
    )
    halves = [(generator.permutation(600) % 2 == 0)[tuples.ravel()] for _ in range(30)]
    correlations = [
        np.mean([spearmanr(*method(judgements).score_halves(half), nan_policy="omit")[0] for half in halves])
        for method in (CountingScorer, LogitScorer)
    ]
    assert correlations == pytest.approx([0.85, 0.93], abs=0.01)


def test_tuples_that_are_judged_once_are_split_by_annotator(test_data, tmp_path):
    file = test_data / "bws/hollis-aoa.annotations.csv"
    result, scores = run_aggregate(tmp_path, file)
    assert scores == pytest.approx(read_scores(test_data / "bws/hollis-aoa.counting-scores.csv"), abs=1e-6)
    assert result["split_half"]["split"] == "by annotator"
    assert result["split_half"]["spearman"] == pytest.approx(0.914, abs=0.003)
    modelled, _ = run_aggregate(tmp_path, file, "--method", "model", "--trials", 10)
    assert modelled["split_half"]["spearman"] > result["split_half"]["spearman"] + 0.005


@pytest.mark.parametrize(
    "table",
    [
        "item_1,item_2,item_3,item_4,best,worst\na,b,c,'=d,a,'=d\n'=d,b,c,,b,c\n",
        "Item1;Item2;Item3;Item4;BestItem;WorstItem\na;b;c;=d;1;4\n=d;b;c;;2.0;3e+00\n",
        "best\tworst\toption1\toption2\na\t=d\tb\tc\nb\tc\t=d\t\n",
    ],
)
def test_picks_may_be_members_positions_or_separate_columns(tmp_path, table):
    (tmp_path / "votes.csv").write_text(table)
    result, scores = run_aggregate(tmp_path, "votes.csv")
    assert list(scores.items()) == [("a", 1), ("b", 0.5), ANY, ANY]
    assert scores["'=d"] == scores["c"] == -0.5
    assert result["split_half"] is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,c,a,b\na,b,c,a,a", "line 3: .*same"),
        ("a,b,c,a,b\na,b,c,a,", "line 3: .*missing"),
        ("a,b,c,a,b\na,b,c,a,x", "line 3: .*items"),
        ("a,b,c,1,2\na,b,c,1,3\na,b,c,0,2", "line 4: .*1 to 3"),
        ("a,b,c,A,B\na,b,d,A,C\na,e,d,B,C\na,e,c,B,A", "line 2: .*items"),
        ("a,b,c,item_1,item_2\na,b,d,item_1,item_3", "line 2: .*items"),
        ("a,b,b,a,b", "line 2: .*twice"),
        ("", "^votes.csv .*item_1"),
    ],
)
def test_aggregate_rejects_invalid_judgement(tmp_path, rows, message):
    (tmp_path / "votes.csv").write_text(f"item_1,item_2,item_3,best,worst\n{rows}\n")
    done = run_in_process(tmp_path, "aggregate", "bws", "votes.csv", "--out", "scores.csv", check=False)
    assert done.returncode == 1
    assert re.search(message, done.stderr)
    assert not (tmp_path / "scores.csv").exists()


def test_item_ids_ignore_number_format(tmp_path):
    (tmp_path / "a.csv").write_text("item_1,item_2,item_3,best,worst\n10.0,20,30.0,1.0,3\n30,20,,2.0,1\n")
    judgements = read_judgements(tmp_path / "a.csv", ReadOptions())
    assert judgements.items == ["10.0", "30", "20"]
    assert judgements.shown.tolist() == [[0, 1, 2], [2, 1, -1]]


def write_crowd(path, noises, count=40):
    """Items are named by their true scores. `noises` has each annotator's standard deviation."""
    generator, lines = np.random.default_rng(0), ["annotator,item_1,item_2,item_3,item_4,best,worst"]
    for row in (generator.permutation(count)[:4] for _ in range(2 * count)):
        for name, noise in noises.items():
            seen = row + generator.normal(0, noise, 4)
            lines.append(",".join(map(str, [name, *row, row[seen.argmax()], row[seen.argmin()]])))
    path.write_text("\n".join(lines))
    return path


def test_agreement_flags_random_annotator(tmp_path):
    write_crowd(tmp_path / "votes.csv", {"a": 5, "b": 5, "guesser": 1000, "c": 8, "d": 5})
    result, _ = run_aggregate(tmp_path, "votes.csv")
    assert [annotator["annotator"] for annotator in result["annotators"] if annotator["is_doubtful"]] == [
        "guesser"
    ]
    assert result["annotators"][0]["agreement"] == pytest.approx(0.5, abs=0.08)
    assert "\nguesser " in run_in_process(tmp_path, "aggregate", "bws", "votes.csv").stdout


def test_model_maximizes_posterior(tmp_path):
    judgements = read_judgements(
        write_crowd(tmp_path / "votes.csv", {"a": 2, "b": 4}, count=12), ReadOptions()
    )

    def compute_loss(utilities):
        shown = utilities[judgements.shown]
        likelihood = log_softmax(shown, axis=1)[:, 0] + log_softmax(-shown[:, 1:], axis=1)[:, 0]
        return (utilities**2).sum() / 4 - likelihood.sum()

    scores = LogitScorer(judgements).compute_scores()
    assert scores == pytest.approx(np.tanh(minimize(compute_loss, np.zeros(12)).x / 2), abs=1e-3)
    truth = list(map(int, judgements.items))
    assert spearmanr(scores, truth)[0] > 0.9


def test_aggregate_reports_disconnected_groups(tmp_path):
    (tmp_path / "votes.csv").write_text("item_1,item_2,item_3,best,worst\na,b,c,a,b\nx,y,z,x,y\n")
    result, _ = run_aggregate(tmp_path, "votes.csv")
    assert (result["groups"], result["split_half"]) == (2, None)
    assert re.search(r"\b2 groups", run_in_process(tmp_path, "aggregate", "bws", "votes.csv").stdout)
    done = run_in_process(tmp_path, "aggregate", "bws", "votes.csv", "--out", "votes.csv", check=False)
    assert (done.returncode, "--out" in done.stderr) == (1, True)
