"""Conversion between Python values and Firestore's protocol buffers.

It uses the raw messages: the client library's wrappers are several times slower, and would dominate an
import.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any


def encode_fields(data: Mapping[str, Any], fields: Any) -> None:
    for name, value in data.items():
        _encode_value(value, fields[name])


def decode_fields(fields: Any) -> dict[str, Any]:
    return {name: _decode_value(fields[name]) for name in fields}


def _encode_value(value: Any, target: Any) -> None:
    if isinstance(value, str):
        target.string_value = value
    elif isinstance(value, bool):
        target.boolean_value = value
    elif isinstance(value, int):
        target.integer_value = value
    elif isinstance(value, list):
        target.array_value.SetInParent()
        for element in value:
            _encode_value(element, target.array_value.values.add())
    elif isinstance(value, dict):
        target.map_value.SetInParent()
        encode_fields(value, target.map_value.fields)
    elif isinstance(value, datetime):
        target.timestamp_value.FromDatetime(value)
    elif isinstance(value, float):
        target.double_value = value
    elif value is None:
        target.null_value = 0
    else:
        target.CopyFrom(value)


def _decode_value(value: Any) -> Any:
    match value.WhichOneof("value_type"):
        case "string_value":
            return value.string_value
        case "map_value":
            return decode_fields(value.map_value.fields)
        case "array_value":
            return [_decode_value(element) for element in value.array_value.values]
        case "integer_value" | "boolean_value" | "double_value" as kind:
            return getattr(value, kind)
        case "timestamp_value":
            return value.timestamp_value.ToDatetime(UTC)
        case "null_value":
            return None
    # Pass through a type that Eranos never writes, such as a geopoint added in the console.
    return value
