"""Classifying answers as people or locations, with a spaCy pipeline that the user has installed."""

from collections import defaultdict
from collections.abc import Iterator

from eranos.errors import CommandError
from eranos_rules.kinds.qa.item import AnswerType
from eranos_rules.models.answer import Answer

# Each spaCy pipeline uses the labels of its training corpus.
_ANSWER_TYPES: dict[str, AnswerType] = {
    **dict.fromkeys(["per", "person", "prs", "persname", "ps"], "person"),
    **dict.fromkeys(["loc", "location", "gpe", "gpe_loc", "placename", "geogname", "lc"], "location"),
}


class EntityClassifier:
    """Runs the pipeline on whole passages, since it needs the context to recognize a name."""

    def __init__(self, pipeline: str) -> None:
        try:
            import spacy
        except ImportError as error:
            raise CommandError(
                f"--spacy needs spaCy. Install it beside Eranos: pip install spacy. ({error})"
            ) from None
        try:
            self._nlp = spacy.load(pipeline, exclude=["tagger", "morphologizer", "parser", "lemmatizer"])
        except (OSError, ValueError, ImportError) as error:
            raise CommandError(
                f"spaCy cannot load {pipeline!r}. Specify a pipeline's directory, or install one with "
                f"`python -m spacy download NAME`. ({error})"
            ) from None
        labels = {label.lower() for labels in self._nlp.pipe_labels.values() for label in labels}
        if labels.isdisjoint(_ANSWER_TYPES):
            raise CommandError(f"The spaCy pipeline {pipeline!r} has no label for people or locations.")
        self.language: str = self._nlp.lang
        self._answers_by_context: defaultdict[str, list[Answer]] = defaultdict(list)

    def add(self, context: str, answer: Answer) -> None:
        self._answers_by_context[context].append(answer)

    def iter_types(self) -> Iterator[AnswerType | None]:
        """Yield for each added answer the entity type that covers more than half of it, or None."""
        documents = self._nlp.pipe(self._answers_by_context, batch_size=32)
        for document, answers in zip(documents, self._answers_by_context.values(), strict=True):
            names = [
                (name.start_char, name.end_char, _ANSWER_TYPES.get(name.label_.lower()))
                for name in document.ents
            ]
            for answer in answers:
                first, last = answer.answer_start, answer.answer_start + len(answer.text)
                covered: defaultdict[AnswerType | None, int] = defaultdict(int)
                for start, end, answer_type in names:
                    covered[answer_type] += max(0, min(end, last) - max(start, first))
                yield next(
                    (entity_type for entity_type, length in covered.items() if 2 * length > last - first),
                    None,
                )
