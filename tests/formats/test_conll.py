"""Tagged corpora: their layouts, their correction and their checks."""

import json
import re

import pytest

from eranos.errors import CommandError
from eranos.formats.conll import Corpus
from eranos.formats.options import ReadOptions
from eranos.kinds.judge.corrections import apply_corrections, iter_tag_warnings
from eranos.kinds.judge.disputed_tokens import iter_disputed_tokens
from eranos.metrics.tagging import score_tags
from eranos_rules.kinds.judge.item import Analysis
from eranos_rules.kinds.judge.settings import JudgeSettings
from tests.harness.sqlite_project import run_in_process

GREEK = (
    "# text = στον καλό δρόμο.\r\n"
    "1-2\tστον\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    "1\tσ\tσε\tADP\tADP\t_\t4\tcase\t_\t_\r\n"
    "2\tτον\tο\tDET\tDET\tCase=Acc\t4\tdet\t_\t_\r\n"
    "3\tκαλό\tκαλός\tADJ\tADJ\tCase=Acc|Gender=Neut\t4\tamod\t_\t_\r\n"
    "4\tδρόμο\tδρόμος\tNOUN\tNOUN\tCase=Acc|Gender=Masc\t0\troot\t_\tSpaceAfter=No\r\n"
    "5\t.\t.\tPUNCT\tPUNCT\t_\t4\tpunct\t_\t_"
)


def make_croatian_corpus(*words):
    return Corpus("hr", "".join(f"{n}\t{form}\t{form}\t{tag}\n" for n, (form, tag) in enumerate(words, 1)))


def test_correction_changes_only_its_columns():
    corrected_text = GREEK.replace("Neut", "Masc")
    first, second = Corpus("a", GREEK), Corpus("b", corrected_text)
    ((_, item),) = iter_disputed_tokens(first, second, None, JudgeSettings())
    assert (item.context, item.highlight.start) == ("σ τον καλό δρόμο.", 6)
    analysis = Analysis(lemma="καλός", tag="ADJ|Case=Acc|Gender=Masc")
    assert apply_corrections(first, second, {item.token.line: analysis}).text == corrected_text
    typed = Analysis(lemma="καλά", tag="ADV")
    assert (
        apply_corrections(first, second, {4: typed}).lines[4]
        == "3\tκαλό\tκαλά\tADV\tADV\t_\t4\tamod\t_\t_\r\n"
    )
    assert [warning[:3] for warning in iter_tag_warnings(first, [])] == [(5, "adjective-noun", "καλό δρόμο")]
    assert list(iter_tag_warnings(second, [])) == []


def test_positional_tags_are_checked_for_agreement_and_against_the_tag_set():
    corpus = make_croatian_corpus(
        ("iz", "Sg"), ("velika", "Agpfsny"), ("grada", "Ncmsg"), ("u", "Sl"), ("luci", "Ncfsl")
    )
    assert [warning[:2] for warning in iter_tag_warnings(corpus, {"Sg", "Agpfsny", "Ncmsg", "Ncfsl"})] == [
        (4, "unknown tag"),
        (1, "preposition-case"),
        (2, "adjective-noun"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\tu\tu\tSl\n2\tselu\tselo\tNcnsl\n", "hr, line 1.*'iz'.*b, line 1.*'u'"),
        ("1\tiz\tiz\tSg\n", "hr, line 2.*'grada'.* b "),
        ("1 iz iz Sg\n", "^b, line 1: "),
        ("# nothing\n", "^b "),
    ],
)
def test_token_mismatch_error_has_line(text, message):
    with pytest.raises(CommandError, match=message):
        make_croatian_corpus(("iz", "Sg"), ("grada", "Ncmsg")).validate_same_tokens(Corpus("b", text))


@pytest.mark.parametrize(
    ("name", "words", "first_tag"),
    [
        ("web.hr.2014-09.slice.conll", 12778, "Vmp-pn"),
        ("web.hr.2016.slice.conll", 12778, "Vmp-pn"),
        ("wiki.hr.test.conll", 1867, "Ncmpn"),
        ("el_gdt-ud-test.first200.conllu", 4022, "NOUN|Case=Voc"),
        ("hr_set-ud-test.first200.conllu", 4420, "Npmsn"),
    ],
)
def test_real_treebanks_are_read_and_written_back_unchanged(test_data, name, words, first_tag):
    path = test_data / "treebanks" / name
    corpus = Corpus.read(path, ReadOptions())
    analyses = {word.line: Analysis(lemma=word.lemma, tag=word.tag) for word in corpus.iter_words()}
    assert len(analyses) == words
    assert next(corpus.iter_words()).tag.startswith(first_tag)
    assert apply_corrections(corpus, corpus, analyses).text.encode() == path.read_bytes()


def test_score_tags_tolerates_respelled_tokens(test_data, tmp_path):
    files = sorted(test_data.glob("treebanks/web.hr.*.slice.conll"))
    assert json.loads(run_in_process(tmp_path, "score", "tags", *files, "--json").stdout)["tokens"] == 12778


def test_features_are_compared_despite_fifth_column():
    gold = Corpus("gold", GREEK)
    altered = GREEK.replace("ADP\tADP", "ADP\tAsPpSp").replace("Neut", "Masc")
    own_tags = re.sub(r"\t([A-Z]+)\t\w+", r"\t\1\tx", altered)
    assert [score_tags(gold, Corpus("b", text)).tag for text in (altered, own_tags)] == [80, 80]
    with pytest.raises(CommandError, match=r"^b "):
        score_tags(gold, Corpus("b", re.sub(r"Case=\S+", "_", own_tags)))


def test_score_tags_scores_each_column_separately(tmp_path):
    (tmp_path / "gold.conllu").write_text(GREEK, encoding="utf-8")
    wrong = GREEK.replace("Neut", "Masc").replace("DET\tDET", "PRON\tPRON").replace("δρόμος", "δρόμο")
    (tmp_path / "tagged.conllu").write_text(
        wrong.replace("καλός", "καλό").replace("σε", "σ"), encoding="utf-16"
    )
    result = json.loads(
        run_in_process(tmp_path, "score", "tags", "gold.conllu", "tagged.conllu", "--json").stdout
    )
    assert result == {"lemma": 40, "pos": 80, "tag": 60, "tokens": 5}
