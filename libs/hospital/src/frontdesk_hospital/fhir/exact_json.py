"""JSON whose decimals stay as they were written: in FHIR, 50.00 and 50.0 differ in precision."""

from typing import Any

import jiter
from pydantic_core import to_json


def loads(content: bytes) -> Any:
    return jiter.from_json(content, float_mode="lossless-float")


def dumps(value: Any) -> bytes:
    match value:
        case jiter.LosslessFloat():
            return bytes(value)
        case dict():
            return b"{%b}" % b",".join(to_json(k) + b":" + dumps(v) for k, v in value.items())
        case list() | tuple():
            return b"[%b]" % b",".join(map(dumps, value))
        case _:
            return to_json(value)
