"""Checks messages against the files in schemas/, as somebody without our code would."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from referencing import Registry
from referencing.jsonschema import DRAFT202012

SCHEMAS = Path(__file__).parents[2] / "schemas"


@cache
def document(name):
    return json.loads((SCHEMAS / name).read_bytes())


def check(instance, reference):
    """`reference` is a file in schemas/, then `#` and a JSON pointer."""
    registry = Registry(retrieve=lambda name: DRAFT202012.create_resource(document(name)))
    formats = Draft202012Validator.FORMAT_CHECKER
    validator = Draft202012Validator({"$ref": reference}, registry=registry, format_checker=formats)
    validator.validate(instance)


def check_stream_event(path, method, event):
    response = document("gateway.openapi.json")["paths"][path][method]["responses"]["200"]
    frames = {f["title"]: f for f in response["content"]["text/event-stream"]["schema"]["oneOf"]}
    reference = frames[event.name]["properties"]["data"]["contentSchema"]["$ref"]
    check(event.data, f"gateway.openapi.json{reference}")
    check(event.data, f"stream-events.schema.json#/$defs/{reference.rpartition('/')[2]}")
    if event.name == "presentation":
        card = event.data
        check(card["payload"], f"view-models.schema.json#/$defs/{card['viewModelType']}")


def check_record(record, tenant="demo"):
    """The name of the message that the record is."""
    headers = {name: value.decode() for name, value in record.headers}
    [messages] = [
        channel["messages"]
        for audience in ("internal", "public")
        for channel in document(f"{audience}-topics.asyncapi.json")["channels"].values()
        if channel["address"].format(tenant=tenant) == record.topic
    ]
    name = headers.get("type") or next(iter(messages))
    Draft202012Validator(messages[name]["headers"]).validate(headers)
    check(json.loads(record.value), messages[name]["payload"]["$ref"])
    return name
