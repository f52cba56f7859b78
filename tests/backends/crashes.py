"""Scenarios that kill a served project or fill its disk, and then verify every acknowledged change."""

import itertools
import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.harness.campaigns import WRITE_ONLY, Campaign, get_item_id, make_passages
from tests.harness.people import expect_success
from tests.harness.served import serve_project, wait_until

KILL_TARGETS = ["all", "serve", "node", "java"]
PASSWORD = "Password-1"


def list_processes(served):
    parent = psutil.Process(served.process.pid)
    return [parent, *parent.children(recursive=True)]


def kill_processes(served, target):
    """Send SIGKILL to `target`, one of KILL_TARGETS, and wait until `eranos serve` has ended."""
    processes = list_processes(served)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            name = "serve" if process.pid == served.process.pid else Path(process.exe()).name
            if target in ("all", name):
                process.kill()
    served.process.wait(60)
    wait_until(lambda: not any(map(is_alive, processes)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Annotator:
    """Submits like a browser with an outbox: a task is sent again until it is acknowledged."""

    def __init__(self, campaign):
        self.campaign, self.person = campaign, campaign.served.sign_up()
        self.acknowledged_items, self.pending_task = [], None

    def submit_next(self):
        """Return the HTTP status."""
        if not self.pending_task:
            reply = self.person.post(f"{self.campaign.api}/claim", json={})
            if not reply.is_success:
                return reply.status_code
            self.pending_task = reply.json()["tasks"][0]
        reply = self.campaign.send(self.person, self.pending_task)
        if reply.is_success:
            assert reply.json()["outcome"] == "counted"
            self.acknowledged_items.append(get_item_id(self.pending_task))
            self.pending_task = reply.json()["tasks"][0]
        return reply.status_code

    def verify_responses(self, served):
        """The token is the one issued before the restart."""
        self.campaign.served = self.person.served = served
        stored_items = [
            response["item"] for response in expect_success(self.person.get("/api/me/data"))["responses"]
        ]
        pending_item = self.pending_task and get_item_id(self.pending_task)
        assert sorted(set(stored_items) - {pending_item}) == sorted(self.acknowledged_items)
        assert len(stored_items) == len(set(stored_items))


def repeat_until_failure(send_request):
    with suppress(httpx.TransportError):
        while (status := send_request()) == 200:
            pass
        assert status >= 500


def verify_accounts(served, emails):
    if emails:
        stored_emails = {
            user["email"] for user in served.console.call_auth(":lookup", email=emails).get("users", [])
        }
        assert stored_emails == set(emails)
        assert served.call_auth_api("signInWithPassword", email=emails[-1], password=PASSWORD).is_success


def run_kill_scenario(directory, kill_count, item_count, seed=1):
    """Kill under load, at random times, while saves are frequent. Return counts of what was acknowledged."""
    generator, numbers = random.Random(seed), itertools.count()
    annotators, emails, counts = [], [], Counter()

    def sign_up():
        email = f"load{next(numbers)}@uoa.gr"
        status = served.call_auth_api("signUp", email=email, password=PASSWORD).status_code
        if status == 200:
            emails.append(email)
        time.sleep(0.1)
        return status

    def count_responses():
        return sum(len(annotator.acknowledged_items) for annotator in annotators)

    def wait_for_load():
        response_count, account_count = count_responses(), len(emails)
        wait_until(lambda: count_responses() >= response_count + 10 and len(emails) >= account_count + 2)

    for target in [*itertools.islice(itertools.cycle(KILL_TARGETS), kill_count), None]:
        with serve_project(directory, env={"ERANOS_SAVE_SECONDS": "1.5"}) as served:
            if not annotators:
                campaign = Campaign(served, make_passages(item_count), **WRITE_ONLY)
                annotators = [Annotator(campaign) for _ in range(4)]
            for annotator in annotators:
                annotator.verify_responses(served)
            verify_accounts(served, emails)
            assert campaign.run_json("check")["problems"] == []
            if target is None:
                break
            with ThreadPoolExecutor(len(annotators) + 1) as pool:
                senders = [sign_up, *(annotator.submit_next for annotator in annotators)]
                futures = [pool.submit(repeat_until_failure, sender) for sender in senders]
                try:
                    wait_for_load()
                    time.sleep(generator.uniform(0, 3))
                finally:
                    kill_processes(served, target)
            for future in futures:
                future.result()
            counts[f"kills of {target}"] += 1
    return {**counts, "responses": count_responses(), "accounts": len(emails)}


def run_full_disk_scenario(directory, fill_disk):
    """`fill_disk(served)` is a context manager inside which the disk is full. Return the response count."""

    def submit_until_refused():
        """The journal's reserved space takes some more commits. A repeat of a refused one is refused too."""
        statuses = []
        while statuses[-3:] != [503] * 3:
            statuses.append(annotator.submit_next())
            assert statuses[-1] in (200, 503)
            assert len(statuses) < 400

    with serve_project(directory) as served:
        campaign = Campaign(served, make_passages(1000), **WRITE_ONLY)
        annotator = Annotator(campaign)
        assert annotator.submit_next() == 200
        with fill_disk(served):
            submit_until_refused()
            # The Firestore emulator logs each new connection, and that write must not end it or its parent.
            httpx.get(served.firestore, trust_env=False).raise_for_status()
            assert (
                served.call_auth_api("signUp", email="refused@uoa.gr", password=PASSWORD).status_code == 503
            )
            reply = served.call_auth_api("update", idToken=annotator.person.token, password="Another-1")
            assert reply.status_code == 503
            annotator.person.sign_in()
        wait_until(lambda: annotator.submit_next() == 200, interval_seconds=0.2)
        expect_success(served.call_auth_api("signUp", email="refused@uoa.gr", password=PASSWORD))
        with fill_disk(served):
            submit_until_refused()
            assert served.stop(signal.SIGINT) == 1

    with serve_project(directory) as served:
        annotator.verify_responses(served)
        verify_accounts(served, ["refused@uoa.gr"])
        assert annotator.submit_next() == 200
        assert campaign.run_json("check")["problems"] == []
    return len(annotator.acknowledged_items)
