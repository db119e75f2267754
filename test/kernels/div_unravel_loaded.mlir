// Coordinates of loaded flat indices, as for nonzero.
//
// CASE typical: run_unravel_loaded(buffer([4000000], values=(0, 8 * 64 * 512 * 512)), [4000000, 4],
//   64, 512, 512)
// CASE any-64-bits: run_unravel_loaded(buffer([300], values=(-2**62, 2**62)), [300, 4], 7, 1, 13)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @unravel_loaded(%flat: memref<?xi64>, %out: memref<?x?xi64>, %a: index, %b: index,
        %c: index, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c256 = arith.constant 256 : index
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %0 = gpu.block_id x
      %1 = arith.muli %0, %c256 : index
      %2 = gpu.thread_id x
      %i = arith.addi %1, %2 : index
      %3 = arith.cmpi slt, %i, %total : index
      scf.if %3 {
        %4 = memref.load %flat[%i] : memref<?xi64>
        %5 = arith.index_cast %4 : i64 to index
        %6 = arith.remsi %5, %c : index
        %7 = arith.divsi %5, %c : index
        %8 = arith.remsi %7, %b : index
        %9 = arith.divsi %7, %b : index
        %10 = arith.remsi %9, %a : index
        %11 = arith.divsi %9, %a : index
        %12 = arith.index_cast %11 : index to i64
        memref.store %12, %out[%i, %c0] : memref<?x?xi64>
        %13 = arith.index_cast %10 : index to i64
        memref.store %13, %out[%i, %c1] : memref<?x?xi64>
        %14 = arith.index_cast %8 : index to i64
        memref.store %14, %out[%i, %c2] : memref<?x?xi64>
        %15 = arith.index_cast %6 : index to i64
        memref.store %15, %out[%i, %c3] : memref<?x?xi64>
      }
      gpu.return
    }
  }

  func.func @run_unravel_loaded(%flat: memref<?xi64>, %out: memref<?x?xi64>, %a: index, %b: index,
      %c: index) {
    %c0 = arith.constant 0 : index
    %c256 = arith.constant 256 : index
    %c1 = arith.constant 1 : index
    %0 = memref.dim %flat, %c0 : memref<?xi64>
    %1 = arith.ceildivsi %0, %c256 : index
    gpu.launch_func @kernels::@unravel_loaded
        blocks in (%1, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%flat : memref<?xi64>, %out : memref<?x?xi64>, %a : index, %b : index, %c : index,
            %0 : index)
    return
  }
}
