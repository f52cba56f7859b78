"""What the tests and benchmarks share: a project served by the real command, and people to use it."""
