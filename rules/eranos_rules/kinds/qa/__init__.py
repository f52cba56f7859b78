"""Extractive question answering: questions on a paragraph are written, answered again, and reviewed."""

from eranos_rules.kinds.qa.answer import AnswerStage
from eranos_rules.kinds.qa.item import Article, Paragraph, QaErrorCode
from eranos_rules.kinds.qa.review import QaOverride, QaReviewStage
from eranos_rules.kinds.qa.settings import QaSettings
from eranos_rules.kinds.qa.write import WriteStage
from eranos_rules.workflow.stage import Kind

KIND = Kind(
    "qa",
    QaSettings,
    Paragraph,
    (WriteStage, AnswerStage, QaReviewStage),
    override=QaOverride,
    error_code=QaErrorCode,
    parent=Article,
)
