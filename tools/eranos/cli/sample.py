"""`eranos sample`."""

from pathlib import Path
from typing import Annotated

import typer

from eranos.cli.options import JsonOption, print_result
from eranos.cli.read_options import add_read_options
from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.messages import format_count
lazy from eranos.formats.options import normalize_column_name
lazy from eranos.formats.output import validate_table_path
lazy from eranos.sampling.corpus import iter_paragraphs
lazy from eranos.sampling.lexicon import Lexicon
lazy from eranos.sampling.sampler import Sampler


@add_read_options()
def sample_texts(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Text files, tables, or directories.")
    ],
    out: Annotated[Path, typer.Option(help="A .csv, .tsv or .jsonl file.")] = Path("sample.csv"),
    lexicon: Annotated[
        Path | None,
        typer.Option(help="A table with lemma and forms columns. Without it, every text is a candidate."),
    ] = None,
    size: Annotated[int | None, typer.Option(min=1, help="The number of texts. By default, all.")] = None,
    sentences: Annotated[int, typer.Option(min=1, help="The maximum number of sentences in a text.")] = 3,
    max_length: Annotated[
        int, typer.Option(min=1, help="The maximum number of characters in a text.")
    ] = 1000,
    per_form: Annotated[
        int, typer.Option(min=1, help="The maximum number of texts that contain one form.")
    ] = 50,
    column: Annotated[str, typer.Option(help="The column of a table that has the text.")] = "text",
    seed: Annotated[int, typer.Option(help="The random seed.")] = 0,
    *,
    options: ReadOptions,
    as_json: JsonOption = False,
) -> None:
    """Sample short texts that contain a lexicon's words, stratified by lemma and source.

    User names, links and duplicates are removed. The files can be of any size.

    Example: eranos sample novels/ tweets.csv --lexicon insults.csv --size 8000 --out texts.csv
    """
    validate_table_path(out, read=[*files, *filter(None, [lexicon])])
    words = Lexicon(lexicon, options) if lexicon else None
    paragraphs = iter_paragraphs(files, normalize_column_name(column), options)
    result = Sampler(words, sentences, max_length, per_form, seed).write_sample(paragraphs, size, out)
    if not result.texts:
        limit = f" within {max_length:,} characters" if result.too_long else ""
        raise CommandError(f"No text{limit} {f'contains a form from {lexicon}' if lexicon else 'was found'}.")
    lines = [
        (
            f"Wrote {format_count(result.texts, 'text')} to {out}, from "
            f"{format_count(len(result.sources), 'source')}"
        )
        + (f", for {len(result.lemmas):,} of {format_count(len(words.lemmas), 'lemma')}." if words else "."),
        f"Candidates: {result.candidates:,}"
        + (f", from a search for {format_count(len(words.lemmas_by_form), 'form')}." if words else "."),
        f"Dropped: {format_count(result.duplicates, 'duplicate')}, and {result.too_long:,} as too long.",
    ]
    if result.texts < min(size or result.candidates, result.candidates):
        lines.append(f"The others would exceed the limit of {per_form:,} texts for a form: see --per-form.")
    print_result(result, lines, as_json)
