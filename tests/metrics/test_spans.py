"""`eranos score ner`, `linking` and `keywords`."""

import json
import re
from contextlib import nullcontext
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.errors import CommandError
from eranos.formats.iob import IobFile
from eranos.formats.options import ReadOptions
from eranos.metrics.keywords import score_keywords
from eranos.metrics.ner import score_entities, score_ner
from tests.harness.sqlite_project import run_in_process

MEASURES = ("precision", "recall", "f1")


@pytest.fixture
def score(tmp_path):
    """Files are given as paths, or as `name=content` with _ for the dot."""

    def run_score(*arguments, **files):
        for name, content in files.items():
            text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
            (tmp_path / name.replace("_", ".")).write_text(text)
        done = run_in_process(
            tmp_path, "score", *arguments, *(n.replace("_", ".") for n in files), "--json", check=False
        )
        return done.stderr if done.returncode else json.loads(done.stdout)

    return run_score


def score_ner_files(gold, predicted=None):
    return asdict(score_ner(gold, predicted, None, ReadOptions()))


def get_scores(result):
    return [round(result[name], 2) for name in MEASURES]


def get_counts(result):
    return [result[name] for name in ("gold", "predicted", "correct")]


def test_ner_reproduces_conlleval_sample(score, test_data):
    result = score("ner", test_data / "ner/conlleval-sample.output.txt")
    assert (get_scores(result), get_counts(result)) == ([68.83, 80.83, 74.35], [459, 539, 371])


def test_ner_reproduces_finer_after_fixing_invalid_tag(score, test_data):
    gold, tagged = (test_data / f"ner/finer-wikipedia.{name}.tsv" for name in ("gold", "finer"))
    assert "finer.tsv, line 8137: 'OE'" in score("ner", gold, tagged)
    separate = score("ner", gold, fixed_tsv=tagged.read_text().replace("\tOE", "\tO"))
    merged = score("ner", test_data / "ner/finer-wikipedia.finer.conlleval.txt")
    assert get_scores(separate) == get_scores(merged) == [85.17, 72.47, 78.31]
    expected = json.loads((test_data / "ner/finer-wikipedia.finer.expected.json").read_text())
    for label, scores in separate["by_type"].items():
        assert (scores["f1"], scores["gold"]) == pytest.approx(
            (100 * expected[label]["f1-score"], expected[label]["support"])
        )


def test_linking_reproduces_kore50(score, test_data):
    file = test_data / "linking/kore50.ambiverse.jsonl"
    known, with_nil = score("linking", file), score("linking", file, file, "--with-nil")
    assert (get_counts(known), round(known["f1"], 2)) == ([83 + 60, 83 + 48, 83], 60.58)
    assert (get_counts(with_nil), round(with_nil["f1"], 2)) == ([83 + 61, 83 + 54, 83], 59.07)


TAGS = st.sampled_from(["O", "O", "B-A", "I-A", "B-B", "I-B", "E-A", "S-B"])


