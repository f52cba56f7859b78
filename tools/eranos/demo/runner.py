"""Running a demo script as an annotator, through the same service that the site uses."""

import json
from functools import partial
from random import Random

from eranos.demo.scripts import Json, Script, ScriptContext
from eranos_server.services.annotator_transaction import AnnotatorTransaction
from eranos_server.services.tasks import TaskService


def run_script(
    service: TaskService, annotator_index: int, stage: str, script: Script, max_responses: int
) -> None:
    """Submit up to `max_responses` responses at `stage`. The user holds no task afterwards."""

    def read_article(task_id: str) -> Json:
        return service.read_attachment(task_id).model_dump()

    tasks, seen_ids = service.claim(sets_stage=True, stage=stage).tasks, set()
    while max_responses and (
        task := next((task for task in tasks if task.stage == stage and task.id not in seen_ids), None)
    ):
        seen_ids.add(task.id)
        random = Random(f"{annotator_index}{task.id}")
        response = script(
            ScriptContext(task.model_dump(), annotator_index, random, partial(read_article, task.id))
        )
        tasks = (service.submit(task.id, json.dumps(response)) if response else service.skip(task.id)).tasks
        max_responses -= bool(response)
    transaction = AnnotatorTransaction(service.store, service.campaign, service.user)
    transaction.assigner.remove_tasks(transaction.annotator.tasks)
    transaction.commit()
