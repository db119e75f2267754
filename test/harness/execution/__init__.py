"""The parts of `harness.execute`."""
