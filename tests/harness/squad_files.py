"""Small SQuAD files for the tests."""

import json


def make_question(context, id, text, *answers):
    spans = [{"text": answer, "answer_start": context.index(answer)} for answer in answers]
    return {"id": id, "question": text, "answers": spans} | ({} if spans else {"is_impossible": True})


def make_article(title, context, *questions):
    """Each of `questions` is an id, a text and its answers."""
    paragraph = {"context": context, "qas": [make_question(context, *arguments) for arguments in questions]}
    return {"title": title, "paragraphs": [paragraph]}


def write_squad_file(path, *articles):
    path.write_text(json.dumps({"data": articles}, ensure_ascii=False), encoding="utf-8")
    return path
