"""For every kind: an export is all or nothing, its card matches its data, and stored text is escaped."""

import json
import re
import resource
import subprocess

import pytest

from tests.harness import bws, judge, natural, spans
from tests.harness.campaigns import Campaign, make_passages, make_write_response
from tests.harness.served import ERANOS
from tests.harness.sqlite_project import create_sqlite_project, run_in_process

CONTROL_TEXT = "a\x1b[2Jb\x9bc\u202ed\x00e\rf"
CONTROL_CHARACTER = re.compile("[\x00\r\x1b\x9b\u202e]")


def create_qa_campaign(project, person):
    campaign = Campaign(project, make_passages(2))
    campaign.do_task(person, lambda task: make_write_response(task, 4))
    return campaign


def create_natural_campaign(project, person):
    campaign = natural.NaturalCampaign(project, natural.make_article_rows(natural.ARTICLES), prompt_length=60)
    campaign.submit_question(project.sign_up(), natural.CONSTRUCTION_QUESTION)
    campaign.retrieve()
    campaign.submit_label(person, "1884")
    return campaign


def create_judge_campaign(project, person):
    campaign = judge.create_judge_campaign(project, judge.make_items(range(2)))
    judge.submit_tasks(campaign, person, judge.create_judge_responder(), 2)
    for stage in ("judge", "review"):
        campaign.run("close", "--stage", stage, "--all")
    return campaign


def create_bws_campaign(project, person):
    campaign = bws.create_bws_campaign(project, bws.make_texts(range(12)))
    judge.submit_tasks(campaign, person, bws.create_bws_responder(0), 6)
    return campaign


def create_spans_campaign(project, person):
    campaign = spans.SpansCampaign(project, spans.make_span_texts([1]), nested=True)
    campaign.do_task(person, spans.mark_capitalized_words)
    campaign.run("close", "--stage", "mark", "--all")
    return campaign


CREATORS = {
    "qa": create_qa_campaign,
    "natural": create_natural_campaign,
    "judge": create_judge_campaign,
    "bws": create_bws_campaign,
    "spans": create_spans_campaign,
}


@pytest.fixture(scope="module")
def campaigns(tmp_path_factory):
    with create_sqlite_project(tmp_path_factory.mktemp("campaigns")) as project:
        person = project.sign_up()
        yield {kind: create_campaign(project, person) for kind, create_campaign in CREATORS.items()}


def read_tree(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def export_method_section(campaign, directory, *options):
    campaign.run("export", "--out", directory, *options)
    return (directory / "README.md").read_text().partition("## Method")[2].partition("## Licence")[0]


def find_numbers(text):
    return [int(number) for number in re.findall(r"(?<![\w.-])\d+(?![\w-]|\.\d)", text)]


@pytest.mark.parametrize(
    ("kind", "export_format"),
    [*((kind, "") for kind in CREATORS), ("natural", "squad"), ("spans", "keywords")],
)
def test_failed_export_leaves_the_previous_one_unchanged(campaigns, tmp_path, kind, export_format):
    campaign, options = campaigns[kind], ["--out", tmp_path, "--format", export_format, "--surplus"]
    campaign.run("export", *options)
    for path, content in read_tree(tmp_path).items():
        if path.name != ".eranos-export":
            path.write_bytes(content + b"previous")
    # The card is written after the data files, and now can be written under neither of its names.
    (tmp_path / "README.md").write_text("The researcher's own.")
    (tmp_path / "DATASET_CARD.md").mkdir()
    previous_files = read_tree(tmp_path)
    assert campaign.run("export", *options, check=False).returncode == 1
    assert read_tree(tmp_path) == previous_files


def test_export_that_runs_out_of_space_leaves_the_previous_one_unchanged(served, tmp_path):
    """It uses the emulators, since the file size limit needs a separate process."""
    campaign = create_judge_campaign(served, served.sign_up())
    campaign.run("export", "--out", tmp_path)
    (tmp_path / "decisions.csv").write_text("previous")
    previous_files = read_tree(tmp_path)
    size_limit = (tmp_path / "README.md").stat().st_size - 1
    result = subprocess.run(
        [ERANOS, "export", campaign.name, "--out", tmp_path],
        cwd=campaign.served.directory,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit)),
        capture_output=True,
        check=False,
    )
    assert (result.returncode, b"Traceback" in result.stderr) == (1, False)
    assert read_tree(tmp_path) == previous_files