@given(sentences=st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=4))
def test_ner_matches_seqeval(tmp_path_factory, sentences):
    from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

    file = tmp_path_factory.getbasetemp() / "both.conll"
    file.write_text("\n".join("".join(f"w {a} {b}\n" for a, b in sentence) for sentence in sentences))
    sides = [[[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1)]
    result = score_ner_files(file)
    expected = precision_recall_fscore_support(*sides, average="micro", zero_division=0)
    assert [result[name] / 100 for name in MEASURES] == pytest.approx(expected[:3])
    by_type = precision_recall_fscore_support(*sides, zero_division=0)[2]
    assert [scores["f1"] / 100 for scores in result["by_type"].values()] == pytest.approx(list(by_type))


@pytest.mark.parametrize(
    ("predicted", "errors", "ser"),
    [
        ("B-LOC I-LOC O B-PER O", {}, 0),
        ("B-LOC I-LOC O B-PER B-ORG", {"I": 1}, 50),
        ("B-LOC I-LOC O O O", {"D": 1}, 50),
        ("B-ORG I-ORG O B-PER O", {"T": 1}, 25),
        ("O B-LOC O B-PER O", {"F": 1}, 25),
        ("O B-ORG O B-PER O", {"TF": 1}, 40),
        ("B-LOC B-PER O B-PER O", {"F": 1, "TF": 1}, 65),
        ("B-LOC I-LOC I-LOC I-LOC O", {"F": 1, "TF": 1}, 65),
        ("O O B-LOC O B-LOC", {"I": 2, "D": 2}, 200),
    ],
)
def test_slot_error_costs(tmp_path, predicted, errors, ser):
    rows = zip(
        ["New", "York", "met", "Sappho", "today"],
        ["B-LOC", "I-LOC", "O", "B-PER", "O"],
        predicted.split(),
        strict=True,
    )
    (file := tmp_path / "both.conll").write_text("".join(" ".join(row) + "\n" for row in rows))
    result = score_ner_files(file)
    assert {name: count for name, count in result["errors"].items() if count} == errors
    assert result["ser"] == pytest.approx(ser)


ENTITIES = st.sets(st.tuples(st.integers(0, 12), st.integers(1, 4), st.sampled_from("AB")), max_size=6).map(
    lambda drawn: {(start, start + length, label) for start, length, label in drawn}
)


@given(ENTITIES, ENTITIES)
def test_insertions_and_deletions_overlap_nothing(gold, predicted):
    def count_isolated(ones, others):
        return sum(all(a[1] <= b[0] or b[1] <= a[0] for b in others) for a in ones)

    errors = score_entities(gold, predicted, [0]).errors
    assert (errors["I"], errors["D"]) == (count_isolated(predicted, gold), count_isolated(gold, predicted))
    assert max(len(gold - predicted), len(predicted - gold)) <= sum(errors.values()) <= len(gold ^ predicted)


def test_macro_average_weights_documents_equally(score):
    result = score(
        "ner", a_txt="-DOCSTART- O O\n\na B-X B-X\nb B-X B-X\n\nc B-X B-X\n-DOCSTART- O O\nd B-X O\n"
    )
    assert (get_scores(result), get_scores(result["by_document"])) == ([100, 75, 85.71], [100, 50, 50])


def test_token_mismatch_error_has_lines(score):
    message = score("ner", a_iob="a O\nb B-X\nc O\nd O\n", b_iob="a O\n\nc O\nd O\n")
    assert re.search("a.iob, line 2 .*'b'.*b.iob, line 3 .*'c'", message)


def test_records_match_by_id_and_missing_text_has_no_predictions(score):
    kos, nil = (
        {"start": 0, "end": 3, "label": "LOC", "id": "Q1"},
        {"start": 4, "end": 6, "label": "X", "id": "NIL"},
    )
    gold = [{"id": name, "text": "Kos is", "spans": [kos, nil]} for name in "abc"]
    predicted = [{"id": "c", "spans": [kos | {"id": "Q2"}]}, {"id": "a", "spans": [kos, nil]}]
    files = {"gold_jsonl": gold, "predicted_jsonl": predicted}
    assert get_counts(score("ner", **files)) == [6, 3, 3]
    assert get_counts(score("linking", "--with-nil", **files)) == [6, 3, 2]
    result = score("linking", **files)
    assert (get_counts(result), get_scores(result["by_document"])) == ([3, 2, 1], [50, 33.33, 33.33])
    message = score("ner", gold_jsonl=gold, other_jsonl=[gold[0] | {"text": "Kos, it is"}])
    assert re.match("other.jsonl, line 1 .*gold.jsonl, line 1", message)


@pytest.mark.parametrize(
    "prediction",
    [
        {"ents": [{"start": 0, "end": 3, "label": "LOC"}], "tokens": [{"start": 0, "end": 3}]},
        {"entities": [{"start": 0, "end": 3, "entity_group": "LOC", "score": 0.9}]},
        {"entities": [{"id": 7, "start_offset": 0, "end_offset": 3, "label": "LOC"}]},
        {"spans": "[(0, 3, 'LOC')]"},
    ],
)
def test_ner_reads_third_party_span_formats(tmp_path, prediction):
    gold, predicted = tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"
    gold.write_text(json.dumps({"text": "Kos is", "spans": [[0, 3, "LOC"]]}))
    predicted.write_text(json.dumps(prediction))
    assert get_counts(score_ner_files(gold, predicted)) == [1, 1, 1]


def test_score_rejects_file_without_predictions(score):
    gold = [{"text": "Kos", "spans": [{"start": 0, "end": 3, "label": "LOC", "id": "Q1"}]}]
    assert re.match("b.jsonl .*`spans`", score("ner", a_jsonl=gold, b_jsonl=[{"ner": [[0, 3, "LOC"]]}]))
    assert re.search("b.jsonl .* id", score("linking", a_jsonl=gold, b_jsonl=[{"spans": [[0, 3]]}]))


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("a B-X\nb O\n", "a B-X O\nb O O\n", [1, 0, 0]),
        ("a B-X\nb B-X\n", "a B-X O\nb B-X B-Y\n", [2, 1, 0]),
        ("a B-X\nb B-X\n", "a N O O\nb N B-X B-Y\n", [2, 1, 1]),
        ("a B-NP O\nb I-NP B-X\n", "a O\nb B-X\n", [1, 1, 1]),
    ],
)
def test_default_column_skips_gold_copy_chunks_and_nested_layers(tmp_path, gold, predicted, expected):
    (tmp_path / "a.iob").write_text(gold)
    (tmp_path / "b.iob").write_text(predicted)
    assert get_counts(score_ner_files(tmp_path / "a.iob", tmp_path / "b.iob")) == expected


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        ("doc,keyword\n1,c\n0,a\n0,b\n", 100),
        ("doc,keyword\n0,c\n1,a\n1,b\n", 0),
        ("keywords\na;b\nc\n", 100),
        ("id,keywords\n0,\"[('a', 0.1), ('b', 0.2)]\"\n1,['c']\n", 100),
        ("keywords\n\nc\n", " 2 .* 1\\."),
        ('id,keywords\n0,"a, b"\n', "line 2: keywords: 'a, b'"),
    ],
)
def test_keywords_are_grouped_by_document(tmp_path, content, outcome):
    (gold := tmp_path / "gold.csv").write_text("id,keywords\n0,a;b\n1,c\n")
    (predicted := tmp_path / "predicted.csv").write_text(content)
    with pytest.raises(CommandError, match=outcome) if isinstance(outcome, str) else nullcontext():
        assert score_keywords(gold, predicted, [], ReadOptions()).f1 == outcome


