"""The annotations in the exports of Label Studio, Argilla, doccano and Prodigy, by annotator."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from eranos.formats.options import TEXT_COLUMNS, ReadOptions
from eranos.formats.passages import report_row_errors
from eranos.formats.records import RECORD_SUFFIXES
from eranos.formats.tables import Row, parse_list_cell
from eranos_rules.hashing import hash_content
from eranos_rules.models.annotator import IMPORTED_PREFIX

_LABEL_STUDIO_FIELDS = ("annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")
_JSON_RESULTS = ('[{"', '{"choices"')
_ARGILLA_FIELDS = ("status", "server_id", "responses", "suggestions", "vectors", "metadata")
_PRODIGY_FIELDS = (
    "answer", "accept", "options", "config", "meta", "_input_hash", "_task_hash", "_view_id", "_timestamp",
    "_annotator_id", "_session_id", "_is_binary",
)  # fmt: skip

_STRUCTURE_ERRORS = (AttributeError, KeyError, TypeError, ValueError)

_Cells = dict[str, Any]


@dataclass
class Version:
    """One annotator's annotation of one text."""

    annotator: str
    spans: list[Any] = field(default_factory=list)
    labels: dict[str, list[str]] = field(default_factory=dict)
    """By the name of the question in the tool. It has every question of the file, answered or not."""
    is_span_task: bool = False
    """Whether the record itself shows that the annotator was asked for spans, even if it has none."""

    @property
    def annotator_id(self) -> str:
        """The name in the file may be an e-mail address, so only its hash is stored."""
        return f"{IMPORTED_PREFIX}{hash_content(self.annotator, length=10)}"

    def add_value(self, question: str, value: Any) -> None:
        """`value` is a label, a list of labels, or a list of spans."""
        for element in value if isinstance(value, list) else [value]:
            if isinstance(element, list) or (
                isinstance(element, dict) and {"start", "start_offset"} & element.keys()
            ):
                self.spans.append(element)
            else:
                labels = (
                    element.get("choices", [element.get("rating", element)])
                    if isinstance(element, dict)
                    else [element]
                )
                self.labels.setdefault(question, []).extend(map(str, labels))


_VERSIONS = TypeAdapter(list[Version], config={"defer_build": True})


def convert_tool_rows(
    path: Path,
    rows: Iterable[Row],
    options: ReadOptions,
    discarded: Counter[str],
    questions: Collection[str] = (),
) -> Iterator[Row]:
    """Give each record of a tool's export the column `versions`. Other rows are unchanged.

    Several records of one text become one row. `discarded` counts, by description, what is not converted.
    Label Studio's JSON-MIN does not mark its choices, so they are in the columns `label` and `questions`.
    """
    merged_rows: dict[tuple[str, ...], Row] = {}
    unanswered: dict[str, list[str]] = {}
    is_table = options.get_suffix(path) not in RECORD_SUFFIXES
    for row in rows:
        parser = _find_parser(row.cells)
        # Prodigy writes JSON Lines, so in a table `answer` is an ordinary column.
        if not parser or (is_table and parser is _parse_prodigy):
            yield row
            continue
        cells = dict(row.cells)
        try:
            versions = list(parser(cells, discarded))
            for name in ("label", *questions) if parser is _parse_label_studio_min else ():
                versions[0].add_value(name, cells.pop(name, []))
        except _STRUCTURE_ERRORS:
            options.invalid_rows.add(
                path, *row, f"the annotations do not have the structure of an export from {parser.__doc__}."
            )
            continue
        # Without an id, any text may distinguish two records, such as the hypotheses of one premise.
        key_columns = (
            ("id", "task", *TEXT_COLUMNS)
            if "id" in cells
            else sorted({"task", *(name for name, cell in cells.items() if isinstance(cell, str))})
        )
        key = tuple(map(row.get_text, key_columns))
        by_annotator = merged_rows.setdefault(key, Row(row.location, cells | {"versions": {}})).cells[
            "versions"
        ]
        for version in versions:
            discarded["annotations superseded by a later one from the same annotator"] += (
                version.annotator in by_annotator
            )
            by_annotator[version.annotator] = version
            unanswered |= {question: [] for question in version.labels}
    for location, cells in merged_rows.values():
        records = [
            asdict(version) | {"labels": unanswered | version.labels}
            for version in cells["versions"].values()
        ]
        yield Row(location, cells | {"versions": records})


def has_annotations(row: Row) -> bool:
    """Return whether `row`, before conversion, has spans or a tool's labels."""
    if not (parser := _find_parser(row.cells)):
        values = map(row.cells.get, ("spans", "entities", "ents", "ner_tags", "label"))
        return any(isinstance(value, list) and value for value in values)
    try:
        versions = parser(dict(row.cells), Counter())
        return parser is _parse_label_studio_min or any(
            version.spans or version.labels for version in versions
        )
    except _STRUCTURE_ERRORS:
        return True


def parse_versions(row: Row) -> list[Version] | None:
    """Return the `versions` of `row`, or None if it has no such list."""
    if not isinstance(versions := row.cells.get("versions"), list):
        return None
    with report_row_errors(row.location):
        return _VERSIONS.validate_python(versions)


