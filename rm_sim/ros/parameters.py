"""Declares parameters, and warns of those that were given at launch but have no effect."""

from array import array
from collections.abc import Collection
from functools import cache

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from rm_sim.ros.runtime import hidden_node
from rm_sim.scenario.wording import suggest

# A plan passes these to whole processes, so they reach nodes that do not declare them.
_PLAN = {"run", "plan", "actors", "nodes", "planned_classes", "controllers"}
_STANDARD = {"use_sim_time", "start_type_description_service"}


def declare(
    node: Node, name: str, default: object, description: str, is_live: bool = False
) -> object:
    """Declare a parameter that takes any type, so that `speed:=2` is as good as `speed:=2.0`."""
    descriptor = ParameterDescriptor(
        description=description, read_only=not is_live, dynamic_typing=True
    )
    return plain(node.declare_parameter(name, default, descriptor).value)


def declare_run(node: Node) -> str:
    return str(declare(node, "run", "", "The run to take part in. If it is empty, any run will do"))


def declare_classes(node: Node) -> list[str]:
    """List the users' classes that whoever started the process has allowed it to run."""
    names = []
    for key, purpose in (
        ("controllers", "The classes that the process may run, besides those of its own scenario"),
        ("planned_classes", "Internal"),
    ):
        value = declare(node, key, [""], purpose)
        names += [str(each) for each in (value if isinstance(value, list) else [value]) if each]
    return names


def plain(value: object) -> object:
    return list(value) if isinstance(value, array) else value


def given_at_launch(node: Node) -> dict[str, object]:
    """Return the user's parameters for a node. rclpy has no public way to list them."""
    given = node._parameter_overrides.items()
    return {name: plain(each.value) for name, each in given if name not in _PLAN | _STANDARD}


@cache
def given_to_all() -> frozenset[str]:
    """List the parameters that were given to every node, as with `/**` or a plain `-p`."""
    node = hidden_node("parameters")
    names = frozenset(given_at_launch(node))
    node.destroy_node()
    return names


def warn_of_unused(node: Node, known: Collection[str] = ()) -> None:
    """Warn of each parameter that was given to this node by name, and that it does not have."""
    for name in given_at_launch(node):
        if not (name in known or node.has_parameter(name) or name in given_to_all()):
            choices = sorted({*known, *node.get_parameters_by_prefix("")} - _PLAN)
            node.get_logger().warning(
                f"the parameter {name} is not known, and has no effect. {suggest(name, choices)}"
            )
