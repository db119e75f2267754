; Made by IREE 3.9.0 for gfx942 from @permute, @resize and @repeat of test/bench/iree_models.mlir.
source_filename = "iree_models_linked"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: alwaysinline
define amdgpu_kernel void @permute_dispatch_0_transpose_DxDxD_f32(ptr addrspace(1) inreg noalias noundef nonnull readonly align 16 %0, ptr addrspace(1) inreg noalias noundef nonnull align 16 %1, i32 inreg noundef %2, i32 inreg noundef %3, i32 inreg noundef %4, i32 inreg noundef %5, i32 inreg noundef %6, i32 inreg noundef %7) #0 !reqd_work_group_size !6 {
  %9 = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %10 = sext i32 %9 to i64
  %11 = zext i32 %2 to i64
  %12 = zext i32 %3 to i64
  %13 = shl i64 %12, 32
  %14 = or i64 %11, %13
  %15 = zext i32 %4 to i64
  %16 = zext i32 %5 to i64
  %17 = shl i64 %16, 32
  %18 = or i64 %15, %17
  %19 = zext i32 %6 to i64
  %20 = zext i32 %7 to i64
  %21 = shl i64 %20, 32
  %22 = or i64 %19, %21
  %23 = icmp ule i64 %14, 9223372036854775807
  call void @llvm.assume(i1 %23)
  %24 = icmp ule i64 %18, 9007199254740991
  call void @llvm.assume(i1 %24)
  %25 = icmp ule i64 %22, 9007199254740991
  call void @llvm.assume(i1 %25)
  %26 = mul i64 %14, 1
  %27 = mul i64 %26, %22
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %0, i64 64) ]
  %28 = mul i64 %22, 1
  %29 = mul i64 %28, %14
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %1, i64 64) ]
  %30 = icmp sle i64 %14, 0
  %31 = sub i64 0, %14
  %32 = sub i64 %14, 1
  %33 = select i1 %30, i64 %31, i64 %32
  %34 = sdiv i64 %33, 64
  %35 = sub i64 0, %34
  %36 = add i64 %34, 1
  %37 = select i1 %30, i64 %35, i64 %36
  %38 = mul nsw i64 %22, %37
  %39 = mul nsw i64 %38, %18
  %40 = call range(i32 0, 2147483647) i32 @llvm.amdgcn.workgroup.id.x()
  %41 = sext i32 %40 to i64
  %42 = call range(i64 1, 2147483647) i64 @__ockl_get_num_groups(i32 0)
  br label %43

43:                                               ; preds = %90, %8
  %44 = phi i64 [ %91, %90 ], [ %41, %8 ]
  %45 = icmp slt i64 %44, %39
  br i1 %45, label %46, label %92

46:                                               ; preds = %43
  %47 = mul nuw nsw i64 %37, %22
  %48 = sdiv i64 %44, %47
  %49 = mul i64 %48, %47
  %50 = icmp ne i64 %44, %49
  %51 = icmp slt i64 %44, 0
  %52 = icmp slt i64 %47, 0
  %53 = icmp ne i1 %51, %52
  %54 = and i1 %50, %53
  %55 = add i64 %48, -1
  %56 = select i1 %54, i64 %55, i64 %48
  %57 = srem i64 %44, %47
  %58 = icmp slt i64 %57, 0
  %59 = add nsw i64 %57, %47
  %60 = select i1 %58, i64 %59, i64 %57
  %61 = sdiv i64 %60, %37
  %62 = srem i64 %44, %37
  %63 = icmp slt i64 %62, 0
  %64 = add nsw i64 %62, %37
  %65 = select i1 %63, i64 %64, i64 %62
  %66 = mul nsw i64 %65, -64
  %67 = add i64 %66, %14
  %68 = call i64 @llvm.smin.i64(i64 %67, i64 64)
  fence syncscope("workgroup") release, !mmra !7
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !7
  %69 = trunc i64 %10 to i32
  %70 = trunc i64 %68 to i32
  br label %71

