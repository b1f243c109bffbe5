"""Checking data against a JSON schema, and filling in the schema's defaults."""

import copy
import re
from typing import Any

from jsonschema import Draft202012Validator

from rm_sim.scenario.explanations import explain
from rm_sim.scenario.model import Json
from rm_sim.scenario.plain import Blame


def complete(data: Json, schema: Json, blame: Blame) -> Json:
    """Check `data`, and give a copy that has the schema's defaults."""
    data = _fill_blanks(data, schema)
    _validate(data, schema, blame)
    return _with_defaults(data, schema)


def _validate(data: Json, schema: Json, blame: Blame) -> None:
    """Raise the first problem in `data`, preferring an unknown key to what its absence causes."""
    errors = Draft202012Validator(schema).iter_errors(data)
    first = next(errors, None)
    if first is None:
        return
    for _, other in zip(range(20), errors, strict=False):
        if other.validator == "additionalProperties" and other.path == first.path:
            first = other
    raise blame(*explain(first))


def _fill_blanks(value: Any, schema: Json) -> Any:
    """Read a key with nothing after it, such as `orchard:`, as an empty mapping or list."""
    kind = schema.get("type")
    if value is None and kind == "object":
        return {}
    if value is None and kind == "array" and not schema.get("minItems"):
        return []
    if isinstance(value, dict):
        return {key: _fill_blanks(item, _member(schema, key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(schema.get("items"), dict):
        return [_fill_blanks(item, schema["items"]) for item in value]
    return value


def _with_defaults(value: Any, schema: Json) -> Any:
    """Complete a valid value. Numbers come out as float or int, as the schema types them."""
    for branch in (*schema.get("allOf", ()), *_matching_branch(value, schema)):
        value = _with_defaults(value, branch)
    if isinstance(value, dict):
        defaults = {
            key: copy.deepcopy(member["default"])
            for key, member in schema.get("properties", {}).items()
            if key not in value and isinstance(member, dict) and "default" in member
        }
        entries = value | defaults
        return {key: _with_defaults(item, _member(schema, key)) for key, item in entries.items()}
    if isinstance(value, list | tuple):
        return [_with_defaults(item, _item(schema, index)) for index, item in enumerate(value)]
    if value is not None and schema.get("type") == "number":
        return float(value)
    if value is not None and schema.get("type") == "integer":
        return int(value)
    return value


def _matching_branch(value: Any, schema: Json) -> list[Json]:
    for branch in schema.get("anyOf") or schema.get("oneOf") or ():
        if Draft202012Validator(branch).is_valid(value):
            return [branch]
    return []


def _member(schema: Json, key: str) -> Json:
    member = schema.get("properties", {}).get(key)
    if member is None:
        patterns = schema.get("patternProperties", {}).items()
        matches = (each for pattern, each in patterns if re.search(pattern, key))
        member = next(matches, schema.get("additionalProperties"))
    return member if isinstance(member, dict) else {}


def _item(schema: Json, index: int) -> Json:
    leading = schema.get("prefixItems", ())
    item = leading[index] if index < len(leading) else schema.get("items")
    return item if isinstance(item, dict) else {}
