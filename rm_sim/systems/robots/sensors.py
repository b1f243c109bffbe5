"""The sensors that only the user's robots have: an IMU, a GPS and a people detector."""

import math
from collections.abc import Iterator
from functools import partial

from rm_sim.core.body import Body, Sensor
from rm_sim.core.messages import Imu, NavSatFix, NavSatStatus, People, Person, Quaternion, Vector3
from rm_sim.core.sampling import Sample
from rm_sim.core.sensors import mounted_topic
from rm_sim.core.world import World
from rm_sim.engine.geodesy import to_degrees
from rm_sim.engine.poses import compose, relative, wrap_angle
from rm_sim.engine.records import Point
from rm_sim.systems.robots.settings import DetectorSettings, ImuSettings, RobotSettings

GRAVITY = 9.80665
DIAGONAL_KNOWN = 2  # a constant of sensor_msgs/NavSatFix


def robot_sensors(world: World, body: Body) -> Iterator[Sensor]:
    """List the topics of the sensors that a robot's settings ask for."""
    robot, mounts = body.spec.get_settings(RobotSettings), body.mounts
    if robot.imu:
        yield Sensor(mounted_topic(body, mounts["imu"], Imu), partial(_imu, world, body, robot.imu))
    if robot.gps:
        yield Sensor(mounted_topic(body, mounts["gps"], NavSatFix), partial(_gps, world, body))
    if robot.people_detector:
        topic = mounted_topic(body, mounts["people"], People)
        yield Sensor(topic, partial(_people, world, body, robot.people_detector))


def _imu(world: World, body: Body, imu: ImuSettings) -> Imu:
    """The turn rate and the acceleration are means over the time since the reading before."""
    mount = body.mounts["imu"]
    sample, (x, y, turned) = world.sample(body, mount.rate), mount.pose
    yaw, wz = sample.state[2], sample.motion.wz
    ax, ay = _rotated(sample.motion.acceleration_at(x, y), -turned)
    given = imu.yaw_noise, imu.gyro_noise, imu.acceleration_noise
    of_yaw, of_gyro, of_force = (imu.noise if each is None else each for each in given)
    errors = _errors(world, body, "imu", sample, [of_yaw, *[of_gyro] * 3, *[of_force] * 3])
    yaw = wrap_angle(yaw + turned + errors[0])
    return Imu(
        Quaternion(math.sin(yaw / 2), math.cos(yaw / 2)),
        _diagonal(of_yaw),
        Vector3(errors[1], errors[2], wz + errors[3]),
        _diagonal(of_gyro),
        Vector3(ax + errors[4], ay + errors[5], GRAVITY + errors[6]),
        _diagonal(of_force),
    )


def _gps(world: World, body: Body) -> NavSatFix:
    mount = body.mounts["gps"]
    sample = world.sample(body, mount.rate)
    x, y, _ = compose(sample.state[:3], mount.pose)
    dx, dy = _errors(world, body, "gps", sample, [mount.noise] * 2)
    degrees = to_degrees(world.static.scenario.world.gps_datum, x + dx, y + dy)
    return NavSatFix(NavSatStatus(), *degrees, _diagonal(mount.noise), DIAGONAL_KNOWN)


def _people(world: World, body: Body, detector: DetectorSettings) -> People:
    """A person is seen if their centre is in range and in view, and part of them is not hidden."""
    mount = body.mounts["people"]
    sample = world.sample(body, mount.rate)
    space, eye = sample.moment.space, compose(sample.state[:3], mount.pose)
    found = []
    for row in space.neighbours(sample.row, detector.range + _reach_of(body, mount.pose[:2])):
        other = sample.moment.rows[row]
        if not other.is_person:
            continue
        state = space.state(row)
        x, y, yaw = relative(eye, state[:3])
        if math.hypot(x, y) > detector.range or abs(math.atan2(y, x)) > detector.fov / 2:
            continue
        if not detector.occlusion or space.is_visible(sample.row, eye[0], eye[1], row):
            found.append((x, y, *_rotated(state[3:5], yaw), other.chassis.at(0, 0, 0).reach))
    spreads = [*[detector.noise] * 2, *[detector.velocity_noise] * 2, 0.0]
    errors = iter(_errors(world, body, "people", sample, spreads * len(found)))
    people = [Person._make(value + next(errors) for value in each) for each in found]
    people.sort(key=lambda person: math.hypot(person.x, person.y))
    return People(tuple(people), compose(sample.believed_pose, mount.pose))


def _reach_of(body: Body, mount: Point) -> float:
    """Bound how far a mount can be from the body's outline, from which neighbours are measured."""
    return math.hypot(*mount) + (body.chassis.at(0, 0, 0).reach if body.chassis.corners else 0.0)


def _errors(
    world: World, body: Body, key: str, sample: Sample, spreads: list[float]
) -> list[float]:
    if not any(spreads):
        return spreads
    return world.noise(f"{body.name}/{key}", sample.moment.number).normal(0, spreads).tolist()


def _rotated(vector: Point, angle: float) -> Point:
    return compose((0.0, 0.0, angle), (*vector, 0.0))[:2]


def _diagonal(spread: float) -> tuple[float, ...]:
    return tuple(spread * spread if index % 4 == 0 else 0.0 for index in range(9))
