"""Import, export, check and backup as whole commands: their time and their peak memory."""

import tempfile

from tests.benchmarks.commands import run_measured
from tests.benchmarks.report import write_dataset
from tests.benchmarks.synthetic_text import write_passages
from tests.harness.campaigns import Campaign
from tests.harness.served import ERANOS, NO_SAVES, serve_project


def measure_command(served, *arguments):
    seconds, _, memory = run_measured([ERANOS, *arguments], served.directory)
    return {"seconds": round(seconds, 2), "peak_mb": round(memory)}


def run():
    measurements = {}
    with (
        tempfile.TemporaryDirectory() as directory,
        serve_project(directory, env=NO_SAVES) as served,
    ):

        def measure_import(*files):
            served.console.delete_all_data()
            campaign = Campaign(served)
            return campaign.name, measure_command(served, "import", campaign.name, *files)

        for count in (10_000, 100_000):
            file = write_passages(served.directory / "passages.jsonl", count)
            measurements[f"import {count:,} paragraphs"] = measure_import(file)[1]
        for questions in (10_000, 100_000):
            name, measurements[f"import {questions:,} questions"] = measure_import(
                *write_dataset(served.directory, questions)
            )
            for command in [
                ("export", name),
                ("export", name, "--format", "jsonl"),
                ("check",),
                ("backup", f"{name}.jsonl"),
            ]:
                label = " ".join(word for word in command if name not in word)
                measurements[f"{label}, {questions:,} questions"] = measure_command(served, *command)
    for name, measurement in measurements.items():
        print(f"{name}: {measurement}")
    return measurements
