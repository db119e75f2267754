"""Runs a whole GPU module on the CPU, before and after `gpu-opt`, and compares all memory.

    python -m harness.launch FILE [OPTIONS] -- GPU-OPT-FLAGS

Host and kernels go through MLIR's stock lowerings. Comment lines in the file say what to call:

    // CASE typical: run_gather(buffer([64], values=(0, 1000)), [1000, 96], [64, 96], 2**31 - 1)
    // CASE direct: some_kernel[(4, 2), 256](buffer([2048], element="f32"), 0.5)

The first calls a host function, the second launches a kernel with the given grid and block. A
line that starts with `//` and three spaces continues a case. A list is a buffer of those sizes,
with seeded contents; `buffer` takes the further fields of `cases.Buffer`.

Buffers cost only what is written to them, and a large launch runs only a sample of its blocks:
the first, the last, and those where the thread's number passes 2^31 or 2^32, among others. So a
case may have any size, but a rewrite must leave each thread its own work.

A run fails on a division that traps, an access out of bounds, a false assumption, a stream taken
for an event, or a hang. Integer ops that break a flag such as `nsw` give a scrambled result.
Threads meet only at barriers: there are no operations across the lanes of a wave.
"""
