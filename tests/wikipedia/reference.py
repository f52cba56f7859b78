"""An article's prose as mwparserfromhell sees it, to measure the cleaner against."""

import bz2
import re
from xml.etree import ElementTree

import mwparserfromhell

_NO_PROSE = {"ref", "table", "gallery", "blockquote", "poem", "ol", "ul", "math"}
_PICTURE_OR_CATEGORY = re.compile(
    "(?i)(file|image|category|αρχείο|εικόνα|κατηγορία|mynd|flokkur|datoteka|slika|kategorija):"
)


def read_dump_articles(path):
    with (bz2.open if path.suffix == ".bz2" else open)(path, "rb") as file:
        pages = ElementTree.parse(file).findall("{*}page")
    return {
        page.findtext("{*}title"): page.findtext("{*}revision/{*}text")
        for page in pages
        if page.find("{*}redirect") is None
    }


def extract_paragraphs(wikitext):
    """Those of 500 characters or more, with every template left out."""
    parts = []
    for node in mwparserfromhell.parse(wikitext, skip_style_tags=True).nodes:
        kind = type(node).__name__
        if kind == "Heading" or (kind == "Tag" and node.tag.lower() in ("table", "blockquote")):
            parts.append("\n\n")
        elif kind == "Tag" and node.wiki_markup:
            parts.append("*")
        elif not (
            (kind == "Tag" and node.tag.lower() in _NO_PROSE)
            or (kind == "Wikilink" and _PICTURE_OR_CATEGORY.match(str(node.title)))
        ):
            parts.append(mwparserfromhell.wikicode.Wikicode([node]).strip_code(collapse=False))
    text = re.sub(r"(?m)^\*.*|''+", "", "".join(parts))
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [paragraph for paragraph in paragraphs if len(paragraph) >= 500]


def filter_covered(paragraphs, passages):
    """Return the `paragraphs` for which most word trigrams occur in `passages`."""

    def list_trigrams(text):
        words = re.findall(r"\w+", text)
        return set(zip(words, words[1:], words[2:], strict=False))

    trigrams = set().union(*map(list_trigrams, passages))
    return [
        paragraph
        for paragraph in paragraphs
        if len(list_trigrams(paragraph) & trigrams) > 0.6 * len(list_trigrams(paragraph))
    ]
