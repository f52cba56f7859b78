"""The texts and judgements of a `bws` campaign, without gold or excluded tuples."""

from collections.abc import Mapping
from dataclasses import dataclass

from eranos.errors import CommandError
from eranos.exports.annotator_codes import get_annotator_code
from eranos.exports.exclusions import ExclusionCounts
from eranos.formats.bws_judgements import Judgements, build_judgements
from eranos.formats.hashed_columns import HashedColumn
from eranos_rules.kinds.bws.item import BwsItem, TupleText
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.store import DocumentStore

_EXCLUSION_REASONS = {
    "unjudged": ("text", "with no judgements yet"),
    "ruled_out": ("tuple", "that an admin excluded"),
}


@dataclass(frozen=True)
class BwsResults:
    tuples: dict[str, BwsItem]
    texts: list[TupleText]
    """The judged texts, in the order of `judgements.items`."""
    judgements: Judgements
    exclusions: ExclusionCounts


def read_results(store: DocumentStore, campaign: StoredCampaign) -> BwsResults:
    tuples, texts, exclusions = {}, {}, ExclusionCounts(_EXCLUSION_REASONS)
    documents = campaign.scan_items(store, fields=("texts", "judgements", "gold", "left_out"))
    for item_id, item in exclusions.parse_documents(BwsItem, documents):
        if item.is_excluded:
            exclusions.add("ruled_out")
        elif not item.gold:
            tuples[item_id] = item
            texts.update({text.id: text for text in item.texts})
    tuples = dict(sorted(tuples.items()))
    rows = [
        (item_id, item.texts, judgement) for item_id, item in tuples.items() for judgement in item.judgements
    ]
    if not rows:
        raise CommandError(f"{campaign.id} has no judgements yet, so there are no scores.")

    def reject_rows(reasons: Mapping[int, str]) -> None:
        raise CommandError(f"{campaign.get_item_path(rows[min(reasons)][0])}: {reasons[min(reasons)]}")

    width = max(len(item.texts) for item in tuples.values())
    judgements = build_judgements(
        members=[
            HashedColumn([shown[n].id if n < len(shown) else "" for _, shown, _ in rows])
            for n in range(width)
        ],
        best=HashedColumn([shown[judgement.best].id for _, shown, judgement in rows]),
        worst=HashedColumn([shown[judgement.worst].id for _, shown, judgement in rows]),
        annotator_column=HashedColumn(
            [get_annotator_code(campaign.id, judgement.annotator_id) for _, _, judgement in rows]
        ),
        reject_rows=reject_rows,
    )
    exclusions.add("unjudged", len(texts) - len(judgements.items))
    return BwsResults(tuples, [texts[text_id] for text_id in judgements.items], judgements, exclusions)
