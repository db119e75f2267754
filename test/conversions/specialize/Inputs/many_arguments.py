"""Prints a launch of a kernel that divides, and prints the given number of 8-byte arguments."""

import sys

names = [f"%a{number}" for number in range(int(sys.argv[1]))]
arguments = ", ".join(["%d: index", *(f"{name}: f64" for name in names)])
types = ", ".join(["index", *["f64"] * len(names)])
print(f"""module attributes {{gpu.container_module}} {{
  gpu.module @kernels {{
    gpu.func @crowded({arguments}) kernel {{
      %i = gpu.block_id x
      %row = arith.divsi %i, %d : index
      %q = arith.divsi %row, %d : index
      gpu.printf "", %q, {", ".join(names)} : {types}
      gpu.return
    }}
  }}
  func.func @host({arguments}) {{
    gpu.launch_func @kernels::@crowded blocks in (%d, %d, %d) threads in (%d, %d, %d)
        args({arguments})
    return
  }}
}}""")
