import json
import random
import re

import pytest
from playwright.sync_api import expect

from eranos.kinds import ReportRequest
from eranos.kinds.qa.statistics import QaCounter
from eranos.languages import load_language
from eranos.metrics.bootstrap import compute_bootstrap_intervals
from eranos_rules.kinds.qa.item import Paragraph
from tests.browser.driver import launch_chromium
from tests.harness.sqlite_project import run_in_process
from tests.harness.squad_files import make_article, make_question, write_squad_file

CONTEXT = "Ο Κοραής γεννήθηκε στη Σμύρνη το 1748 και έγραψε τρία μεγάλα βιβλία."
KORAIS = make_article(
    "Κοραής",
    CONTEXT,
    ("a", "Πού γεννήθηκε ο Κοραής;", "στη Σμύρνη", "Σμύρνη", "Σμύρνη το 1748"),
    ("b", "Πόσα έργα άφησε;", "τρία μεγάλα βιβλία", "τρία", "τρία μεγάλα βιβλία"),
    ("c", "Πότε πέθανε;"),
)
CHIOS = make_article("Χίος", "Η Χίος ελευθερώθηκε το 1912.", ("d", "Πότε η Χίος ελευθερώθηκε;", "το 1912"))


@pytest.fixture
def files(tmp_path):
    return write_squad_file(tmp_path / "train-v1.json", CHIOS), write_squad_file(
        tmp_path / "dev.json", KORAIS
    )


def run_report(directory, *arguments):
    return json.loads(run_in_process(directory, "report", *arguments, "--json").stdout)


def get_nonzero_counts(parts):
    return {name: part["count"] for name, part in parts.items() if part["count"]}


def compute_statistics(*questions, split="dev"):
    counter = QaCounter(load_language("el"))
    counter.add(Paragraph(title="Κοραής", context=CONTEXT, split=split, qas=questions))
    return counter.compute_statistics("", ReportRequest(), [])


def test_statistics_match_manual_computation(tmp_path, files):
    result = run_report(tmp_path, *files)
    assert result["language"] == "el"
    sizes = {split: (size["questions"], size["questions_share"]) for split, size in result["splits"].items()}
    assert sizes == {"train": (1, 25), "dev": (3, 75), "all": (4, 100)}
    assert result["answer_tokens"] == {"count": 3, "mean": 5 / 3, "median": 1, "histogram": {"1": 2, "3": 1}}
    assert get_nonzero_counts(result["answer_types"]) == {"date": 1, "other_numeric": 1, "unlabelled": 1}
    assert get_nonzero_counts(result["question_types"]) == {"where": 1, "how_many": 1, "when": 2}
    assert result["copied_share"]["histogram"] == {"0": 2, "100": 2}
    assert result["copied_run"]["histogram"] == {"0": 2, "2": 1, "3": 1}
    human = result["human_performance"]["dev"]
    assert (human["questions"], human["exact"], human["f1"], human["f1_interval"]) == (2, 50, 75, None)
    assert human["each_in_turn"]["f1"] == pytest.approx(100 * (1 + 2 / 3 + 1 / 2 + 1) / 4)
    assert not (tmp_path / "report.html").exists()


