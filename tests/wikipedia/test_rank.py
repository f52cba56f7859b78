"""`eranos wiki rank`."""

import csv
import gzip
import math
import random
import shutil
from pathlib import Path

import networkx
import pytest

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.wikipedia.ranking.sql import open_dump
from eranos.wikipedia.titles import read_titles
from tests.wikipedia.dump_files import COLUMNS, format_dump, write_dump

SHAPES = [
    "Άρθρο_{}",
    "O'Neil_{}",
    '"{}"',
    "{},_(a),(b)",
    "{}\\",
    "{}\\'),(1,0,'x",
    "{};",
    "={}",
    "NULL{}",
    "''{}",
]


def generate_edition(seed, count=300):
    """The rows of an edition's tables, and the graph of its articles."""
    generator = random.Random(seed)
    ids = generator.sample(range(1, 5 * count), count)
    titles = [generator.choice(SHAPES).format(number) for number in range(count)]
    articles, redirects, red = titles[: -count // 4], titles[-count // 4 :], ["Red_1", "Red_2"]
    leads = {
        title: (
            generator.choice([0] * 9 + [4]),
            generator.choice(titles + red),
            generator.choice([""] * 9 + ["en"]),
        )
        for title in redirects
    }
    leads |= {redirects[0]: (0, redirects[1], None), redirects[1]: (0, redirects[0], None)}
    targets = [(space, title) for title in titles + red for space in (0, 14)]
    target_ids = dict(
        zip(targets, generator.sample(range(3, 10**12 if seed % 2 else 9 * count), len(targets)), strict=True)
    )
    links = {
        (source, generator.choice(targets)) for source in titles[20:] for _ in range(generator.randrange(12))
    }
    links |= {(title, (0, title)) for title in titles[::7]}
    # A closed pair, which converges as slowly as anything can.
    links |= {(titles[0], (0, titles[1])), (titles[1], (0, titles[0])), (titles[30], (0, titles[0]))}

    graph = networkx.DiGraph()
    graph.add_nodes_from(articles)
    for source, linked in links:
        space, target, interwiki = *linked, ""
        for _ in range(10):
            if target in leads and not (space or interwiki):
                space, target, interwiki = leads[target]
        if source in graph and target in graph and source != target and not (space or interwiki):
            graph.add_edge(source, target)
    id_of = dict(zip(titles, ids, strict=True))
    talk = 5 * count
    rows = {
        "page": [(id_of[t], 0, t, int(t in leads), 1e-05, None) for t in titles]
        + [(talk, 1, titles[0], 0, 0.5, "el")],
        "linktarget": [(number, *target) for target, number in target_ids.items()] + [(2, -1, "Search")],
        "redirect": [(id_of[title], *lead, "a,b)") for title, lead in leads.items()],
        "pagelinks": [(id_of[source], 0, target_ids[target]) for source, target in sorted(links)]
        + [(talk, 1, target_ids[0, titles[5]])],
    }
    return rows, networkx.relabel_nodes(graph, lambda title: title.replace("_", " "))


def write_edition(directory, rows, stem="elwiki-20260101"):
    return {table: write_dump(directory, table, format_dump(table, rows[table]), stem) for table in rows}


def read_ranks():
    with Path("top.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["title", "pagerank", "log10"]
    assert all(float(row["log10"]) == pytest.approx(math.log10(float(row["pagerank"]))) for row in rows)
    titles = read_titles(Path("top.csv"), None, ReadOptions()).titles
    return {title: float(row["pagerank"]) for title, row in zip(titles, rows, strict=True)}


def compute_rank_error(actual, graph):
    expected = networkx.pagerank(graph, alpha=0.85, tol=1e-16, max_iter=1000)
    assert actual.keys() == expected.keys()
    return sum(abs(actual[title] - expected[title]) for title in expected)


@pytest.mark.parametrize(("seed", "count"), [(0, 50), (1, 300), (2, 300), (3, 300), (4, 4000)])
def test_ranks_match_networkx_for_any_layout_and_column_order(wiki, tmp_path, seed, count):
    rows, graph = generate_edition(seed, count)
    for table, columns in COLUMNS.items():
        order = random.Random(seed).sample(range(len(columns)), len(columns))
        shuffled = [[row[index] for index in order] for row in rows[table]]
        text = format_dump(table, shuffled, [columns[index] for index in order], line_a_row=seed % 2)
        write_dump(tmp_path, table, text)
    figures = wiki("rank", ".")
    assert (figures["articles"], figures["links"]) == (len(graph), graph.number_of_edges())
    actual = read_ranks()
    assert compute_rank_error(actual, graph) < 1e-9
    assert list(actual.values()) == sorted(actual.values(), reverse=True)
    assert sum(actual.values()) == pytest.approx(1, abs=1e-12)
    wiki("rank", ".", "--top", 7)
    assert list(read_ranks().items()) == list(actual.items())[:7]


def test_articles_with_no_links_at_all_share_the_rank(wiki, tmp_path):
    pages = [(1, 0, "B", 0, 0, None), (2, 0, "A", 0, 0, None)]
    write_edition(tmp_path, {"page": pages, "linktarget": [(1, 0, "Red")], "pagelinks": [(1, 0, 1)]})
    wiki("rank", ".")
    assert list(read_ranks().items()) == [("A", 0.5), ("B", 0.5)]


@pytest.mark.parametrize(
    ("database", "links"),
    [
        ("rmwiki", [("Obergesteln", "Turitg")]),
        (
            "itwikibooks",
            [("Categoria:Testi in romancio", to) for to in ("Allegra, allegra", "In chaschiel ed ina nursa")],
        ),
    ],
)
def test_public_dumps_of_the_old_schema_and_the_new(wiki, test_data, tmp_path, database, links):
    for file in (test_data / "wikipedia/sql/handcut").glob(f"{database}-*"):
        shutil.copy(file, tmp_path)
    wiki("rank", ".")
    assert compute_rank_error(read_ranks(), networkx.DiGraph(links)) < 1e-9


def test_a_real_dump_is_read_whole(test_data):
    with open_dump(test_data / "wikipedia/sql/aawiki-20260101-pagelinks.sql.gz", "pagelinks") as dump:
        [rows] = dump.iter_rows()
        assert (len(rows), [rows.get_integers(name)[0] for name in dump.columns]) == (637, [1426, 0, 233])


def edit_compressed(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)))


