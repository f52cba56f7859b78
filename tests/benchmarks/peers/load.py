"""A load generator: workers that submit without pause, and a count of their lost responses."""

import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.benchmarks.peers.tool import make_questions

SECONDS = 12
MAX_LOOPS, MAX_LOOPS_PER_WORKER = 2000, 130
"""A fast tool stops early, so that neither the paragraphs nor Potato's quota run out."""


class Worker:
    def __init__(self, tool):
        self.annotator = tool.sign_up()
        self.context = self.annotator.claim()
        self.times, self.errors = [], 0
        self.acknowledged = []
        """Each response that the tool said it had: its paragraph, and its questions."""

    def run_loop(self):
        pairs = self.context and make_questions(self.context, secrets.token_hex(6))
        context, self.context = self.context, None
        start = time.perf_counter()
        try:
            if pairs:
                self.annotator.submit(pairs)
                self.acknowledged.append((context, [entry["question"] for entry in pairs]))
            # After an error only the claim is repeated, as a page reload would do.
            self.context = self.annotator.claim()
        except httpx.HTTPError:
            self.errors += 1
        else:
            self.times += [1000 * (time.perf_counter() - start)] if pairs else []


def measure_loop_rate(workers):
    """Return the successful loops per second."""
    start = time.perf_counter()

    def run_worker(worker):
        for _ in range(min(MAX_LOOPS_PER_WORKER, MAX_LOOPS // len(workers))):
            if time.perf_counter() - start < SECONDS:
                worker.run_loop()

    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(run_worker, workers))
    return sum(len(worker.times) for worker in workers) / (time.perf_counter() - start)


def count_faults(workers, exported):
    """`exported` holds every question of the tool's export, as (paragraph, question)."""
    responses = [entry for worker in workers for entry in worker.acknowledged]
    people = Counter(context for worker in workers for context in dict(worker.acknowledged))
    return {
        "errors": sum(worker.errors for worker in workers),
        "paragraphs given twice": sum(count > 1 for count in people.values()),
        "responses lost": sum(
            any((context, question) not in exported for question in questions)
            for context, questions in responses
        ),
    }
