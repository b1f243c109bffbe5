"""Speed, beside other simulators. docs/performance.md has the command and the figures."""
