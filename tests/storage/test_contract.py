"""The DocumentStore contract. Every test runs on Firestore and on SQLite."""

import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from eranos.backends.connection import open_store
from eranos.project.directory import Project
from eranos_rules.errors import ApiError
from eranos_server.storage.batch_writer import write_documents
from eranos_server.storage.sqlite import SqliteStore
from eranos_server.storage.store import MAX_DOCUMENT_BYTES, ConflictError, Document, run_with_retry


@pytest.fixture(params=["sqlite", pytest.param("firestore", marks=pytest.mark.emulator)])
def store(request, tmp_path):
    if request.param == "sqlite":
        yield SqliteStore(tmp_path / "store.sqlite")
    else:
        with (
            patch.dict(os.environ),
            open_store(Project(request.getfixturevalue("served").directory)) as store,
        ):
            yield store


@pytest.fixture
def root():
    """The path of a document below which a test writes."""
    return f"contract/{secrets.token_hex(4)}"


def commit_writes(store, *writes):
    """Commit one batch. Each write is a WriteBatch method's name, followed by its arguments."""
    batch = store.create_batch()
    for method, *arguments in writes:
        getattr(batch, method)(*arguments)
    store.commit(batch)


def read_data(store, path):
    return store.get(path)[0].data


def list_ids(documents):
    return [document.id for document in documents]


def test_values_round_trip_with_their_types(store, root):
    data = {
        "text": "Χίος 𐐷 \" ' \\ \0 \n",
        "numbers": [0, -1, 2**63 - 1, 0.1, 2.0],
        "flags": [True, False, None],
        "at": datetime(2027, 1, 2, 3, 4, 5, 678901, tzinfo=UTC),
        "nested": {"a.b": {"c": []}, "empty": {}},
    }
    write_documents(store, [(root, data)])
    actual = read_data(store, root)
    assert actual == data
    assert [type(value) for value in actual["numbers"] + actual["flags"]] == [
        type(value) for value in data["numbers"] + data["flags"]
    ]


def test_get_returns_one_document_per_path_in_order(store, root):
    write_documents(store, [(f"{root}/items/a", {}), (f"{root}/items/b", {"n": 1})])
    documents = store.get(f"{root}/items/b", f"{root}/items/missing", f"{root}/items/a")
    assert [(document.id, document.data) for document in documents] == [
        ("b", {"n": 1}),
        ("missing", None),
        ("a", {}),
    ]
    assert store.get() == []


@pytest.mark.parametrize("write", ["put", "merge", "delete"])
@pytest.mark.parametrize(
    "changes", [[{"n": 2}], [None], [None, {"n": 1}]], ids=["edited", "deleted", "recreated"]
)
def test_stale_precondition_rejects_the_whole_batch(store, root, write, changes):
    write_documents(store, [(root, {"n": 1})])
    (stale,) = store.get(root)
    for data in changes:
        write_documents(store, [(root, data)])
    arguments = {"put": (stale, {"n": 9}), "merge": (root, {"n": 9}, None, stale), "delete": (stale,)}[write]
    with pytest.raises(ConflictError):
        commit_writes(store, ("overwrite", f"{root}/items/a", {}), (write, *arguments))
    assert [document.data for document in store.get(root, f"{root}/items/a")] == [changes[-1], None]


def test_creating_an_existing_document_is_a_conflict(store, root):
    commit_writes(store, ("put", Document(root, None), {"n": 1}))
    with pytest.raises(ConflictError):
        commit_writes(store, ("put", Document(root, None), {"n": 2}))
    commit_writes(store, ("delete", store.get(root)[0]))
    assert read_data(store, root) is None


def test_merge_sets_and_removes_only_the_named_fields(store, root):
    write_documents(
        store, [(root, {"map": {"a": 1, "b": 2, "c": 3}, "replaced": {"x": 1}, "kept": 1, "scalar": 1})]
    )
    commit_writes(
        store,
        (
            "merge",
            root,
            {"map": {"a": 9, "d.e": 4}, "scalar": {"y": 1}},
            [["map", "a"], ["map", "b"], ["map", "d.e"], ["scalar", "y"], ["absent", "z"]],
        ),
        ("merge", root, {"replaced": {"y": 2}}),
    )
    assert read_data(store, root) == {
        "map": {"a": 9, "c": 3, "d.e": 4},
        "replaced": {"y": 2},
        "kept": 1,
        "scalar": {"y": 1},
    }


def test_merge_and_increment_create_a_missing_document(store, root):
    commit_writes(
        store,
        ("merge", f"{root}/items/a", {"n": 1}),
        ("increment", f"{root}/items/b", {("map", "gold:1"): -2}),
    )
    assert [document.data for document in store.scan(f"{root}/items")] == [{"n": 1}, {"map": {"gold:1": -2}}]


def test_increment_replaces_a_value_that_is_not_a_number(store, root):
    write_documents(store, [(root, {"a": 1, "b": "text", "c": True, "kept": 0})])
    commit_writes(store, ("increment", root, {("a",): 5, ("b",): 5, ("c",): 5}))
    assert read_data(store, root) == {"a": 6, "b": 5, "c": 5, "kept": 0}


def test_concurrent_updates_lose_no_write(store, root):
    def try_update():
        (document,) = store.get(root)
        data = {"n": (document.data or {"n": 0})["n"] + 1}
        commit_writes(store, ("put", document, data), ("increment", f"{root}/items/total", {("n",): 1}))

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda _: run_with_retry(try_update), range(20)))
    assert read_data(store, root) == read_data(store, f"{root}/items/total") == {"n": 20}


