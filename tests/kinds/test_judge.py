"""Complete `judge` campaigns, through the API and the CLI."""

import json
import re
from collections import Counter

import pytest

from eranos.project.scaffold import EXAMPLES_DIRECTORY
from tests.harness.campaigns import Campaign, get_error, get_item_id
from tests.harness.console import OWNER
from tests.harness.judge import (
    create_fixed_responder,
    create_judge_campaign,
    create_judge_responder,
    get_true_label,
    make_gold_items,
    make_items,
    parse_number,
    read_csv_rows,
    read_stored_items,
    submit_tasks,
    write_tagger_files,
)
from tests.harness.people import expect_success
from tests.harness.served import wait_until
from tests.harness.sqlite_project import ON_BOTH_STORES


def export_rows(campaign, name="decisions.csv"):
    campaign.export()
    return read_csv_rows(campaign.out / name)


@ON_BOTH_STORES
def test_tie_goes_to_review_and_admin_can_override(project):
    campaign = create_judge_campaign(
        project, make_items([1, 2]) + make_gold_items([100]), gold_share=0, answers=2
    )
    for respond in (create_fixed_responder(None), create_fixed_responder("yes"), create_judge_responder()):
        campaign.do_all_tasks(project.sign_up(), respond)
    assert campaign.export()[1]["left_out"] == {"review": 1}

    reviewer = project.sign_up(role="admin")
    (task,) = campaign.claim(reviewer)
    assert (task["stage"], task["votes"]) == ("review", {"label": [1, 1, 1]})
    assert get_error(campaign.send(reviewer, task, create_fixed_responder("maybe")(task))) == (
        400,
        "choice_unknown",
    )
    expect_success(campaign.send(reviewer, task, create_fixed_responder("no")(task)))
    assert [list(row.values()) for row in export_rows(campaign)] == [
        ["n1", "no", "1.0", "reviewer", "3"],
        ["n2", "yes", "1.0", "crowd", "3"],
        ["n100", "yes", "1.0", "gold", "0"],
    ]
    judgements = read_csv_rows(campaign.out / "judgements.csv")
    assert (list(judgements[0]), len(judgements)) == (["task", "worker", "label"], 4)
    assert "## Sources" not in (campaign.out / "README.md").read_text(encoding="utf-8")
    (campaign.directory / "more.csv").write_text("id,text\nn1,Another text\n")
    conflict = campaign.run("import", campaign.directory / "more.csv", check=False)
    assert re.search("more.csv, line 2: .*'n1'", conflict.stderr)
    result = json.loads(project.run("aggregate", "labels", campaign.out / "judgements.csv", "--json").stdout)
    assert (result["tasks"], result["ties"]) == (2, 1)

    ruling = f"{campaign.admin_api}/items/{get_item_id(task)}/ruling"
    assert get_error(reviewer.post(ruling, json={"verdict": create_fixed_responder("maybe")(task)})) == (
        400,
        "choice_unknown",
    )
    expect_success(reviewer.post(ruling, json={"verdict": create_fixed_responder("yes")(task)}))
    assert export_rows(campaign)[0]["label"] == "yes"
    report = campaign.run_json("report")
    assert report["experts_work_saved"] == 0.5
    assert report["questions"]["label"]["observed_agreement"] == 0.5
    assert report["questions"]["label"]["mean_kappa"] is None


