"""The cleaning of each kind of markup."""

import textwrap

import pytest

from eranos.wikipedia.cleaning.plain import parse_plain_text
from eranos.wikipedia.cleaning.prose import PassageRules, classify_blocks
from eranos.wikipedia.cleaning.wikitext import parse_wikitext
from eranos.wikipedia.editions import Edition


def classify_text(text, *, plain=False, wikitext="", language="en", min_length=1):
    """Return for each block its text if it is a passage, or else the reason to drop it."""
    rules = PassageRules.from_edition(Edition(language), min_length, 3000, [])
    blocks = (
        parse_plain_text(text, rules.is_end_section, wikitext) if plain else parse_wikitext(text, language)
    )
    return [reason or text for reason, text in classify_blocks(blocks, rules)]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("'''Bold''' ''[[A b|label]]''s and [[link]]s.", "Bold labels and links."),
        ("One<ref name=a/> two.<ref>{{cite|x\n\n* y}}</ref> Three<!-- [[\n\n -->.", "One two. Three."),
        ("One line\n<!-- remark -->\nand\n<ref>x</ref>\nthe next.", "One line and the next."),
        ("It ended.<ref>x</ref>Then came more.", "It ended. Then came more."),
        ("{{Infobox\n| a = {{b|[[c|d]]}}\n\n| e = f\n}}\nText.", "Text."),
        ("[[Εικόνα:A.JPG|μικρό|A [[b]] [http://x.org c]]]Text.[[Κατηγορία:Α|Β]][[de:Text]]", "Text."),
        ("Text. [[Jamii:Miji]]\n[[Jamii:Nchi|N]]", "Text."),
        ("See [[Dune: Part Two]], [[:en:Dune|it]] and [[wikt:dune]].", "See Dune: Part Two, it and dune."),
        ("By [https://example.org the firm][https://example.org/a].", "By the firm."),
        ("Write to [mailto:lab@example.org the firm] now.", "Write to the firm now."),
        ("The site (https://example.org/a_(b)) closed. www.example.org", "The site closed."),
        ("A&nbsp;b &amp; c&shy;d, AT&T, <small>e</small><br/>f.__NOTOC__", "A b & cd, AT&T, e f."),
        ("Some 10<sup>6</sup> of CO<sub>2</sub> in the 19<sup>th</sup>.", "Some 10⁶ of CO₂ in the 19th."),
        ("Let <math>n+1</math> be odd.", "Let n+1 be odd."),
        (
            "Rome ({{IPAc-en|r}}; {{lang-la|Roma}}) and Ostia ({{audio|x}}) grew.",
            "Rome (Roma) and Ostia grew.",
        ),
        ("It is {{lang|fr|''bon''}}{{citation needed|date=May}} to {{nowrap|1=a b}}.", "It is bon to a b."),
        ("It fell.{{Unknown note|x}} Then it rose.{{Other}}", "It fell. Then it rose."),
        ("Of {{convert|34000|km2|sqmi}}, {{convert|5|to|9|C|0}}.", "Of 34,000 km², 5 to 9 °C."),
        ("He is {{convert|6|ft|2|in|m}}, on {{convert|2|e6acre}}.", "He is 6 ft 2 in, on 2 million acres."),
        ("{{As of|2010|5}}, {{frac|1|2}} had left.", "As of May 2010, 1/2 had left."),
        ('He said "[t]he king [sic] is [our] own".', 'He said "[t]he king [sic] is [our] own".'),
    ],
)
def test_markup_is_replaced_by_its_text(wikitext, text):
    assert classify_text(wikitext) == [text]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("It has {{population|x}} people.", ["hole"]),
        ("{{Ship|Argo}} was a ship.", ["hole"]),
        ("It sank. {{Ship|Argo}}, however, sailed.", ["hole"]),
        ("It was named for St. {{Saint|x}} Day.", ["hole"]),
        ("It is {{convert|3|furlong}} long.", ["hole"]),
        ("It is {{as of|=}} so.\n\nIt is {{frac|a=1}} so.", ["hole", "hole"]),
        ("它沉没了。{{船|x}}是一艘船。", ["hole"]),
        ("Its sign is [[File:A.svg|20px]] in print.", ["hole"]),
        ("Go to http://example.org for more.", ["hole"]),
        ("The area is <math>\\pi r^2</math> in all.", ["formulas"]),
        ("So a = b + c, d = e × f and g ≤ h.", ["formulas"]),
        ("It is true. The sum\n:<math>\\sum x</math>\nis finite.", ["It is true.", "set_off", "unfinished"]),
        ("It has parts. St. Paul names these:\n* a\n* b", ["It has parts.", "list_or_table"]),
        ("It is.\n{|\n| a\n{|\n| b\n|}\nCell.\n|}\nAfter.", ["It is.", "list_or_table", "After."]),
        ("{|\n| a\n{{end}}\n== Next ==\nAfter.", ["list_or_table", "heading", "After."]),
        ("Before.<blockquote>Said.</blockquote>After.", ["Before.", "set_off", "After."]),
        ("<gallery>\nA.jpg|A caption.\n</gallery>\nAfter.", ["After."]),
        ("An {{open one.\n\nAn [[open one.\n\nA <ref>third.\n\nWhole.", ["markup"] * 3 + ["Whole."]),
        ("A.\n==Notes and sources==\nB.\n===Books===\nC.", ["A.", *["heading", "end_section"] * 2]),
        ("==Sources==\nA.\n==B==\n==C==\n==D==", ["heading", "A.", *["heading"] * 3]),
        ("Word " * 700, ["long"]),
    ],
)
def test_incomplete_prose_is_dropped_with_reason(wikitext, expected):
    assert classify_text(wikitext) == expected


