"""Helpers that the lit suite and the benchmarks share."""
