"""Parsing wikitext into blocks.

It makes a few passes of regular expressions that do not backtrack, so its time is linear on any input. Markup
that it cannot parse stays in the text, and only that paragraph is dropped.
"""

import html
import re
from collections.abc import Callable, Iterator

from eranos.wikipedia.cleaning.blocks import (
    FORMULA,
    FRACTION_START,
    PLACEHOLDER,
    Block,
    BlockKind,
    parse_heading,
    strip_invisible_characters,
)
from eranos.wikipedia.cleaning.conventions import CATEGORIES
from eranos.wikipedia.cleaning.formulas import format_subscript, format_superscript, from_tex
from eranos.wikipedia.cleaning.quotes import strip_quote_markup
from eranos.wikipedia.cleaning.templates import expand_template

_MAX_NESTING_DEPTH = 20
"""Templates in templates, or links in captions."""

_REMOVED = "\x03"
"""Replaces a footnote, so that the text after it is not parsed as the start of a line."""
_SET_OFF = "\x04"
_PREFIXED = "\x05"
"""Around a link with a prefix. Outside a sentence, it is a category or an image."""

_NOTES = {"ref", "references", "includeonly", "templatestyles", "indicator", "section"}
_FORMULAS = {"math", "chem", "ce"}
_SET_OFF_TAGS = {"blockquote", "poem", "pre", "syntaxhighlight", "source", "score", "ul", "ol", "dl", "table"}
_PICTURES = {"gallery", "timeline", "imagemap", "graph", "mapframe", "maplink", "hiero", "categorytree"}
_OPAQUE = sorted({"nowiki", *_NOTES, *_FORMULAS, *_SET_OFF_TAGS, *_PICTURES})
_OPENING = re.compile(rf"(?ai)<(?:!--|({'|'.join(_OPAQUE)})(?=[\s/>])([^<>]*+)>)")
_CLOSING = {name: re.compile(rf"(?ai)</{name}\s*+>") for name in _OPAQUE}

