//===-- gpu-opt/GpuOpt.h - C++ API of gpu-opt ----------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// gpu-opt-c/GpuOpt.h in MLIR's C++ types. That header documents each function.
//
//===-------------------------------------------------------------------------------------------===//

#ifndef GPU_OPT_GPUOPT_H
#define GPU_OPT_GPUOPT_H

#include "gpu-opt-c/GpuOpt.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Rewrite.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/Error.h"

namespace gpu_opt {

/// A name and its value, as in `{"chipset", "gfx942"}`.
struct Option : GpuOptOption {
  Option(llvm::StringRef name, llvm::StringRef value) : GpuOptOption{wrap(name), wrap(value)} {}
};

namespace detail {
inline void store(MlirStringRef message, void *string) {
  *static_cast<std::string *>(string) = unwrap(message).str();
}
} // namespace detail

inline void insertDialects(mlir::DialectRegistry &registry) {
  gpuOptInsertDialects(wrap(&registry));
}

inline void loadDialects(mlir::MLIRContext &context) { gpuOptLoadDialects(wrap(&context)); }

inline void registerPasses() { gpuOptRegisterPasses(); }

inline llvm::Expected<std::unique_ptr<mlir::Pass>> createPass(llvm::StringRef name,
                                                              llvm::ArrayRef<Option> options = {}) {
  std::string problem;
  MlirPass pass =
      gpuOptCreatePass(wrap(name), options.size(), options.data(), detail::store, &problem);
  if (!pass.ptr)
    return llvm::createStringError(problem);
  return std::unique_ptr<mlir::Pass>(unwrap(pass));
}

inline llvm::Error populatePatterns(mlir::RewritePatternSet &patterns, llvm::StringRef name,
                                    llvm::ArrayRef<Option> options = {}) {
  std::string problem;
  if (mlirLogicalResultIsFailure(
          gpuOptPopulatePatterns(wrap(patterns.getContext()), wrap(&patterns), wrap(name),
                                 options.size(), options.data(), detail::store, &problem)))
    return llvm::createStringError(problem);
  return llvm::Error::success();
}

inline llvm::LogicalResult checkPatterns() { return unwrap(gpuOptCheckPatterns()); }

} // namespace gpu_opt

#endif // GPU_OPT_GPUOPT_H
