"""Importing and exporting TyDi QA."""

import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eranos.formats import tydi
from eranos.kinds.natural.importer import truncate_at_grapheme
from tests.harness.natural import NaturalCampaign, make_tydi_example, read_json_lines
from tests.harness.sqlite_project import ON_BOTH_STORES


@ON_BOTH_STORES
def test_official_files_round_trip(project, test_data, tmp_path):
    dev, gold = (
        test_data / "tydiqa" / name for name in ("tiny_dev.slice.jsonl", "small_gold_annotation.jsonl")
    )
    gzipped = tmp_path / "tydiqa-v1.0-train.jsonl.gz"
    gzipped.write_bytes(gzip.compress(gold.read_bytes()))
    campaign = NaturalCampaign(project)
    assert campaign.run_json("import", dev, gzipped)["added"] == 9
    assert campaign.export_records()[0] == {"dev": read_json_lines(dev), "train": read_json_lines(gold)}
    assert campaign.run_json("import", *campaign.out.glob("*.jsonl"))["already_there"] == 9

    stored = {
        path.rpartition("/")[2]: entry
        for path, entry in campaign.read_documents().items()
        if "/items/" in path
    }
    spans = [
        (str(tydi.to_example_id(id)), label["answer_start"], label["text"])
        for id, item in stored.items()
        for label in item["labels"]
        if item["split"] == "dev" and label["answer"] == "span"
    ]
    expected = json.loads((test_data / "tydiqa/tiny_dev.slice.answers.json").read_bytes())
    assert sorted(spans) == sorted(
        (entry["example_id"], entry["start_char"], entry["text"]) for entry in expected
    )
    campaign.run("check")


@given(st.text(), st.text(min_size=1), st.text(), st.integers(-(2**63), 2**63 - 1))
def test_span_and_id_round_trip(before, answer, after, example_id):
    start = len(before.encode())
    record = make_tydi_example(
        before + answer + after, (start, start + len(answer.encode())), example_id=example_id
    )
    item, attachments = tydi.read_example(tydi.TydiExample(**record), repair=False)
    assert (item.labels[0].answer_start, item.labels[0].text) == (len(before), answer)
    assert tydi.write_example(tydi.to_item_id(example_id), item, "", *attachments) == record


def test_repair_rejects_shifted_paragraph_boundary():
    record = make_tydi_example() | {"document_plaintext": "\rΗ Αθήνα"}
    with pytest.raises(ValueError, match=r"^byte 13 (?!.*--repair)"):
        tydi.read_example(tydi.TydiExample(**record), repair=True)


def test_invalid_example_fails_without_importing(project):
    campaign = NaturalCampaign(project)
    file = campaign.directory / "dev.jsonl"
    for invalid, message in [
        (make_tydi_example(candidate=1), "annotation 1 .*candidate 1"),
        (make_tydi_example(span=(3, 99)), "3 to 99"),
        (make_tydi_example(example_id=2**63), "example_id"),
        (make_tydi_example(example_id=float(2**60)), "example_id.*float"),
        (make_tydi_example(question_text="Άλλη;", example_id=1), "line 1 .*example_id"),
        (make_tydi_example(span=(4, 13)), "byte 4 .*--repair"),
    ]:
        file.write_text(f"{json.dumps(make_tydi_example(example_id=1))}\n{json.dumps(invalid)}\n")
        failure = campaign.run("import", file, check=False).stderr
        assert "dev.jsonl, line 2: " in failure
        assert re.search(message, failure)
    assert campaign.read_documents() == {}
    campaign.run("import", file, "--repair")
    assert campaign.export_records()[0] == {"dev": [make_tydi_example(example_id=1), make_tydi_example()]}


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("Ο καφε\u0301ς", "Ο καφ"),
        ("Ο καφές", "Ο καφέ"),
        ("Ζει 👩‍👩‍👧", "Ζει "),
        ("𞤀𞤣𞤤𞤢𞤥 1989", "𞤀𞤣𞤤𞤢𞤥 "),
        ("Χίος", "Χίος"),
    ],
)
def test_prompt_ends_at_grapheme_boundary(text, prompt):
    assert truncate_at_grapheme(text, 6) == prompt