71:                                               ; preds = %74, %46
  %72 = phi i32 [ %89, %74 ], [ %69, %46 ]
  %73 = icmp slt i32 %72, %70
  br i1 %73, label %74, label %90

74:                                               ; preds = %71
  %75 = zext i32 %72 to i64
  %76 = mul nsw i64 %65, 64
  %77 = add i64 %76, %75
  %78 = mul i64 %56, %27
  %79 = mul i64 %61, %26
  %80 = add i64 %78, %79
  %81 = add i64 %80, %77
  %82 = getelementptr float, ptr addrspace(1) %0, i64 %81
  %83 = load <1 x float>, ptr addrspace(1) %82, align 4
  %84 = mul i64 %56, %29
  %85 = mul i64 %77, %28
  %86 = add i64 %84, %85
  %87 = add i64 %86, %61
  %88 = getelementptr float, ptr addrspace(1) %1, i64 %87
  store <1 x float> %83, ptr addrspace(1) %88, align 4
  %89 = add i32 %72, 64
  br label %71

90:                                               ; preds = %71
  %91 = add i64 %44, %42
  br label %43

92:                                               ; preds = %43
  ret void
}

; Function Attrs: alwaysinline
define amdgpu_kernel void @resize_dispatch_0_elementwise_broadcast_D_f32(ptr addrspace(1) inreg noalias noundef nonnull readonly align 16 %0, ptr addrspace(1) inreg noalias noundef nonnull align 16 %1, i32 inreg noundef %2, i32 inreg noundef %3, i32 inreg noundef %4, i32 inreg noundef %5, i32 inreg noundef %6, i32 inreg noundef %7, i32 inreg noundef %8, i32 inreg noundef %9, i32 inreg noundef %10, i32 inreg noundef %11, i32 inreg noundef %12, i32 inreg noundef %13) #0 !reqd_work_group_size !6 {
  %15 = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %16 = sext i32 %15 to i64
  %17 = zext i32 %2 to i64
  %18 = zext i32 %3 to i64
  %19 = shl i64 %18, 32
  %20 = or i64 %17, %19
  %21 = zext i32 %4 to i64
  %22 = zext i32 %5 to i64
  %23 = shl i64 %22, 32
  %24 = or i64 %21, %23
  %25 = zext i32 %6 to i64
  %26 = zext i32 %7 to i64
  %27 = shl i64 %26, 32
  %28 = or i64 %25, %27
  %29 = zext i32 %8 to i64
  %30 = zext i32 %9 to i64
  %31 = shl i64 %30, 32
  %32 = or i64 %29, %31
  %33 = zext i32 %10 to i64
  %34 = zext i32 %11 to i64
  %35 = shl i64 %34, 32
  %36 = or i64 %33, %35
  %37 = zext i32 %12 to i64
  %38 = zext i32 %13 to i64
  %39 = shl i64 %38, 32
  %40 = or i64 %37, %39
  %41 = icmp ule i64 %32, 9007199254740991
  call void @llvm.assume(i1 %41)
  %42 = icmp ule i64 %36, 9007199254740991
  call void @llvm.assume(i1 %42)
  %43 = icmp ule i64 %40, 9007199254740991
  call void @llvm.assume(i1 %43)
  %44 = mul i64 %40, 1
  %45 = mul i64 %44, %36
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %0, i64 64) ]
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %1, i64 64) ]
  %46 = icmp sle i64 %20, 0
  %47 = sub i64 0, %20
  %48 = sub i64 %20, 1
  %49 = select i1 %46, i64 %47, i64 %48
  %50 = sdiv i64 %49, 64
  %51 = sub i64 0, %50
  %52 = add i64 %50, 1
  %53 = select i1 %46, i64 %51, i64 %52
  %54 = call range(i32 0, 2147483647) i32 @llvm.amdgcn.workgroup.id.x()
  %55 = sext i32 %54 to i64
  %56 = call range(i64 1, 2147483647) i64 @__ockl_get_num_groups(i32 0)
  br label %57

