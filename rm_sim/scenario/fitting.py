"""The `fit` key: values of a scenario that follow another, such as the robot's speed limit."""

import copy
import math
import operator
from bisect import bisect
from collections.abc import Sequence
from functools import reduce

from rm_sim.errors import ScenarioError
from rm_sim.scenario.common import Fit
from rm_sim.scenario.overrides import apply_override
from rm_sim.scenario.settings import from_json
from rm_sim.scenario.source import Document, Json, KeyPath
from rm_sim.scenario.variation import DECIMALS
from rm_sim.scenario.variation import KEY as VARY

KEY = "fit"


def fitted(document: Document, overridden: Sequence[KeyPath]) -> Json:
    """Scale the values and ranges of validated data, except those that an override has set.

    The result has no `fit`, so a stored scenario is never scaled twice.
    """
    data = copy.deepcopy(document.data)
    fit = from_json(Fit, data.pop(KEY))
    if len(fit.at) < 2 or list(fit.at) != sorted(set(fit.at)):
        raise document.error((KEY, "at"), "expected two or more rising values, such as [0.5, 1]")
    if (source := _find(document, fit.to, (KEY, "to"), overridden)) is None:
        return data
    for key, factors in fit.scale.items():
        place = KEY, "scale", key
        if len(factors) != len(fit.at):
            raise document.error(place, f"expected {len(fit.at)} factors, one for each of `at`")
        found = _find(document, key, place, overridden)
        if found and not any(found[0][: len(each)] == each for each in overridden):
            factor = factor_at(max(source[1], 1e-3), fit.at, factors)
            if key in data.get(VARY, {}):
                data[VARY][key] = sorted(round(end * factor, DECIMALS) for end in data[VARY][key])
            apply_override(data, key, round(found[1] * factor, DECIMALS), document.error)
    return data


def factor_at(value: float, values: Sequence[float], factors: Sequence[float]) -> float:
    """Follow a power law through the two nearest entries, so that a time can go as 1 / speed.

    Below the first entry the law goes on, and above the last the factor stays.
    """
    value = min(value, values[-1])
    low = min(max(bisect(values, value), 1), len(values) - 1) - 1
    share = math.log(value / values[low]) / math.log(values[low + 1] / values[low])
    return factors[low] * math.pow(factors[low + 1] / factors[low], share)


def _find(
    document: Document, key: str, place: KeyPath, overridden: Sequence[KeyPath]
) -> tuple[KeyPath, float] | None:
    """Return the path and the number of a key, or None if an override may have removed it."""
    try:
        path = apply_override(copy.deepcopy(document.data), key, 0, document.error)
        value: object = reduce(operator.getitem, path, document.data)  # type: ignore[arg-type]
        if isinstance(value, int | float):
            return path, value
    except (ScenarioError, KeyError):
        pass
    if any(key.startswith(str(each[0])) for each in overridden):
        return None
    raise document.error(place, f"the scenario has no number at {key}. Name a key that has one")
