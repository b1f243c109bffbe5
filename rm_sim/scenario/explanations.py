"""A schema's complaints, reworded to say what is wrong and how to mend it."""

import re
from collections import defaultdict
from typing import Any

from jsonschema import ValidationError

from rm_sim.scenario.document import scalar
from rm_sim.scenario.model import Json, KeyPath
from rm_sim.scenario.wording import show, suggest

_TYPES = {
    "object": "keys and values",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "null",
}
_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}


def explain(error: ValidationError) -> tuple[KeyPath, str]:
    """Give the path to blame and the problem."""
    path: KeyPath = tuple(error.absolute_path)
    value: Any = error.instance
    schema: Any = error.schema
    rule: Any = error.validator
    if rule in ("anyOf", "oneOf") and (intended := _intended_branch(error)):
        return explain(intended)
    if rule == "additionalProperties":
        return _unknown_key(path, value, schema)
    if rule == "required":
        key = next(key for key in schema["required"] if key not in value)
        member = schema.get("properties", {}).get(key, {})
        return path, f"has no {key}. Add it: {describe(member)}"
    found = "is empty" if value is None else f"is {show(value)}"
    if rule == "pattern":
        return path, f"{found}, which is not allowed. {_pattern_mend(schema)}"
    if rule in ("maxItems", "maxProperties") and "minItems" not in schema:
        return path, f"has {len(value):,} entries. Keep to the limit of {schema[rule]:,}"
    if rule == "maxLength":
        return path, f"is too long. Keep to {schema[rule]} characters"
    if rule == "enum":
        return path, f"{found}. {suggest(str(value), map(_choice, schema['enum']))}"
    if rule in ("type", "const", "anyOf", "oneOf", "minItems", "maxItems", *_BOUNDS):
        return path, f"{found}. Give {describe(schema)}{_hint(value, schema)}"
    return path, f"{error.message[:200]}. {schema.get('description', 'Correct it')}"


def describe(schema: Json) -> str:
    """Say what a schema accepts, as in "a whole number, at least 1"."""
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return "; or ".join(dict.fromkeys(map(describe, branches)))
    if "const" in schema:
        return _choice(schema["const"])
    if "enum" in schema:
        return f"one of {', '.join(map(_choice, schema['enum']))}"
    kinds = schema.get("type", [])
    if kinds == "array" and "minItems" in schema:
        least, most = schema["minItems"], schema.get("maxItems")
        count = least if least == most else f"{least} to {most}" if most else f"{least} or more"
        are_numbers = schema.get("items", {}).get("type") in ("number", "integer")
        return f"a list of {count} {'numbers' if are_numbers else 'items'}"
    if kinds == "object" and schema.get("properties"):
        return f"keys and values, as in {{{next(iter(schema['properties']))}: ...}}"
    name = " or ".join(_TYPES[kind] for kind in ([kinds] if isinstance(kinds, str) else kinds))
    bounds = [f"{words} {schema[rule]:,}" for rule, words in _BOUNDS.items() if rule in schema]
    return ", ".join(filter(None, (name or "a value", " and ".join(bounds))))


def _choice(value: object) -> str:
    return value if isinstance(value, str) else show(value)


def _intended_branch(error: ValidationError) -> ValidationError | None:
    """Pick the complaint of the alternative that the user seems to have meant."""
    branches: dict[object, list[ValidationError]] = defaultdict(list)
    for complaint in error.context:
        branches[complaint.relative_schema_path[0]].append(complaint)

    def is_other_kind(complaint: ValidationError) -> bool:
        rule: Any = complaint.validator
        is_text = isinstance(complaint.instance, str)
        return not complaint.relative_path and (
            rule in ("type", "const") or (rule == "enum" and not is_text)
        )

    plausible = [each for each in branches.values() if not any(map(is_other_kind, each))]
    if not plausible:
        return None
    nearest = min(plausible, key=len)
    return next((each for each in nearest if each.validator == "additionalProperties"), nearest[0])


def _unknown_key(path: KeyPath, value: Json, schema: Json) -> tuple[KeyPath, str]:
    known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    key = next(
        key for key in value if key not in known and not any(re.search(p, key) for p in patterns)
    )
    if ":" in key or "=" in key:
        mend = "Write key: value, with a space after the colon"
    elif type(scalar(key)) in (int, float):
        mend = "Write decimals with a point, and lists in [brackets]"
    else:
        mend = suggest(key, known) if known else "Remove it"
    return (*path, key), f"is not a known key. {mend}"


def _pattern_mend(schema: Json) -> str:
    if re.search(schema["pattern"], "robot_1") and not re.search(schema["pattern"], "a:b"):
        return "ROS names start with a letter, and have letters, digits and single underscores"
    return str(schema.get("description", f"It must match {schema['pattern']}")).rstrip(".")


def _hint(value: object, schema: Json) -> str:
    if value is None and "string" in str(schema):
        return ". Put a value that starts with # in quotes"
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]+,[0-9]+", value):
        return ", with a decimal point and no commas"
    if isinstance(value, str) and scalar(value) != value:
        return ", without quotes"
    if schema.get("type") == "string" and isinstance(value, int | float):
        return ", in quotes"
    return ""
