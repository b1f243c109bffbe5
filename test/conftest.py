import itertools
import os
import socket
from contextlib import ExitStack, suppress

import pytest

from support.processes import Program

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.pop("DISPLAY", None)
os.environ.pop("WAYLAND_DISPLAY", None)
os.environ.pop("PYTEST_ADDOPTS", None)  # colcon's choice of tests is not for a pytest that we start

_domains = (20 + number % 80 for number in itertools.count(os.getpid()))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def domain(monkeypatch):
    """Give the test, and all that it starts, a ROS domain of its own."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as reservation:
        # Holding a domain's last port keeps other test processes, and `rm-sim test`, off it.
        for number in _domains:
            with suppress(OSError):
                reservation.bind(("127.0.0.1", 7400 + 250 * number + 249))
                break
        monkeypatch.setenv("ROS_DOMAIN_ID", str(number))
        yield number


@pytest.fixture
def start(domain):
    """Start programs that end with the test."""
    with ExitStack() as stack:
        yield lambda *command, **options: stack.enter_context(Program(command, **options))


@pytest.fixture
def probe(domain):
    from support.probe import Probe

    with Probe(domain) as node:
        yield node