57:                                               ; preds = %95, %14
  %58 = phi i64 [ %96, %95 ], [ %55, %14 ]
  %59 = icmp slt i64 %58, %53
  br i1 %59, label %60, label %97

60:                                               ; preds = %57
  %61 = mul nsw i64 %58, -64
  %62 = add i64 %61, %20
  %63 = call i64 @llvm.smin.i64(i64 %62, i64 64)
  fence syncscope("workgroup") release, !mmra !7
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !7
  %64 = trunc i64 %16 to i32
  %65 = trunc i64 %63 to i32
  br label %66

66:                                               ; preds = %69, %60
  %67 = phi i32 [ %94, %69 ], [ %64, %60 ]
  %68 = icmp slt i32 %67, %65
  br i1 %68, label %69, label %95

69:                                               ; preds = %66
  %70 = zext i32 %67 to i64
  %71 = mul nsw i64 %58, 64
  %72 = add i64 %71, %70
  %73 = srem i64 %72, %24
  %74 = mul i64 %73, %40
  %75 = sdiv i64 %72, %24
  %76 = srem i64 %75, %28
  %77 = sdiv i64 %75, %28
  %78 = mul i64 %76, %36
  %79 = udiv i64 %78, %28
  %80 = udiv i64 %74, %24
  %81 = mul i64 %77, %36
  %82 = add i64 %79, %81
  %83 = mul i64 %82, %40
  %84 = add i64 %80, %83
  %85 = insertelement <1 x i64> poison, i64 %84, i32 0
  %86 = mul i64 %45, 0
  %87 = mul i64 %44, 0
  %88 = add i64 %86, %87
  %89 = add i64 %88, 0
  %90 = getelementptr float, ptr addrspace(1) %0, i64 %89
  %91 = getelementptr float, ptr addrspace(1) %90, <1 x i64> %85
  %92 = call <1 x float> @llvm.masked.gather.v1f32.v1p1(<1 x ptr addrspace(1)> align 4 %91, <1 x i1> splat (i1 true), <1 x float> zeroinitializer)
  %93 = getelementptr float, ptr addrspace(1) %1, i64 %72
  store <1 x float> %92, ptr addrspace(1) %93, align 4
  %94 = add i32 %67, 64
  br label %66

95:                                               ; preds = %66
  %96 = add i64 %58, %56
  br label %57

97:                                               ; preds = %57
  ret void
}

; Function Attrs: alwaysinline
define amdgpu_kernel void @repeat_dispatch_0_elementwise_broadcast_D_f32(ptr addrspace(1) inreg noalias noundef nonnull readonly align 16 %0, ptr addrspace(1) inreg noalias noundef nonnull align 16 %1, i32 inreg noundef %2, i32 inreg noundef %3, i32 inreg noundef %4, i32 inreg noundef %5, i32 inreg noundef %6, i32 inreg noundef %7, i32 inreg noundef %8, i32 inreg noundef %9) #0 !reqd_work_group_size !6 {
  %11 = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %12 = sext i32 %11 to i64
  %13 = zext i32 %2 to i64
  %14 = zext i32 %3 to i64
  %15 = shl i64 %14, 32
  %16 = or i64 %13, %15
  %17 = zext i32 %4 to i64
  %18 = zext i32 %5 to i64
  %19 = shl i64 %18, 32
  %20 = or i64 %17, %19
  %21 = zext i32 %6 to i64
  %22 = zext i32 %7 to i64
  %23 = shl i64 %22, 32
  %24 = or i64 %21, %23
  %25 = zext i32 %8 to i64
  %26 = zext i32 %9 to i64
  %27 = shl i64 %26, 32
  %28 = or i64 %25, %27
  %29 = icmp ule i64 %24, 9007199254740991
  call void @llvm.assume(i1 %29)
  %30 = icmp ule i64 %28, 9007199254740991
  call void @llvm.assume(i1 %30)
  %31 = mul i64 %28, 1
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %0, i64 64) ]
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %1, i64 64) ]
  %32 = icmp sle i64 %16, 0
  %33 = sub i64 0, %16
  %34 = sub i64 %16, 1
  %35 = select i1 %32, i64 %33, i64 %34
  %36 = sdiv i64 %35, 64
  %37 = sub i64 0, %36
  %38 = add i64 %36, 1
  %39 = select i1 %32, i64 %37, i64 %38
  %40 = call range(i32 0, 2147483647) i32 @llvm.amdgcn.workgroup.id.x()
  %41 = sext i32 %40 to i64
  %42 = call range(i64 1, 2147483647) i64 @__ockl_get_num_groups(i32 0)
  br label %43

