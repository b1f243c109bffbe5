"""Everything that the outside can do to a world. Each input is checked, applied and logged."""

from rm_sim.core.placement import why_not_at
from rm_sim.core.protocol import STOP, Input
from rm_sim.core.system import Handler
from rm_sim.core.world import World
from rm_sim.engine.poses import frame_between, relative
from rm_sim.errors import ScenarioError
from rm_sim.scenario.model import Scenario
from rm_sim.scenario.plain import plain_copy
from rm_sim.scenario.wording import suggest

_UNSEEN = {"command", "release", "aim", "fire", "reset", "join"}  # change no sensor's reading


class Inputs:
    """The one door into a world. `log`, if set, collects each input with its tick's serial."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.log: list[tuple[int, Input]] | None = None
        self._handlers: dict[str, Handler] = {
            "command": _command,
            "release": _release,
            "teleport": _teleport,
            "spawn": _spawn,
            "delete": _delete,
            "reset": lambda world, _: world.restart(),
            "drop": _drop,
            "join": _join,
        }
        for system in world.systems:
            self._handlers.update(system.handlers())

    def apply(self, given: Input) -> str:
        """Apply an input and give its result, if it has one. A refusal changes nothing."""
        world, serial = self.world, self.world.tick.serial
        handler = self._handlers.get(given.kind)
        if handler is None:
            raise ScenarioError(f"{given.kind} is not possible here: {_missing(given.kind)}")
        is_seen = given.kind not in _UNSEEN
        if is_seen and not world.is_answered:
            # Actors that have yet to read this tick must see what the others saw.
            for topic in world.sensors:
                world.sense(topic)
        result = handler(world, given)
        if is_seen and world.is_answered:
            world.readings.clear()
        if self.log is not None:
            self.log.append((serial, given))
        return result or ""


def _missing(kind: str) -> str:
    if kind in ("aim", "fire"):
        return "the scenario has no arena. Add an arena section"
    if kind == "toggle" or kind.endswith("_light"):
        return "the scenario has no light world. Add a light section"
    return "there is no such input"


def _command(world: World, given: Input) -> None:
    body = world.body(given.target)
    twist = given.number("vx"), given.number("vy"), given.number("wz")
    world.take_over(body, given.until(world.tick.time))
    world.space.command(body.row, *twist)


def _release(world: World, given: Input) -> None:
    world.take_over(world.body(given.target), until=0.0)


def _teleport(world: World, given: Input) -> None:
    body = world.body(given.target)
    pose = given.number("x"), given.number("y"), given.number("yaw")
    if problem := why_not_at(world, body, pose):
        raise ScenarioError(problem)
    # Wheels do not turn when a robot is carried, so its odometry stays as it was.
    body.odom_origin = frame_between(pose, relative(body.odom_origin, world.pose(body)))
    world.space.place(body.row, body.chassis, pose)


def _spawn(world: World, given: Input) -> str:
    """Add a body of the kind in `target`, from an entry such as a scenario would hold."""
    from rm_sim.scenario.validation import complete  # jsonschema is slow to import

    spawners = {system.spawns[0]: system for system in world.systems if system.spawns}
    system = spawners.get(given.target)
    if system is None or system.spawns is None:
        raise ScenarioError(
            f"cannot spawn a {given.target} here. {suggest(given.target, spawners)}"
        )
    blame = Scenario({}, f"spawn {given.target}").error
    entry = complete(plain_copy(given.data, blame), system.spawns[1], blame)
    numbers = dict(world.next_number)
    try:
        body = system.make_body(world, entry, ())
        world.add_body(body)
    except ScenarioError:
        world.next_number = numbers  # a refusal is not recorded, so it must not use up a name
        raise
    world.recast()
    return body.name


def _delete(world: World, given: Input) -> None:
    world.remove_body(world.body(given.target))
    world.recast()


def _drop(world: World, given: Input) -> None:
    """Go on without an actor that does not answer."""
    name = _role_name(world, given)
    world.absent.add(name)
    world.strike(name)
    mail = tuple(letter for letter in world.tick.mail if letter.speaker != name)
    world.tick = world.tick._replace(mail=mail)
    if name in world.bodies and name not in world.taken_over:
        world.space.command(world.bodies[name].row, *STOP)
    world.disturbances.append(f"{name} stopped answering at {world.tick.time:.2f} s")


def _join(world: World, given: Input) -> None:
    """Take a dropped actor back from the next tick on, starting afresh but for its last report."""
    name = _role_name(world, given)
    world.absent.discard(name)
    memory = list(world.reports.get(name, ()))
    world.roles[name] = world.roles[name]._replace(born=world.tick.serial + 1, memory=memory)
    world.cast_version += 1
    world.disturbances.append(f"{name} joined again at {world.tick.time:.2f} s")


def _role_name(world: World, given: Input) -> str:
    if given.target not in world.roles:
        raise ScenarioError(f"{given.kind}: there is no actor named {given.target}")
    return given.target
