// RUN: gpu-opt %s --specialize-index-math=remarks --verify-diagnostics -o /dev/null

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @launched(%data: memref<?xindex>, %n: index, %d: index) kernel {
      %i = gpu.block_id x
      // expected-remark @+1 {{division is now a 32-bit multiplication by a magic number from the host}}
      %a = arith.divsi %i, %d : index
      // expected-remark @+1 {{division is now computed once on the host}}
      %b = index.ceildivs %n, %d
      %loaded = memref.load %data[%a] : memref<?xindex>
      // expected-remark @+1 {{a full-width multiplication by a reciprocal from the host}}
      %c = arith.remui %loaded, %d : index
      // expected-remark @+1 {{division left as it is: the divisor may not fit 32 bits}}
      %e = arith.divui %c, %loaded : index
      memref.store %e, %data[%b] : memref<?xindex>
      gpu.return
    }
    gpu.func @alone(%data: memref<?xindex>, %d: index) kernel {
      %i = gpu.block_id x
      // expected-remark @+1 {{a 32-bit division; with the launch in view it could be a multiplication}}
      %a = arith.divsi %i, %d : index
      // expected-remark @+1 {{division is now a 32-bit division;}}
      %row = arith.divsi %a, %d : index
      %loaded = memref.load %data[%row] : memref<?xindex>
      // expected-remark @+1 {{division left as it is: the dividend may not fit 32 bits}}
      %b = arith.divsi %loaded, %d : index
      memref.store %b, %data[%i] : memref<?xindex>
      gpu.return
    }
  }
  func.func @host(%data: memref<?xindex>, %n: index, %d: index) {
    gpu.launch_func @kernels::@launched blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%data : memref<?xindex>, %n : index, %d : index)
    gpu.launch blocks(%x, %y, %z) in (%gx = %n, %gy = %n, %gz = %n)
        threads(%u, %v, %w) in (%bx = %n, %by = %n, %bz = %n) {
      // expected-remark @+1 {{run --gpu-kernel-outlining first}}
      %q = arith.divsi %x, %d : index
      memref.store %q, %data[%x] : memref<?xindex>
      gpu.terminator
    }
    return
  }
}
