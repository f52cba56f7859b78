"""Eranos compared with Label Studio and Potato, in one run and on the same paragraphs.

All run throughout, and their measurements are interleaved, so that background load affects them equally.
"""

import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.pages import PageMonitor
from tests.benchmarks.peers.eranos_tool import Eranos, FunctionAlone
from tests.benchmarks.peers.label_studio import LabelStudio
from tests.benchmarks.peers.load import Worker, count_faults, measure_loop_rate
from tests.benchmarks.peers.potato import Potato
from tests.benchmarks.peers.table import Row, print_table
from tests.benchmarks.synthetic_text import make_passages
from tests.browser.driver import DEVICES, launch_chromium

PARAGRAPHS = 10_000
REPEATS = 3
ROUNDS, LOOPS = 5, 25
CLICKS = 15


def measure_interleaved(tools, measure, times):
    rounds = [{tool.name: measure(tool) for tool in tools} for _ in range(times)]
    return {tool.name: statistics.median(entry[tool.name] for entry in rounds) for tool in tools}


def measure_imports(tools, paragraphs):
    for label, times in [("the first", 1), (f"median of {REPEATS} more", REPEATS)]:
        seconds = measure_interleaved(tools, lambda tool: tool.import_paragraphs(paragraphs), times)
        yield Row(f"Import of {PARAGRAPHS:,}, {label}, s", seconds)


def measure_latency(tools):
    for tool in tools:
        measure_loop_rate([Worker(tool) for _ in range(4)])  # To warm up.
    workers = {tool.name: Worker(tool) for tool in tools}
    for _ in range(ROUNDS):
        for worker in workers.values():
            for _ in range(LOOPS):
                worker.run_loop()
    assert not any(worker.errors for worker in workers.values())
    quantiles = {name: statistics.quantiles(worker.times, n=100) for name, worker in workers.items()}
    for percentile in (50, 95):
        times = {name: entry[percentile - 1] for name, entry in quantiles.items()}
        yield Row(f"Submit and get the next, p{percentile}, ms", times)


def measure_throughput(tools, users):
    rates, counts = {}, {}
    for tool in tools:
        workers = [Worker(tool) for _ in range(users)]
        rates[tool.name] = measure_loop_rate(workers)
        counts[tool.name] = count_faults(workers, set(tool.export()[1]))
    yield Row(f"Loops a second, {users} users", rates, is_higher_better=True)
    for fault in counts[tool.name]:
        yield Row(
            f"With {users} users: {fault}",
            {name: entry[fault] for name, entry in counts.items()},
            has_ratio=False,
        )


def measure_browser(tools):
    clicks, sizes = {}, {}
    # Label Studio's pages name scripts on other hosts, which are neither fetched nor counted.
    with launch_chromium("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1") as browser:
        for tool in tools:
            with browser.new_context(**DEVICES["mouse"], locale="el-GR") as context:
                monitor = PageMonitor(context, tool.passage)
                page = tool.open_page(context)
                page.locator(tool.passage).wait_for()
                sizes[tool.name], times = monitor.measure_code_kb(), []
                for _ in range(1 + CLICKS):
                    button = tool.fill_page(page)
                    # Let the page become idle before the click.
                    page.wait_for_timeout(300)
                    times.append(monitor.click(button))
                clicks[tool.name] = statistics.median(times[1:])
    yield Row("Click to next item, median, ms", clicks)
    yield Row("JS and CSS, gzipped, kB", sizes)


def measure_exports(tools, paragraphs):
    def export(tool):
        seconds, questions = tool.export()
        assert len(set(questions)) == 3 * len(paragraphs), f"{tool.name} exported {len(questions)} questions"
        return seconds

    for tool in tools:
        tool.import_answered_paragraphs(paragraphs)
    yield Row(f"Export of {PARAGRAPHS:,}, all answered, s", measure_interleaved(tools, export, REPEATS))


def measure_tools(tools, stack):
    paragraphs = list(make_passages(PARAGRAPHS))
    yield from measure_imports(tools, paragraphs)
    servers = [*tools, FunctionAlone(tools[-1], stack)]
    yield from measure_latency(servers)
    for users in (8, 50):
        yield from measure_throughput(servers, users)
    yield from measure_browser(tools)
    yield from measure_exports(tools, paragraphs)


def run():
    with ExitStack() as stack:
        tools = [
            make(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
            for make in (LabelStudio, Potato, Eranos)
        ]
        rows = []
        for row in measure_tools(tools, stack):
            print(f"Measured: {row.label}", flush=True)
            rows.append(row)
    print_table(rows, [LabelStudio.name, Potato.name], Eranos.name)
    return rows
