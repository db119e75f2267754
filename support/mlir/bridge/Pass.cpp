// Registers and runs a pass from a table that Rust owns; see src/pass.rs.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Threading.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace {
enum class OptionKind : uint32_t { Flag, Text, List };

struct OptionTable {
  MlirStringRef name, description;
  OptionKind kind;
};

struct PassTable {
  MlirStringRef argument, summary;
  const OptionTable *options;
  size_t optionCount;
  void (*insertDependencies)(const PassTable *, MlirDialectRegistry);
  // Makes the state of a new pass, or of a clone of the pass whose state is given.
  void *(*construct)(const PassTable *, void *original);
  void (*destruct)(void *state);
  bool (*run)(void *state, void *pass, MlirOperation, const MlirStringRef *options);
};

class TablePass final : public Pass {
public:
  explicit TablePass(const PassTable &table, void *original = nullptr)
      : Pass(TypeID::getFromOpaquePointer(&table)), table(table),
        state(table.construct(&table, original)) {
    for (const OptionTable &option : ArrayRef(table.options, table.optionCount))
      switch (option.kind) {
      case OptionKind::Flag:
        add<Option<bool>>(option, [](auto &flag) { return flag ? "true" : ""; });
        break;
      case OptionKind::Text:
        add<Option<std::string>>(option, [](auto &text) { return text.getValue(); });
        break;
      case OptionKind::List:
        add<ListOption<std::string>>(option, [](auto &list) { return llvm::join(*list, ","); });
        break;
      }
  }

  ~TablePass() override { table.destruct(state); }

  StringRef getName() const override { return getArgument(); }
  StringRef getArgument() const override { return unwrap(table.argument); }
  StringRef getDescription() const override { return unwrap(table.summary); }
  bool canScheduleOn(RegisteredOperationName) const override { return true; }

  void getDependentDialects(DialectRegistry &registry) const override {
    table.insertDependencies(&table, wrap(&registry));
  }

  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<TablePass>(table, state);
  }

  void runOnOperation() override {
    auto texts = llvm::map_to_vector(optionTexts, [](auto &text) { return text(); });
    auto options = llvm::map_to_vector(texts, [](auto &text) { return wrap(StringRef(text)); });
    if (!table.run(state, this, wrap(getOperation()), options.data()))
      signalPassFailure();
  }

  // The text is the value itself, where `initializeOptions` would look for separators in it.
  bool setOption(size_t index, StringRef text) {
    llvm::cl::Option &option = *optionValues[index];
    return !option.addOccurrence(0, option.ArgStr, text);
  }

  using Pass::runPipeline;

private:
  template <typename Kind, typename ToText> void add(const OptionTable &option, ToText toText) {
    auto value = std::make_shared<Kind>(*this, unwrap(option.name),
                                        llvm::cl::desc(unwrap(option.description)));
    optionValues.push_back(value.get());
    optionTexts.push_back([=]() -> std::string { return toText(*value); });
  }

  const PassTable &table;
  void *state;
  std::vector<llvm::cl::Option *> optionValues;
  std::vector<std::function<std::string()>> optionTexts;
};
} // namespace

extern "C" {

void gpuOptRegisterPass(const PassTable *table) {
  if (!PassInfo::lookup(unwrap(table->argument)))
    registerPass([=] { return std::make_unique<TablePass>(*table); });
}

MlirPass gpuOptInstantiatePass(const PassTable *table, const MlirStringRef *options) {
  auto pass = std::make_unique<TablePass>(*table);
  for (size_t i = 0; i < table->optionCount; ++i)
    if (options[i].length && !pass->setOption(i, unwrap(options[i])))
      return {nullptr};
  return wrap(static_cast<Pass *>(pass.release()));
}

bool gpuOptRunPipeline(void *pass, MlirOperation handle, MlirStringRef text) {
  Operation *op = unwrap(handle);
  OpPassManager pipeline(op->getName(), OpPassManager::Nesting::Implicit);
  std::string problem;
  llvm::raw_string_ostream problems(problem);
  if (failed(parsePassPipeline(unwrap(text), pipeline, problems))) {
    emitError(op->getLoc()) << problem;
    return false;
  }
  return succeeded(static_cast<TablePass *>(pass)->runPipeline(pipeline, op));
}

// Diagnostics come out in the order of the tasks, whichever thread ran them.
void gpuOptParallelFor(MlirContext context, size_t count, void (*task)(void *, size_t),
                       void *state) {
  parallelFor(unwrap(context), 0, count, [&](size_t i) { task(state, i); });
}

bool gpuOptCommandLineHas(MlirStringRef flag) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(unwrap(flag));
  return option && option->getNumOccurrences();
}

} // extern "C"
