"""Writes a rosbag2 bag without ROS: rosbags serialises the messages, and mcap frames them."""

import copy
import time
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from mcap.writer import Writer
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import rm_sim
from rm_sim.core.protocol import Topic
from rm_sim.outputs.files import write_atomically
from rm_sim.wire.codec import Encoder, message_name

FILE_NAME = "run_0.mcap"
FLUSH_PERIOD = 1.0  # wall seconds; a killed run loses no more than this
_BLANKS = {"bool": False, "string": "", "float32": 0.0, "float64": 0.0}
_ALIASES = {"byte": "uint8", "char": "uint8", "octet": "uint8"}
_FOREVER = {"sec": 9223372036, "nsec": 854775807}


class Bag:
    def __init__(self, folder: Path, step: float) -> None:
        self.folder, self.step = folder, step
        self._types = get_typestore(Stores.ROS2_JAZZY)
        for path in (
            p for root in rm_sim.__path__ for p in Path(root, "definitions").glob("*.msg")
        ):
            self._types.register(get_types_from_msg(path.read_text(), f"rm_sim/msg/{path.stem}"))
        folder.mkdir()
        self._file = (folder / FILE_NAME).open("wb")
        self._writer = Writer(self._file)
        self._writer.start(profile="ros2", library=f"rm_sim {rm_sim.__version__}")
        self._schemas: dict[str, int] = {}
        self._channels: dict[Topic, tuple[int, Encoder, dict[str, Any]]] = {}
        self._last_stamp, self._flushed_at = 0, 0.0

    def write(self, topic: Topic, value: Any, stamp: int) -> None:
        channel, encoder, entry = self._channels.get(topic) or self._open(topic)
        data = self._types.serialize_cdr(
            encoder.encode(value, stamp), entry["topic_metadata"]["type"]
        )
        self._writer.add_message(channel, stamp, bytes(data), stamp)
        entry["message_count"] += 1
        self._last_stamp = stamp

    def flush_now_and_then(self) -> None:
        if time.monotonic() > self._flushed_at + FLUSH_PERIOD:
            self._flushed_at = time.monotonic()
            self._writer.flush()

    def close(self) -> None:
        with self._file:
            self._writer.finish()
        topics = [entry for _, _, entry in self._channels.values()]
        extent = {
            "starting_time": {"nanoseconds_since_epoch": 0},
            "duration": {"nanoseconds": self._last_stamp},
            "message_count": sum(entry["message_count"] for entry in topics),
        }
        information = {
            "version": 8,
            "storage_identifier": "mcap",
            **extent,
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [FILE_NAME],
            "files": [{"path": FILE_NAME, **copy.deepcopy(extent)}],
            "custom_data": {},
            "ros_distro": "jazzy",
        }
        with write_atomically(self.folder / "metadata.yaml") as file:
            file.write(
                yaml.safe_dump(
                    {"rosbag2_bagfile_information": information}, sort_keys=False
                ).encode()
            )

    def _open(self, topic: Topic) -> tuple[int, Encoder, dict[str, Any]]:
        name = message_name(topic.type)
        if name not in self._schemas:
            definition, _ = self._types.generate_msgdef(name, ros_version=2)
            self._schemas[name] = self._writer.register_schema(name, "ros2msg", definition.encode())
        qos = _qos(topic)
        metadata = {
            "name": topic.name,
            "type": name,
            "serialization_format": "cdr",
            "offered_qos_profiles": qos,
            "type_description_hash": self._types.hash_rihs01(name),
        }
        channel = self._writer.register_channel(
            topic.name, "cdr", self._schemas[name], {"offered_qos_profiles": qos}
        )
        entry = {"topic_metadata": metadata, "message_count": 0}
        self._channels[topic] = channel, Encoder(topic, self._blank, self.step), entry
        return self._channels[topic]

    def _blank(self, name: str) -> Any:
        _, fields = self._types.fielddefs[name]
        return self._types.types[name](**{field: self._blank_field(kind) for field, kind in fields})

    def _blank_field(self, kind: Any) -> Any:
        node, detail = kind
        if node == Nodetype.NAME:
            return self._blank(detail)
        if node == Nodetype.BASE:
            return _BLANKS.get(detail[0], 0)
        item, length = detail[0], detail[1] if node == Nodetype.ARRAY else 0
        if item[0] == Nodetype.BASE and item[1][0] != "string":
            return np.zeros(length, _ALIASES.get(item[1][0], item[1][0]))
        return [self._blank_field(item) for _ in range(length)]


def _qos(topic: Topic) -> str:
    """Describe a reliable publisher in the numbers of rmw's enumerations."""
    profile = {
        "history": 1,
        "depth": topic.latched or 10,
        "reliability": 1,
        "durability": 1 if topic.latched else 2,
        "deadline": dict(_FOREVER),
        "lifespan": dict(_FOREVER),
        "liveliness": 1,
        "liveliness_lease_duration": dict(_FOREVER),
        "avoid_ros_namespace_conventions": False,
    }
    return yaml.safe_dump([profile], sort_keys=False)
