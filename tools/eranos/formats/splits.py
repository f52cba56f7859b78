"""The train, dev and test splits: their names in files, and assigning whole articles to them."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from eranos_rules.hashing import hash_content
from eranos_rules.models.item import Split

SPLIT_SHARES: dict[Split, float] = {"train": 0.8, "dev": 0.1, "test": 0.1}

_SPLITS_BY_NAME: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "development": "dev",
    "validation": "dev",
    "valid": "dev",
    "val": "dev",
    "test": "test",
}
_MAX_SWAPS = 100


def parse_split(name: str) -> Split | None:
    return _SPLITS_BY_NAME.get(name.strip().casefold())


def infer_split(path: Path) -> Split | None:
    """Return the split in a file name such as dev.json, train-v2.0.json or tydiqa-v1.0-dev.jsonl.gz."""
    splits = {parse_split(word) for word in re.findall(r"[^\W\d_]+", path.name) if path.is_file()} - {None}
    return splits.pop() if len(splits) == 1 else None


def assign_splits(
    sizes: Mapping[str, int], article_counts: Counter[Split], passage_counts: Counter[Split], seed: int
) -> dict[str, Split]:
    """Assign each article in `sizes` to a split, so that passage counts approximate SPLIT_SHARES.

    `article_counts` and `passage_counts` are the existing contents of the splits, which are not moved.
    """
    total = sum(sizes.values()) + passage_counts.total()
    # With fewer articles, a split would evaluate a model on one or two topics.
    count = len(sizes) + article_counts.total()
    min_articles = 3 if count >= 20 else 1 if count >= 3 else 0
    order = sorted(sizes, key=lambda article: hash_content(str(seed), article))
    members: dict[Split, list[str]] = {split: [] for split in SPLIT_SHARES}
    deficits = {split: share * total - passage_counts[split] for split, share in SPLIT_SHARES.items()}

    def assign_article(article: str, split: Split) -> None:
        members[split].append(article)
        deficits[split] -= sizes[article]

    for split in SPLIT_SHARES:
        for _ in range(min(min_articles - article_counts[split], len(order))):
            assign_article(order.pop(), split)
    for article in order:
        assign_article(article, max(SPLIT_SHARES, key=lambda split: deficits[split] / SPLIT_SHARES[split]))
    spare_articles = {split: article_counts[split] - min_articles for split in SPLIT_SHARES}
    for _ in range(_MAX_SWAPS):
        if not _apply_best_swap(members, sizes, deficits, spare_articles):
            break
    return {article: split for split, group in members.items() for article in group}


def _apply_best_swap(
    members: dict[Split, list[str]],
    sizes: Mapping[str, int],
    deficits: dict[Split, float],
    spare_articles: dict[Split, int],
) -> bool:
    """Apply the move or swap between two splits that most reduces the squared error, if there is one."""
    by_size = {split: {sizes[article]: article for article in group} for split, group in members.items()}
    no_swap: tuple[float, Split, Split, int, int] = (0, "train", "train", 0, 0)
    gain, donor, recipient, sent_size, returned_size = max(
        (
            (
                (size - return_size) * (deficits[recipient] - deficits[donor] - (size - return_size)),
                donor,
                recipient,
                size,
                return_size,
            )
            for donor in SPLIT_SHARES
            for recipient in SPLIT_SHARES
            if deficits[recipient] > deficits[donor]
            for size in by_size[donor]
            for return_size in [
                *by_size[recipient],
                *([0] if len(members[donor]) + spare_articles[donor] > 0 else []),
            ]
        ),
        default=no_swap,
    )
    if gain < 1e-6:
        return False
    moves: list[tuple[int, Split, Split]] = [(sent_size, donor, recipient), (returned_size, recipient, donor)]
    for size, source, target in moves:
        if size:
            members[source].remove(by_size[source][size])
            members[target].append(by_size[source][size])
            deficits[source] += size
            deficits[target] -= size
    return True
