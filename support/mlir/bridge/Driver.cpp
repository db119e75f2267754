// Upstream's command-line driver; see src/driver.rs.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

extern "C" {

void gpuOptRegisterUpstream(MlirDialectRegistry registry) {
  registerAllPasses();
  registerAllDialects(*unwrap(registry));
  registerAllExtensions(*unwrap(registry));
  registerAllGPUToLLVMIRTranslations(*unwrap(registry));
}

bool gpuOptOptMain(int argc, char **argv, MlirStringRef title, MlirDialectRegistry registry) {
  return succeeded(MlirOptMain(argc, argv, unwrap(title), *unwrap(registry)));
}

} // extern "C"