def test_flat_and_nested_files_give_same_statistics(tmp_path, files):
    rows = [record | {"title": "Κοραής", "context": CONTEXT} for record in KORAIS["paragraphs"][0]["qas"]]
    (tmp_path / "dev.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert run_report(tmp_path, "dev.jsonl") == run_report(tmp_path, "dev.json")


def test_campaign_and_its_files_give_same_statistics(project, files):
    project.run("new", "analysed", "--kind", "qa", "--language", "el")
    project.run("import", "analysed", write_squad_file(files[0].with_name("train.json"), CHIOS), files[1])
    ignored = {"name": "", "notes": []}
    campaign_result = json.loads(project.run("report", "analysed", "--json").stdout)
    assert campaign_result | ignored == run_report(project.directory, *files) | ignored
    dev = json.loads(project.run("report", "analysed", "--split", "dev", "--json").stdout)
    assert (list(dev["splits"]), dev["splits"]["all"]["questions"]) == (["dev", "all"], 3)


def test_review_overrides_types_but_not_human_performance():
    before = make_question(CONTEXT, "a", "Πότε;", "Σμύρνη", "1748")
    labels = {"answer_type": "other_entity", "reasoning_type": "synonymy"}
    review = {"by": "r", "verdict": "corrected", "before": before, **labels}
    corrected = make_question(CONTEXT, "a", "Πότε;", "1748", "1748") | {
        "verdict": "corrected",
        "reviews": [review],
    }
    rejected = make_question(CONTEXT, "b", "Τι;", "τρία", "τρία") | {"verdict": "rejected"}
    result = compute_statistics(corrected, rejected)
    assert (result.splits["dev"].questions, result.rejected) == (1, 1)
    assert (result.answer_types["other_entity"].count, result.answer_types["date"].count) == (1, 0)
    assert result.reasoning_types["synonymy"].count == 1
    assert result.human_performance["dev"].f1 == 0


@pytest.mark.parametrize(
    ("impossible", "span", "flag", "exact"),
    [
        (False, True, "no_answer", 50),
        (False, True, "unclear", 100),
        (False, False, "no_answer", 0),
        (True, False, "no_answer", 100),
        (True, True, "no_answer", 50),
        (True, True, "unclear", 0),
    ],
)
def test_no_answer_flag_is_scored_as_empty_prediction(impossible, span, flag, exact):
    author_span = {"text": "1748", "answer_start": CONTEXT.index("1748")}
    spans = [author_span, author_span | {"by": "p"}] if span else [author_span]
    answer_fields = {"is_impossible": True, "plausible_answers": spans} if impossible else {"answers": spans}
    record = (
        {"id": "a", "question": "Πότε;", "answers": []}
        | answer_fields
        | {"flags": [{"by": "q", "flag": flag}]}
    )
    assert compute_statistics(record).human_performance["dev"].exact == exact


def test_bootstrap_interval_accounts_for_clusters():
    # 100 passages whose ten answers are all right or all wrong: the standard error is 0.05, not 0.016.
    clusters = [(10, 10 * (number % 2)) for number in range(100)]
    (interval,) = compute_bootstrap_intervals(clusters, seed=0)
    assert interval == pytest.approx((0.402, 0.598), abs=0.015)


def test_intervals_depend_on_seed_but_not_order(tmp_path):
    generator, spans = random.Random(1), ["τρία", "τρία μεγάλα", "μεγάλα βιβλία", "τρία μεγάλα βιβλία"]
    articles = [
        make_article(f"{n}", CONTEXT, (f"{n}", "Τι;", *generator.choices(spans, k=2))) for n in range(30)
    ]

    def compute_performance(name, articles, *options):
        return run_report(tmp_path, write_squad_file(tmp_path / name, *articles), *options)[
            "human_performance"
        ]["all"]

    first = compute_performance("a.json", articles)
    assert (first["resampled"], first["clusters"]) == ("articles", 30)
    assert compute_performance("b.json", articles[::-1]) == first
    assert compute_performance("a.json", articles, "--seed", "1")["f1_interval"] != first["f1_interval"]


def test_report_accepts_unbundled_language_and_custom_file(tmp_path):
    german = make_article(
        "Bonn", "Die Stadt feiert im März.", ("a", "Wer feiert?", "Die Stadt"), ("b", "Wann?", "März")
    )
    file = write_squad_file(tmp_path / "bonn.json", german)
    without_vocabulary = run_report(tmp_path, file, "--language", "de")
    assert (without_vocabulary["answer_tokens"]["mean"], without_vocabulary["question_types"]) == (1.5, None)
    assert get_nonzero_counts(without_vocabulary["answer_types"])["date"] == 1
    assert sum("German" in note for note in without_vocabulary["notes"]) == 3
    (tmp_path / "de.toml").write_text('articles = ["die"]\n[interrogatives]\nwho = ["wer"]')
    with_vocabulary = run_report(tmp_path, file, "--language", "de.toml")
    assert sum("German" in note for note in with_vocabulary["notes"]) == 1
    assert (
        with_vocabulary["answer_tokens"]["mean"],
        get_nonzero_counts(with_vocabulary["question_types"]),
    ) == (1, {"who": 1, "other": 1})


def test_report_warns_of_passage_in_two_splits(tmp_path, files):
    baseline = run_report(tmp_path, *files)["notes"]
    notes = run_report(tmp_path, *files, write_squad_file(tmp_path / "test.json", CHIOS))["notes"]
    # One passage, one article and one question id are repeated.
    assert [note.rpartition(" ")[2] for note in notes if note not in baseline] == ["1."] * 3


def test_compare_reproduces_public_dataset_counts(test_data):
    result = run_report(test_data, "squad/dev-v2.0.slice.json", "--compare", "xquad/xquad.el.json")
    dev, other = result["splits"]["dev"], result["compare"]["splits"]["all"]
    assert (dev["articles"], dev["questions"], dev["unanswerable"]) == (10, 3708, 1987)
    assert (other["articles"], other["passages"], other["questions"]) == (48, 240, 1190)
    assert (result["language"], result["compare"]["language"]) == ("en", "el")
    assert result["human_performance"]["dev"]["questions"] == 1721


@pytest.mark.browser
def test_html_is_self_contained_responsive_and_escaped(tmp_path, files):
    name = "<img src=x>_&"
    run_in_process(
        tmp_path, "report", *files, "--compare", write_squad_file(tmp_path / f"{name}.json", CHIOS)
    )
    with launch_chromium() as browser:
        page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.get_by_role("row", name="Dev 1 50.0 1 50.0 3 75.0 1")).to_be_visible()
        expect(page.get_by_role("img", name="Tokens per answer.")).to_contain_text(name)
        assert r"\textless{}img src=x\textgreater{}\_\&" in page.locator("main").text_content()
        assert (page.locator("img").count(), len(requests)) == (0, 1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        overflows = "boxes => boxes.map((box) => box.scrollWidth - box.clientWidth)"
        assert set(page.locator(".scrolls").evaluate_all(overflows)) == {0}
        with page.expect_download() as saved:
            page.get_by_text("Save as SVG").first.click()
        saved.value.save_as(tmp_path / "figure.svg")
        page.goto((tmp_path / "figure.svg").as_uri())
        assert page.evaluate("document.documentElement.tagName") == "svg"
        assert page.locator("parsererror").count() == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--split", "test"], r"test .*: dev"),
        (["--split", "all"], "--split is 'all'"),
        (["--out", "dev.json"], r"--out .*dev\.json.*\.html"),
        (["--compare", "none.json"], r"none\.json"),
        (["--spacy", "no_such_pipeline"], "spaCy"),
    ],
)
def test_invalid_option_fails_without_writing(tmp_path, files, options, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run_in_process(tmp_path, "report", "dev.json", *options, check=False)
    assert done.returncode == 1
    assert re.search(cause, done.stderr)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_spacy_pipeline_classifies_people_and_locations(tmp_path):
    spacy = pytest.importorskip("spacy", reason="spaCy is optional: pip install spacy to run this test")
    pipeline = spacy.blank("el")
    names = [{"label": "PERSON", "pattern": "Κοραής"}, {"label": "GPE", "pattern": "Σμύρνη"}]
    pipeline.add_pipe("entity_ruler").add_patterns(names)
    pipeline.to_disk(tmp_path / "pipeline")
    answers = ["Ο Κοραής", "στη Σμύρνη", "Κοραής γεννήθηκε στη Σμύρνη", "1748"]
    file = write_squad_file(
        tmp_path / "a.json", make_article("Κοραής", CONTEXT, *((a, "Τι;", a) for a in answers))
    )
    types = get_nonzero_counts(run_report(tmp_path, file, "--spacy", "pipeline")["answer_types"])
    assert types == {"person": 1, "location": 1, "date": 1, "unlabelled": 1}