def test_qa_card_counts_the_exported_questions(campaigns, tmp_path):
    # Written, a passage, and the origin of offsets. The settings allow 3 to 5 a passage.
    assert find_numbers(export_method_section(campaigns["qa"], tmp_path)) == [4, 4, 0]


def test_judge_card_counts_the_exported_judgements(campaigns, tmp_path):
    # Judged items, volunteers each, crowd decisions, lowest confidence. The settings ask for 3 volunteers.
    assert find_numbers(export_method_section(campaigns["judge"], tmp_path)) == [2, 1, 2, 1]


def test_spans_card_describes_the_exported_spans(campaigns, tmp_path):
    section = export_method_section(campaigns["spans"], tmp_path)
    # Texts, volunteers each, texts closed short, majority decisions. The settings ask for 3 volunteers.
    assert find_numbers(section) == [1, 1, 1, 1]
    assert re.findall("PER|LOC|ORG", section) == ["LOC"]
    export_method_section(campaigns["spans"], tmp_path, "--format", "keywords")
    (key_file,) = tmp_path.rglob("*.key")
    assert (
        f"| all | 1 | 0 | {len(key_file.read_text().splitlines())} |" in (tmp_path / "README.md").read_text()
    )


def test_natural_card_gives_the_length_of_the_prompt_that_was_shown(campaigns, tmp_path):
    campaign = campaigns["natural"]
    (item,) = (item for item in judge.read_stored_items(campaign) if item.get("question"))
    campaign.served.console.edit(campaign.path, {"settings.prompt_length": 99})
    assert find_numbers(export_method_section(campaign, tmp_path))[:2] == [1, len(item["opening"]["text"])]


def test_control_characters_in_stored_text_reach_neither_terminal_nor_card(served, tmp_path):
    """It uses the emulators, since `eranos users` needs Firebase Auth."""
    person = served.sign_up()
    campaign = create_qa_campaign(served, person)
    served.console.edit(campaign.path, {"title": CONTROL_TEXT})
    served.console.edit(f"users/{person.uid}", {"first_name": CONTROL_TEXT})
    path, paragraph = next(item for item in campaign.read_paragraphs().items() if item[1]["qas"])
    paragraph["qas"][0] |= {"id": CONTROL_TEXT, "answers": [{"text": "absent", "answer_start": 0}]}
    served.console.edit(path, {"qas": paragraph["qas"]})

    results = [served.run("users", *options) for options in ([], ["--csv"], ["--json"])]
    assert json.dumps(CONTROL_TEXT) in json.dumps(json.loads(results[-1].stdout))
    for arguments in (["status"], ["check"], ["export", "--out", tmp_path]):
        results += [campaign.run(*arguments, *options, check=False) for options in ([], ["--json"])]
    served.console.edit(campaign.path, {"kind": CONTROL_TEXT})
    results.append(campaign.run("status", check=False))
    served.console.edit(campaign.path, {"kind": "qa"})
    served.console.edit(f"users/{person.uid}", {"first_name": "Test"})
    served.console.delete(path)
    for result in results:
        assert not CONTROL_CHARACTER.search(result.stdout + result.stderr), result.args
    assert not CONTROL_CHARACTER.search((tmp_path / "README.md").read_bytes().decode())


def test_score_keywords_reads_export_with_nul(project, tmp_path):
    campaign = spans.SpansCampaign(
        project, [spans.make_span_texts([1])[0] | {"keywords": ["a", "b"]}], keywords=True
    )
    (path,) = (path for path in campaign.read_documents() if "/items/" in path)
    project.console.edit(path, {"imported.keywords": ["Λέσβο", "εξο\x00ρία"]})
    campaign.run("export", "--format", "keywords", "--out", tmp_path)
    result = json.loads(run_in_process(tmp_path, "score", "keywords", ".", ".", "--json").stdout)
    assert (result["f1"], result["micro"]["gold"]) == (100, 2)


def test_score_keywords_rejects_utf_16_without_byte_order_mark(tmp_path):
    (tmp_path / "a.key").write_text("island\nexile\n", "utf-16-le")
    assert run_in_process(tmp_path, "score", "keywords", ".", ".", check=False).returncode == 1