@pytest.fixture
def annotators_path(store, root):
    """A collection whose `counts.annotations` are of every type, with other documents around it."""
    values = {"a": 3, "b": 10, "c": 3, "d": 0, "e": "7", "f": 1.0, "g": True}
    documents = [
        (f"{root}/annotators/{key}", {"counts": {"annotations": value}}) for key, value in values.items()
    ]
    outside = [f"{root}/annotators/a/annotators/deep", f"{root}/annotators-2/x", f"{root}0/annotators/x"]
    write_documents(
        store, [*documents, (f"{root}/annotators/h", {}), *((path, documents[0][1]) for path in outside)]
    )
    return f"{root}/annotators"


@pytest.mark.parametrize(
    ("operator", "value", "order", "expected"),
    [
        ("EQUAL", 3, "", "ac"),
        ("EQUAL", 1, "", "f"),
        ("EQUAL", "7", "", "e"),
        ("IN", [0, 10, 7], "", "bd"),
        ("GREATER_THAN", 0, "counts.annotations", "facb"),
        ("GREATER_THAN", 0, "-counts.annotations", "bcaf"),
        ("LESS_THAN", 3, "-counts.annotations", "fd"),
    ],
)
def test_query_filters_by_type_and_value_and_sorts(store, annotators_path, operator, value, order, expected):
    where = "counts.annotations", operator, value
    assert list_ids(store.query(annotators_path, where=where, order=order)) == list(expected)
    assert list_ids(store.query(annotators_path, where=where, order=order, limit=1)) == [expected[0]]


def test_aggregate_sums_numbers_and_counts_documents(store, annotators_path):
    assert store.aggregate(annotators_path) == 8
    assert store.aggregate(annotators_path, "counts.annotations") == 17
    assert store.aggregate(annotators_path, where=("counts.annotations", "GREATER_THAN", 1)) == 3
    assert store.aggregate(annotators_path, "counts.responses") == 0


def test_array_filters_follow_updates(store, root):
    keywords = {"a": ["x", "y"], "b": ["y", "y"], "c": "x", "d": ["z"]}
    collection = f"{root}/participations"
    write_documents(
        store, [(f"{collection}/{key}", {"work": {"keywords": value}}) for key, value in keywords.items()]
    )
    assert list_ids(store.scan(collection, where=("work.keywords", "ARRAY_CONTAINS", "x"))) == ["a"]
    assert list_ids(store.scan(collection, where=("work.keywords", "ARRAY_CONTAINS_ANY", ["x", "y"]))) == [
        "a",
        "b",
    ]
    commit_writes(
        store,
        ("merge", f"{collection}/a", {"work": {"keywords": ["z"]}}),
        ("overwrite", f"{collection}/d", None),
    )
    assert list_ids(store.scan(collection, where=("work.keywords", "ARRAY_CONTAINS_ANY", ["x", "z"]))) == [
        "a"
    ]


def test_recursive_query_pages_by_path_segments_below_its_parent(store, root):
    # As plain strings, "a-1/" would sort before "a/".
    paths = [f"{root}/articles/{article}/paragraphs/{key}" for article in ("a", "a-1", "b") for key in "12"]
    write_documents(store, [(path, {}) for path in [*paths, f"{root}/articles/a", f"{root}0/paragraphs/1"]])
    first_page = store.query(f"{root}/paragraphs", recursive=True, limit=3)
    second_page = store.query(f"{root}/paragraphs", recursive=True, after=first_page[-1])
    assert [document.path for document in first_page + second_page] == paths
    assert len(first_page) == 3
    all_paths = [
        document.path for document in store.scan("", recursive=True) if document.path.startswith(f"{root}/")
    ]
    assert all_paths == [f"{root}/articles/a", *paths]


def test_scan_streams_every_page_with_only_the_selected_fields(store, root):
    keys = [f"{number:04}" for number in range(2100)]
    write_documents(
        store, ((f"{root}/items/{key}", {"text": key, "work": {"a": key, "b": 2}}) for key in keys)
    )
    documents = store.scan(f"{root}/items", fields=["work.a", "absent"])
    assert [document.data for document in documents] == [{"work": {"a": key}} for key in keys]
    assert next(store.scan(f"{root}/items", fields=["__name__"])).data == {}


def test_snapshot_ignores_later_writes(store, root):
    collection = f"{root}/annotators"
    write_documents(store, [(f"{collection}/a", {"counts": {"responses": 1}})])
    snapshot = store.create_snapshot()
    write_documents(store, [(f"{collection}/a", None), (f"{collection}/b", {"counts": {"responses": 5}})])
    assert (list_ids(snapshot.scan(collection)), list_ids(store.scan(collection))) == (["a"], ["b"])
    assert read_data(snapshot, f"{collection}/b") is None
    assert snapshot.aggregate(collection, "counts.responses") == 1


def test_put_rejects_a_document_over_the_size_limit(store, root):
    # Each of these letters takes two bytes.
    commit_writes(store, ("put", Document(root, None), {"text": "α" * (MAX_DOCUMENT_BYTES // 2 - 200)}))
    with pytest.raises(ApiError) as error:
        commit_writes(store, ("put", store.get(root)[0], {"text": "α" * (MAX_DOCUMENT_BYTES // 2)}))
    assert error.value.code == "too_large"