@pytest.mark.parametrize("table", COLUMNS)
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[:-4], "truncated"),
        (lambda data: data[:-8] + bytes(8), "damaged"),
        (lambda data: b"<html>Not found</html>", "damaged"),
        (lambda data: b"", "CREATE TABLE"),
        (edit_compressed(lambda text: text[: text.rindex(b"),(") + 2]), "truncated"),
        (edit_compressed(lambda text: text[: text.rindex(b"/*!40000")]), "truncated"),
        (
            edit_compressed(lambda text: text.replace(b"CREATE TABLE `", b"CREATE TABLE `x")),
            "holds the table x",
        ),
        (edit_compressed(lambda text: text.replace(b"),(", b",1),(", 1)), "columns"),
        (edit_compressed(lambda text: text.replace(b"_namespace`", b"_space`")), "has no column"),
        (edit_compressed(lambda text: text.replace(b"Database: elwiki", b"Database: iswiki")), "iswiki"),
        (edit_compressed(lambda text: text.replace(b"on 2026-01-01", b"on 2026-01-20")), "one date"),
        (edit_compressed(lambda t: t[: t.index(b"INSERT")] + t[t.rindex(b"/*!4") :]), "no rows"),
    ],
)
def test_invalid_dump_is_named_and_nothing_is_written(wiki, tmp_path, table, damage, message):
    path = write_edition(tmp_path, generate_edition(0, 50)[0], "elwiki-latest")[table]
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CommandError, match=message) as error:
        wiki("rank", ".")
    assert path.name in str(error.value)
    assert not Path("top.csv").exists()


@pytest.mark.parametrize("table", COLUMNS)
def test_mismatched_or_missing_dump_is_named(wiki, tmp_path, table):
    rows = generate_edition(1)[0]
    path = write_edition(tmp_path, rows | {table: generate_edition(2)[0][table]})[table]
    with pytest.raises(CommandError, match=f"{path.name}.* do not belong together"):
        wiki("rank", ".")
    path = path.rename(f"elwiki-20260120-{table}.sql.gz")
    with pytest.raises(CommandError, match=f"one edition and one date.*{path.name}"):
        wiki("rank", ".")
    path.unlink()
    with pytest.raises(CommandError, match=f"elwiki-20260101-{table}.sql.gz is missing"):
        wiki("rank", ".")


@pytest.fixture
def published(mirror, tmp_path):
    """Publishes a date's dumps, and gives their graph."""

    def publish_dumps(date, seed, status="done"):
        rows, graph = generate_edition(seed)
        files = write_edition(tmp_path / "published", rows, f"elwiki-{date}").values()
        mirror.publish(date, {file.name: file.read_bytes() for file in files}, status)
        return graph

    return publish_dumps


def test_download_selects_newest_finished_date(wiki, mirror, published):
    published("20260101", 1)
    graph = published("20260120", 2)
    published("20260201", 3, "in-progress")
    mirror.files["/elwiki/"] += b'<a href="20260220/">'
    wiki("rank", "dumps", "--language", "el")
    assert compute_rank_error(read_ranks(), graph) < 1e-9
    assert all("lab@example.org" in headers["User-Agent"] for headers in mirror.headers)
    mirror.requests.clear()
    wiki("rank", "dumps", "--language", "el")
    assert not mirror.requests


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_interrupted_download_resumes_same_date(wiki, mirror, published, honours_ranges):
    graph, mirror.honours_ranges = published("20260101", 1), honours_ranges
    path = "/elwiki/20260101/elwiki-20260101-pagelinks.sql.gz"
    whole = mirror.files[path]
    mirror.script = [
        *[None] * 3,
        lambda handler: handler.send_payload(whole[:1000], headers={"Content-Length": len(whole)}),
        lambda handler: handler.send_payload(b"", 403),
    ]
    with pytest.raises(CommandError, match="403"):
        wiki("rank", "dumps", "--language", "el")
    published("20260120", 2)
    mirror.requests, mirror.headers = [], []
    wiki("rank", "dumps", "--language", "el")
    assert (mirror.requests[2], mirror.headers[2]["Range"]) == (path, "bytes=1000-")
    assert compute_rank_error(read_ranks(), graph) < 1e-9
    assert len(list(Path("dumps").iterdir())) == 4


def test_download_with_wrong_checksum_is_deleted(wiki, mirror, published):
    published("20260101", 1)
    path = "/elwiki/20260101/elwiki-20260101-page.sql.gz"
    mirror.files[path] = mirror.files[path][::-1]
    with pytest.raises(CommandError, match=r"page\.sql\.gz is damaged"):
        wiki("rank", "dumps", "--language", "el")
    assert not list(Path("dumps").iterdir())
