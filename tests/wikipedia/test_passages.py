"""`eranos wiki passages`."""

import bz2
import gzip
import html
import json
import re
from pathlib import Path

import pytest

from eranos.errors import CommandError
from tests.wikipedia.dump_files import format_page, format_xml_dump
from tests.wikipedia.mirror import PROSE, make_paragraph
from tests.wikipedia.reference import extract_paragraphs, filter_covered, read_dump_articles

MARKUP = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|''|==|</?\w+[^>]*>|&\w+;|https?:|\[\d+\]|\d+px|thumb\||\([ ,;]*\)|Επεξεργασία"
)


def read_rows(name="passages.jsonl"):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("language", "name", "share"),
    [
        ("el", "el-berlin.xml", 1),
        ("is", "is-berlin.xml", 1),
        ("hr", "hr-berlin.xml", 1),
        ("en", "enwiki-pages-articles.slice.xml.bz2", 0.98),
    ],
)
def test_real_articles_keep_their_prose_and_nothing_else(wiki, test_data, language, name, share):
    path = test_data / "wikipedia/xml" / name
    wiki("passages", path, "--language", language)
    passages = [row["context"] for row in read_rows()]
    prose = [
        extracted for text in read_dump_articles(path).values() for extracted in extract_paragraphs(text)
    ]
    assert len(filter_covered(prose, passages)) >= share * len(prose) > 0
    assert len(filter_covered(passages, prose)) >= share * len(passages)
    assert not [passage for passage in passages if MARKUP.search(passage) or len(passage) < 500]
    assert all(
        row["source"]["url"].startswith(f"https://{language}.wikipedia.org/wiki/") for row in read_rows()
    )


def test_text_copied_from_browser_keeps_its_paragraphs(wiki, test_data):
    figures = wiki("passages", test_data / "wikipedia/text", "--language", "el")
    shown = (test_data / "wikipedia/text/el-mars.html").read_text(encoding="utf-8")
    texts = (
        html.unescape(re.sub(r"<[^>]*>|\[|\]", "", re.sub(r'<sup id="cite.*?</sup>', "", p)))
        for p in re.findall(r"(?s)<p>(.*?)</p>", shown)
    )
    prose = [text for text in texts if len(text) >= 500]
    passages = [row["context"] for row in read_rows()]
    assert len(filter_covered(prose, passages)) == len(prose) == len(passages) == 19
    assert not any(map(MARKUP.search, passages))
    assert (figures["dropped"]["heading"], figures["without_credit"]) == (8, 1)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("d.xml", bytes),
        ("d.xml.gz", gzip.compress),
        ("d1.xml-p1p9.bz2", lambda data: bz2.compress(data[:99]) + bz2.compress(data[99:])),
    ],
)
def test_dump_yields_last_revision_with_attribution(wiki, name, pack):
    pages = [
        format_page("AC/DC &amp; ά?", make_paragraph("Παλιό."), make_paragraph("Νέο.")),
        format_page("Συζήτηση:Α", make_paragraph("Συζήτηση."), namespace=1),
        format_page("Β", make_paragraph("Ανακατεύθυνση."), extra='<redirect title="Α"/>'),
        format_page("Κενό", ""),
    ]
    Path(name).write_bytes(pack(format_xml_dump(*pages)))
    assert wiki("passages", name, "--language", "el")["articles"] == 2
    url = "https://el.wikipedia.org/wiki/AC/DC_%26_%CE%AC%3F"
    source = {"url": url, "revision": "101", "licence": "CC BY-SA 4.0"}
    assert read_rows() == [{"title": "AC/DC & ά?", "context": make_paragraph("Νέο."), "source": source}]


