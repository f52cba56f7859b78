"""Crowd judgements: several annotators answer closed questions, and a reviewer decides uncertain items."""

from eranos_rules.kinds.judge.item import JudgeErrorCode, JudgeItem
from eranos_rules.kinds.judge.judge import JudgeStage
from eranos_rules.kinds.judge.review import JudgeOverride, JudgeReviewStage
from eranos_rules.kinds.judge.settings import JudgeSettings
from eranos_rules.workflow.stage import Kind

KIND = Kind(
    "judge",
    JudgeSettings,
    JudgeItem,
    (JudgeStage, JudgeReviewStage),
    override=JudgeOverride,
    error_code=JudgeErrorCode,
    prefetch_count=6,
)
