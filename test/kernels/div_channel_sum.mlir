// Sums each channel of an NCHW tensor, as batch normalization does. One block per channel loops over
// batch and plane together, then reduces in workgroup memory.
//
// CASE typical: run_channel_sum([32, 256, 784], [256])
// CASE primes: run_channel_sum([7, 3, 131], [3])
// CASE ones: run_channel_sum([300, 2, 1], [2])
// CASE empty: run_channel_sum([4, 2, 0], [2])
// CASE above-2-32: run_channel_sum([3, 2**23 + 1, 257], [2**23 + 1])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @channel_sum(
        %in: memref<?x?x?xf32>, %sums: memref<?xf32>)
        workgroup(%partial: memref<256xf32, #gpu.address_space<workgroup>>)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c8 = arith.constant 8 : index
      %c128 = arith.constant 128 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %tid = gpu.thread_id x
      %channel = gpu.block_id x
      %batch = memref.dim %in, %c0 : memref<?x?x?xf32>
      %area = memref.dim %in, %c2 : memref<?x?x?xf32>
      %count = arith.muli %batch, %area : index
      %own = scf.for %i = %tid to %count step %c256 iter_args(%sum = %zero) -> f32 {
        %n = arith.divsi %i, %area : index
        %at = arith.remsi %i, %area : index
        %value = memref.load %in[%n, %channel, %at] : memref<?x?x?xf32>
        %next = arith.addf %sum, %value : f32
        scf.yield %next : f32
      }
      memref.store %own, %partial[%tid] : memref<256xf32, #gpu.address_space<workgroup>>
      scf.for %round = %c0 to %c8 step %c1 {
        gpu.barrier
        %half = arith.shrui %c128, %round : index
        %active = arith.cmpi ult, %tid, %half : index
        scf.if %active {
          %other = arith.addi %tid, %half : index
          %a = memref.load %partial[%tid] : memref<256xf32, #gpu.address_space<workgroup>>
          %b = memref.load %partial[%other] : memref<256xf32, #gpu.address_space<workgroup>>
          %both = arith.addf %a, %b : f32
          memref.store %both, %partial[%tid] : memref<256xf32, #gpu.address_space<workgroup>>
        }
      }
      %leader = arith.cmpi eq, %tid, %c0 : index
      scf.if %leader {
        %total = memref.load %partial[%c0] : memref<256xf32, #gpu.address_space<workgroup>>
        memref.store %total, %sums[%channel] : memref<?xf32>
      }
      gpu.return
    }
  }

  func.func @run_channel_sum(
      %in: memref<?x?x?xf32>, %sums: memref<?xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %blocks = memref.dim %sums, %c0 : memref<?xf32>
    gpu.launch_func @kernels::@channel_sum
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %sums : memref<?xf32>)
    return
  }
}