def test_keywords_are_scored_by_document_at_k_and_by_rank(score):
    gold = [{"id": 1, "keywords": ["a", "b", "c", "d"]}, {"id": 2, "keywords": ["Ή"]}]
    result = score(
        "keywords", "--k", 2, gold_jsonl=gold, predicted_csv="ID,Keywords\n2,z; ή\n1,A;a;x;y;b;c\n"
    )
    assert get_scores(result) == [55, 87.5, 66.67]
    assert get_scores(result["at"]["2"]) == [50, 62.5, 50]
    assert (result["r_precision"], get_counts(result["micro"])) == (25, [5, 7, 4])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("predicted.tsv", '"wind"\t0.9\n"the ""Argo"""\t0.8\n'),
        ("predicted.txt", 'Term\tScore\nwind\t1\nthe "Argo"\t0\n'),
    ],
)
def test_keywords_reads_spreadsheet_term_list(tmp_path, name, content):
    (tmp_path / "gold.txt").write_text('wind\nthe "Argo"\n')
    (tmp_path / name).write_text(content)
    assert score_keywords(tmp_path / "gold.txt", tmp_path / name, [5], ReadOptions()).f1 == 100


def test_keywords_scores_term_lists_and_pairs(score):
    assert get_scores(
        score("keywords", gold_txt="source\nwind turbine\n", predicted_txt="Wind  turbine\t0.9\n")
    ) == [
        100,
        50,
        66.67,
    ]
    pairs = {
        "gold_tsv": "wind\tάνεμος\nsail\tπανί\n",
        "predicted_csv": "Source;Target\nwind;άνεμος\nsail;άνεμος\n",
    }
    assert get_scores(score("keywords", **pairs)) == [50, 50, 50]
    assert "pair" in score("keywords", gold_tsv=pairs["gold_tsv"], predicted_txt="wind\n")


@pytest.mark.parametrize(
    "content",
    [
        "a B-X B-X\n, O O\nb I-X I-X\n\nc I-X O",
        " a   B-X B-X \r\n, O  O\r\nb I-X I-X\r\n \r\n\r\nc I-X O\r\n",
        "# text = a, b\n1\ta\tB-X \t B-X\n2\t,\tO\tO\n3\tb\tI-X\tI-X\n\t\t\n1\tc\tI-X\tO\n",
        '"a";"B-X";"B-X"\n",";"O";"O"\n"b";"I-X";"I-X"\n;;\n"c";"I-X";"O"\n',
        'Sentence,Word,Gold,Predicted\n7,a,B-X,B-X\n,",",O,O\n7,b,I-X,I-X\n8,c,I-X,O\n',
    ],
)
def test_all_column_layouts_give_same_tokens(tmp_path, content):
    (file := tmp_path / "both.csv").write_text(content, newline="")
    assert IobFile(file, ReadOptions()).tokens == ["a", ",", "b", "c"]
    assert get_counts(score_ner_files(file)) == [3, 2, 2]
