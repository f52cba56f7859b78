"""The routes of an annotator's tasks."""

from eranos_rules.models.attachment import Attachment
from eranos_server.api.request_context import RequestContext
from eranos_server.api.schemas import ClaimRequest, ReleaseRequest, ReportRequest
from eranos_server.services.results import TasksResponse
from eranos_server.services.tasks import TaskService


def claim_tasks(request: RequestContext) -> TasksResponse:
    """Renew the user's leases, lease more tasks if they hold too few, and return their tasks.

    In a paused campaign it renews the leases, and then returns the error `campaign_not_open`.
    """
    body = request.parse_body(ClaimRequest)
    return _create_service(request).claim(
        sets_stage="stage" in body.model_fields_set, stage=body.stage, past_target=body.past_target
    )


def release_tasks(request: RequestContext) -> TasksResponse:
    """Free tasks that the user has not begun. Their next claim leases the first again, if it is free."""
    return _create_service(request).release(request.parse_body(ReleaseRequest).tasks)


def submit_response(request: RequestContext) -> TasksResponse:
    """Submit the response to a task."""
    return _create_service(request).submit(request.arguments["id"], request.body)


def amend_response(request: RequestContext) -> TasksResponse:
    """Replace the user's response to a task, unless the item's next stage has been leased."""
    return _create_service(request).amend(request.arguments["id"], request.body)


def skip_task(request: RequestContext) -> TasksResponse:
    """Free a task at once. The user gets it again only if no other task is left."""
    return _create_service(request).skip(request.arguments["id"])


def report_task(request: RequestContext) -> TasksResponse:
    """Free a task permanently, and report a problem with its item to the admin."""
    return _create_service(request).report(request.arguments["id"], request.parse_body(ReportRequest).reason)


def get_attachment(request: RequestContext) -> Attachment:
    """Get the long text of a task that was issued to the user, if its stage shows it."""
    return _create_service(request).read_attachment(request.arguments["id"])


def _create_service(request: RequestContext) -> TaskService:
    return TaskService(request.store, request.campaign, request.user)
