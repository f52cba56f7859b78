"""Reading a system's answers by question id: SQuAD's JSON object, or a table."""

import json
from collections.abc import Iterator
from pathlib import Path

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.formats.records import JSON_SUFFIXES
from eranos.formats.tables import read_table
from eranos.formats.text import read_text

_ANSWER_COLUMNS = ("prediction_text", "prediction", "answer")
_FORMAT_HINT = 'Predictions are {"ID": "answer", ...}, or a table with the columns id and prediction_text.'


def read_predictions(path: Path, options: ReadOptions) -> dict[str, str]:
    predictions: dict[str, str] = {}
    for location, question_id, answer in _iter_predictions(path, options):
        if not isinstance(answer, str):
            raise CommandError(f"{location}: the prediction for {question_id!r} is not text. {_FORMAT_HINT}")
        if predictions.setdefault(question_id, answer) != answer:
            raise CommandError(f"{location}: {question_id!r} has two different predictions.")
    if not predictions:
        raise CommandError(f"{path} has no predictions. {_FORMAT_HINT}")
    return predictions


def _iter_predictions(path: Path, options: ReadOptions) -> Iterator[tuple[str, str, object]]:
    if options.get_suffix(path) in JSON_SUFFIXES and (pairs := _read_json_object(path, options)) is not None:
        yield from ((str(path), question_id, answer) for question_id, answer in pairs)
        return
    # `read_table` omits empty cells, which here predict that there is no answer.
    has_answer = False
    for location, cells in read_table(path, ("id",), options):
        if "id" not in cells:
            raise CommandError(f"{location}: the row has no id. {_FORMAT_HINT}")
        column = next((name for name in _ANSWER_COLUMNS if name in cells), None)
        has_answer |= column is not None
        answer = cells[column] if column else ""
        yield location, str(cells["id"]).strip(), str(answer) if type(answer) is int else answer
    if not has_answer:
        raise CommandError(f"{path} has no predictions. {_FORMAT_HINT}")


def _read_json_object(path: Path, options: ReadOptions) -> list[tuple[str, object]] | None:
    """Return the pairs of the official format, duplicates included, or None for a file of records."""
    text = read_text(path, options.encoding).strip()
    if not text.startswith("{"):
        return None
    try:
        # Keep numbers as written, since they are scored as text.
        decoder = json.JSONDecoder(object_pairs_hook=list, parse_int=str, parse_float=str)
        pairs: list[tuple[str, object]] = decoder.raw_decode(text)[0]
        if any(name.casefold() in ("id", "data") for name, _ in pairs):
            return None
        decoder.decode(text)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path} is invalid or truncated JSON: {error}. {_FORMAT_HINT}") from None
    return pairs
