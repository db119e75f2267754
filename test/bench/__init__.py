"""The benchmarks behind every published figure.

Each module here whose name does not start with an underscore is one topic. Its docstring's first
line is the heading, and its `main()` prints Markdown tables that set each figure beside its peer
from the same run. `harness.measure` and `harness.report` hold what topics share.
"""
