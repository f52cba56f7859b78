"""Loading a campaign for a request, and an admin's changes to its state, stages and annotators."""

from functools import partial
from threading import Lock

from cachetools import TTLCache, cached

from eranos_rules.errors import ApiError, validate_version
from eranos_rules.models.annotator import Annotator
from eranos_rules.models.campaign import CampaignState
from eranos_rules.models.item import Item
from eranos_server.services.admin_results import SetAsideResult
from eranos_server.services.bulk_updates import edit_items, set_aside_batch
from eranos_server.services.dashboard import Team, read_team
from eranos_server.services.staffing import find_stuck_items
from eranos_server.services.statistics import update_stats
from eranos_server.storage.attachments import read_attachment
from eranos_server.storage.campaigns import CAMPAIGN_CACHE_SECONDS, StoredCampaign, read_campaign
from eranos_server.storage.documents import dump_document, parse_document, parse_documents
from eranos_server.storage.store import DocumentStore, retry_operation, run_with_retry


def load_campaign(store: DocumentStore, campaign_id: str) -> StoredCampaign:
    """Read a campaign, with a workflow that can validate responses against its attachments."""
    campaign = run_with_retry(lambda: read_campaign(store, campaign_id))
    campaign.workflow.set_attachment_reader(partial(read_attachment, store, campaign.path))
    return campaign


get_cached_campaign = cached(TTLCache(100, CAMPAIGN_CACHE_SECONDS), lock=Lock())(load_campaign)


@retry_operation
def set_state(
    store: DocumentStore, campaign_id: str, state: CampaignState, expected_version: str | None
) -> None:
    campaign, batch = read_campaign(store, campaign_id), store.create_batch()
    validate_version(expected_version, campaign.fields.state)
    batch.merge(campaign.path, {"state": state}, precondition=campaign.document)
    store.commit(batch)
    # Other instances see the change when their cache expires.
    get_cached_campaign.cache_clear()


@retry_operation
def resume_annotator(
    store: DocumentStore, campaign: StoredCampaign, annotator_id: str, expected_version: str | None
) -> None:
    """Unblock an annotator who is paused, has failed the quiz, or awaits approval."""
    (document,) = store.get(campaign.get_annotator_path(annotator_id))
    if document.data is None:
        raise ApiError("not_found", "There is no such annotator in this campaign.")
    annotator, batch = parse_document(Annotator, document), store.create_batch()
    validate_version(expected_version, annotator.compute_block_version())
    annotator.reset_gold_score()
    batch.put(document, dump_document(annotator))
    store.commit(batch)


def set_aside_annotator(store: DocumentStore, campaign: StoredCampaign, annotator_id: str) -> SetAsideResult:
    """Remove one batch of the annotator's responses from the dataset, and reopen their items."""
    if not (item_count := set_aside_batch(store, campaign, annotator_id)):
        update_stats(store, campaign.id)
    return SetAsideResult(items=item_count)


def close_stage(store: DocumentStore, campaign: StoredCampaign, stage: str, *, all_items: bool) -> int:
    """Close `stage` on the items that the team cannot finish, or on `all_items`. Return their count."""
    _validate_stage(campaign, stage)
    team = Team({}, {}) if all_items else read_team(store, campaign)
    item_ids = find_stuck_items(store, campaign, team).get(stage, [])
    edit_items(store, campaign, item_ids, lambda _, item: campaign.workflow.close_stage(item, stage))
    update_stats(store, campaign.id)
    return len(item_ids)


def reopen_stage(store: DocumentStore, campaign: StoredCampaign, stage: str) -> int:
    """Undo `close_stage` on every item, and return their count."""

    def reopen_item(_: str, item: Item) -> None:
        item.work.closed = [name for name in item.work.closed if name != stage]

    _validate_stage(campaign, stage)
    items = parse_documents(campaign.item_model, campaign.scan_stored_items(store, "is:closed"))
    item_ids = [document.id for document, item in items if stage in item.work.closed]
    edit_items(store, campaign, item_ids, reopen_item)
    update_stats(store, campaign.id)
    return len(item_ids)


def _validate_stage(campaign: StoredCampaign, stage: str) -> None:
    if stage not in (stages := campaign.workflow.stages):
        raise ApiError(
            "invalid_request", f"There is no stage {stage!r}. The stages are: {', '.join(stages)}."
        )
