"""The registry of kinds. Only a kind's own modules and the registries name it."""

from typing import Any, get_args

from eranos_rules.errors import ErrorCode
from eranos_rules.kinds import bws, judge, natural, qa, spans
from eranos_rules.workflow.stage import Kind

_ALL: list[Kind[Any, Any]] = [qa.KIND, natural.KIND, judge.KIND, bws.KIND, spans.KIND]
KINDS = {kind.name: kind for kind in _ALL}
ERROR_CODES: list[str] = sorted(
    {*get_args(ErrorCode), *(code for kind in _ALL for code in get_args(kind.error_code))}
)
