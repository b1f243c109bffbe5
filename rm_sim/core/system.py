"""The base class of every system, built in or not."""

import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from rm_sim.core.actor import Actor
from rm_sim.core.body import Body, Sensor
from rm_sim.core.interfaces import Binding, CommandTopic, NodeSpec
from rm_sim.core.protocol import ActorOutput, ActorSpec, Command
from rm_sim.core.report import Block, RunRecord, Table
from rm_sim.core.scene import BodyView, Patch, Primitive, color
from rm_sim.core.static_world import StaticWorld
from rm_sim.core.world import World
from rm_sim.engine.occupancy import OccupancyMap
from rm_sim.engine.records import Area, Pose, Shape
from rm_sim.scenario.model import Scenario
from rm_sim.scenario.settings import from_json
from rm_sim.scenario.source import Document, Json

if TYPE_CHECKING:
    from rm_sim.scenario.source_file import SourceFile

SettingsT = TypeVar("SettingsT")
StateT = TypeVar("StateT")
SystemT = TypeVar("SystemT")

Handler = Callable[[SystemT, World, Command], str | None]
AnyActor = Actor[Any]  # generic code does not know a system's own types


def command(*, changes_readings: bool = True) -> Callable[[Handler[SystemT]], Handler[SystemT]]:
    """Make a method of a system a command, under the method's own name.

    The method is given the world and the `Command`, between two steps. It may return a message
    for the caller. To refuse, it raises ScenarioError before it changes anything.

    Pass `changes_readings=False` if no sensor's value for the current tick depends on the command.
    That saves the world from reading every sensor first.
    """

    def mark(method: Handler[SystemT]) -> Handler[SystemT]:
        method.changes_readings = changes_readings  # type: ignore[attr-defined]
        return method

    return mark


