"""Bodies, motion, collision, lidar and path planning. Knows nothing of the systems or of ROS.

A file that starts with `# cython:` is a kernel: Python that is compiled at build time. The .pxd
beside it declares what other kernels may call.
"""