_LINK = re.compile(r"\[\[(?!\[)((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\]")
_TEMPLATE = re.compile(r"\{\{(?!\{)((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_MEDIA = re.compile(
    r"(?i)\.(?:jpe?g|png|svg|gif|tiff?|webp|xcf|og[gva]|webm|mpe?g|mp3|wav|flac|opus|midi?|pdf|djvu|stl)$"
)
_EDITION = re.compile("[a-z]{2,3}(?:-[a-z]++)*+|simple")
_ICON = re.compile(r"(?:x?\d\d?px)?(?:\|?(?:link|alt)=[^|]*+)*+")
_EXTERNAL = re.compile(r"\[(?:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_SCRIPT = re.compile(r"<(su[pb])\b[^<>]*+>([^<]*+)</\1>", re.IGNORECASE)
_TAG = re.compile(
    r"(?i)</?(?:(br|hr)|(div|p|center|h[1-6])|[biusq]|em|strong|small|big|span|font|tt|code|kbd|var|samp"
    r"|abbr|cite|dfn|bd[io]|ins|del|mark|time|wbr|noinclude|onlyinclude)(?=[\s/>])[^<>]*+>"
)
_FRACTION_AFTER_DIGIT = re.compile(rf"{FRACTION_START}(?<=\d{FRACTION_START})")
_SWITCH = re.compile(r"__[^\W_]++(?:_[^\W_]++)*+__")
_VARIANTS = re.compile(r"-\{([^{}:|]*+)\}-")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_PREFIXED_LINK = f"{_PREFIXED}[^{_PREFIXED}\n]*+{_PREFIXED}"
_NO_TEXT = re.compile(rf"(?:{_PREFIXED_LINK}|[\s{PLACEHOLDER}{_REMOVED}])++")
_LINKS_AFTER_END = re.compile(rf"(?<=[.!?。])(?:[ {_REMOVED}]*+{_PREFIXED_LINK})++ *+$")
_FOOTNOTE_FOR_SPACE = re.compile(rf"{_REMOVED}(?<=[^\W\d]{{2}}[.,]{_REMOVED}){_REMOVED}*+(?=[^\W\d])")


def parse_wikitext(wikitext: str, language: str = "") -> list[Block]:
    text = "".join(_strip_opaque_tags(strip_invisible_characters(wikitext)))
    text = _replace_nested(_LINK, _render_link, text)
    text = _replace_nested(
        _TEMPLATE, lambda call: _isolate_quotes(expand_template(call[1], language)) or _REMOVED, text
    )
    text = _EXTERNAL.sub(lambda link: link[1] or _REMOVED, text)
    text = strip_quote_markup(text)
    text = _TAG.sub(_render_tag, text)
    text = _SCRIPT.sub(
        lambda tag: (format_superscript if tag[1].lower() == "sup" else format_subscript)(
            _decode_entities(tag[2])
        ),
        text,
    )
    text = _FRACTION_AFTER_DIGIT.sub(" ", text).replace(FRACTION_START, "")
    text = _SWITCH.sub(lambda switch: "" if switch[0].isupper() else switch[0], text)
    text = _VARIANTS.sub(r"\1", text)
    text = _FOOTNOTE_FOR_SPACE.sub(" ", text)
    return [Block(kind, _decode_entities(text), level) for kind, text, level in _group_lines(text)]


def _strip_opaque_tags(text: str) -> Iterator[str]:
    """Yield `text` without comments, and without the tags whose content is not part of the paragraph."""
    offset, never_closed = 0, set()
    while opening := _OPENING.search(text, offset):
        yield text[offset : opening.start()]
        name, offset, content = (opening[1] or "").lower(), opening.end(), ""
        if not name:
            end = text.find("-->", offset)
            offset = len(text) if end < 0 else end + 3
            # A comment on its own line is removed with the line, so that it does not split a paragraph.
            offset += text[opening.start() - 1 : opening.start()] == "\n" == text[offset : offset + 1]
            continue
        if not opening[2].endswith("/"):
            closing = None if name in never_closed else _CLOSING[name].search(text, offset)
            if not closing:
                never_closed.add(name)
                yield opening[0]
                continue
            content, offset = text[offset : closing.start()], closing.end()
        yield _replace_opaque_tag(name, content, opening[2])
    yield text[offset:]


def _replace_opaque_tag(name: str, content: str, attributes: str) -> str:
    if name == "nowiki":
        return re.sub(r"[\[\]{}|'<>=*#:]", lambda sign: f"&#{ord(sign[0])};", content) or _REMOVED
    if name in _NOTES:
        return _REMOVED
    if name in _FORMULAS:
        return from_tex(content)
    return PLACEHOLDER if name in _PICTURES or "inline" in attributes else f"\n{_SET_OFF}\n"


def _replace_nested(
    innermost: re.Pattern[str], replacement: Callable[[re.Match[str]], str], text: str
) -> str:
    for _ in range(_MAX_NESTING_DEPTH):
        text, replaced = innermost.subn(replacement, text)
        if not replaced:
            break
    return text


def _render_link(link: re.Match[str]) -> str:
    """Recognise a prefix by its form where possible, since each edition has its own names for them."""
    target, _, label = _isolate_quotes(link[1]).partition("|")
    if ":" not in target:
        return label or target
    prefix, _, name = target.strip().partition(":")
    if not prefix:
        return label or name
    if _MEDIA.search(name):
        # Only a small picture can stand for a word.
        return PLACEHOLDER if _ICON.fullmatch(label) else _PREFIXED * 2
    if prefix.strip().lower() in CATEGORIES or (not label and _EDITION.fullmatch(prefix)):
        return _PREFIXED * 2
    return f"{_PREFIXED}{label or (name if prefix.islower() else target)}{_PREFIXED}"


def _isolate_quotes(text: str) -> str:
    """A link or template is a separate HTML element, so its apostrophes join no run outside it."""
    return strip_quote_markup(text).replace("'", "&#39;") if "'" in text else text


def _render_tag(tag: re.Match[str]) -> str:
    return " " if tag[1] else f"\n\n{_PREFIXED * 2}" if tag[2] else ""


def _decode_entities(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda entity: strip_invisible_characters(html.unescape(entity[0])), text)
    return text.replace(_REMOVED, "").replace(_PREFIXED, "")


def _group_lines(text: str) -> Iterator[Block]:
    """Join consecutive lines of one kind into a block."""
    lines: list[str] = []
    current: BlockKind | None = None
    for kind, line in _classify_lines(text):
        if current and kind != current:
            yield Block(current, ("\n" if current == "list_or_table" else " ").join(lines))
            lines = []
        current = None if kind == "heading" else kind
        if kind == "heading" and (heading := parse_heading(line)):
            yield heading
        elif current:
            lines.append(line)


def _classify_lines(text: str) -> Iterator[tuple[BlockKind | None, str]]:
    tables = 0
    for line in [*text.split("\n"), ""]:
        start = line.lstrip(f" \t:{_REMOVED}{_PREFIXED}")[:2]
        if start == "{|":
            tables += 1
        bare = line.rstrip(f" \t{_REMOVED}")
        if line.startswith("=") and parse_heading(bare):
            # A table is often closed by a template, so a heading ends any open table.
            tables = 0
            yield "heading", bare
        elif not bare:
            if _REMOVED not in line:
                yield None, ""
        elif tables or start[:1] in ("|", "!"):
            tables -= start == "|}" and tables > 0
            yield "list_or_table", line
        elif line[0] in "*#;":
            yield "list_or_table", line
        elif _NO_TEXT.fullmatch(line) or line.startswith("----"):
            yield None, ""
        elif line[0] in (":", " ", _SET_OFF) or bare.rstrip(".,") == FORMULA:
            yield "set_off", line.replace(_SET_OFF, "")
        else:
            yield "paragraph", _LINKS_AFTER_END.sub("", bare) if bare.endswith(_PREFIXED) else line
