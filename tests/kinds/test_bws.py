import csv
import re
import statistics
from collections import Counter

import networkx
import pytest
from scipy.stats import spearmanr

from tests.harness.bws import (
    create_bws_campaign,
    create_bws_responder,
    get_true_score,
    make_gold_tuple,
    make_texts,
)
from tests.harness.campaigns import get_error, get_item_id
from tests.harness.people import expect_success
from tests.harness.sqlite_project import ON_BOTH_STORES, create_sqlite_project


def read_tuples(campaign):
    return {
        path: [text["id"] for text in item["texts"]]
        for path, item in campaign.read_documents().items()
        if "/items/" in path
    }


def read_rows(path, **options):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **options))


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """Four annotators judge 24 texts, with Gaussian noise of three ranks."""
    with create_sqlite_project(tmp_path_factory.mktemp("bws")) as project:
        yield create_judged_campaign(project)


def create_judged_campaign(project):
    campaign = create_bws_campaign(project, make_texts(range(24)), gold_floor=0)
    campaign.import_rows([make_gold_tuple(400, 300, 200, 100)])
    campaign.people = [project.sign_up() for _ in range(4)]
    campaign.done = [
        campaign.do_all_tasks(person, create_bws_responder(3, seed))
        for seed, person in enumerate(campaign.people)
    ]
    return campaign


def test_scores_recover_true_order_from_noisy_judgements(judged, tmp_path):
    assert judged.run_json("status")["finished"] == 24
    for method in ("counting", "model"):
        result = judged.run_json("export", "--out", tmp_path, "--method", method)
        scores = {row["id"]: float(row["score"]) for row in read_rows(tmp_path / "scores.csv")}
        assert (result["judgements"], len(scores)) == (96, 24)
        assert spearmanr(list(scores.values()), list(map(get_true_score, scores)))[0] > 0.8
        assert result["split_half"]["spearman"] > 0.7
        again = ["bws", tmp_path / "judgements.csv", "--method", method, "--out", tmp_path / "again.csv"]
        judged.served.run("aggregate", *again)
        assert {r["item"]: float(r["score"]) for r in read_rows(tmp_path / "again.csv")} == pytest.approx(
            scores, abs=1e-4
        )


def test_task_has_per_annotator_order_and_no_extra_fields(judged):
    orders = {}
    for task in (task for done in judged.done for task in done):
        orders.setdefault(get_item_id(task), set()).add(tuple(text["id"] for text in task["texts"]))
        assert {name for text in task["texts"] for name in text} == {"id", "text"}
    assert sum(len(tuple_orders) > 1 for tuple_orders in orders.values()) >= 22
    assert len({frozenset(task) for done in judged.done for task in done}) == 1


