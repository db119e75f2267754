//===-- gpu-opt-c/GpuOpt.h - C API of gpu-opt ------------------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The dialects, passes and patterns of gpu-opt, for a compiler built on MLIR 22. Link libGpuOpt.a.
//
// Passes and their options have the names that they have on the command line. Strings are UTF-8,
// and are not kept after a call. Handles must not be null. Every function may be called more than
// once, and from any thread that may use its arguments.
//
//===-------------------------------------------------------------------------------------------===//

#ifndef GPU_OPT_C_GPUOPT_H
#define GPU_OPT_C_GPUOPT_H

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"
#include "mlir-c/Rewrite.h"
#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The version of the library, such as "0.1.0".
const char *gpuOptVersion(void);

/// Lets contexts made from `registry` load the dialects `amdgcn` and `r600`, and the upstream
/// ones that the patterns need.
void gpuOptInsertDialects(MlirDialectRegistry registry);

/// Loads the dialects `amdgcn` and `r600` into `context`.
void gpuOptLoadDialects(MlirContext context);

/// Makes every pass available to textual pipelines and crash reproducers, in the whole process.
/// MLIR's pass registry has no lock: make the first call before other threads parse pipelines.
void gpuOptRegisterPasses(void);

/// One option of a pass. The value is taken as it is, without quotes or escapes. That of a flag is
/// "true" or "false"; that of a list has commas between the items. An empty text or list is unset.
typedef struct GpuOptOption {
  MlirStringRef name;
  MlirStringRef value;
} GpuOptOption;

/// Creates the pass called `name`, such as "optimize-amdgpu", for `mlirPassManagerAddOwnedPass`.
/// The pass need not be registered, and loads the dialects that it needs.
///
/// An unknown pass or option gives a null pass, after one call of `onError` if that is not null. A
/// value that makes no sense, such as an unknown chip, fails the pass when it runs.
MlirPass gpuOptCreatePass(MlirStringRef name, intptr_t nOptions, const GpuOptOption *options,
                          MlirStringCallback onError, void *userData);

/// Adds the rewrites of the pass called `name` to `patterns`, a set that belongs to `context`. The
/// passes that offer them are "legalize-amdgpu", "legalize-r600" and "gpu-combine".
///
/// This loads dialects, which MLIR forbids while passes run. A pass that calls it must call
/// `gpuOptInsertDialects` from its `getDependentDialects`.
///
/// On failure it adds nothing, and calls `onError` once if that is not null.
MlirLogicalResult gpuOptPopulatePatterns(MlirContext context, MlirRewritePatternSet patterns,
                                         MlirStringRef name, intptr_t nOptions,
                                         const GpuOptOption *options, MlirStringCallback onError,
                                         void *userData);

/// Fails if one of those patterns has emitted an error on this thread since the last call: an op
/// could not be legalized, or gpu-opt has a bug. A pattern cannot stop its driver, so call this
/// after the driver returns, and fail your pass if it fails.
MlirLogicalResult gpuOptCheckPatterns(void);

#ifdef __cplusplus
}
#endif

#endif // GPU_OPT_C_GPUOPT_H
