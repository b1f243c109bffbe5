"""The errors that are reported in a line, with no traceback."""

import importlib.util


class ScenarioError(ValueError):
    """Bad input. The message names the file, the place and the mend."""


class StrategyError(RuntimeError):
    """A user's arena strategy raised, or returned nonsense."""


class OutputError(RuntimeError):
    """A result could not be written."""


def needs_extra(extra: str, *modules: str) -> None:
    """Say what to install for an optional feature."""
    missing = [module for module in modules if importlib.util.find_spec(module) is None]
    if missing:
        raise ScenarioError(
            f"this needs {' and '.join(missing)}. Run it through scripts/with-ros, "
            f"or in the checkout: pip install '.[{extra}]'"
        )
