"""Entities, links and keywords: annotators mark a text independently, and a reviewer resolves disputes."""

from eranos_rules.kinds.spans.item import SpansErrorCode, SpansItem
from eranos_rules.kinds.spans.mark import MarkStage
from eranos_rules.kinds.spans.review import SpansOverride, SpansReviewStage
from eranos_rules.kinds.spans.settings import SpansSettings
from eranos_rules.workflow.stage import Kind

KIND = Kind(
    "spans",
    SpansSettings,
    SpansItem,
    (MarkStage, SpansReviewStage),
    override=SpansOverride,
    error_code=SpansErrorCode,
)
