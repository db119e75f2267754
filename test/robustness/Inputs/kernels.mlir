// Größe: something for each pass, in each kind of function.
module attributes {gpu.container_module} {
  gpu.module @"ядра" {
    llvm.mlir.global internal @"共有"() {addr_space = 3 : i32} : !llvm.array<64 x i32>

    gpu.func @"größe"(%out: memref<?xindex>, %d: index) kernel {
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %i = gpu.thread_id x
      %twice = arith.muli %i, %c2 : index
      %q = affine.apply affine_map<(i)[d] -> (i floordiv d)>(%twice)[%d] loc("核.py":3:4)
      %group = gpu.block_id x
      %first = arith.muli %group, %d : index
      %linear = arith.addi %first, %q : index
      %size = memref.dim %out, %c0 : memref<?xindex>
      scf.for %j = %linear to %size step %c2 {
        %row = arith.divui %j, %d : index
        %column = arith.remui %row, %size : index
        memref.store %row, %out[%column] : memref<?xindex>
      }
      gpu.return
    }

    llvm.func @"низкий"(%out: !llvm.ptr<1>, %n: i32) attributes {gpu.kernel, rocdl.kernel} {
      %id = rocdl.workitem.id.y : i32
      %lds = llvm.mlir.addressof @"共有" : !llvm.ptr<3>
      %flat = llvm.addrspacecast %lds : !llvm.ptr<3> to !llvm.ptr
      %x = llvm.load %flat : !llvm.ptr -> i32
      %q = llvm.urem %x, %n : i32
      %less = llvm.icmp "slt" %q, %id : i32
      %r = llvm.select %less, %x, %n : i1, i32
      llvm.store %r, %out : i32, !llvm.ptr<1>
      llvm.return
    }

    llvm.func @offsets(%p: !llvm.ptr<3>, %x: i32) {
      %a = llvm.getelementptr %p[-4000] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
      %b = llvm.getelementptr %p[-3800] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
      %c = llvm.getelementptr %p[-3600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
      llvm.store %x, %a : i32, !llvm.ptr<3>
      llvm.store %x, %b : i32, !llvm.ptr<3>
      llvm.store %x, %c : i32, !llvm.ptr<3>
      llvm.return
    }

    func.func @"βοηθός"(%x: i32) -> i32 {
      %lane = r600.thread_id {axis = "x"} : () -> i32
      %high = amdgcn.mul_hi %x, %lane : (i32, i32) -> i32
      %zero = arith.subi %x, %x : i32
      %r = arith.ori %high, %zero : i32
      return %r : i32
    }
  }

  func.func @double(%x: i32) -> i32 {
    %c2 = arith.constant 2 : i32
    %r = arith.muli %x, %c2 : i32
    return %r : i32
  }

  func.func @"hôte"(%out: memref<?xindex>, %d: index) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @"ядра"::@"größe" blocks in (%c1, %c1, %c1) threads in (%d, %c1, %c1)
        args(%out : memref<?xindex>, %d : index)
    return
  }
}