def test_adaptive_campaign_estimates_annotator_accuracy(served, function):
    """On Firestore, since its trigger runs the refresh."""
    campaign = create_judge_campaign(served, make_items(range(60)), adaptive=True)
    team = [
        (function.connect_user(served.sign_up()), create_judge_responder(accuracy, seed))
        for seed, accuracy in enumerate([0.5, 1, 1, 1, 1])
    ]
    for person, respond in team[:3]:
        campaign.do_all_tasks(person, respond)

    def is_refreshed():
        estimates = served.console.get(campaign.path).get("estimates", {})
        refresh_reply = served.http.get(f"{served.console.root}/refreshes/{campaign.name}", headers=OWNER)
        return estimates.get("responses") and refresh_reply.status_code == 404

    wait_until(is_refreshed)
    for person, respond in team[3:] + team:
        campaign.do_all_tasks(person, respond)
        wait_until(is_refreshed)
    people = json.loads(served.console.get(campaign.path)["estimates"]["content"])["models"]["label"][3]
    skill = [sum(people[served.get_pseudonym(person)][n][n] for n in (0, 1)) / 2 for person, _ in team[:3]]
    assert skill[0] < 0.7 < 0.8 < min(skill[1:])
    decided = export_rows(campaign)
    assert len(decided) >= 55
    assert all(row["label"] == get_true_label(parse_number(row["task"])) for row in decided)
    assert sum(len(item["judgements"]) for item in read_stored_items(campaign)) < 4 * 60
    campaign.run("check")


def test_weighted_vote_follows_gold_accuracy(project):
    rows = make_items(range(24)) + make_gold_items(range(100, 104))
    campaign = create_judge_campaign(project, rows, gold_share=0.5, gold_floor=0)
    for accuracy in (0, 0, 1):
        campaign.do_all_tasks(project.sign_up(), create_judge_responder(accuracy))
    assert not any(
        row["label"] == get_true_label(parse_number(row["task"])) for row in export_rows(campaign)[:24]
    )
    campaign.configure(decision="weighted")
    campaign.run("publish")
    assert [row["label"] for row in export_rows(campaign)[:24]] == [
        get_true_label(number) for number in range(24)
    ]
    assert sorted(annotator["accuracy"] for annotator in campaign.run_json("report")["annotators"]) == [
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES_DIRECTORY.iterdir()))
def test_bundled_example_runs_unmodified(project, example):
    project.run("new", example, "--example", example)
    campaign, person = Campaign(project, name=example), project.sign_up(role="reviewer")
    assert campaign.run_json("import", campaign.directory / "items.csv")["items"] > 5
    settings = expect_success(person.get(campaign.api))["settings"]
    answers = {question["name"]: question["choices"][1] for question in settings["questions"]}
    (task, *_) = submit_tasks(campaign, person, lambda _: {"answers": answers}, 3)
    assert [field["name"] for field in task["fields"]] == settings["fields"]
    report = campaign.run_json("report", "--out", campaign.directory / "report.html")
    assert {question["observed_agreement"] for question in report["questions"].values()} == {None}
    assert (campaign.directory / "report.html").stat().st_size


def test_scales_use_median_and_separate_files(project):
    questions = [{"name": name, "choices": ["-1", "0", "+1"], "scale": True} for name in ("tone", "force")]
    campaign = create_judge_campaign(
        project, [{"text": "=HYPERLINK(1)", "label": "secret"}], questions=questions
    )
    for tone, force in [("-1", "0"), ("+1", None), ("-1", "+1")]:
        (task,) = campaign.claim(person := project.sign_up())
        assert "secret" not in str(task)
        assert get_error(campaign.send(person, task, {"answers": {"tone": tone}})) == (
            400,
            "question_missing",
        )
        expect_success(campaign.send(person, task, {"answers": {"tone": tone, "force": force}}))
    assert export_rows(campaign, "decisions.tone.csv")[0]["label"] == "-1"
    assert read_csv_rows(campaign.out / "decisions.force.csv")[0]["label"] == "0"
    assert read_csv_rows(campaign.out / "items.csv")[0]["text"] == "'=HYPERLINK(1)"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,gold\nένα,ίσως\n", "line 2: .*'ίσως'.*yes, no"),
        ("text,gold_lable\nένα,yes\n", "line 2: .*gold_lable.*gold_label"),
        ("text,highlight\nένα ένα,ένα\n", "line 2: .*'ένα'.*start"),
        ("text,start,end\nένα,1,9\n", "line 2: start and end .* 3 "),
        ("id,text\n1,ένα\n1,δύο\n", "line 3: .*line 2 .* id"),
        ("id,text\n1,\n", "line 2: .*text"),
        ("text,quiz\nένα,yes\n", "line 2: .*quiz.*gold"),
        ("text,gold,quiz\nένα,yes,όχι\n", "line 2: quiz .*'όχι'"),
        ("text\n", "items.csv [^,]"),
        (f"text\n{'α' * 20_001}\n", "line 2: .*20,001.*20,000"),
    ],
    ids=range(10),
)
def test_invalid_table_fails_without_publishing(project, table, message):
    campaign = create_judge_campaign(project)
    (campaign.directory / "items.csv").write_text(table, encoding="utf-8")
    assert re.search(message, campaign.run("import", campaign.directory / "items.csv", check=False).stderr)
    assert project.console.get(campaign.path) is None