43:                                               ; preds = %73, %10
  %44 = phi i64 [ %74, %73 ], [ %41, %10 ]
  %45 = icmp slt i64 %44, %39
  br i1 %45, label %46, label %75

46:                                               ; preds = %43
  %47 = mul nsw i64 %44, -64
  %48 = add i64 %47, %16
  %49 = call i64 @llvm.smin.i64(i64 %48, i64 64)
  fence syncscope("workgroup") release, !mmra !7
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !7
  %50 = trunc i64 %12 to i32
  %51 = trunc i64 %49 to i32
  br label %52

52:                                               ; preds = %55, %46
  %53 = phi i32 [ %72, %55 ], [ %50, %46 ]
  %54 = icmp slt i32 %53, %51
  br i1 %54, label %55, label %73

55:                                               ; preds = %52
  %56 = zext i32 %53 to i64
  %57 = mul nsw i64 %44, 64
  %58 = add i64 %57, %56
  %59 = srem i64 %58, %20
  %60 = srem i64 %59, %28
  %61 = sdiv i64 %58, %20
  %62 = srem i64 %61, %24
  %63 = mul i64 %62, %28
  %64 = add i64 %60, %63
  %65 = insertelement <1 x i64> poison, i64 %64, i32 0
  %66 = mul i64 %31, 0
  %67 = add i64 %66, 0
  %68 = getelementptr float, ptr addrspace(1) %0, i64 %67
  %69 = getelementptr float, ptr addrspace(1) %68, <1 x i64> %65
  %70 = call <1 x float> @llvm.masked.gather.v1f32.v1p1(<1 x ptr addrspace(1)> align 4 %69, <1 x i1> splat (i1 true), <1 x float> zeroinitializer)
  %71 = getelementptr float, ptr addrspace(1) %1, i64 %58
  store <1 x float> %70, ptr addrspace(1) %71, align 4
  %72 = add i32 %53, 64
  br label %52

73:                                               ; preds = %52
  %74 = add i64 %44, %42
  br label %43

75:                                               ; preds = %43
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smin.i64(i64, i64) #3

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(read)
declare <1 x float> @llvm.masked.gather.v1f32.v1p1(<1 x ptr addrspace(1)>, <1 x i1>, <1 x float>) #5

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
declare hidden i64 @__ockl_get_num_groups(i32 noundef) #6

attributes #0 = { alwaysinline "amdgpu-flat-work-group-size"="64,64" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nocallback nofree nounwind willreturn }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(read) }
attributes #6 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) "denormal-fp-math"="dynamic,dynamic" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.module.flags = !{!0, !1, !2, !3}
!opencl.ocl.version = !{!4}
!llvm.ident = !{!5}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 0}
!4 = !{i32 2, i32 0}
!5 = !{!"clang version 18.0.0"}
!6 = !{i32 64, i32 1, i32 1}
!7 = !{!"amdgpu-synchronize-as", !"local"}
