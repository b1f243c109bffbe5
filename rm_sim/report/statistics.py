"""Confidence intervals for the results of experiments."""

import math
from statistics import NormalDist


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the 95% Wilson interval of a rate. Unlike the normal one, it holds near 0 and 1."""
    # scipy has this too, but importing it takes longer than a short test runs.
    square = NormalDist().inv_cdf(0.975) ** 2
    spread = math.sqrt(square * (successes * (trials - successes) / trials + square / 4))
    low, high = ((successes + square / 2 + each) / (trials + square) for each in (-spread, spread))
    return low if successes else 0.0, high if successes < trials else 1.0