def test_dropped_blocks_are_counted_by_reason(wiki):
    blocks = [
        PROSE, PROSE, "Λίγο.", PROSE * 7, make_paragraph("Έχει {{x}} μέτρα."),
        make_paragraph("Το <math>\\pi</math>."),
        make_paragraph("Ένα [[ανοιχτό."), f"* {PROSE}", make_paragraph("και μετά."),
        f": {PROSE}", "== Πηγές ==", PROSE,
        "== Φύλακες ==", make_paragraph("Ονόματα."),
    ]  # fmt: skip
    Path("d.xml").write_bytes(format_xml_dump(format_page("Α", "\n\n".join(blocks))))
    arguments = [
        "passages",
        "d.xml",
        "--language",
        "el",
        "--end-section",
        "φύλακες",
        "--dropped",
        "dropped.jsonl",
    ]
    figures = wiki(*arguments)
    once = [
        "duplicate",
        "short",
        "long",
        "hole",
        "formulas",
        "markup",
        "list_or_table",
        "unfinished",
        "set_off",
    ]
    assert figures["dropped"] == dict.fromkeys(once, 1) | {"heading": 2, "end_section": 2}
    assert [row["context"] for row in read_rows()] == [PROSE]
    assert read_rows("dropped.jsonl")[3] == {
        "title": "Α",
        "reason": "hole",
        "text": make_paragraph("Έχει ⟦removed⟧ μέτρα."),
    }
    printed = wiki(*arguments, as_json=False)
    assert re.search(r"Wrote 1 passage from 1 article.*MB/s.*over 3,000 characters +1\n", printed, re.DOTALL)


def test_length_limits_are_inclusive(wiki):
    Path("a.txt").write_text(
        "\n".join("Α" * (length - 1) + "." for length in (499, 500, 3000, 3001)), "utf-8"
    )
    wiki("passages", "a.txt", "--language", "el")
    assert [len(row["context"]) for row in read_rows()] == [500, 3000]
    with pytest.raises(CommandError, match="100,000"):
        wiki("passages", "a.txt", "--language", "el", "--max-length", 100_001)


def test_title_list_filters_dump(wiki):
    Path("d.xml").write_bytes(
        format_xml_dump(*(format_page(title, make_paragraph(f"{title}.")) for title in ("Α β", "Γ", "Δ")))
    )
    Path("list.csv").write_text("title,pagerank\nα_β,0.5\nΔ,0.3\nΕ,0.2\n", encoding="utf-8")
    assert wiki("passages", "d.xml", "--language", "el", "--titles", "list.csv")["titles_not_found"] == ["Ε"]
    assert [row["title"] for row in read_rows()] == ["Α β", "Δ"]


def test_text_file_takes_attribution_from_first_line(wiki):
    url = "https://el.wikipedia.org/w/index.php?title=Φάρος&oldid=55"
    Path("a.txt").write_text(f"{url}\r\n{PROSE}\r\n", encoding="windows-1253")
    with pytest.raises(CommandError, match="--encoding"):
        wiki("passages", "a.txt", "--language", "el")
    wiki("passages", "a.txt", "--language", "el", "--encoding", "windows-1253")
    [row] = read_rows()
    assert (row["title"], row["context"], row["source"]["revision"]) == ("Φάρος", PROSE, "55")


WHOLE = format_xml_dump(format_page("Α", PROSE), format_page("Β", make_paragraph("Άλλο.")))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("d.xml", WHOLE[:-40], "d.xml is truncated"),
        ("d.xml", b"", "d.xml is truncated"),
        ("d.xml.bz2", bz2.compress(WHOLE)[:-9], "d.xml.bz2 is truncated"),
        ("d.xml.bz2", WHOLE, "d.xml.bz2 is truncated, or is not"),
        ("d.xml", b"<html/>", "starts with <html>"),
        ("iswiki-20260101-pages-articles.xml", WHOLE, "is from iswiki, and --language is el"),
        ("a.json", b'{"data": []}', "a.json is not an article from `eranos wiki fetch`"),
        ("a.html", b"<p>", "a.html: Eranos reads"),
        ("a.txt", b"Short.", "passages.jsonl"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_source_is_named_and_output_is_unchanged(wiki, name, data, message):
    Path(name).write_bytes(data)
    Path("passages.jsonl").write_text("earlier")
    with pytest.raises(CommandError, match=message):
        wiki("passages", name, "--language", "el")
    assert Path("passages.jsonl").read_text() == "earlier"
