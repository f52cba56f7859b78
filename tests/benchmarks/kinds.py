"""The campaign commands for every kind but qa, at 5,000 and 50,000 items."""

import tempfile

from tests.benchmarks.commands import run_measured
from tests.benchmarks.synthetic_text import make_passages, write_jsonl
from tests.harness import bws, judge, natural
from tests.harness.campaigns import Campaign
from tests.harness.served import ERANOS, NO_SAVES, serve_project

SIZES = (5_000, 50_000)


def make_sentences(count):
    return (
        f"{number} {passage['context'][:150].strip()}" for number, passage in enumerate(make_passages(count))
    )


def make_natural_rows(count):
    for number, passage in enumerate(make_passages(count)):
        span = (0, len(passage["context"].split()[0].encode()))
        yield natural.make_tydi_example(
            passage["context"], span, example_id=number, question_text=f"Ποια {number};"
        )


def make_spans_rows(count):
    for text in make_sentences(count):
        yield {"text": text, "spans": [[start, start + 5, "LOC"] for start in (10, 50, 90)]}


# The row generator of each kind, and a responder if its import has no annotations.
KINDS = {
    "natural": (make_natural_rows, None),
    "judge": (
        lambda count: ({"text": text} for text in make_sentences(count)),
        judge.create_judge_responder(),
    ),
    "bws": (
        lambda count: ({"text": text} for text in make_sentences(count)),
        bws.create_bws_responder(noise=1),
    ),
    "spans": (make_spans_rows, None),
}


def run():
    with (
        tempfile.TemporaryDirectory() as directory,
        serve_project(directory, env=NO_SAVES) as served,
    ):
        for kind, (rows, respond) in KINDS.items():
            for size in SIZES:
                served.console.delete_all_data()
                campaign = Campaign(served)
                campaign.configure({"kind": kind})
                file = write_jsonl(served.directory / "rows.jsonl", rows(size))
                measurements = []
                for command, *arguments in (["import", file], ["status"], ["export"], ["report"], ["check"]):
                    seconds, _, memory = run_measured(
                        [ERANOS, command, campaign.name, *arguments], served.directory
                    )
                    measurements.append(f"{command} {seconds:.1f} s, {memory:.0f} MB")
                    if respond and command == "import":
                        judge.submit_tasks(campaign, served.sign_up(), respond, 100)
                print(f"{kind}, {size:,}: {'; '.join(measurements)}", flush=True)
