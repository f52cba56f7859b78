"""Information-seeking questions, as in TyDi QA (Clark et al., 2020): the author never sees the answer."""

from eranos_rules.kinds.natural.ask import AskStage, RetrieveStage
from eranos_rules.kinds.natural.item import NaturalErrorCode, NaturalItem
from eranos_rules.kinds.natural.label import LabelStage
from eranos_rules.kinds.natural.review import NaturalOverride, NaturalReviewStage
from eranos_rules.kinds.natural.settings import NaturalSettings
from eranos_rules.workflow.stage import Kind

KIND = Kind(
    "natural",
    NaturalSettings,
    NaturalItem,
    (AskStage, RetrieveStage, LabelStage, NaturalReviewStage),
    override=NaturalOverride,
    error_code=NaturalErrorCode,
)
