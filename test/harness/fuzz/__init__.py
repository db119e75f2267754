"""Drives random orders of the passes, for random chips, over random programs.

    python -m harness.fuzz [--seed N] [--count N | --seconds N] [--kind KIND] [--save FOLDER]

Each pipeline must end, leave valid IR, be a fixed point of its last pass, and keep every result.
The kinds of program, and what executes them:

    functions   loop-free arithmetic on numbers and vectors       gpu-verify sample
    flow        loops of blocks around private memory             mlir-runner
    kernels     kernels full of divisions, with their host code   harness.launch
    addresses   kernels with large offsets and literals           harness.launch
    compiled    kernels of arithmetic, on uniform values too      nothing: llc must compile them

A seed gives the same programs and pipelines as long as the generators stay the same.
"""
