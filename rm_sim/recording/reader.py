"""Reads a recording from its start, so that one that was cut short is still of use."""

import json
import logging
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcap.records import Channel, Message
from mcap.stream_reader import StreamReader

from rm_sim.core.events import Event
from rm_sim.core.loader import load_scenario
from rm_sim.core.protocol import ActorOutput, Command
from rm_sim.core.snapshot import Snapshot
from rm_sim.errors import ScenarioError
from rm_sim.recording.migration import migrate_snapshot, migrate_summary
from rm_sim.recording.topics import HEADER, INPUT_LOG, SUMMARY, VERSION
from rm_sim.scenario.source import Json
from rm_sim.scenario.text import why_unreadable
from rm_sim.serialization.topics import SNAPSHOT

MAX_RECORD_BYTES = 2**30
MAGIC = b"\x89MCAP0\r\n"
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError, struct.error)

_log = logging.getLogger(__name__)


class Frame(NamedTuple):
    """One tick of a recording, with the commands and events since the one before."""

    serial: int
    hash: str
    world_commands: list[tuple[int, Command]]
    actor_commands: list[Command]
    snapshot: Snapshot
    events: list[Event]
    outputs: dict[str, ActorOutput]  # those of users' actors


class Recording:
    """Opens a bag's folder, or the MCAP file in it."""

    def __init__(self, path: Path) -> None:
        self.path = min(path.glob("*.mcap"), default=path) if path.is_dir() else path
        self.is_damaged = False  # set by reading; a killed run's bag is only cut short
        self.bytes_read = 0
        self.summary: Json | None = None  # set by reading to the end, if the recording has one
        topic, text = next(self._texts(), ("", ""))
        try:
            header = json.loads(text) if topic == HEADER.name else {}
            version, self.release, scenario = (
                header["version"],
                header["rm_sim"],
                header["scenario"],
            )
            is_newer, self.source = version > VERSION, str(header.get("source", path))
        except _DAMAGE:
            raise self._not_a_recording() from None
        if is_newer:
            raise ScenarioError(
                f"{path}: this is a recording of version {version}, but this rm_sim reads up to "
                f"version {VERSION}. Upgrade rm_sim"
            )
        try:
            self.loaded = load_scenario(scenario)
        except ScenarioError as error:
            raise ScenarioError(f"{path}: its {error}") from None

    def frames(self) -> Iterator[Frame]:
        """Yield every tick that can be read. Raises ScenarioError if there is none."""
        snapshot, is_empty = None, True
        for topic, text in self._texts():
            try:
                if topic == SNAPSHOT.name:
                    data = migrate_snapshot(json.loads(text), self.loaded.scenario.data)
                    snapshot = Snapshot.from_data(data)
                elif topic == INPUT_LOG.name and snapshot is not None:
                    entry = json.loads(text)
                    world = [(serial, Command(*command)) for serial, *command in entry["world"]]
                    actors = [Command(*command) for command in entry["actors"]]
                    events = [
                        Event(time, kind, tuple(names), *rest)
                        for time, kind, names, *rest in entry.get("events", ())
                    ]
                    outputs = {
                        name: ActorOutput((float(vx), float(vy), float(wz)), status, tuple(report))
                        for name, ((vx, vy, wz), status, report) in entry.get("outputs", {}).items()
                    }
                    is_empty, serial, digest = False, entry["serial"], entry["hash"]
                    yield Frame(serial, digest, world, actors, snapshot, events, outputs)
                elif topic == SUMMARY.name:
                    self.summary = migrate_summary(json.loads(text))
            except _DAMAGE:
                raise ScenarioError(
                    f"{self.path}: /{topic} is damaged. Copy the bag again"
                ) from None
        if is_empty:
            raise ScenarioError(
                f"{self.path}: the recording ends before its first tick. Record it again"
            )

    def _texts(self) -> Iterator[tuple[str, str]]:
        wanted = (HEADER.name, INPUT_LOG.name, SNAPSHOT.name, SUMMARY.name)
        topics: dict[int, str] = {}
        for record in self._records():
            if isinstance(record, Channel) and record.topic[1:] in wanted:
                topics[record.id] = record.topic[1:]
            elif isinstance(record, Message) and record.channel_id in topics:
                # CDR puts four bytes of header and four of length before a string.
                yield (
                    topics[record.channel_id],
                    record.data[8:].rstrip(b"\0").decode(errors="replace"),
                )

    def _records(self) -> Iterator[object]:
        if self.path.is_dir():
            raise self._not_a_recording()
        try:
            file = self.path.open("rb")
        except (OSError, ValueError) as error:
            raise ScenarioError(f"{self.path}: {why_unreadable(self.path, error)}") from None
        count = 0
        with file:
            try:
                for record in StreamReader(
                    file, validate_crcs=True, record_size_limit=MAX_RECORD_BYTES
                ).records:
                    count += isinstance(record, Message)
                    self.bytes_read = file.tell()
                    yield record
            except Exception:  # mcap and its decompressors raise many kinds
                if count:
                    file.seek(-len(MAGIC), os.SEEK_END)
                    # A killed run leaves neither the file's last bytes nor the metadata.
                    has_metadata = self.path.with_name("metadata.yaml").exists()
                    self.is_damaged = file.read() == MAGIC or has_metadata
                    how = "damaged" if self.is_damaged else "cut short"
                    _log.warning("%s: the recording is %s. Using what comes before", self.path, how)

    def _not_a_recording(self) -> ScenarioError:
        return ScenarioError(
            f"{self.path}: this is not a recording. Name a folder that --record made"
        )
