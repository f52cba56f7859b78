"""Finding articles, in a collection and on Wikipedia."""

import json

import pytest

from eranos.retrieval import bm25
from eranos.wikipedia.articles import FetchedArticle
from tests.harness.natural import CONSTRUCTION_QUESTION, LIGHTHOUSE, MASTIC, NaturalCampaign
from tests.retrieval.xquad import measure_accuracy
from tests.wikipedia.mirror import serve_mirror


@pytest.mark.parametrize("language", ["el", "en", "tr", "zh", "ar"])
def test_xquad_paragraph_ranks_in_top_three(test_data, language):
    figures = measure_accuracy(test_data, language)
    assert figures["in_three"] >= 95
    assert figures["article"] >= 95


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("ΠΟΥ ΜΑΖΕΥΕΤΑΙ Η ΜΑΣΤΙΧΑ;", MASTIC[0]),
        ("IŞIKLAR nerede?", "Denizde ışıklardan biri yanar."),
        ("他住在哪里", "他住在北京。"),
        ("서울은 어디", "서울의 인구"),
    ],
)
def test_matching_ignores_case_accents_inflection_and_spacing(question, text):
    assert bm25.find_best_texts([question, "Who wrote Hamlet?", ";"], ["", *LIGHTHOUSE, text]) == [
        6,
        None,
        None,
    ]


def test_batch_size_does_not_affect_ranking(monkeypatch):
    questions, texts = [CONSTRUCTION_QUESTION, "Πώς καθαρίζονται οι κόκκοι;"], [*LIGHTHOUSE, *MASTIC]
    whole = bm25.rank_texts(questions, texts, 7)
    monkeypatch.setattr(bm25, "_BATCH_TEXTS", 2)
    assert bm25.rank_texts(questions, texts, 7) == whole
    assert bm25.find_best_texts(questions, texts) == [3, 6]


def test_wikipedia_is_searched_and_each_article_fetched_once(project, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    questions = ["Χτίστηκε από ντόπια πέτρα;", 'Ποιος έφτιαξε το -"μουσείο" insource:/x/;', "Whence Hamlet?"]
    campaign = NaturalCampaign(project, [{"question": question} for question in questions])
    with serve_mirror() as mirror:
        mirror.add_article("Πέτρα", LIGHTHOUSE[3], pageprops={"disambiguation": ""})
        mirror.add_article(
            "Φάρος", "\n".join([*LIGHTHOUSE[1:], "== Παραπομπές ==", "Ένα βιβλίο για φάρους."])
        )
        options = ["--api", f"{mirror.url}/w/api.php", "--contact", "lab@example.org"]
        assert campaign.run_json("retrieve", *options) == {
            "questions": 3,
            "found": 2,
            "no_article": 1,
            "articles": 1,
            "moved": 0,
        }
        assert sorted(mirror.list_requested_titles()) == ["Πέτρα", "Φάρος"]
        searches = {request.get("srsearch") for request in mirror.requests}
        assert "ποιος OR έφτιαξε OR το OR μουσείο OR insource OR x" in searches

        mirror.add_article("Hamlet", "Hamlet is a play.")
        assert campaign.run_json("retrieve", *options) == {
            "questions": 1,
            "found": 1,
            "no_article": 0,
            "articles": 1,
            "moved": 0,
        }
    documents = campaign.read_documents()
    article = next(data["article"] for data in documents.values() if data.get("question") == questions[0])
    assert (article["title"], article["source"]["revision"], article["likeliest"][0]) == ("Φάρος", "7001", 2)
    stored = json.loads(documents[f"{campaign.path}/attachments/{article['attachment']}"]["content"])
    assert stored["text"] == "\n\n".join(LIGHTHOUSE[1:])


def test_dump_and_fetched_articles_work_as_prompts_and_collection(project, tmp_path):
    credit = {"url": "https://el.wikipedia.org/wiki/M", "revision": "7", "licence": "CC BY-SA 4.0"}
    FetchedArticle(title="Μαστίχα", text="\n".join(MASTIC), **credit).save(tmp_path / "fetched")
    wikitext = f"{{{{Κουτί|ύψος=9}}}}\n'''Ο φάρος''' είναι [[πύργος]].\n\n== Ιστορία ==\n{LIGHTHOUSE[3]}"
    page = f"<page><title>Φάρος</title><ns>0</ns><revision><text>{wikitext}</text></revision></page>"
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{page}</mediawiki>", encoding="utf-8")
    sources = tmp_path / "fetched", tmp_path / "dump.xml"
    campaign = NaturalCampaign(
        project, [{"question": CONSTRUCTION_QUESTION}, {"question": "Πώς καθαρίζονται οι κόκκοι;"}]
    )
    campaign.run("import", *sources)
    assert campaign.run_json("retrieve", *sources)["articles"] == 2
    prompts = {data["opening"]["text"] for data in campaign.read_documents().values() if "opening" in data}
    assert prompts == {"\n".join(MASTIC)[:100], f"Ο φάρος είναι πύργος.\n{LIGHTHOUSE[3]}"[:100]}


def test_missing_collection_is_rejected_without_waiting_questions(project):
    result = NaturalCampaign(project, [{"title": "Φάρος", "text": LIGHTHOUSE[3]}]).run(
        "retrieve", "artciles", check=False
    )
    assert result.returncode
    assert "artciles" in result.stderr
