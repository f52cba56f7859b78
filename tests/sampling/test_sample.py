import json
from collections import Counter

import pytest

from eranos.formats.options import ReadOptions
from eranos.sampling.lexicon import Lexicon
from eranos.sampling.sentences import clean_text, split_sentence_groups
from tests.harness.sqlite_project import run_in_process

LEXICON = 'lemma,forms\nγάτα,"γάτες, γατών"\nσκύλος,σκύλου\nμαύρο πρόβατο,\n'


def run_sample(directory, files, *options, lexicon=LEXICON):
    for name, text in {"lexicon.csv": lexicon, **files}.items():
        (directory / name).write_text(text, encoding="utf-8")
    arguments = [*files, "--lexicon", "lexicon.csv", "--out", "out.jsonl", "--json", *options]
    figures = json.loads(run_in_process(directory, "sample", *arguments).stdout)
    return figures, [json.loads(line) for line in (directory / "out.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Πού πας; Σπίτι. Γιατί\u037e Έτσι!", ["Πού πας;", "Σπίτι.", "Γιατί;", "Έτσι!"]),
        (
            "Ο κ. Νίκος ήρθε, π.χ. χθες. «Φεύγεις;» Ναι.",
            ["Ο κ. Νίκος ήρθε, π.χ. χθες.", "«Φεύγεις;»", "Ναι."],
        ),
        ("Dr. Hill came; we left. Why?", ["Dr. Hill came; we left.", "Why?"]),
        ("RT @a_b: Δες (https://t.co/x1) και www.x.gr/a?b=1.", ["Δες και."]),
        (".@maria γράψε στο a.b@x.gr ή δες:pic.twitter.com/Ab και/ή 1/2", ["γράψε στο ή δες: και/ή 1/2"]),
    ],
)
def test_text_is_split_into_sentences_without_names_and_links(text, expected):
    assert split_sentence_groups(clean_text(text), 1 if len(expected) > 1 else 3) == expected


def test_only_whole_forms_count_whatever_their_case_and_accents(tmp_path):
    kept = ["ΟΙ ΓΑΤΕΣ ΗΡΘΑΝ", "Ο σκυλοσ μας", "Το μαύρο, πρόβατο", "Τι γα\u0301τα!"]
    dropped = ["Ένα γατάκι", "Ο γατόσκυλος", "Το μαύρο άλογο", "Δες https://x.gr/γάτα", "@γάτα καλημέρα"]
    twice = ["οι γάτες ήρθαν https://t.co/1", "@maria Ο σκύλος μας"]
    figures, rows = run_sample(tmp_path, {"posts.txt": "\n".join(kept + dropped + twice)})
    assert {row["text"]: row["lemma"] for row in rows} == dict(
        zip([*kept[:3], "Τι γάτα!"], ["γάτα", "σκύλος", "μαύρο πρόβατο", "γάτα"], strict=True)
    )
    assert figures["duplicates"] == 2


def test_lemmas_are_normalized_to_nfc(tmp_path):
    (tmp_path / "lexicon.csv").write_text("lemma,form\nγάτα,γάτες\nγα\u0301τα,γάτας\n", encoding="utf-8")
    assert Lexicon(tmp_path / "lexicon.csv", ReadOptions()).lemmas == ["γάτα"]


@pytest.mark.parametrize("filler", [0, 12_000])
def test_sentence_groups_span_wrapped_and_long_lines(tmp_path, filler):
    book = "Ένα. Δύο; Η γάτα\r\nκοιμάται. Τέσσερα. Πέντε.\r\n\r\nΆλλη παράγραφος.\r\n"
    text = "Κάτι άλλο. " * filler + book.replace("\r\n", " ") if filler else book
    _, rows = run_sample(tmp_path, {"book.txt": text}, "--sentences", 1 if filler else 2)
    assert [row["text"] for row in rows] == ["Η γάτα κοιμάται." + " Τέσσερα." * (not filler)]


def test_sample_is_stratified_capped_and_seeded(tmp_path):
    files = {
        "big.txt": "".join(f"Η γάτα {n}\nΟι γάτες {n}\nΟ σκύλος {n}\n" for n in range(100)),
        "small.csv": "text,source\n" + "".join(f"Μια γάτα {n},blog\nΤου σκύλου {n},blog\n" for n in range(8)),
    }
    _, rows = run_sample(tmp_path, files, "--size", 20)
    assert list(Counter((row["lemma"], row["source"]) for row in rows).values()) == [5] * 4
    assert (
        run_sample(tmp_path, files, "--size", 20)[1]
        == rows
        != run_sample(tmp_path, files, "--size", 20, "--seed", 1)[1]
    )
    _, rows = run_sample(tmp_path, files, "--per-form", 10)
    assert Counter(row["text"].split()[1] for row in rows) == {
        "γάτα": 10,
        "γάτες": 10,
        "σκύλος": 10,
        "σκύλου": 8,
    }


def test_finding_nothing_is_an_error(tmp_path):
    (tmp_path / "words.txt").write_text("γάτα, γάτες\n", encoding="utf-8")
    (tmp_path / "a.txt").write_text("Τίποτα εδώ.", encoding="utf-8")
    done = run_in_process(tmp_path, "sample", "a.txt", "--lexicon", "words.txt", check=False)
    assert done.stderr == "No text contains a form from words.txt.\n"
    assert not (tmp_path / "sample.csv").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Lemma,Word forms\nγάτα,"γάτες, γατών"\n'),
        ("a.csv", "lemma,form 1,form 2,platform\nγάτα,γάτες,γατών,web\n"),
        ("a.txt", "\r\nΛεξικό\r\n\r\nlemma\tforms\r\nγάτα\tγάτες, γατών\r\n"),
    ],
)
def test_lexicon_accepts_common_form_headers(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert list(Lexicon(tmp_path / name, ReadOptions()).lemmas_by_form.values()) == [{"γάτα"}] * 3


def test_lexicon_entry_named_lemma_is_not_a_header(tmp_path):
    (tmp_path / "a.txt").write_text("axiom, axioms\nlemma, lemmas\ntheorem\n")
    assert Lexicon(tmp_path / "a.txt", ReadOptions()).lemmas == ["axiom", "lemma", "theorem"]