def test_labels_are_stratified_and_load_in_datasets(judged, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    out = tmp_path / "out"
    judged.run("export", "--out", out, "--threshold", 0.6)
    loaded = datasets.load_dataset(str(out), cache_dir=str(tmp_path / "cache"))
    assert [set(loaded[split]["label"]) for split in ("train", "validation", "test")] == [{0, 1}] * 3
    labels = [(row["id"], row["label"]) for split in loaded.values() for row in split]
    litescale = read_rows(out / "gold.tsv", delimiter="\t", fieldnames=["id", "text", "score"])
    assert sorted(labels) == sorted((row["id"], int(float(row["score"]) >= 0.6)) for row in litescale)
    written = "".join(file.read_text("utf-8") for file in out.iterdir())
    assert not any(judged.served.get_pseudonym(person) in written for person in judged.people)


def test_report_has_class_balance_and_lexicon_correlation(judged, tmp_path):
    lexicon = "lemma;forms;score\nκαίω;ΚΑΙΕΙ;0,9\nαχνίζω;αχνίζει;0,4\n23;;1\n<b>;22;0,7\nπαγώνω;;0\n"
    (tmp_path / "lexicon.csv").write_text(lexicon, encoding="utf-8")
    result = judged.run_json("report", "--lexicon", tmp_path / "lexicon.csv", "--out", tmp_path / "r.html")
    judged.run("export", "--out", tmp_path, "--format", "scores")
    scores = {get_true_score(row["id"]): float(row["scaled"]) for row in read_rows(tmp_path / "scores.csv")}
    assert [(entry["threshold"], entry["positive"]) for entry in result["balance"]] == [
        (step / 100, sum(score >= step / 100 for score in scores.values())) for step in range(20, 81, 5)
    ]
    assert sum(result["distribution"]["histogram"]) == 24
    members = {"καίω": range(1, 24, 2), "αχνίζω": range(0, 24, 2), "23": [23], "<b>": [22]}
    means = {
        lemma: statistics.harmonic_mean([scores[n] for n in numbers]) for lemma, numbers in members.items()
    }
    assert {entry["lemma"]: entry["harmonic_mean"] for entry in result["lexicon"]["lemmas"]} == pytest.approx(
        means
    )
    assert result["lexicon"]["pearson"] == pytest.approx(
        statistics.correlation([*means.values()], [0.9, 0.4, 1, 0.7])
    )
    assert "&lt;b&gt;" in (tmp_path / "r.html").read_text("utf-8")


def test_import_resumes_and_connects_later_texts(project):
    campaign = create_bws_campaign(project, make_texts(range(30)))
    assert campaign.import_rows(make_texts(range(40)))["texts"] == 10
    complete_tuples = read_tuples(campaign)
    assert set(Counter(id for ids in complete_tuples.values() for id in ids).values()) == {4, 5}
    assert networkx.is_connected(
        networkx.Graph((ids[0], id) for ids in complete_tuples.values() for id in ids)
    )
    for path in [path for path, ids in complete_tuples.items() if "t39" in ids]:
        project.console.delete(path)
    assert campaign.import_rows(make_texts(range(30)))["tuples_missing"] == 4
    assert [campaign.import_rows(make_texts(range(39, 29, -1)))["tuples"] for _ in range(2)] == [4, 0]
    assert read_tuples(campaign) == complete_tuples
    (campaign.directory / "clash.tsv").write_text("t1\tAnother text\n")
    failure = campaign.run("import", campaign.directory / "clash.tsv", check=False)
    assert re.search("clash.tsv, line 1: .*'t1'", failure.stderr)


@ON_BOTH_STORES
def test_tuple_for_everyone_stays_open_until_closed(project):
    people = [project.sign_up(), project.sign_up()]
    campaign = create_bws_campaign(project, annotators="everyone", tuple_size=3, appearances=2)
    campaign.configure({"members": [person.email for person in people]})
    campaign.import_rows(make_texts(range(4)))
    assert campaign.run("export", check=False).returncode == 1
    task = campaign.claim(people[0])[0]
    assert get_error(campaign.send(people[0], task, {"best": 1, "worst": 1}))[1] == "picks_same"
    assert get_error(campaign.send(people[0], task, {"best": -1, "worst": 1}))[1] == "invalid_request"
    assert [len(campaign.do_all_tasks(person, create_bws_responder(0))) for person in people] == [3, 3]
    status = campaign.run("status").stdout
    assert re.findall("--stage .*", status) == ["--stage compare --all"]
    ruling = f"{campaign.admin_api}/items/{get_item_id(task)}/ruling"
    expect_success(project.sign_up(role="admin").post(ruling, json={"left_out": True}))
    result = campaign.export("--format", "judgements")[1]
    assert (result["judgements"], result["left_out"]) == (4, {"ruled_out": 1})
    campaign.run("close", "--stage", "compare", "--all")
    assert campaign.run_json("status")["finished"] == 3


def test_wrong_gold_answers_pause_annotator(project):
    gold_rows = [make_gold_tuple(n + 300, n + 200, n + 100, n) for n in range(100, 110)]
    campaign, person = (
        create_bws_campaign(project, make_texts(range(40)) + gold_rows, gold_least=2, gold_share=0.5),
        project.sign_up(),
    )

    def build_reversed_response(task):
        return dict(zip(["worst", "best"], create_bws_responder(0)(task).values(), strict=True))

    assert len(campaign.do_all_tasks(person, build_reversed_response)) < 30
    (stopped,) = campaign.run_json("status")["stopped"]
    assert stopped == {"email": person.email, "accuracy": 0.0, "stopped": "paused"}
