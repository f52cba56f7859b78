"""Input files that the manual's commands name, apart from those in docs/examples."""

import bz2
import gzip
import json

from tests.harness.campaigns import make_passages, make_span
from tests.wikipedia.dump_files import format_dump, format_page, format_xml_dump
from tests.wikipedia.mirror import make_paragraph

ARTICLE_TITLES = [f"Φάρος {number}" for number in range(30)]


def write_passages(directory):
    rows = "".join(f'Άρθρο {number},"{text}"\n' for number, text in enumerate(make_passages(12)))
    (directory / "passages.csv").write_text(f"title,text\n{rows}", encoding="utf-8")


def write_reference_inputs(directory):
    """Write the files that the reference pages' commands read to `directory`."""
    write_passages(directory)
    context = make_passages(1)[0]
    qas = [{"id": "q", "question": "Πότε χτίστηκε;", "answers": [make_span(context, "1884")]}]
    judgement_rows = (
        f"t{task},w{worker},{(task + (task == worker)) % 2}" for task in range(9) for worker in range(4)
    )
    lines_by_path = {
        "predictions.json": ['{"q": "1884"}'],
        "novels/one.txt": [f"Ο βλάκας γύρισε στις {number}." for number in range(30)],
        "tweets.csv": ["text", *(f"@friend τι χαζός {number}" for number in range(10))],
        "insults.csv": ["lemma,forms,score", "βλάκας,βλάκα,0.7", "χαζός,χαζή,0.4"],
        "judgements.csv": ["task,worker,label", *judgement_rows],
        "truth.csv": ["task,label", *(f"t{task},{task % 2}" for task in range(9))],
    }
    for split in ("train", "dev", "test"):
        lines_by_path[f"{split}.json"] = [
            json.dumps({"data": [{"title": split, "paragraphs": [{"context": context, "qas": qas}]}]})
        ]
    for stem, lemma in {
        "first": "φάρος",
        "second": "φάρο",
        "checked": "φάρος",
        "gold": "φάρος",
        "tagged": "φάρο",
    }.items():
        lines_by_path[f"{stem}.conllu"] = [f"1\tφάρο\t{lemma}\tNOUN\t_\t_\t0\troot\t_\t_", ""]
    for path, lines in lines_by_path.items():
        (directory / path).parent.mkdir(exist_ok=True)
        (directory / path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    pages = (format_page(title, make_paragraph(f"Αυτός είναι ο {title}.")) for title in ARTICLE_TITLES)
    (directory / "elwiki-20260101-pages-articles.xml.bz2").write_bytes(bz2.compress(format_xml_dump(*pages)))


def populate_mirror(mirror):
    """Add the articles, the featured list and the SQL dumps to the local Wikipedia `mirror`."""
    for title in ARTICLE_TITLES:
        mirror.add_article(title)
    mirror.featured = ARTICLE_TITLES
    pages = list(enumerate((title.replace(" ", "_") for title in ARTICLE_TITLES), 1))
    tables = {
        "page": [(page_id, 0, title, 0, 0.5, None) for page_id, title in pages],
        "linktarget": [(page_id, 0, title) for page_id, title in pages],
        "pagelinks": [(page_id, 0, page_id // 2 + 1) for page_id, _ in pages],
        "redirect": [],
    }
    dumps = {f"elwiki-20260101-{name}.sql.gz": format_dump(name, rows) for name, rows in tables.items()}
    mirror.publish("20260101", {name: gzip.compress(text.encode()) for name, text in dumps.items()})
