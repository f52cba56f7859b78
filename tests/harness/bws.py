"""Best-worst campaigns whose texts contain their true scores."""

import random
import re

from tests.harness.campaigns import Campaign


def make_texts(numbers):
    return [
        {"id": f"t{n}", "text": f"Η σούπα {'καίει' if n % 2 else 'αχνίζει'} στους {n} βαθμούς."}
        for n in numbers
    ]


def get_true_score(text):
    return int(re.search(r"\d+", text)[0])


def make_gold_tuple(*numbers, **fields):
    """Return a gold row whose first text is the best and whose last is the worst."""
    row = {f"text_{position}": text["text"] for position, text in enumerate(make_texts(numbers), 1)}
    return row | {"best": 1, "worst": len(numbers)} | fields


def create_bws_campaign(served, rows=(), **settings):
    campaign = Campaign(served)
    campaign.configure({"kind": "bws"}, **settings)
    if rows:
        campaign.import_rows(rows)
    return campaign


def create_bws_responder(noise, seed=0):
    generator = random.Random(seed)

    def build_response(task):
        order = sorted(
            task["texts"], key=lambda text: get_true_score(text["text"]) + generator.gauss(0, noise)
        )
        return {"best": order[-1]["id"], "worst": order[0]["id"]}

    return build_response