class System(Generic[SettingsT, StateT]):
    """One section of a scenario, with its bodies, actors, rules and drawing.

    Subclass `System[Settings, State]`. `Settings` is the type of the section, usually a frozen
    dataclass. `State` is the frozen dataclass that `snapshot` returns, or None. Every hook has a
    default that does nothing.

    Each process of a ROS graph creates an instance of its own. Only the world's instance runs the
    hooks that take a `world`, so the other hooks must not use what those have stored.

    Class attributes:
        section: The key of the section in a scenario. No two installed systems may share one.
        default_settings: If it is not None, the system also runs in scenarios that lack its
            section, with these settings.
        order: Systems are called by this number, and then by section. The built-in ones use 0 to
            50, except for the safety metrics, which use 1000.
        spawns: The kinds of body that users may add to a run, each with the settings type of one
            entry. See `spawn`.
        nodes: The extra ROS nodes that a graph starts.
        can_restart: Whether a ROS graph keeps running after `is_finished`.
        can_delete: Whether users may delete its bodies. Only then does the window offer to.
        summary_key: The key of `summary` in a run's summary. By default it is the section.
        report_title: The heading of the system's part of a report. By default it is the section.
        plot_columns: Patterns for the columns of a batch's table that are plotted by default,
            such as `dock.charges`. A `*` matches anything. In `SECTION.*.metric` it stands for
            the bodies, and the worst body's value is shown.
        lower_is_worse: The metrics in such patterns whose least value is the worst. For the
            others it is the greatest.
        trail_time: For how many seconds viewers draw the trail of each body.
        draws_scans: Whether viewers draw the scans of bodies that are not selected.

    Attributes that `__init__` may set:
        area: The area that the system occupies, in the map frame. Viewers fit a view to it.
        shapes: Its walls and obstacles, which stop bodies and lidar beams.
        frames: Its static TF frames, as poses in the map frame.
    """

    section: ClassVar[str]
    default_settings: ClassVar[object] = None
    order: ClassVar[int] = 100
    spawns: ClassVar[Mapping[str, type]] = {}
    nodes: ClassVar[Sequence[NodeSpec]] = ()
    can_restart: ClassVar[bool] = False
    can_delete: ClassVar[bool] = True
    summary_key: ClassVar[str] = ""
    report_title: ClassVar[str] = ""
    plot_columns: ClassVar[Sequence[str]] = ()
    lower_is_worse: ClassVar[Sequence[str]] = ()
    trail_time: ClassVar[float] = 60.0
    draws_scans: ClassVar[bool] = False

    # These three are derived from the subclass.
    settings_type: ClassVar[type]
    state_type: ClassVar[type]
    commands: ClassVar[Sequence[str]] = ()

    area: Area | None = None
    shapes: Sequence[Shape] = ()
    frames: Mapping[str, Pose] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in cls.__dict__.get("__orig_bases__", ()):
            if typing.get_origin(base) is System:
                cls.settings_type, cls.state_type = typing.get_args(base)
        cls.commands = [n for n in dir(cls) if hasattr(getattr(cls, n, None), "changes_readings")]

    # Reading a scenario, before it is validated.

    @classmethod
    def import_file(cls, file: "SourceFile") -> Document | None:
        """Turn a file in another format into a scenario, or return None if it is not yours.

        This is called for every file that a user names as a scenario.
        """
        return None

    @classmethod
    def inline_files(cls, document: Document) -> None:
        """Replace the names of files in `document.data[section]` with what the files hold.

        Other processes and recordings get the scenario's data, but not its files.
        """

    # In every process.

    def __init__(self, scenario: Scenario) -> None:
        """Store `scenario` and `settings`. Extend this to build what never changes."""
        self.scenario = scenario
        self.settings: SettingsT = from_json(self.settings_type, scenario.data[self.section])

    def make_actor(self, static: StaticWorld, spec: ActorSpec) -> AnyActor:
        """Create the actor for a spec. This happens again after a reset, and when it rejoins."""
        raise NotImplementedError

    # In the world, in the order of a run. A reset starts again from `populate`.

    def body_count(self) -> int:
        """Count the bodies that `populate` will create, so that too many are refused at once."""
        return 0

    def populate(self, world: World) -> Iterable[Body | ActorSpec]:
        """Create the bodies, and the actors that have no body. The world is still empty."""
        return ()

    def sensors(self, world: World, body: Body) -> Iterable[Sensor]:
        """List the topics to add to a body. This is called for each new body of every system.

        For the first bodies, that is before `on_start`.

        Start their names with the body's name and a slash, so that they are deleted with it.
        """
        return ()

    def on_start(self, world: World) -> None:
        """Set up all state that changes during a run. The bodies are in place."""

    def on_bodies_changed(self, world: World) -> None:
        """Update any lists of bodies. This follows `on_start`, and each spawn and delete.

        A series of spawns, or of deletes, with nothing between them may end in only one call.
        """

    def is_idle(self, world: World) -> bool:
        """Return True to skip `before_move` and `after_move` until the bodies next change.

        This is asked after `on_bodies_changed`.
        """
        return False

    def state(self) -> bytes:
        """Return the state that the hash must cover besides the poses, as each tick begins."""
        return b""

    def on_outputs(self, world: World, outputs: Mapping[str, ActorOutput]) -> None:
        """Read the outputs of all actors, by name, as soon as they have acted on a tick."""

    def is_finished(self, world: World) -> bool | None:
        """Return whether the run is over, or None if the system has no end condition.

        This is asked after `on_outputs`, in runs that were given no duration.
        """
        return None

    def before_move(self, world: World, outputs: Mapping[str, ActorOutput]) -> None:
        """Act on the outputs just before the bodies move. Taken-over actors are left out."""

    def after_move(self, world: World) -> None:
        """Apply the system's rules just after the bodies have moved, at `world.next_time`."""

    # In the world, on request.

    def spawn(self, world: World, settings: Any) -> Body:
        """Create a body that a user adds to the run, from settings of a type in `spawns`."""
        raise NotImplementedError

    def on_remove(self, world: World, body: Body) -> None:
        """Raise ScenarioError to keep a body, of any system, that is about to be deleted."""

    def command_topics(self, body: Body) -> Iterable[CommandTopic]:
        """List the ROS topics, besides `cmd_vel`, that command one of this system's bodies."""
        return ()

    def summary(self, world: World) -> Json | None:
        """Return the system's results so far as JSON. This may be called on any tick."""
        return None

    def failures(self, world: World) -> Iterable[Json]:
        """List what has failed so far, each with a `message`. Any failure makes a run exit 1."""
        return ()

    def snapshot(self, world: World) -> StateT:
        """Return what the drawing hooks need to know of this moment. Recordings store it."""
        return None  # type: ignore[return-value]

    # In viewers and on the command line, with only the settings and a snapshot or summary.

    def format_summary(self, summary: Json) -> Iterable[tuple[str, str]]:
        """Turn what `summary` returned into lines, each as a title and a text."""
        yield self.section, "; ".join(f"{key} {value}" for key, value in summary.items())

    def report(self, run: RunRecord[StateT]) -> Iterable[Block]:
        """Return the texts, tables, charts and maps for the system's part of a run's report.

        By default this is a table of the lines from `format_summary`.
        """
        if run.summary:
            yield Table("", ("", ""), list(self.format_summary(run.summary)))

    def draw_static(self) -> Iterable[Primitive]:
        """Draw what never changes. This is called once. By default it draws `shapes` in grey."""
        return [Patch(shape, color("grey"), 0.5) for shape in self.shapes]

    def draw(self, state: StateT, bodies: Sequence[BodyView]) -> Iterable[Primitive]:
        """Draw what changes. `bodies` are this system's own, and are already drawn."""
        return ()

    def overlay(self, static: StaticWorld, state: StateT) -> OccupancyMap | None:
        """Return a heat map with values from 0 to 100, and the same object until it changes."""
        return None

    def describe(self, static: StaticWorld, state: StateT, body: BodyView) -> str:
        """Return a line of text about one of this system's bodies, when it is selected."""
        return ""

    def draw_diagram(
        self, static: StaticWorld, state: StateT, body: BodyView, bodies: Sequence[BodyView]
    ) -> Iterable[Primitive]:
        """Draw a diagram of the selected body for the window's panel, with x and y from -1 to 1.

        `bodies` are this system's own, and `body` is one of them.
        """
        return ()

    def bindings(self) -> Iterable[Binding[StateT]]:
        """List the window's keys and mouse actions that belong to this system."""
        return ()


AnySystem = System[Any, Any]
