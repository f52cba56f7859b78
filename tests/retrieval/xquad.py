"""How well retrieval does on XQuAD, whose 1,190 questions each have a known article and paragraph."""

import json

from eranos.retrieval.bm25 import find_best_texts, rank_texts


def measure_accuracy(directory, language):
    """In percent. The titles are left out, since XQuAD's are in English."""
    data = json.loads((directory / f"xquad/xquad.{language}.json").read_bytes())["data"]
    articles = [[paragraph["context"] for paragraph in article["paragraphs"]] for article in data]
    paragraphs = [context for article in articles for context in article]
    asked = [
        (qa["question"], number, paragraph["context"])
        for number, article in enumerate(data)
        for paragraph in article["paragraphs"]
        for qa in paragraph["qas"]
    ]
    questions = [question for question, _, _ in asked]
    best_indexes = find_best_texts(questions, map("\n".join, articles))
    within = {
        number: iter(
            rank_texts(
                [q for q, its in zip(questions, best_indexes, strict=True) if its == number], article, 3
            )
        )
        for number, article in enumerate(articles)
    }
    hits = dict.fromkeys(["article", "first", "in_three", "offered_first", "offered"], 0)
    for (_, article, context), number, best in zip(
        asked, best_indexes, rank_texts(questions, paragraphs, 3), strict=True
    ):
        offered = [] if number is None else [articles[number][index] for index in next(within[number])]
        hits["article"] += number == article
        hits["first"] += paragraphs[best[0]] == context
        hits["in_three"] += context in [paragraphs[index] for index in best]
        hits["offered_first"] += context in offered[:1]
        hits["offered"] += context in offered
    return {name: 100 * count / len(asked) for name, count in hits.items()}
