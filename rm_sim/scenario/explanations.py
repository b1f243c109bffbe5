"""Rewords the errors of a JSON schema to say what is wrong and how to fix it."""

import re
from collections import defaultdict
from typing import cast

from jsonschema import ValidationError

from rm_sim.scenario.document import scalar
from rm_sim.scenario.source import Json, KeyPath
from rm_sim.scenario.wording import show, suggest

_TYPES = {
    "object": "keys and values",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
}


def explain(error: ValidationError) -> tuple[KeyPath, str]:
    """Return the path of the wrong value, and a description of the problem."""
    path: KeyPath = tuple(error.absolute_path)
    value, schema, rule = error.instance, cast(Json, error.schema), str(error.validator)
    if rule == "anyOf" and (intended := _intended_branch(error)):
        return explain(intended)
    if rule == "additionalProperties":
        return _unknown_key(path, cast(Json, value), schema["properties"])
    if rule == "required":
        key = next(key for key in schema["required"] if key not in cast(Json, value))
        return path, f"the key {key} is missing. Add it, as {describe(schema['properties'][key])}"
    found = "nothing" if value is None else show(value)
    if rule == "pattern":
        return path, f"{found} is not allowed. {schema['description']}"
    if rule == "maxItems" and "minItems" not in schema:
        count = len(cast(list[object], value))
        return path, f"the list has {count:,} entries. Keep to the limit of {schema[rule]:,}"
    if rule == "enum":
        return path, f"{found} is not a choice. {suggest(str(value), map(str, schema['enum']))}"
    return path, f"expected {describe(schema)}, got {found}{_hint(value, schema)}"


def describe(schema: Json) -> str:
    """Say what a schema accepts, as in "a whole number from 1 to 13"."""
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(describe, schema["anyOf"])))
    if "enum" in schema:
        return f"one of {', '.join(map(str, schema['enum']))}"
    if "minItems" in schema:
        are_numbers = schema["items"].get("type") in ("number", "integer")
        return f"a list of {schema['minItems']} {'numbers' if are_numbers else 'items'}"
    if schema.get("properties"):
        return f"keys and values, as in {{{next(iter(schema['properties']))}: ...}}"
    if "minimum" in schema:
        ends = (f"{schema[key]:,}".removesuffix(".0") for key in ("minimum", "maximum"))
        return f"{_TYPES[schema['type']]} from {' to '.join(ends)}"
    return _TYPES[schema["type"]]


def _intended_branch(error: ValidationError) -> ValidationError | None:
    """Pick the error of the alternative that the user seems to have meant."""
    branches: dict[object, list[ValidationError]] = defaultdict(list)
    for each in error.context:
        branches[each.relative_schema_path[0]].append(each)

    def is_other_type(each: ValidationError) -> bool:
        rule, is_text = str(each.validator), isinstance(each.instance, str)
        return not each.relative_path and (rule == "type" or (rule == "enum" and not is_text))

    plausible = [each for each in branches.values() if not any(map(is_other_type, each))]
    if not plausible:
        return None
    nearest = min(plausible, key=len)
    return next((each for each in nearest if each.validator == "additionalProperties"), nearest[0])


def _unknown_key(path: KeyPath, value: Json, known: Json) -> tuple[KeyPath, str]:
    key = next(key for key in value if key not in known)
    if ":" in key or "=" in key:
        fix = "Write key: value, with a space after the colon"
    elif type(scalar(key)) in (int, float):
        fix = "Write decimals with a point, and lists in [brackets]"
    else:
        fix = suggest(key, known) if known else "Remove it"
    return (*path, key), f"this key is not known. {fix}"


def _hint(value: object, schema: Json) -> str:
    if value is None and "string" in str(schema):
        return ". Put a value that starts with # in quotes"
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]+,[0-9]+", value):
        return ". Use a decimal point and no commas"
    if isinstance(value, str) and scalar(value) != value:
        return ". Remove the quotes"
    if schema.get("type") == "string" and isinstance(value, int | float):
        return ". Put it in quotes"
    return ""
