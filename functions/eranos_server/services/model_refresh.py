"""Refitting a campaign's model outside the annotators' requests.

A request only creates the document `refreshes/CAMPAIGN`. That triggers the function `refresh`, which deletes
the document when it finishes. The document therefore acts as a lock: one refresh runs at a time.
"""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from eranos_rules.models.estimates import Estimates, is_refresh_due
from eranos_server.services.bulk_updates import edit_items
from eranos_server.services.statistics import update_stats
from eranos_server.storage.batch_writer import write_documents
from eranos_server.storage.campaigns import StoredCampaign, read_campaign
from eranos_server.storage.documents import dump_document, parse_documents
from eranos_server.storage.paths import get_refresh_request_path
from eranos_server.storage.store import DocumentStore, StoreError, run_with_retry

REFRESH_TIMEOUT = timedelta(seconds=540)
"""The maximum that Cloud Functions allows.

A failed refresh is not retried, so it is requested again after this.
"""


def request_refresh_if_due(store: DocumentStore, campaign: StoredCampaign) -> None:
    """Ignore storage errors, which must not fail the annotator's request."""
    with suppress(StoreError):
        if campaign.workflow.model_stage and _is_due(store, campaign):
            (request,), batch, now = (
                store.get(get_refresh_request_path(campaign.id)),
                store.create_batch(),
                datetime.now(UTC),
            )
            if request.data is None:
                batch.put(request, {"asked": now})
            elif "asked" not in request.data or now - request.data["asked"] > REFRESH_TIMEOUT:
                batch.delete(request)
            store.commit(batch)


def handle_refresh_request(store: DocumentStore, campaign_id: str) -> None:
    """Check again that a refresh is due: an event may be repeated, or come from a stale cache."""
    campaign = run_with_retry(lambda: read_campaign(store, campaign_id))
    if run_with_retry(lambda: _is_due(store, campaign)):
        refresh_model(store, campaign)
    write_documents(store, [(get_refresh_request_path(campaign_id), None)])


def refresh_model(store: DocumentStore, campaign: StoredCampaign) -> None:
    """Fit the model to all responses, and close or reopen the items whose decision changes."""
    if not (stage := campaign.workflow.model_stage):
        return
    response_count = run_with_retry(lambda: _count_responses(store, campaign))
    training_items = parse_documents(campaign.item_model, campaign.scan_items(store, "is:telling"))
    items = {document.id: item for document, item in training_items}
    estimates = Estimates(responses=response_count, content=stage.fit_model(list(items.values())))
    campaign.merge_fields(store, {"estimates": dump_document(estimates)})

    fitted_stage = type(stage)(stage.settings, estimates.content)
    changed_ids = [item_id for item_id, item in items.items() if fitted_stage.update_decision(item)]
    edit_items(store, campaign, changed_ids, lambda _, item: fitted_stage.update_decision(item))
    update_stats(store, campaign.id)


def _is_due(store: DocumentStore, campaign: StoredCampaign) -> bool:
    return is_refresh_due(
        _count_responses(store, campaign), (campaign.fields.estimates or Estimates()).responses
    )


def _count_responses(store: DocumentStore, campaign: StoredCampaign) -> int:
    return store.aggregate(campaign.annotators_path, "counts.responses")
