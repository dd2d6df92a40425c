"""The service's own log: one JSON object a line, or plain lines for a person at a terminal."""

import json
import logging
from datetime import UTC, datetime

from ibex_dse.service.settings import ServiceSettings

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
_CHATTY = ("alembic", "celery", "kombu", "httpx", "uvicorn")


class JsonFormatter(logging.Formatter):
    """Whatever a call passes as `extra` becomes a key of its own."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD},
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def configure(settings: ServiceSettings) -> None:
    """Unless told otherwise, a lab logs JSON and an embedded server prints only warnings."""
    as_json = settings.log_format == "json" if settings.log_format else not settings.embedded
    level = settings.log_level or ("warning" if settings.embedded else "info")
    handler = logging.StreamHandler()
    plain = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S")
    handler.setFormatter(JsonFormatter() if as_json else plain)
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