def describe_discarded(discarded: Counter[str]) -> list[str]:
    return [f"{description} ({count:,})" for description, count in discarded.items() if count]


def _find_parser(cells: _Cells) -> Callable[[_Cells, Counter[str]], Iterator[Version]] | None:
    if "label_studio" in cells:
        return _parse_label_studio
    if "annotation_id" in cells and "annotator" in cells:
        return _parse_label_studio_min
    if isinstance(cells.get("responses"), dict) or ".responses.users" in "".join(cells):
        return _parse_argilla
    if cells.get("answer") in ("accept", "reject", "ignore"):
        return _parse_prodigy
    has_classes = (
        isinstance(cells.get("comments"), list)
        and isinstance(cells.get("label"), list)
        and str in map(type, cells["label"])
    )
    return _parse_doccano if has_classes or "doccano_annotator" in cells else None


def _parse_label_studio(cells: _Cells, discarded: Counter[str]) -> Iterator[Version]:
    """Label Studio"""
    task = cells.pop("label_studio")
    discarded.update({"predictions": len(task["predictions"]), "drafts": len(task["drafts"])})
    for annotation in task["annotations"]:
        if (
            annotation.get("was_cancelled")
            or annotation.get("skipped")
            or annotation.get("last_action") == "rejected"
        ):
            discarded["cancelled or rejected annotations"] += 1
            continue
        author = annotation.get("completed_by")
        version = Version(str(author["id"] if isinstance(author, dict) else author))
        for result in annotation["result"]:
            if result["type"] not in ("labels", "choices", "rating"):
                discarded[f"results of the type {result['type']}"] += 1
            elif result["type"] != "labels" and "start" in result["value"]:
                discarded["choices and ratings of single spans"] += 1
            else:
                version.add_value(result["from_name"], result["value"])
        yield version


def _parse_label_studio_min(cells: _Cells, _: Counter[str]) -> Iterator[Version]:
    """Label Studio JSON-MIN"""
    version = Version(str(cells["annotator"]))
    _drop_fields(cells, _LABEL_STUDIO_FIELDS)
    for name, cell in list(cells.items()):
        # The CSV export has the same columns, with lists as JSON.
        value = parse_list_cell(cell) if isinstance(cell, str) and cell.startswith(_JSON_RESULTS) else cell
        first = value[0] if isinstance(value, list) and value else value
        if isinstance(first, dict) and first.keys() & {"labels", "choices", "rating"}:
            version.add_value(name, value)
            del cells[name]
    yield version


def _parse_argilla(cells: _Cells, discarded: Counter[str]) -> Iterator[Version]:
    """Argilla"""
    # The nested form has no status for a response, so only a completed record's responses are submitted.
    record_status = "submitted" if cells.get("status") == "completed" else "possibly draft"
    responses = [
        (question, response["user_id"], response["value"], response.get("status", record_status))
        for question, entries in cells.get("responses", {}).items()
        for response in entries
    ]
    discarded["suggestions"] += len(cells.get("suggestions", ())) + sum(
        name.endswith(".suggestion") for name in cells
    )
    for question in [name.removesuffix(".responses") for name in cells if name.endswith(".responses")]:
        users, values = cells[f"{question}.responses.users"], cells[f"{question}.responses"]
        statuses = cells.get(f"{question}.responses.status") or [record_status] * len(users)
        responses += zip([question] * len(users), users, values, statuses, strict=True)
    _drop_fields(
        cells,
        [
            *_ARGILLA_FIELDS,
            *(name for name in cells if ".responses" in name or ".suggestion" in name),
            "_server_id",
        ],
    )
    versions: dict[str, Version] = {}
    for question, user, value, status in responses:
        if status == "submitted":
            versions.setdefault(user, Version(str(user))).add_value(question, value)
        else:
            discarded[f"{status} responses"] += 1
    yield from versions.values()


def _parse_prodigy(cells: _Cells, discarded: Counter[str]) -> Iterator[Version]:
    """Prodigy"""
    answer, is_binary = cells["answer"], cells.get("_is_binary") and "spans" in cells
    version = Version(str(cells.get("_annotator_id") or cells.get("_session_id") or ""))
    version.add_value("spans", parse_list_cell(cells.pop("spans", [])))
    version.add_value("label", cells.pop("label", cells.get("accept", [])))
    version.is_span_task = not version.labels and "options" not in cells
    _drop_fields(cells, _PRODIGY_FIELDS)
    if is_binary:
        discarded["binary decisions on single spans"] += 1
    elif answer == "accept":
        yield version
    else:
        discarded[f'rows whose answer is "{answer}"'] += 1


def _parse_doccano(cells: _Cells, discarded: Counter[str]) -> Iterator[Version]:
    """doccano"""
    version = Version(cells.pop("doccano_annotator", ""))
    for name in ("label", "labels", "entities", "cats"):
        version.add_value("label", cells.pop(name, []))
    discarded["relations"] += len(cells.pop("relations", ()))
    discarded["comments"] += len(cells.pop("comments", ()))
    # Each annotator's file lists every text, including those that they have not seen.
    if version.spans or version.labels:
        yield version
    else:
        discarded["empty annotations"] += 1


def _drop_fields(cells: _Cells, names: Iterable[str]) -> None:
    for name in names:
        cells.pop(name, None)
