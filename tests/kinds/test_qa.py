"""Importing and exporting `qa` campaigns, through the CLI."""

import json
import re
from collections import Counter

import pytest

from tests.harness.campaigns import Campaign, iter_questions, make_passages
from tests.harness.sqlite_project import ON_BOTH_STORES, run_in_process


def make_squad(*paragraphs, title="Αθήνα"):
    return {"version": "1.1", "data": [{"title": title, "paragraphs": list(paragraphs)}]}


def make_paragraph(context, text, start, id="q1"):
    return {
        "context": context,
        "qas": [{"id": id, "question": "Πού;", "answers": [{"text": text, "answer_start": start}]}],
    }


def write_json(path, content):
    path.write_text(json.dumps(content))
    return path


def index_questions(*datasets):
    return {qa["id"]: (title, context, qa) for title, context, qa in iter_questions(*datasets)}


def read_article_splits(campaign):
    articles = [
        document
        for path, document in campaign.read_documents().items()
        if path.count("/") == 3 and "/articles/" in path
    ]
    return {article["title"]: article["split"] for article in articles}


@pytest.mark.parametrize("language", ["ar", "el", "en", "tr", "zh"])
def test_xquad_round_trips(project, test_data, language):
    campaign, file = Campaign(project), test_data / f"xquad/xquad.{language}.json"
    campaign.run("import", file)
    files, result = campaign.export()
    assert index_questions(*files.values()) == index_questions(json.loads(file.read_bytes()))
    assert (result["questions"], result["left_out"]) == (1190, {})


def test_squad_2_round_trips_in_order(project, test_data):
    campaign, file = Campaign(project), test_data / "squad/dev-v2.0.slice.json"
    campaign.run("import", file, "--split", "dev")
    exported = campaign.export("--format", "squad2")[0]["dev"]
    assert list(iter_questions(exported)) == list(iter_questions(json.loads(file.read_bytes())))


def test_xquad_passages_are_annotated_end_to_end(project, test_data):
    project.run("new", "xquad-el", "--kind", "qa", "--language", "el")
    campaign = Campaign(project, name="xquad-el")
    result = campaign.run_json("import", test_data / "xquad/xquad.el.json", "--passages-only")
    assert (result["questions"], result["splits"]) == (0, {"train": 190, "dev": 25, "test": 25})
    assert len(campaign.do_all_tasks(project.sign_up())) == 240
    questions = list(iter_questions(*campaign.export()[0].values()))
    assert len({qa["id"] for _, _, qa in questions}) == 720
    for _, context, qa in questions:
        (answer,) = qa["answers"]
        assert context[answer["answer_start"] :].startswith(answer["text"])


@pytest.mark.parametrize("file_format", ["squad", "jsonl"])
@ON_BOTH_STORES
def test_reimporting_export_is_idempotent(project, file_format):
    first, second = Campaign(project, make_passages(20), split=None, additional_answers=0), Campaign(project)
    first.do_all_tasks(project.sign_up())
    first.export("--format", file_format)
    files = sorted(first.out.glob("*.json*"))
    assert [file.stem for file in files] == ["dev", "test", "train"]
    assert second.run_json("import", *files)["questions"] == 60
    assert second.run_json("import", *files)["questions"] == 0
    second.export("--format", file_format)
    assert [(second.out / file.name).read_bytes() for file in files] == [file.read_bytes() for file in files]
    assert second.run_json("status")["stages"]["write"] == 0


def test_flat_export_has_hugging_face_fields_and_card_lists_sources(project):
    campaign = Campaign(project)
    source = {"url": "https://example.org/α (β)", "revision": 7, "licence": "CC BY-SA 4.0"}
    row = {"id": "q1", "title": "<img src=x>|", "context": "  Στη Χίο.", "question": "Πού;"}
    row["answers"] = {"text": ["Χίο"], "answer_start": [6]}
    campaign.import_rows([row | source], "--split", "dev")
    campaign.export("--format", "jsonl")
    assert json.loads((campaign.out / "dev.jsonl").read_text()) == row
    card = (campaign.out / "README.md").read_text()
    assert r"| \<img src=x\>\| | <https://example.org/%CE%B1%20(%CE%B2)> | 7 | CC BY-SA 4.0 |" in card
    assert "| dev | 1 | 1 | 1 |" in card

    (campaign.out / "README.md").write_text("mine")
    campaign.run("export", "--out", campaign.out)
    assert (campaign.out / "README.md").read_text() == "mine"
    assert (campaign.out / "DATASET_CARD.md").exists()


