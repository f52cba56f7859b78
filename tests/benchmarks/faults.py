"""The long form of the fault injection test: 50 annotators and 5,000 submissions."""

import tempfile

from tests.api.test_faults import run_with_faults
from tests.harness.served import serve_project


def run():
    with tempfile.TemporaryDirectory() as directory, serve_project(directory) as served:
        fault_counts = dict(run_with_faults(served, annotators=50, submissions=5000, seconds_between_kills=8))
    print(f"Each response is stored once, and `check` is clean, after: {fault_counts}")
    return fault_counts
