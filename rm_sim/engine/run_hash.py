# cython: infer_types=True
"""The hash of a run. Unlike hashlib's own objects, it can be pickled while it is unfinished."""

from hashlib import sha256

import cython

BLOCK = cython.declare(cython.int, 4096)  # bytes; hashing each step alone would double a small one


@cython.final
@cython.cclass
class RunHash:
    """Chains SHA-256 digests: each block starts with the digest of the one before."""

    block: bytearray

    def __init__(self, block: bytes = b"") -> None:
        self.block = bytearray(block)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return RunHash, (bytes(self.block),)

    def update(self, data: bytes) -> None:
        """Add the bytes of one tick."""
        self.block += data
        if len(self.block) >= BLOCK:
            self.block[:] = sha256(self.block).digest()

    def hexdigest(self) -> str:
        """Return the digest of the bytes so far. More may be added afterwards."""
        return sha256(self.block).hexdigest()