def test_crowd_and_expert_correct_croatian_corpus(project, test_data, tmp_path):
    """The later release serves as the ground truth."""
    first, second = write_tagger_files(test_data, tmp_path, 14)
    blocks = second.read_text(encoding="utf-8").split("\n\n")
    (tmp_path / "checked.conll").write_text("\n\n".join(blocks[:5]), encoding="utf-8")
    words = [[line.split("\t") for line in block.splitlines()] for block in blocks if block]
    campaign = create_judge_campaign(
        project, crowd_pos=["N", "A", "V"], legend="legend.csv", gold_least=4, gold_share=0.4
    )
    legend = sorted({word[4] for sentence in words for word in sentence})
    (campaign.directory / "legend.csv").write_text("\n".join(["tag", *legend]), encoding="utf-8")
    added = campaign.run_json("import", first, second, "--gold", tmp_path / "checked.conll")
    assert added["gold"] > 4
    assert added["for_reviewers"] > 0
    assert campaign.run_json("import", first, second)["items"] == 0
    swapped = campaign.run("import", second, first, check=False)
    assert (swapped.returncode, first.name in swapped.stderr) == (1, True)

    def get_true_analysis(task):
        sentence = next(
            sentence_words
            for sentence_words in words
            if " ".join(word[1] for word in sentence_words) == task["context"]
        )
        word = sentence[task["context"][: task["highlight"]["start"]].count(" ")]
        return {"lemma": word[2], "tag": word[4]}

    def create_responder(careful):
        def build_response(task):
            proposals = enumerate(task["proposals"], 1)
            return {
                "answers": {
                    n: "yes" if (proposal == get_true_analysis(task)) == careful else "no"
                    for n, proposal in proposals
                }
            }

        return build_response

    wrong_annotator = project.sign_up()
    campaign.do_all_tasks(wrong_annotator, create_responder(careful=False))
    assert get_error(wrong_annotator.post(f"{campaign.api}/claim")) == (403, "paused")
    for _ in range(3):
        campaign.do_all_tasks(project.sign_up(), create_responder(careful=True))
    waiting = Counter(row["problem"] for row in export_rows(campaign, "checks.csv"))["not decided"]
    assert waiting == added["for_reviewers"]

    expert = project.sign_up(role="reviewer")
    task = campaign.claim(expert)[0]
    for tag, code in [("Zzz", "tag_unknown"), ("Z\tZ", "invalid_request")]:
        assert get_error(campaign.send(expert, task, {"analysis": {"lemma": "x", "tag": tag}})) == (400, code)
    assert len(campaign.do_all_tasks(expert, lambda task: {"analysis": get_true_analysis(task)})) == waiting
    assert campaign.export()[1]["left_out"] == {}
    result = campaign.out / "web.hr.2014-09.slice.corrected.conll"
    scores = json.loads(project.run("score", "tags", second, result, "--json").stdout)
    assert (scores["lemma"], scores["tag"]) == (100, 100)

    def read_other_columns(path):
        lines = [line.split("\t") for line in path.read_bytes().decode().split("\n")]
        return [line[:2] + line[4:] for line in lines]

    assert read_other_columns(result) == read_other_columns(first)
    assert 0.3 < campaign.run_json("report")["experts_work_saved"] < 1