def test_templates_add_no_english_to_other_languages():
    assert classify_text("Έχει {{convert|5|to|9|km}}.\n\nΈχει {{convert|5|acre}}.", language="el") == [
        "Έχει 5–9 km.",
        "hole",
    ]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("Vu dans l'''Écho du port'' hier.", "Vu dans l'Écho du port hier."),
        ("The ''Petrel'''s crew left.", "The Petrel's crew left."),
        ("The '''Bold''' one, d'''Arc'' too.", "The Bold one, d'Arc too."),
        ("Of l''''Union''' and '''''both'''''.", "Of l'Union and both."),
        ("Of l''''''Écho''''' now.", "Of l'Écho now."),
        ("One '''bold\nand ''italic line.", "One bold and italic line."),
        ("Both l'[[A|''Aube'']] and l'{{lang|fr|''Écho''}} sold.", "Both l'Aube and l'Écho sold."),
        ("The ''[[Rockin']]'' and ''[[Rollin']]'' days.", "The Rockin' and Rollin' days."),
        ("It is 1{{frac|1|2}} miles, or {{nowrap|2}}{{frac|3}} km.", "It is 1 1/2 miles, or 2 1/3 km."),
        (
            "It has {{formatnum:1234567.5}} of {{citation needed span|them all}}.",
            "It has 1,234,567.5 of them all.",
        ),
    ],
)
def test_apostrophes_and_digits_beside_markup_are_kept_apart(wikitext, text):
    assert classify_text(wikitext) == [text]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("{{date|14|juillet|1789|en France}}", "14 juillet 1789"),
        ("{{Date-|01|09|1939}}", "1er septembre 1939"),
        ("{{date||mai|1968}}", "mai 1968"),
        ("{{date|13 février 1883|en musique}}", "13 février 1883"),
        ("{{date|2001-09-11}} et {{date|1/2/2003}}", "11 septembre 2001 et 1er février 2003"),
        ("{{s-|XIX}}, {{s|I|er}} et {{-s-|V|e}}", "XIXe siècle, Ier siècle et Ve siècle av. J.-C."),
        ("{{s2-|XI|XII}} et {{sp-|XII|e|au|XV|e}}", "XIe et XIIe siècles et XIIe au XVe siècle"),
        ("{{XXe siècle}}, {{1er mai}}, {{2e|étage}}, 3{{e}}", "XXe siècle, 1er mai, 2e étage, 3e"),
        ("{{Louis XIV}} et {{noble|Charles V (roi)}}", "Louis XIV et Charles V"),
        ("{{unité|10500.5|km|2}} et {{unité|3000 m2}}", "10 500,5 km² et 3 000 m²"),
        ("{{unité|5|à=9|°C}} et {{nombre|1200|[[bit]]s}}", "5 à 9 °C et 1 200 bits"),
        ("{{unité|1,2345|e=15|kg}}", "1,2345 × 10¹⁵ kg"),
        ("{{formatnum:25000}} {{euro|3.5}} {{heure|14|30}}", "25 000 3,5 € 14 h 30"),
        ("{{langue|en|texte=''ship''}} {{en langue|de|Schiff}}", "ship en allemand : Schiff"),
        ("{{lien|langue=en|trad=Ship|fr=Navire}} {{citation|oui}}", "Navire « oui »"),
        ("{{refnec|deux ports|date=mai 2020}}{{refnec}}<ref>a</ref>{{,}}<ref>b</ref>", "deux ports"),
    ],
)
def test_french_templates_are_rendered(wikitext, text):
    assert classify_text(f"Voici {wikitext} ici.", language="fr") == [f"Voici {text} ici."]


