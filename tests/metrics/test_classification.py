import json
import re

import pytest

from tests.harness.sqlite_project import run_in_process

GOLD = "".join(json.dumps({"id": id, "label": label}) + "\n" for id, label in enumerate([1, 1, 1, 0, 0]))


def run_score(directory, predicted):
    (directory / "gold.jsonl").write_text(GOLD)
    (directory / "predicted.csv").write_text(predicted)
    return run_in_process(directory, "score", "labels", "gold.jsonl", "predicted.csv", "--json", check=False)


@pytest.mark.parametrize(
    ("predicted", "accuracy", "f1", "missing"),
    [
        ("ID;Label\n4;1\n3;0\n2;0\n1;1.0\n0;1\n9;1\n", 3 / 5, {"0": 2 / 4, "1": 4 / 6}, 0),
        ("id,label\n4.0,1\n3.0,0\n2.0,0\n1.0,1\n0.0,1\n", 3 / 5, {"0": 2 / 4, "1": 4 / 6}, 0),
        ("prediction\n1\n1\n1\n1\n1\n", 3 / 5, {"0": 0, "1": 6 / 8}, 0),
        ("id,label\n0,1\n1,x\n3,0\n", 2 / 5, {"0": 2 / 3, "1": 2 / 4, "x": 0}, 2),
    ],
)
def test_accuracy_and_f1_match_manual_computation(tmp_path, predicted, accuracy, f1, missing):
    result = json.loads(run_score(tmp_path, predicted).stdout)
    assert {label: scores["f1"] for label, scores in result["classes"].items()} == pytest.approx(f1)
    assert result["macro_f1"] == pytest.approx(sum(f1.values()) / len(f1))
    assert (result["accuracy"], result["missing"]) == (accuracy, missing)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("id,label\n0,1\n0,0\n", "predicted.csv, line 3: '0'"),
        ("id,label\na,1\n", " id .*predicted.csv.*gold.jsonl"),
        ("label\n1\n", " 5 .*gold.jsonl.* 1 .*predicted.csv"),
    ],
)
def test_score_rejects_unmatched_predictions(tmp_path, predicted, message):
    done = run_score(tmp_path, predicted)
    assert done.returncode == 1
    assert re.search(message, done.stderr)


def test_text_keys_match_across_csv_escaping_and_unicode_form(tmp_path):
    gold = {"-ος": "a", "'-ος": "b", "Χίος": "c"}
    lines = (json.dumps({"text": text, "label": label}) + "\n" for text, label in gold.items())
    (tmp_path / "gold.jsonl").write_text("".join(lines))
    (tmp_path / "predicted.csv").write_text("text,label\n'-ος,a\n''-ος,b\nΧι\u0301ος,c\nΣάμος,c\n")
    result = json.loads(
        run_in_process(tmp_path, "score", "labels", "gold.jsonl", "predicted.csv", "--json").stdout
    )
    assert (result["accuracy"], result["total"], result["unknown"]) == (1, 3, 1)
