"""Synthetic Greek passages."""

import json
import random

LETTERS = "αβγδεζηθικλμνξοπρστυφχωάέίό"


def make_passages(count):
    """Yield 40 paragraphs for each article, of about 850 characters each, as in XQuAD."""
    rng = random.Random(count)
    words = ["".join(rng.choices(LETTERS, k=rng.randint(2, 10))) for _ in range(50_000)]
    for number in range(count):
        yield {"title": f"Άρθρο {number // 40}", "context": " ".join(rng.choices(words, k=120))}


def write_jsonl(path, rows):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def write_passages(path, count):
    return write_jsonl(path, make_passages(count))
