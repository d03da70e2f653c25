"""One JSON object a line, on standard error."""

import json
import logging
import traceback
from datetime import UTC, datetime

from frontdesk_service.tracing import trace_id

# Below a warning these log URLs, payloads or every rebalance step.
_TALKATIVE = ("aiokafka", "httpx2", "httpcore2", "openai", "mcp", "uvicorn")
REPEAT_SECONDS = 10


class JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if trace := trace_id():
            line["traceId"] = trace
        if record.exc_info and (error := record.exc_info[1]):
            # Where and what kind, but not the message, which may quote a patient.
            line["error"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)


class Repeats(logging.Filter):
    """While the broker is down, aiokafka says so dozens of times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._last_said: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith("aiokafka"):
            return True
        place = record.pathname, record.lineno
        if record.created - self._last_said.get(place, 0) < REPEAT_SECONDS:
            return False
        self._last_said[place] = record.created
        return True


def configure_logging(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(service))
    handler.addFilter(Repeats())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
