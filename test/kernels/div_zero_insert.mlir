// Dilates and pads each plane with zeros, the first step of a transposed convolution. Blocks are
// 64x4, and the grid's y covers the rows of all planes.
//
// CASE typical: run_zero_insert([1024, 28, 28], [1024, 59, 59], 2, 2)
// CASE primes: run_zero_insert([3, 3, 5], [3, 11, 17], 3, 2)
// CASE ones: run_zero_insert([30, 1, 1], [30, 1, 1], 1, 0)
// CASE negative: run_zero_insert([3, 8, 8], [3, 9, 9], -2, 8)
// CASE empty: run_zero_insert([3, 0, 0], [3, 0, 0], 0, 0)
// CASE above-2-32: run_zero_insert([3, 20000, 20000], [3, 40001, 40001], 2, 1)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @zero_insert(
        %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %stride: index, %pad: index,
        %rows: index)
        kernel attributes {known_block_size = array<i32: 64, 4, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %ox = gpu.global_id x
      %row = gpu.global_id y
      %h = memref.dim %in, %c1 : memref<?x?x?xf32>
      %w = memref.dim %in, %c2 : memref<?x?x?xf32>
      %oh = memref.dim %out, %c1 : memref<?x?x?xf32>
      %ow = memref.dim %out, %c2 : memref<?x?x?xf32>
      %x_live = arith.cmpi slt, %ox, %ow : index
      %row_live = arith.cmpi slt, %row, %rows : index
      %live = arith.andi %x_live, %row_live : i1
      scf.if %live {
        %plane = arith.divsi %row, %oh : index
        %oy = arith.remsi %row, %oh : index
        %y_shifted = arith.subi %oy, %pad : index
        %y = arith.divsi %y_shifted, %stride : index
        %y_phase = arith.remsi %y_shifted, %stride : index
        %y_hits = arith.cmpi eq, %y_phase, %c0 : index
        %y_inside = arith.cmpi ult, %y, %h : index
        %y_ok = arith.andi %y_hits, %y_inside : i1
        %x_shifted = arith.subi %ox, %pad : index
        %x = arith.divsi %x_shifted, %stride : index
        %x_phase = arith.remsi %x_shifted, %stride : index
        %x_hits = arith.cmpi eq, %x_phase, %c0 : index
        %x_inside = arith.cmpi ult, %x, %w : index
        %x_ok = arith.andi %x_hits, %x_inside : i1
        %ok = arith.andi %y_ok, %x_ok : i1
        %value = scf.if %ok -> f32 {
          %pixel = memref.load %in[%plane, %y, %x] : memref<?x?x?xf32>
          scf.yield %pixel : f32
        } else {
          scf.yield %zero : f32
        }
        memref.store %value, %out[%plane, %oy, %ox] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_zero_insert(
      %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %stride: index, %pad: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c64 = arith.constant 64 : index
    %planes = memref.dim %out, %c0 : memref<?x?x?xf32>
    %oh = memref.dim %out, %c1 : memref<?x?x?xf32>
    %ow = memref.dim %out, %c2 : memref<?x?x?xf32>
    %rows = arith.muli %planes, %oh : index
    %across = arith.ceildivui %ow, %c64 : index
    %down = arith.ceildivui %rows, %c4 : index
    gpu.launch_func @kernels::@zero_insert
        blocks in (%across, %down, %c1) threads in (%c64, %c4, %c1)
        args(%in : memref<?x?x?xf32>, %out : memref<?x?x?xf32>, %stride : index, %pad : index,
             %rows : index)
    return
  }
}
