// A small ML compiler: from a linalg op with dynamic shapes to an AMD code object.
//
//   tiny-compiler INPUT.mlir CHIP OUTPUT.hsaco
//
// It prints the host code, which launches the kernels in the code object.

#include "gpu-opt/GpuOpt.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"

#include <list>

using namespace mlir;

namespace {
llvm::ExitOnError exitOnError("tiny-compiler: ");

/// A pass of this compiler that runs gpu-opt's combines beside whatever patterns it has itself.
struct CleanUp : PassWrapper<CleanUp, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CleanUp)

  void getDependentDialects(DialectRegistry &registry) const override {
    gpu_opt::insertDialects(registry);
  }

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet all(context);
    gpu::LaunchOp::getCanonicalizationPatterns(all, context);
    exitOnError(gpu_opt::populatePatterns(all, "gpu-combine"));
    patterns = std::move(all);
    return success();
  }

  void runOnOperation() override {
    LogicalResult converged = applyPatternsGreedily(getOperation(), patterns);
    if (failed(gpu_opt::checkPatterns()) || failed(converged))
      signalPassFailure();
  }

  FrozenRewritePatternSet patterns;
};

void addPasses(OpPassManager &passes, const Twine &pipeline) {
  if (failed(parsePassPipeline(pipeline.str(), passes)))
    exitOnError(llvm::createStringError("this MLIR lacks a pass"));
}

void buildPipeline(PassManager &passes, StringRef chip) {
  addPasses(passes, "func.func(convert-linalg-to-parallel-loops,"
                    "scf-parallel-loop-tiling{parallel-loop-tile-sizes=8,32 no-min-max-bounds},"
                    "gpu-map-parallel-loops{mapping-policy=innermost-first},"
                    "convert-parallel-loops-to-gpu,lower-affine,canonicalize)");
  passes.addPass(std::make_unique<CleanUp>());
  addPasses(passes, "gpu-launch-sink-index-computations,gpu-kernel-outlining,canonicalize,cse");

  // After outlining, while the host code and the kernels are still in one module.
  passes.addPass(exitOnError(gpu_opt::createPass("optimize-amdgpu", {{"chipset", chip}})));

  addPasses(passes, "rocdl-attach-target{chip=" + chip + "},"
                    "gpu.module(lower-affine,convert-scf-to-cf,"
                    "convert-gpu-to-rocdl{chipset=" + chip + "},reconcile-unrealized-casts),"
                    "gpu-module-to-binary{format=llvm}");
}

/// Has lld compile and link the bitcode of every GPU module, and takes those out of `module`.
llvm::Error linkKernels(ModuleOp module, StringRef chip, StringRef output) {
  std::vector<std::string> command = {LLVM_BIN "/ld.lld", "--shared", "--lto-O3",
                                      ("--plugin-opt=mcpu=" + chip).str(), "-o", output.str()};
  std::list<llvm::FileRemover> temporaries;
  for (auto binary : llvm::make_early_inc_range(module.getOps<gpu::BinaryOp>())) {
    int descriptor;
    SmallString<64> path;
    if (auto problem = llvm::sys::fs::createTemporaryFile("kernels", "bc", descriptor, path))
      return llvm::errorCodeToError(problem);
    temporaries.emplace_back(path);
    llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true)
        << cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject().getValue();
    command.emplace_back(path);
    binary.erase();
  }
  if (llvm::sys::ExecuteAndWait(command[0], SmallVector<StringRef>(command.begin(), command.end())))
    return llvm::createStringError(command[0] + " failed");
  return llvm::Error::success();
}
} // namespace

int main(int argc, char **argv) {
  // The chip goes into pipeline text, where other characters would have a meaning.
  if (argc != 4 || !llvm::all_of(StringRef(argv[2]), llvm::isAlnum))
    exitOnError(llvm::createStringError("usage: tiny-compiler INPUT.mlir CHIP OUTPUT.hsaco"));
  StringRef input = argv[1], chip = argv[2], output = argv[3];

  DialectRegistry registry;
  registerAllPasses();
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerROCDLDialectTranslation(registry);
  gpu_opt::insertDialects(registry);

  MLIRContext context(registry);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(input, sources, &context);
  if (!module)
    return 1;

  PassManager passes(&context);
  buildPipeline(passes, chip);
  if (failed(passes.run(*module)))
    return 1;
  exitOnError(linkKernels(*module, chip, output));
  module->print(llvm::outs(), OpPrintingFlags().assumeVerified());
}
