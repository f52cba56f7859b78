"""For each kind: items, settings, valid responses and overrides. The state machines need nothing else."""

from eranos_rules.kinds.bws.item import BwsItem, TupleText
from eranos_rules.kinds.judge.item import JudgeItem
from eranos_rules.kinds.natural.item import NaturalItem, Opening, RetrievedArticle
from eranos_rules.kinds.qa.item import Paragraph
from eranos_rules.kinds.spans.item import SpansItem
from eranos_rules.models.attachment import Attachment
from eranos_rules.models.item import Gold

CONTEXT = "Ζει στη Χίο"


class Sample:
    attachment = None
    gold_response = None

    def create_gold_item(self, number):
        return self.create_item(number).model_copy(update={"gold": Gold(response=self.gold_response)})


class Qa(Sample):
    variants = {"default": {}, "unanswerable": {"unanswerable_questions": 1, "additional_answers": 1}}

    def create_item(self, number):
        return Paragraph(context=f"{CONTEXT} {number}", title="Χίος", split="dev")

    def create_response(self, stage, view, settings, random):
        if stage == "write":
            flags = [False] * random.choice([3, 4]) + [True] * settings.unanswerable_questions
            pairs = ({"question": f"Ερώτηση {n};", "is_impossible": flag} for n, flag in enumerate(flags))
            return {"qas": [pair | self.create_span(random) for pair in pairs]}
        if stage == "answer":
            replies = (
                random.choice([self.create_span(random), {"flag": "unclear"}]) for _ in view["questions"]
            )
            return {
                "answers": [{"id": q["id"], **r} for q, r in zip(view["questions"], replies, strict=True)]
            }
        return {"reviews": [{"id": q["id"], **self.create_judgement(q, random)} for q in view["questions"]]}

    def create_span(self, random):
        text = random.choice(["Ζει", "στη Χίο", "Χίο"])
        return {"text": text, "answer_start": CONTEXT.index(text)}

    def create_judgement(self, question, random):
        return random.choice(
            [
                {"verdict": "accepted"},
                {"verdict": "accepted", "drop": list(range(len(question["others"])))[:1]},
                {"verdict": "rejected", "reason": "Ασαφής"},
                {"verdict": "corrected", "question": f"Άλλη {question['question']}"},
            ]
        )

    def create_override(self, item, random):
        verdict = random.choice(["accepted", "rejected", "restored", None])
        return item.qas and {"id": random.choice(item.qas).id, "verdict": verdict, "reason": "Ασαφής"}


class Bws(Sample):
    variants = {"default": {"annotators": 2}, "everyone": {"annotators": "everyone"}}
    gold_response = {"best": 3, "worst": 0}

    def create_item(self, number):
        words = ["κρύο", "δροσιά", "ζέστη", "καύσωνας"]
        return BwsItem(texts=[TupleText(id=f"{word}{number}", text=word) for word in words])

    def create_response(self, _, view, __, random):
        best, worst = random.sample([entry["id"] for entry in view["texts"]], 2)
        return {"best": best, "worst": worst}

    def create_override(self, _, random):
        return {"left_out": random.random() < 0.5}


class Judge(Sample):
    variants = {"default": {}, "adaptive": {"adaptive": True, "most_answers": 4}}
    gold_response = {"answers": {"label": "yes"}}

    def create_item(self, number):
        return JudgeItem(context=f"{CONTEXT} {number}")

    def create_response(self, stage, _, __, random):
        return {
            "answers": {"label": random.choice(["yes", "no", None] if stage == "judge" else ["yes", "no"])}
        }

    def create_override(self, _, random):
        return {"verdict": random.choice([None, self.gold_response])}


class Natural(Sample):
    variants = {"default": {"dev_labels": 2, "review_share": 1}}
    attachment = Attachment(
        text="Η Χίος\nΖει στη Χίο", paragraphs=[{"start": 0, "end": 6}, {"start": 7, "end": 18}]
    )
    gold_response = {"answer": "span", "paragraph": 1, "text": "Χίο", "answer_start": 15}

    def create_item(self, number):
        return NaturalItem(opening=Opening(text=f"Η Χίος {number}"), split="dev")

    def create_gold_item(self, number):
        item = NaturalItem(question=f"Πού ζει ο {number};", gold=Gold(response=self.gold_response))
        self.perform_local_stage(item)
        return item

    def perform_local_stage(self, item):
        item.article = RetrievedArticle(
            attachment=self.attachment.compute_id(), title="Χίος", ranked_paragraphs=[1, 0]
        )

    def create_response(self, stage, view, _, random):
        if stage == "ask":
            return {"question": f"Πού ζει ο {random.getrandbits(48)};"}
        label = random.choice([{"answer": "none"}, {"answer": "yes", "paragraph": 0}, self.gold_response])
        if stage == "label":
            return label
        return random.choice(
            [
                {"verdict": "accepted", "drop": [entry["id"] for entry in view["labels"]][1:2]},
                {"verdict": "rejected", "reason": "Ασαφής"},
                {"verdict": "corrected", "label": label},
            ]
        )

    def create_override(self, item, random):
        verdict = random.choice(["accepted", "rejected", "restored", None])
        return item.question and {"verdict": verdict, "reason": "Ασαφής"}


class Spans(Sample):
    variants = {"default": {"annotators": 2}, "nested": {"nested": True}}
    gold_response = {"spans": [{"start": 8, "text": "Χίο", "label": "LOC"}]}

    def create_item(self, number):
        return SpansItem(context=f"{CONTEXT} {number}")

    def create_response(self, _, __, settings, random):
        outer = [{"start": 4, "text": "στη Χίο", "label": "MISC"}] if settings.nested else []
        inner = {"start": 8, "text": "Χίο", "label": random.choice(["LOC", "ORG"])}
        return random.choice([{"nothing": True}, {"spans": [inner]}, {"spans": [*outer, inner]}])

    def create_override(self, _, random):
        return {"markup": random.choice([None, self.gold_response])}


SAMPLES = {"judge": Judge(), "bws": Bws(), "qa": Qa(), "natural": Natural(), "spans": Spans()}
VARIANTS = [(kind, name) for kind, sample in SAMPLES.items() for name in sample.variants]