@pytest.mark.parametrize(
    "wikitext",
    [
        "{{unité|5|m|2|s|-1|K}}",
        "{{unité|5|à=9|e=3|m}}",
        "{{date|3|brumaire|an II}}",
        "{{date|3|brumaire}}",
        "{{s-|?}}",
        "{{langue|en}}",
    ],
)
def test_template_with_an_unexpected_argument_is_unknown(wikitext):
    assert classify_text(f"Voici {wikitext} ici.", language="fr") == ["hole"]


def test_patterns_apply_to_their_own_edition_only():
    assert classify_text("It is {{s-|XIX}} or {{XIXe siècle}} here.") == ["hole"]


LONG = "Word " * 30 + "end."
EXTRACTED = "\n  \n    \n      \n        x\n      \n    \n    {{\\displaystyle {}}}\n  "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ένα.[5] [6] Δύο[σημ. 1], τρία.[εκκρεμεί παραπομπή] Και[α].[7]: 12", ["Ένα. Δύο, τρία. Και."]),
        ("Ιστορία[Επεξεργασία | επεξεργασία κώδικα]\nΈνα.", ["heading", "Ένα."]),
        ("Παραπομπές\n\nΈνα.\n\nΠαραπομπές\n\nΔύο.", ["Παραπομπές", "Ένα.", "heading", "end_section"]),
        (f"{textwrap.fill(LONG)}\n\nAnother.".replace("\n", "\r\n"), [LONG, "Another."]),
        ("Athens\nSparta\nThebes", ["Athens", "Sparta", "Thebes"]),
        (f"{LONG}\nNext.\n• An item.", [LONG, "Next.", "list_or_table"]),
        (
            "Berlin ( ; German: [bɛʁˈliːn] ) is big, and Rome () too.",
            ["Berlin (German: [bɛʁˈliːn]) is big, and Rome too."],
        ),
        (f"{LONG}\nLet {EXTRACTED.format('n')} be odd.", [LONG, "Let n be odd."]),
        (LONG + "\nLet " + EXTRACTED.format(r"{\frac {1}{2}}") + " be odd.", [LONG, "formulas"]),
        ("It lies at  on the coast.\n\nIt lies at , far off.", ["hole", "hole"]),
    ],
)
def test_plain_text_is_split_and_cleaned(text, expected):
    assert classify_text(text, plain=True, language="el") == expected


def test_a_paragraph_of_very_many_formulas_is_joined_into_one():
    text = "Let" + f" {EXTRACTED.format('n')} or" * 20_000 + " none."
    assert parse_plain_text(text, lambda _: False) == [("paragraph", f"Let{' n or' * 20_000} none.", 0)]


def test_wikitext_identifies_lists_and_stray_spaces_in_extract():
    extract = f"{LONG}\nAn item that reads like a paragraph.\nIt lies  here.\nIt is at  now."
    wikitext = (
        f"{LONG}\n* An [[item]] that reads like a paragraph.\n\nIt lies  here.\n\nIt is at {{{{coord}}}} now."
    )
    assert classify_text(extract, plain=True, wikitext=wikitext) == [
        LONG,
        "list_or_table",
        "It lies here.",
        "hole",
    ]


def test_flattened_powers_are_restored():
    wikitext = "Some 10<sup>6</sup> cells of 10<sup>−3</sup> g, on 5 km<sup>2</sup> in 1990-2000."
    extract = "Some 106 cells of 10−3 g, on 5 km2 in 1990-2000."
    assert classify_text(extract, plain=True, wikitext=wikitext) == [
        "Some 10⁶ cells of 10⁻³ g, on 5 km² in 1990-2000."
    ]
    assert classify_text(extract, plain=True, wikitext=f"{wikitext} It was 106 long.") == ["hole"]
