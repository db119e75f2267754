// Parsing a whole file from memory, which the C API does only without its name; see src/owned.rs.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

extern "C" MlirOperation gpuOptParse(MlirContext context, MlirStringRef name, MlirStringRef source) {
  StringRef text = unwrap(source);
  text.consume_front("\xEF\xBB\xBF"); // A byte-order mark.
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, unwrap(name)), {});
  SourceMgrDiagnosticHandler diagnostics(*sources, unwrap(context));
  return wrap(parseSourceFile<ModuleOp>(sources, unwrap(context)).release().getOperation());
}
