"""Finding the texts that contain a lexicon's forms, and sampling them. The candidates are kept on disk."""

import itertools
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from more_itertools import constrained_batches, peekable, roundrobin, side_effect

from eranos.formats.output import write_table
from eranos.formats.spool import open_spool
from eranos.sampling.corpus import Paragraph
from eranos.sampling.lexicon import Lexicon, split_unaccented_words
from eranos.sampling.sentences import clean_text, split_sentence_groups
from eranos_rules.hashing import hash_content

_BATCH_CHARACTERS = 200_000
_SCHEMA = """
create table texts (sort_key text unique, source text, forms text, text text);
create table hits (lemma text, source text, sort_key text, text_id integer);
"""
# Within a lemma the sources alternate, and within a source the random `sort_key` decides.
_ORDER_QUERY = """
create table draw_order as select lemma, text_id from (
    select lemma, text_id, sort_key,
        row_number() over (partition by lemma, source order by sort_key) as source_rank
    from hits
) order by lemma, source_rank, sort_key
"""


class SampledText(NamedTuple):
    id: str
    text: str
    lemma: str
    source: str


@dataclass
class SampleResult:
    """The counts of a sample. `sources` and `lemmas` give the number of texts for each."""

    texts: int = 0
    candidates: int = 0
    duplicates: int = 0
    too_long: int = 0
    sources: dict[str, int] = field(default_factory=dict)
    lemmas: dict[str, int] = field(default_factory=dict)


@dataclass
class Sampler:
    lexicon: Lexicon | None
    sentences: int
    max_length: int
    per_form: int
    seed: int
    result: SampleResult = field(default_factory=SampleResult)

    def write_sample(self, paragraphs: Iterable[Paragraph], size: int | None, path: Path) -> SampleResult:
        """Write at most `size` texts to the table `path`. If there is none, it writes no file."""
        texts = peekable(itertools.islice(self._iter_texts(paragraphs), size))
        if texts:
            write_table(path, SampledText._fields, side_effect(self._count_text, texts))
        return self.result

    def _count_text(self, text: SampledText) -> None:
        self.result.texts += 1
        self.result.sources[text.source] = self.result.sources.get(text.source, 0) + 1
        if self.lexicon:
            self.result.lemmas[text.lemma] = self.result.lemmas.get(text.lemma, 0) + 1

    def _iter_texts(self, paragraphs: Iterable[Paragraph]) -> Iterator[SampledText]:
        """Yield every text that `per_form` allows, in an order whose every prefix is a stratified sample."""
        with open_spool(_SCHEMA) as candidates:
            for batch in constrained_batches(
                paragraphs, _BATCH_CHARACTERS, get_len=lambda paragraph: len(paragraph.text) + 1, strict=False
            ):
                self._collect_candidates(candidates, batch)
            yield from self._draw_texts(candidates)

    def _collect_candidates(self, candidates: sqlite3.Connection, batch: Sequence[Paragraph]) -> None:
        lexicon = self.lexicon
        if lexicon:
            # Sentence splitting is the slow step, so skip it for paragraphs with no possible match.
            is_hit = map(lexicon.has_possible_match, split_unaccented_words([text for _, text in batch]))
            batch = list(itertools.compress(batch, is_hit))
        texts = [
            (source, group)
            for source, text in batch
            for group in split_sentence_groups(clean_text(text), self.sentences)
        ]
        for (source, text), words in zip(
            texts, split_unaccented_words([text for _, text in texts]), strict=True
        ):
            forms = lexicon.find_forms(words) if lexicon else set()
            if not (forms if lexicon else words):
                continue
            if len(text) > self.max_length:
                self.result.too_long += 1
                continue
            # Duplicates have the same sort key, so the table keeps only the first.
            sort_key = hash_content(str(self.seed), " ".join(words))
            row = [sort_key, source, "\n".join(forms), text]
            added = candidates.execute("insert or ignore into texts values (?, ?, ?, ?)", row)
            self.result.candidates += added.rowcount
            self.result.duplicates += 1 - added.rowcount
            if added.rowcount:
                lemmas = (
                    {lemma for form in forms for lemma in lexicon.lemmas_by_form[form]} if lexicon else {""}
                )
                hits = [(lemma, source, sort_key, added.lastrowid) for lemma in lemmas]
                candidates.executemany("insert into hits values (?, ?, ?, ?)", hits)

    def _draw_texts(self, candidates: sqlite3.Connection) -> Iterator[SampledText]:
        candidates.execute(_ORDER_QUERY)
        form_counts = Counter[str]()

        def iter_stratum(lemma: str, first: int, last: int) -> Iterator[SampledText]:
            for index in range(first, last + 1):
                query = (
                    "select text_id, source, forms, text from draw_order join texts on texts.rowid = text_id"
                )
                row = candidates.execute(f"{query} where draw_order.rowid = ?", [index]).fetchone()
                if row and all(form_counts[form] < self.per_form for form in row[2].splitlines()):
                    text_id, source, forms, text = row
                    form_counts.update(forms.splitlines())
                    candidates.execute("delete from texts where rowid = ?", [text_id])
                    yield SampledText(hash_content(text), text, lemma, source)

        strata = candidates.execute(
            "select lemma, min(rowid), max(rowid) from draw_order group by 1"
        ).fetchall()
        strata.sort(key=lambda stratum: hash_content(str(self.seed), stratum[0]))
        yield from roundrobin(*itertools.starmap(iter_stratum, strata))