def test_wrong_offset_fails_until_repaired(project, tmp_path):
    campaign, file = (
        Campaign(project),
        write_json(tmp_path / "a.json", make_squad(make_paragraph("Η Αθήνα", "Αθήνα", 0))),
    )
    done = campaign.run(
        "import",
        write_json(tmp_path / "good.json", make_squad(make_paragraph("Α", "Α", 0, "q0"))),
        file,
        check=False,
    )
    assert done.returncode == 1
    assert re.search("a.json.* q1.*'Αθήνα'.* 0\\b.* 2\\b.*--repair", done.stderr)
    assert project.console.get(campaign.path) is None
    campaign.run("import", file, "--repair")
    assert campaign.export_questions()["q1"]["answers"] == [{"text": "Αθήνα", "answer_start": 2}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            make_squad(make_paragraph("Α", "Α", 0), make_paragraph("Β", "Β", 0)),
            "paragraph 2: .* q1 .*paragraph 1",
        ),
        (make_squad(), "a.json [^,]"),
        (
            [{"title": "Α", "text": "α", "split": "dev"}, {"title": "Α", "text": "β", "split": "test"}],
            "record 2: .*'Α'.* test.*record 1.* dev",
        ),
    ],
)
def test_import_rejects_invalid_file(project, tmp_path, content, message):
    done = Campaign(project).run("import", write_json(tmp_path / "a.json", content), check=False)
    assert done.returncode == 1
    assert re.search(message, done.stderr)


def test_later_import_preserves_splits_and_responses(project):
    campaign = Campaign(project, make_passages(100), split=None)
    before = read_article_splits(campaign)
    assert Counter(before.values()) == {"train": 14, "dev": 3, "test": 3}
    campaign.do_task(project.sign_up())
    work = campaign.export_questions()
    rows = [{"title": f"Άρθρο {n // 5}", "context": context} for n, context in enumerate(make_passages(200))]
    result = campaign.import_rows(rows, "--seed", "1")
    assert (result["paragraphs"], result["already_there"]) == (100, 100)
    assert result["splits"] == {"train": 160, "dev": 20, "test": 20}
    assert campaign.import_rows(rows[:100], "--split", "test")["articles_not_moved"] == 17
    assert read_article_splits(campaign).items() >= before.items()
    assert campaign.export_questions() == work


def test_import_reads_text_directory_with_crlf(project, tmp_path):
    (tmp_path / "Χίος.txt").write_bytes("\ufeffΖει στη\r\nΧίο τώρα.\r\n\r\nΚαι στη Νέα Σμύρνη.\r\n".encode())
    campaign = Campaign(project)
    campaign.run("import", tmp_path)
    campaign.do_all_tasks(project.sign_up())
    questions = list(iter_questions(campaign.export()[0]["train"]))
    assert [(title, context) for title, context, _ in questions[::3]] == [
        ("Χίος", "Ζει στη\nΧίο τώρα."),
        ("Χίος", "Και στη Νέα Σμύρνη."),
    ]
    assert questions[2][2]["answers"] == [{"text": "Χίο", "answer_start": 8}]


def test_errors_name_missing_setup_command(tmp_path):
    assert "--domain" in run_in_process(tmp_path, "init", ".", check=False).stderr
    assert "eranos init" in run_in_process(tmp_path, "status", check=False).stderr
    run_in_process(tmp_path, "init", ".", "--domain", "uoa.gr")
    assert "eranos serve" in run_in_process(tmp_path, "status", check=False).stderr
    assert "eranos deploy" in run_in_process(tmp_path, "status", "--cloud", check=False).stderr


def test_export_replaces_only_files_of_earlier_exports(project, tmp_path):
    campaign = Campaign(project, make_passages(1), split="test")
    campaign.import_rows([{"context": "Κανείς δεν έγραψε εδώ."}], "--split", "dev")
    for name in ("test.json", "train.jsonl"):
        (tmp_path / name).write_text("mine")
    failure = campaign.run("export", "--out", tmp_path, check=False)
    assert failure.returncode == 1
    assert re.search("test.json.*--out", failure.stderr)
    assert not (tmp_path / "dev.json").exists()
    campaign.do_all_tasks(project.sign_up())
    for _ in range(2):
        assert campaign.run_json("export", "--out", tmp_path, "--format", "jsonl")["questions"] == 6
    assert [(tmp_path / name).read_text() for name in ("test.json", "train.jsonl")] == ["mine", "mine"]


def test_import_reports_unanswered_questions_and_split_overlap(project):
    campaign = Campaign(project)
    file = campaign.directory / "pairs.csv"
    file.write_text("title,context,question,split\nA,Η Αθήνα,Ποια;,train\nB,Η Αθήνα,Τι;,test\n", "utf-8")
    assert re.search("line 2: .*`answers`.*--passages-only", campaign.run("import", file, check=False).stderr)
    assert campaign.read_documents() == {}
    assert campaign.run_json("import", file, "--passages-only")["in_two_splits"] == 1


def test_new_rejects_country_code_as_language(project):
    assert re.search(r"\bel\b", project.run("new", "greece", "--language", "gr", check=False).stderr)
    assert not (project.directory / "campaigns/greece").exists()
    project.run("new", "tsakonian", "--language", "tsd")
