"""The build behind `pip install`: everything but the ROS messages. colcon uses CMakeLists.txt."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# Fused multiply-adds would make results depend on the processor. The last two flags change no
# result: they let the compiler forget errno and floating-point traps, which nothing reads.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]

kernels = [
    Extension(".".join(path.with_suffix("").parts), [str(path)], extra_compile_args=FLAGS)
    for path in sorted(Path("rm_sim").rglob("*.py"))
    if path.read_bytes().startswith(b"# cython:")
]

setup(
    packages=[*find_packages(include=["rm_sim*"]), "rm_sim.definitions"],
    package_dir={"rm_sim.definitions": "msg"},
    ext_modules=cythonize(kernels, build_dir="build/cython", language_level=3),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
