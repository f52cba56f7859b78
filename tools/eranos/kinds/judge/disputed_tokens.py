"""Creating an item for each token on which two taggers disagree."""

from collections.abc import Iterator

from eranos.errors import CommandError
from eranos.formats.conll import Corpus, Word
from eranos_rules.hashing import hash_content
from eranos_rules.kinds.judge.item import Analysis, Highlight, JudgeItem, JudgeResolution, Proposal, Token
from eranos_rules.kinds.judge.settings import JudgeSettings
from eranos_rules.models.item import Gold

_CONTEXT_TOKENS = 60
"""The maximum shown on either side, for a file without sentence boundaries."""


def compute_corpus_id(corpus: Corpus) -> str:
    return hash_content(*(word.form for word in corpus.iter_words()))


def iter_disputed_tokens(
    first: Corpus, second: Corpus, gold_corpus: Corpus | None, settings: JudgeSettings
) -> Iterator[tuple[str, JudgeItem]]:
    """`gold_corpus` has the correct analyses of some sentences, whose disputed tokens become gold."""
    first.validate_same_tokens(second)
    corpus, others = compute_corpus_id(first), second.iter_words()
    gold_sentences = (
        {_get_forms(sentence): sentence for sentence in gold_corpus.sentences} if gold_corpus else {}
    )
    if gold_corpus and gold_sentences.keys().isdisjoint(map(_get_forms, first.sentences)):
        raise CommandError(f"{gold_corpus.name} has none of the sentences of {first.name}.")
    for sentence in first.sentences:
        gold_sentence = gold_sentences.get(_get_forms(sentence))
        for index, (word, other) in enumerate(zip(sentence, others, strict=False)):
            if (word.lemma, word.tag) != (other.lemma, other.tag):
                item_id = hash_content(corpus, str(word.line))
                proposals = [
                    Proposal(lemma=tagged.lemma, tag=tagged.tag, pos=tagged.pos, tagger=number)
                    for number, tagged in enumerate([word, other], 1)
                ]
                token = Token(
                    corpus=corpus, line=word.line, proposals=proposals[:: 1 if item_id < "8" else -1]
                )
                item = _create_item(sentence, index)
                item.token, item.group = token, " ".join(sorted([word.tag, other.tag]))
                if gold_corpus and gold_sentence:
                    _make_gold(item, token, gold_sentence[index], gold_corpus, settings)
                yield item_id, item


def _make_gold(
    item: JudgeItem, token: Token, word: Word, gold_corpus: Corpus, settings: JudgeSettings
) -> None:
    analysis = Analysis(lemma=word.lemma, tag=word.tag)
    item.override = JudgeResolution(analysis=analysis)
    if item.is_for_crowd(settings):
        answers = token.get_expected_answers(analysis)
        misc = gold_corpus.lines[word.line].rstrip("\r\n").rpartition("\t")[2]
        explanation = next((entry[5:] for entry in misc.split("|") if entry.startswith("Quiz=")), None)
        item.gold = Gold(response={"answers": answers}, quiz=bool(explanation), explanation=explanation or "")


def _get_forms(sentence: list[Word]) -> tuple[str, ...]:
    return tuple(word.form.casefold() for word in sentence)


def _create_item(sentence: list[Word], index: int) -> JudgeItem:
    def join_words(words: list[Word]) -> str:
        return "".join(
            word.form + ("" if "SpaceAfter=No" in "".join(word.columns[9:]) else " ") for word in words
        )

    before, rest = (
        join_words(sentence[max(index - _CONTEXT_TOKENS, 0) : index]),
        join_words(sentence[index : index + _CONTEXT_TOKENS]),
    )
    return JudgeItem(
        context=before + rest.rstrip(" "), highlight=Highlight(text=sentence[index].form, start=len(before))
    )
