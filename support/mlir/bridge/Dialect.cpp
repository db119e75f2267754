// Registers a dialect from tables that Rust owns; see src/dialect.rs.
//
// IRDL and dynamic ops are never pure and never merged by CSE, so each op gets a full
// `OperationName::Impl` instead. A table's address serves as its TypeID.

#include "Traits.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;

namespace {
struct OpTable {
  MlirStringRef name;
  const MlirStringRef *attributeNames;
  size_t attributeCount;
  bool reads, writes, commutative;
  bool (*verify)(const OpTable *, MlirOperation);
  MlirAttribute (*fold)(const OpTable *, MlirOperation, const MlirAttribute *, size_t);
};

struct DialectTable {
  MlirStringRef name;
  const OpTable *const *ops;
  size_t opCount;
  void (*loadDependencies)(const DialectTable *, MlirContext);
  MlirOperation (*constant)(const DialectTable *, MlirBlock, MlirAttribute, MlirType, MlirLocation);
};

const OpTable &tableOf(Operation *op) {
  return *static_cast<const OpTable *>(op->getName().getTypeID().getAsOpaquePointer());
}

struct Effects : MemoryEffectOpInterface::FallbackModel<Effects> {
  void getEffects(Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) const {
    if (tableOf(op).reads)
      effects.emplace_back(MemoryEffects::Read::get());
    if (tableOf(op).writes)
      effects.emplace_back(MemoryEffects::Write::get());
  }
};

struct Speculatable : ConditionallySpeculatable::FallbackModel<Speculatable> {
  Speculation::Speculatability getSpeculatability(Operation *op) const {
    return tableOf(op).reads || tableOf(op).writes ? Speculation::NotSpeculatable
                                                   : Speculation::Speculatable;
  }
};

// operands attr-dict `:` (function-type | type), one type standing for every operand and the result.
ParseResult parseOp(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SMLoc start = parser.getCurrentLocation();
  Type type;
  if (parser.parseOperandList(operands) || parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type))
    return failure();
  if (auto function = dyn_cast<FunctionType>(type)) {
    state.addTypes(function.getResults());
    return parser.resolveOperands(operands, function.getInputs(), start, state.operands);
  }
  state.addTypes(type);
  return parser.resolveOperands(operands, type, state.operands);
}

struct OpModel final : OperationName::Impl {
  const OpTable &table;

  OpModel(const OpTable &table, Dialect *dialect)
      : Impl(unwrap(table.name), dialect, TypeID::getFromOpaquePointer(&table), {}), table(table) {
    interfaceMap.insertModels<Effects, Speculatable>();
  }

  LogicalResult foldHook(Operation *op, ArrayRef<Attribute> operands,
                         SmallVectorImpl<OpFoldResult> &results) override {
    auto *constants = reinterpret_cast<const MlirAttribute *>(operands.data());
    Attribute folded = unwrap(table.fold(&table, wrap(op), constants, operands.size()));
    if (folded)
      results.push_back(folded);
    return success(bool(folded));
  }

  bool hasTrait(TypeID trait) override {
    static const TraitName commutative = TRAIT_NAME(mlir::OpTrait::IsCommutative);
    return table.commutative && commutative.is(trait);
  }

  OperationName::ParseAssemblyFn getParseAssemblyFn() override { return parseOp; }

  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) override {
    printer.getStream() << op->getName().getStringRef();
    if (op->getNumOperands())
      printer << ' ' << op->getOperands();
    printer.printOptionalAttrDict(op->getAttrs());
    printer << " : ";
    auto isResultType = [&](Type type) { return type == op->getResult(0).getType(); };
    if (op->getNumResults() == 1 && llvm::all_of(op->getOperandTypes(), isResultType))
      printer << op->getResult(0).getType();
    else
      printer.printFunctionalType(op);
  }

  LogicalResult verifyInvariants(Operation *op) override {
    return success(table.verify(&table, wrap(op)));
  }

  // These ops have no regions, patterns or properties: attributes live in their dictionary.
  using EmitError = function_ref<InFlightDiagnostic()>;
  LogicalResult verifyRegionInvariants(Operation *) override { return success(); }
  void getCanonicalizationPatterns(RewritePatternSet &, MLIRContext *) override {}
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) override {}
  std::optional<Attribute> getInherentAttr(Operation *op, StringRef name) override {
    return op->getDiscardableAttr(name);
  }
  void setInherentAttr(Operation *op, StringAttr name, Attribute value) override {
    op->setDiscardableAttr(name, value);
  }
  void populateInherentAttrs(Operation *, NamedAttrList &) override {}
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &, EmitError) override {
    return success();
  }
  int getOpPropertyByteSize() override { return 0; }
  void initProperties(OperationName, OpaqueProperties, OpaqueProperties) override {}
  void deleteProperties(OpaqueProperties) override {}
  void populateDefaultProperties(OperationName, OpaqueProperties) override {}
  LogicalResult setPropertiesFromAttr(OperationName, OpaqueProperties, Attribute,
                                      EmitError emitError) override {
    return emitError() << "this op takes attributes in {...}, not properties in <{...}>";
  }
  Attribute getPropertiesAsAttr(Operation *) override { return {}; }
  void copyProperties(OpaqueProperties, OpaqueProperties) override {}
  bool compareProperties(OpaqueProperties, OpaqueProperties) override { return true; }
  llvm::hash_code hashProperties(OpaqueProperties) override { return llvm::hash_code(0); }
};

struct AlwaysInline final : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const override { return true; }
};

struct TableDialect final : Dialect {
  const DialectTable &table;

  TableDialect(const DialectTable &table, MLIRContext *context)
      : Dialect(unwrap(table.name), context, TypeID::getFromOpaquePointer(&table)), table(table) {
    table.loadDependencies(&table, wrap(context));
    addInterfaces<AlwaysInline>();
    for (const OpTable *op : ArrayRef(table.ops, table.opCount)) {
      auto names = llvm::map_to_vector(ArrayRef(op->attributeNames, op->attributeCount),
                                       [](MlirStringRef name) { return unwrap(name); });
      RegisteredOperationName::insert(std::make_unique<OpModel>(*op, this), names);
    }
  }

  Operation *materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                 Location location) override {
    Operation *op = unwrap(table.constant(&table, wrap(builder.getInsertionBlock()), wrap(value),
                                          wrap(type), wrap(location)));
    return op ? builder.insert(op) : nullptr;
  }
};
} // namespace

extern "C" void gpuOptInsertDialect(MlirDialectRegistry registry, const DialectTable *table) {
  StringRef name = unwrap(table->name);
  if (unwrap(registry)->getDialectAllocator(name))
    return;
  TypeID id = TypeID::getFromOpaquePointer(table);
  unwrap(registry)->insert(id, name, [=](MLIRContext *context) {
    return context->getOrLoadDialect(name, id,
                                     [&] { return std::make_unique<TableDialect>(*table, context); });
  });
}
