"""The function's log: a JSON object on each line, as Cloud Logging reads it, with no personal data."""

import json
import logging
import re
import traceback

logger = logging.getLogger("eranos")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # A uid identifies a person. `eranos check` prints the full path.
        entry = {
            "severity": record.levelname,
            "message": re.sub(r"users/\S+", "users/*", record.getMessage()),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own message may quote a name, an address or a token.
            entry |= {
                "error": type(error).__name__,
                "stack": "".join(traceback.format_tb(error.__traceback__)),
            }
        return json.dumps(entry)


def configure_json_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logger.handlers, logger.propagate = [handler], False
