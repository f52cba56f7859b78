"""SQL and XML dumps laid out as Wikimedia's are."""

import gzip
import itertools
from xml.sax.saxutils import escape

COLUMNS = {
    "page": ["page_id", "page_namespace", "page_title", "page_is_redirect", "page_random", "page_lang"],
    "pagelinks": ["pl_from", "pl_from_namespace", "pl_target_id"],
    "linktarget": ["lt_id", "lt_namespace", "lt_title"],
    "redirect": ["rd_from", "rd_namespace", "rd_title", "rd_interwiki", "rd_fragment"],
}
_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": "\\0", "\x1a": "\\Z"}
)


def format_literal(value):
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    return "NULL" if value is None else str(value)


def format_header(table, columns, database="elwiki"):
    definitions = "".join(f"  `{name}` varbinary(255) NOT NULL DEFAULT '',\n" for name in columns)
    return (
        "/*M!999999\\- enable the sandbox mode */ \n-- MariaDB dump 10.19\n--\n"
        f"-- Host: localhost    Database: {database}\n\nDROP TABLE IF EXISTS `{table}`;\n"
        f"CREATE TABLE `{table}` (\n{definitions}  PRIMARY KEY (`{columns[0]}`)\n) ENGINE=InnoDB;\n\n"
        f"/*!40000 ALTER TABLE `{table}` DISABLE KEYS */;\n"
    )


def format_footer(table, day="2026-01-01"):
    return f"/*!40000 ALTER TABLE `{table}` ENABLE KEYS */;\n\n-- Dump completed on {day} 13:22:14\n"


def iter_statements(table, rows, rows_per_statement=500, line_a_row=False):
    """From rows that are already SQL."""
    for batch in itertools.batched(rows, rows_per_statement, strict=False):
        values = "\n" + ",\n".join(batch) if line_a_row else " " + ",".join(batch)
        yield f"INSERT INTO `{table}` VALUES{values};\n"


def format_dump(table, rows, columns=None, *, database="elwiki", day="2026-01-01", **layout):
    columns = columns or COLUMNS[table]
    values = (f"({','.join(map(format_literal, row))})" for row in rows)
    return "".join(
        [
            format_header(table, columns, database),
            *iter_statements(table, values, **layout),
            format_footer(table, day),
        ]
    )


def write_dump(directory, table, text, stem="elwiki-20260101"):
    directory.mkdir(exist_ok=True)
    path = directory / f"{stem}-{table}.sql.gz"
    path.write_bytes(gzip.compress(text.encode(), 1))
    return path


def format_page(title, *texts, namespace=0, extra=""):
    revisions = "".join(
        f"<revision><id>{number}</id><contributor><id>9</id></contributor><text>{escape(text)}</text></revision>"
        for number, text in enumerate(texts, 100)
    )
    return f"<page><title>{title}</title><ns>{namespace}</ns><id>1</id>{extra}{revisions}</page>"


def format_xml_dump(*pages):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{"".join(pages)}</mediawiki>'.encode()
    )
