"""The submit request: its latency through Hosting, its reads and writes, and their growth with size."""

import statistics
import tempfile
import time
from contextlib import ExitStack

from tests.benchmarks.synthetic_text import write_passages
from tests.harness.campaigns import Campaign, make_response
from tests.harness.function import run_function
from tests.harness.people import expect_success
from tests.harness.served import NO_SAVES, serve_project

SIZES = (1_000, 100_000)
WARM_UP, ROUNDS, LOOPS = 150, 6, 50


def time_submissions(campaign, person, count, **claim):
    tasks, times = campaign.claim(person, **claim), []
    for _ in range(count):
        body = make_response(tasks[0])
        start = time.perf_counter()
        response = campaign.send(person, tasks[0], body)
        times.append(1000 * (time.perf_counter() - start))
        tasks = expect_success(response)["tasks"]
    return times


def time_empty_requests(person, count):
    """Time the overhead of the Hosting and Functions emulators."""
    times = []
    for _ in range(count):
        start = time.perf_counter()
        person.get("/api/nothing")
        times.append(1000 * (time.perf_counter() - start))
    return times


def create_warm_campaign(stack, size):
    """Start separate emulators for each `size`, since their latency grows with the stored data."""
    directory = stack.enter_context(tempfile.TemporaryDirectory())
    served = stack.enter_context(serve_project(directory, env=NO_SAVES))
    campaign, person = Campaign(served), served.sign_up()
    campaign.run("import", write_passages(served.directory / "test.jsonl", size))
    time_submissions(campaign, person, WARM_UP)
    return campaign, person


def measure_stage_costs(campaign, function):
    measurements = {}
    served = campaign.served
    for name, role, count in [("write", None, 200), ("answer", None, 100), ("review", "reviewer", 20)]:
        if name == "review":
            for _ in range(3):
                time_submissions(campaign, served.sign_up(), 100, stage="answer")
        person = function.connect_user(served.sign_up(role=role))
        campaign.claim(person, stage=name)
        with function.measure_costs() as costs_counter:
            time_submissions(campaign, person, count)
        measurements[name] = {what: round(costs_counter[what] / count, 2) for what in ("reads", "writes")}
    return measurements


def run():
    measurements = {}
    with ExitStack() as stack:
        projects = {size: create_warm_campaign(stack, size) for size in SIZES}
        times, empty = {size: [] for size in SIZES}, []
        # Interleaved, so that background load affects both sizes equally.
        for _ in range(ROUNDS):
            for size, project in projects.items():
                times[size] += time_submissions(*project, LOOPS)
                empty += time_empty_requests(project[1], LOOPS)
        measurements["empty_request_p50_ms"] = round(statistics.median(empty), 1)
        for size, (campaign, _) in projects.items():
            quantiles = statistics.quantiles(times[size], n=20)
            with run_function(campaign.served) as function:
                measurements[size] = {
                    "p50_ms": round(quantiles[9], 1),
                    "p95_ms": round(quantiles[18], 1),
                    **measure_stage_costs(campaign, function),
                }
                admin = function.connect_user(campaign.served.sign_up(role="admin"))
                for page in ("", "/items"):
                    with function.measure_costs() as costs_counter:
                        expect_success(admin.get(campaign.admin_api + page))
                    measurements[size][f"admin{page}_reads"] = costs_counter["reads"]
    for name, measurement in measurements.items():
        print(f"{name}: {measurement}")
    return measurements
