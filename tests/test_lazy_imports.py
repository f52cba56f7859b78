"""A command loads only the slow libraries that it uses. An evaluated annotation can defeat a lazy import."""

import json
import re
import subprocess
import sys

import pytest

SLOW = {"babel", "grpc", "jinja2", "nltk", "numpy", "scipy"}
ANSWERS = [{"text": "Kos", "answer_start": 0}]
PARAGRAPH = {"context": "Kos is an island.", "qas": [{"id": "1", "question": "Which?", "answers": ANSWERS}]}
FILES = {
    "qa.json": json.dumps({"data": [{"title": "Kos", "paragraphs": [PARAGRAPH]}]}),
    "predictions.json": '{"1": "Kos"}',
    "ner.iob": "Kos B-LOC B-LOC\nis O O\n",
    "labels.csv": "task,worker,label\n1,a,yes\n",
    "bws.csv": "item_1,item_2,item_3,best,worst\na,b,c,a,b\n",
}


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("--help", set()),
        ("score qa qa.json predictions.json --language en", {"babel"}),
        ("score ner ner.iob", {"numpy"}),
        ("aggregate labels labels.csv --out out.csv", {"numpy"}),
        ("aggregate bws bws.csv", {"numpy", "scipy"}),
        ("report qa.json --language en", SLOW - {"grpc"}),
    ],
)
def test_file_command_loads_only_needed_libraries(tmp_path, command, needed):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    program = [sys.executable, "-X", "importtime", "-c", "from eranos.cli.app import main; main()"]
    done = subprocess.run(
        [*program, *command.split()], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "typer" in loaded
    assert loaded & SLOW <= needed
