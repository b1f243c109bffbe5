"""The base of every system. A new one subclasses this and is listed in rm_sim/systems.py."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from rm_sim.core.body import Body, Sensor
from rm_sim.core.protocol import Actor, Answer, Input, Role
from rm_sim.core.scene import BodyView, Figure
from rm_sim.engine.occupancy import OccupancyMap
from rm_sim.engine.records import Area, Outline, Pose
from rm_sim.scenario.model import Json, KeyPath, Scenario

if TYPE_CHECKING:
    from rm_sim.core.ground import Ground
    from rm_sim.core.world import World

Handler = Callable[["World", Input], str | None]


class System:
    """One section of a scenario. Every hook has a default that does nothing."""

    section: ClassVar[str]
    schema: ClassVar[Json]
    spawns: ClassVar[tuple[str, Json] | None] = None  # a kind of body, and its entry's schema

    trail_time: ClassVar[float] = 60.0  # seconds of each body's past that viewers draw

    area: Area | None = None
    fixed: Sequence[Outline] = ()
    frames: Mapping[str, Pose] = {}  # TF frames of its own, fixed in `map`

    def __init__(self, scenario: Scenario) -> None:
        """Lay out what never changes. Actors' and viewers' processes do this too."""
        self.scenario = scenario
        self.settings: Any = scenario.data[self.section]

    def make_actor(self, ground: "Ground", role: Role) -> Actor:
        raise NotImplementedError

    # In the world, in the order of a run.

    def head_count(self) -> int:
        """Count the bodies that cast() will make, without making them."""
        return 0

    def cast(self, world: "World") -> Iterable[Body | Role]:
        """List who takes part at the start."""
        return ()

    def make_body(self, world: "World", entry: Json, path: KeyPath) -> Body:
        """Make a body of the kind that this system spawns. Its pose is in the map frame."""
        raise NotImplementedError

    def sensors(self, world: "World", body: Body) -> Iterable[Sensor]:
        """List what this system adds to a body's own sensors."""
        return ()

    def start(self, world: "World") -> None:
        """Begin a run, with the cast in place."""

    def recast(self, world: "World") -> None:
        """Take note of which bodies there are: after start(), and after each spawn or delete."""

    def receive(self, answers: Mapping[str, Answer]) -> None:
        """Take note of a tick's answers as soon as all are in."""

    def before_move(self, world: "World", answers: Mapping[str, Answer]) -> None:
        """Act on the answers of those that have not been taken over from outside."""

    def after_move(self, world: "World") -> None:
        pass

    def handlers(self) -> Mapping[str, Handler]:
        """Name the kinds of input that this system takes."""
        return {}

    def dismiss(self, body: Body) -> None:
        """Forget a body that is being deleted, or raise ScenarioError to keep it."""

    def state(self) -> bytes:
        """Give what the state hash must cover beyond the poses."""
        return b""

    def is_finished(self) -> bool:
        return False

    def summary(self, world: "World") -> Json:
        """Give the keys that this system adds to a run's summary."""
        return {}

    def figures(self, name: str) -> Json:
        """Give what this system adds to a robot's safety figures."""
        return {}

    def snapshot(self) -> Json:
        return {}

    # In a viewer, from the layout and a snapshot alone.

    def paint_ground(self) -> Iterable[Figure]:
        return ()

    def paint(self, state: Json, bodies: Sequence[BodyView]) -> Iterable[Figure]:
        """Draw what changes, on top of this system's bodies."""
        return ()

    def describe(self, ground: "Ground", state: Json, body: BodyView) -> str:
        """Say more of one of this system's bodies, when it is selected."""
        return ""

    def glow(self, ground: "Ground", state: Json) -> OccupancyMap | None:
        """Give a grid of brightness from 0 to 100: the same object for as long as it holds."""
        return None
