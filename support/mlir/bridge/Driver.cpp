// Upstream's command-line driver and language server; see src/driver.rs.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

#include <malloc.h>

using namespace mlir;

namespace {
struct Command {
  MlirStringRef input, output;
  bool onlyLists;
};
} // namespace

extern "C" {

void gpuOptRegisterUpstream(MlirDialectRegistry registry) {
  registerAllPasses();
  registerAllDialects(*unwrap(registry));
  registerAllExtensions(*unwrap(registry));
  registerAllGPUToLLVMIRTranslations(*unwrap(registry));
}

// Parses the command line, and calls `body` with LLVM's crash and signal handlers in place.
bool gpuOptWithCommand(int argc, char **argv, MlirStringRef title, MlirStringRef version,
                       MlirDialectRegistry registry, bool (*body)(void *, const Command *),
                       void *state) {
  // Otherwise glibc grows the heap of a thread by one page per system call, which stalls the others.
  mallopt(M_TOP_PAD, 64 << 20);
  llvm::cl::AddExtraVersionPrinter([=](raw_ostream &out) { out << unwrap(version) << '\n'; });
  auto [input, output] = registerAndParseCLIOptions(argc, argv, unwrap(title), *unwrap(registry));
  llvm::InitLLVM handlers(argc, argv);
  auto config = MlirOptMainConfig::createFromCLOptions();
  Command command{wrap(StringRef(input)), wrap(StringRef(output)),
                  config.shouldShowDialects() || config.shouldListPasses()};
  return body(state, &command);
}

// Null, after a message, if the file cannot be read.
llvm::MemoryBuffer *gpuOptOpenInput(MlirStringRef name, MlirStringRef *contents) {
  std::string problem;
  auto buffer = openInputFile(unwrap(name), &problem);
  // Some editors start a file with a byte-order mark, which MLIR's lexer refuses.
  if (StringRef text = buffer ? buffer->getBuffer() : ""; text.consume_front("\xEF\xBB\xBF"))
    buffer = llvm::MemoryBuffer::getMemBufferCopy(text, buffer->getBufferIdentifier());
  if (buffer)
    *contents = wrap(buffer->getBuffer());
  else
    llvm::errs() << problem << '\n';
  return buffer.release();
}

// Takes `input`, which may be null. Without `write`, the result goes to the standard output
// stream that passes print to, which keeps the two in order.
bool gpuOptProcess(llvm::MemoryBuffer *input, MlirDialectRegistry registry,
                   MlirStringCallback write, void *state) {
  detail::CallbackOstream file(write, state);
  file.SetBufferSize(1 << 16);
  raw_ostream &out = write ? static_cast<raw_ostream &>(file) : llvm::outs();
  bool done = succeeded(MlirOptMain(out, std::unique_ptr<llvm::MemoryBuffer>(input),
                                    *unwrap(registry), MlirOptMainConfig::createFromCLOptions()));
  out.flush();
  return done;
}

void gpuOptRemoveOnSignal(MlirStringRef path) { llvm::sys::RemoveFileOnSignal(unwrap(path)); }

bool gpuOptLanguageServer(int argc, char **argv, MlirDialectRegistry registry) {
  return succeeded(MlirLspServerMain(argc, argv, *unwrap(registry)));
}

} // extern "C"
