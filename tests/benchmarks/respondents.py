"""The bytes that a claim reads, after 100 and after 10,000 people have responded to one shared item.

The respondents have profiles but no Auth accounts. In this process, each is leased the item without
a search of the
queue, and submits. The measured claims are by newcomers, over HTTP.
"""

import json
import os
import statistics
import tempfile
import time
from datetime import UTC, datetime
from unittest.mock import patch

from eranos.backends.connection import open_store
from eranos.project.directory import Project
from eranos_rules.models.user import User
from eranos_server.services.annotator_transaction import AnnotatorTransaction
from eranos_server.services.authenticated_user import AuthenticatedUser
from eranos_server.services.tasks import TaskService
from eranos_server.storage.batch_writer import write_documents
from eranos_server.storage.campaigns import read_campaign
from eranos_server.storage.documents import dump_document
from tests.harness import bws, judge
from tests.harness.admin import edit_item
from tests.harness.campaigns import get_item_id
from tests.harness.function import run_function
from tests.harness.served import NO_SAVES, serve_project

RESPONDENT_COUNTS = (100, 10_000)
MEASURED_CLAIM_COUNT = 9


def create_gold_campaign(served):
    """Return the campaign, the shared item's id and a responder. Gold needs a real item to replace."""
    campaign = judge.create_judge_campaign(
        served, judge.make_items([1]) + judge.make_gold_items([1000]), gold_share=0.5, caps={"judge": 1}
    )
    (path,) = (path for path, document in campaign.read_documents().items() if "gold" in document)
    return campaign, path.rpartition("/")[2], judge.create_judge_responder()


def create_everyone_campaign(served):
    campaign = bws.create_bws_campaign(
        served, bws.make_texts(range(4)), annotators="everyone", caps={"compare": 1}
    )
    item_id, *other_ids = (path.rpartition("/")[2] for path in campaign.read_documents() if "/items/" in path)
    for other_id in other_ids:
        edit_item(campaign, served.sign_up(role="admin"), other_id, "close")
    return campaign, item_id, bws.create_bws_responder(noise=1)


def add_respondent(store, campaign, item_id, respond, number):
    uid, stage = f"u{number}", campaign.workflow.gold_stage.name
    user = User(email=f"{uid}@uoa.gr", pseudonym=f"p{number:09}", consent=datetime.now(UTC))
    write_documents(store, [(f"users/{uid}", dump_document(user))])
    authenticated_user = AuthenticatedUser(uid, user.email)
    transaction = AnnotatorTransaction(store, campaign, authenticated_user, item_id)
    task = transaction.assigner._lease_task(item_id, stage, skipped=False)
    transaction.annotator.tasks.append(task)
    transaction.commit()
    result = TaskService(store, campaign, authenticated_user).submit(task.id, json.dumps(respond(task.view)))
    assert result.outcome == "counted"


def measure_claim_bytes(campaign, function, item_id):
    """Return the median over the claims that were given the shared item."""
    byte_counts = []
    while len(byte_counts) < MEASURED_CLAIM_COUNT:
        person = function.connect_user(campaign.served.sign_up())
        with function.measure_costs() as costs:
            (task,) = campaign.claim(person)
        person.post(f"{campaign.api}/release", json={"tasks": [task["id"]]})
        if get_item_id(task) == item_id:
            byte_counts.append(costs["bytes_read"])
    return statistics.median(byte_counts)


def run():
    for name, create_campaign in [("gold", create_gold_campaign), ("everyone", create_everyone_campaign)]:
        with (
            tempfile.TemporaryDirectory() as directory,
            serve_project(directory, env=NO_SAVES) as served,
            run_function(served) as function,
            patch.dict(os.environ),
            open_store(Project(served.directory)) as store,
        ):
            campaign, item_id, respond = create_campaign(served)
            stored_campaign = read_campaign(store, campaign.name)
            respondent_count, byte_counts = 0, []
            for count in RESPONDENT_COUNTS:
                for number in range(respondent_count, count):
                    add_respondent(store, stored_campaign, item_id, respond, number)
                respondent_count = count
                byte_counts.append(measure_claim_bytes(campaign, function, item_id))
                print(
                    f"{name}, {count:,} respondents: a claim reads {byte_counts[-1]:,.0f} bytes", flush=True
                )
            start = time.perf_counter()
            campaign.run("check")
            ratio, seconds = byte_counts[1] / byte_counts[0], time.perf_counter() - start
            print(f"{name}: {ratio:.2f} times; `check` is clean, in {seconds:.1f} s", flush=True)
