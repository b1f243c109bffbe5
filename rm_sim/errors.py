"""The errors that are reported in a line, with no traceback."""


class ScenarioError(ValueError):
    """Bad input. The message names the file, the place and the mend."""


class StrategyError(RuntimeError):
    """A user's arena strategy raised, or returned nonsense."""

    def __init__(self, message: str, robot: int = -1) -> None:
        super().__init__(message)
        self.robot = robot
