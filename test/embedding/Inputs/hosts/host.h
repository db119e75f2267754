// What the C hosts share.
#pragma once

#include "gpu-opt-c/GpuOpt.h"
#include "mlir-c/Dialect/Arith.h"
#include "mlir-c/Dialect/Func.h"
#include "mlir-c/Dialect/GPU.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static inline MlirStringRef text(const char *string) {
  return mlirStringRefCreateFromCString(string);
}

static inline MlirContext newContext(bool threads) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__arith__(), registry);
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__func__(), registry);
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__gpu__(), registry);
  gpuOptInsertDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, threads);
  mlirDialectRegistryDestroy(registry);
  return context;
}

static inline MlirModule parse(MlirContext context, const char *source) {
  MlirModule module = mlirModuleCreateParse(context, text(source));
  REQUIRE(!mlirModuleIsNull(module));
  return module;
}

static inline bool runPass(MlirModule module, MlirPass pass) {
  REQUIRE(pass.ptr);
  MlirPassManager passes = mlirPassManagerCreate(mlirModuleGetContext(module));
  mlirPassManagerAddOwnedPass(passes, pass);
  MlirLogicalResult result = mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module));
  mlirPassManagerDestroy(passes);
  return mlirLogicalResultIsSuccess(result);
}

static inline MlirFrozenRewritePatternSet patternsOf(MlirContext context, const char *pass,
                                                     const char *chip) {
  GpuOptOption chipset = {text("chipset"), text(chip)};
  MlirRewritePatternSet set = mlirRewritePatternSetCreate(context);
  REQUIRE(gpuOptPopulatePatterns(context, set, text(pass), 1, &chipset, NULL, NULL).value);
  MlirFrozenRewritePatternSet frozen = mlirFreezeRewritePattern(set);
  mlirRewritePatternSetDestroy(set);
  return frozen;
}

// Destroys `patterns`.
static inline bool runPatterns(MlirModule module, MlirFrozenRewritePatternSet patterns) {
  MlirGreedyRewriteDriverConfig config = mlirGreedyRewriteDriverConfigCreate();
  MlirLogicalResult converged = mlirApplyPatternsAndFoldGreedily(module, patterns, config);
  mlirGreedyRewriteDriverConfigDestroy(config);
  mlirFrozenRewritePatternSetDestroy(patterns);
  return gpuOptCheckPatterns().value && converged.value;
}
