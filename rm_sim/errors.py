"""The error that every kind of bad input raises."""


class ScenarioError(ValueError):
    """Bad input. The message names the file, the place and the mend."""
