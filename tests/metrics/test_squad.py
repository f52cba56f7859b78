import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.languages import load_language
from eranos.metrics.squad import AnswerNormalizer, compute_best_score
from tests.harness.sqlite_project import run_in_process
from tests.harness.squad_files import make_article, write_squad_file

CHIOS = make_article(
    "Χίος",
    "Ο Κοραής έζησε στο Παρίσι το 1821.",
    ("a", "Ποιος έζησε εκεί;", "Ο Κοραής"),
    ("b", "Πού έζησε;", "στο Παρίσι το 1821"),
    ("c", "Πού πέθανε;"),
)


def run_score(directory, name, predictions, *options, language="el"):
    write_squad_file(directory / "gold.json", CHIOS)
    (directory / name).write_text(predictions, encoding="utf-8")
    return run_in_process(
        directory, "score", "qa", "gold.json", name, "--language", language, *options, check=False
    )


def test_scores_break_down_by_question_type(tmp_path):
    predictions = json.dumps({"a": "Κοραής", "b": "Παρίσι", "c": ""})
    result = json.loads(run_score(tmp_path, "predicted.json", predictions, "--by-type", "--json").stdout)
    assert [result[f"who_{name}"] for name in ("exact", "f1", "total")] == [100, 100, 1]
    assert [result[f"where_{name}"] for name in ("exact", "f1", "total")] == pytest.approx([50, 250 / 3, 2])
    lines = run_score(tmp_path, "predicted.json", predictions, "--by-type").stdout.splitlines()
    assert ["Where", "50.00", "83.33", "2"] in map(str.split, lines)


@pytest.mark.parametrize("system", ["bert", "bidaf-elmo"])
def test_english_scores_match_official_script(test_data, system):
    directory = test_data / "squad"
    files = "dev-v2.0.slice.json", f"predictions.{system}.json"
    result = json.loads(run_in_process(directory, "score", "qa", *files, "--language", "en", "--json").stdout)
    expected = json.loads((directory / f"expected.{system}.json").read_text())
    assert result == pytest.approx(expected | {"missing": 0, "unknown": 0}, abs=1e-6, rel=0)


@pytest.mark.parametrize(
    ("language", "predicted", "gold", "expected"),
    [
        ("en", "The Eiffel tower.", "Eiffel Tower", (1, 1)),
        ("en-GB", "“Eiffel”", "Eiffel", (0, 0)),
        ("el", "«στην Αθήνα»·", "Η ΑΘΉΝΑ", (1, 1)),
        ("ell", "ΕΝΑΣ λόγος", "λόγοσ", (1, 1)),
        ("el", "θ\u03adμα", "\ufeffθ\u1f73μα", (1, 1)),
        ("el", "ναι ή όχι", "ναι", (0, 0.5)),
        ("el", "the Beatles", "Beatles", (0, 2 / 3)),
        ("is", "Eiríkur hinn rauði", "Eiríkur rauði", (1, 1)),
        ("hr", "a Split", "„Split”", (0, 2 / 3)),
        ("ar", "القاهرة؟", "القاهرة", (1, 1)),
        ("zh", "北京。", "北京大学", (0, 2 / 3)),
        ("zh", "1990 年", "1990年", (1, 1)),
        ("ja", "タワー", "東京タワー", (0, 0.75)),
        ("th", "ไทย", "คนไทย", (0, 0.75)),
    ],
)
def test_answers_are_normalized_by_language(language, predicted, gold, expected):
    tokens = AnswerNormalizer(load_language(language)).tokenize
    assert compute_best_score(tokens(predicted), [tokens(gold)]) == pytest.approx(expected)


def test_squad_versions_differ_for_empty_answer():
    assert compute_best_score([], [[], ["x"]], squad2=False) == (1, 0)
    assert compute_best_score([], [[], ["x"]]) == (0, 0)
    assert compute_best_score([], [[]]) == (1, 1)


@given(*[st.lists(st.sampled_from("abcd"), min_size=1)] * 2)
def test_f1_is_the_harmonic_mean_over_bags_of_tokens(predicted, gold):
    shared = (Counter(predicted) & Counter(gold)).total()
    expected = shared and 2 / (len(predicted) / shared + len(gold) / shared)
    assert compute_best_score(predicted, [gold]).f1 == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.json", '\ufeff{"a": "Κοραής", "b": 1821, "c": ""}'),
        ("p.jsonl", '{"id":"a","prediction_text":"Κοραής"}\n{"id":"b","prediction_text":1821}\n{"id":"c"}'),
        ("p.csv", "ID;Prediction\na;Κοραής\nb;1821\nc;\n"),
    ],
)
def test_score_accepts_json_object_and_table(tmp_path, name, text):
    result = json.loads(run_score(tmp_path, name, text, "--json").stdout)
    assert (result["exact"], result["HasAns_f1"], result["NoAns_exact"]) == pytest.approx(
        (200 / 3, 500 / 6, 100)
    )


def test_missing_prediction_scores_zero_even_if_unanswerable(tmp_path):
    done = run_score(tmp_path, "p.json", '{"a": "Κοραής", "z": ""}')
    assert done.stdout.splitlines()[1].split() == ["All", "33.33", "33.33", "3"]
    # Two questions have no prediction, and one prediction has no question.
    assert re.findall(r"\d+", done.stderr) == ["2", "1"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.json", '{"x": "Κοραής"}', "'a'.*'x'"),
        ("p.json", '{"a": ["Κοραής"]}', "^p.json: .*'a'"),
        ("p.json", '{"a": "x", "a": "y"}', "^p.json: 'a'"),
        ("p.json", '{"a": "Κορ', r"^p.json .*\(char 6\)"),
        ("p.json", "{}", "^p.json .*prediction_text"),
        ("p.csv", "id,guess\na,Κοραής\n", "^p.csv .*prediction_text"),
    ],
)
def test_score_rejects_invalid_predictions(tmp_path, name, text, cause):
    done = run_score(tmp_path, name, text)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(cause, done.stderr)
