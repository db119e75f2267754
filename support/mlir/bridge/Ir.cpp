// Reading and building IR where MLIR's C API has no call, or only a slow one.
// The Rust side of each declaration is in src/ffi.rs.

#include "Traits.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace {
struct Signature {
  const void *name;
  uint64_t properties[4];
};

struct Summary {
  Signature signature;
  MlirValue operands[3];
  MlirValue result;
  MlirType resultType, firstOperandType;
  uint32_t operandCount, resultCount, regionCount;
  bool isUsed;
};

struct NewOp {
  const void *name;
  const void *properties;
  MlirLocation location;
  const MlirValue *operands;
  const MlirType *results;
  const MlirBlock *successors;
  uint32_t operandCount, resultCount, successorCount, regionCount;
};

enum class Trait : uint32_t {
  Function, IsolatedFromAbove, Terminator, Loop, Pure, EffectFree, Dead
};

DataLayoutSpecInterface layoutOf(Operation *op) {
  if (auto module = dyn_cast<ModuleOp>(op))
    return module.getDataLayoutSpec();
  auto scope = dyn_cast<DataLayoutOpInterface>(op);
  return scope ? scope.getDataLayoutSpec() : nullptr;
}

bool isUsed(Operation *op) {
  return op->getNumResults() == 1 ? !op->getResult(0).use_empty() : !op->use_empty();
}

APInt bitsOf(Attribute scalar) {
  if (auto integer = dyn_cast<IntegerAttr>(scalar))
    return integer.getValue();
  return cast<FloatAttr>(scalar).getValue().bitcastToAPInt();
}
} // namespace

extern "C" {

const void *gpuOptLookUpName(MlirContext context, MlirStringRef name) {
  auto found = RegisteredOperationName::lookup(unwrap(name), unwrap(context));
  return found ? found->getAsOpaquePointer() : nullptr;
}

const void *gpuOptNameOf(MlirOperation op) {
  return unwrap(op)->getName().getAsOpaquePointer();
}

MlirStringRef gpuOptNameText(const void *name) {
  return wrap(OperationName::getFromOpaquePointer(name).getStringRef());
}

void gpuOptSummarize(MlirOperation handle, Summary *out) {
  Operation *op = unwrap(handle);
  size_t size = op->getPropertiesStorageSize() ? op->getName().getOpPropertyByteSize() : 0;
  const void *properties = op->getPropertiesStorageUnsafe().as<void *>();
  // Nearly all are a flag word or one attribute, and a copy of known size is no call.
  uint64_t word = 0;
  if (size == 4)
    memcpy(&word, properties, 4);
  else if (size == 8)
    memcpy(&word, properties, 8);
  out->signature = {op->getName().getAsOpaquePointer(), {word}};
  if (size != 4 && size != 8 && size && size <= sizeof(Signature::properties))
    memcpy(out->signature.properties, properties, size);
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  for (size_t i = 0; i < 3; ++i)
    out->operands[i] = wrap(i < operands.size() ? operands[i].get() : Value());
  out->firstOperandType = wrap(operands.empty() ? Type() : operands[0].get().getType());
  Value result = op->getNumResults() ? op->getResult(0) : Value();
  out->result = wrap(result);
  out->resultType = wrap(result ? result.getType() : Type());
  out->operandCount = operands.size();
  out->resultCount = op->getNumResults();
  out->regionCount = op->getNumRegions();
  out->isUsed = isUsed(op);
}

// MLIR asks the location, which is seldom in the cache.
MlirContext gpuOptContextOf(MlirOperation op) { return wrap(unwrap(op)->getName().getContext()); }

bool gpuOptHasOneUse(MlirValue value) { return unwrap(value).hasOneUse(); }

MlirOperation gpuOptDefiningOp(MlirValue value) { return wrap(unwrap(value).getDefiningOp()); }

// A walk mostly waits for memory, and the ops of a block were allocated one after the other.
MlirOperation gpuOptNextOp(MlirOperation op) {
  for (size_t line = 56; line < 59; ++line)
    __builtin_prefetch(static_cast<const char *>(op.ptr) + 64 * line);
  return wrap(unwrap(op)->getNextNode());
}

MlirOperation gpuOptPreviousOp(MlirOperation op) { return wrap(unwrap(op)->getPrevNode()); }

MlirOperation gpuOptLastOp(MlirBlock block) {
  return wrap(unwrap(block)->empty() ? nullptr : &unwrap(block)->back());
}

MlirOperation gpuOptCreate(const NewOp *spec) {
  // Each C handle is the C++ handle's one pointer.
  auto name = OperationName::getFromOpaquePointer(spec->name);
  return wrap(Operation::create(
      unwrap(spec->location), name, ArrayRef(reinterpret_cast<const Type *>(spec->results), spec->resultCount),
      ArrayRef(reinterpret_cast<const Value *>(spec->operands), spec->operandCount),
      DictionaryAttr::get(name.getContext()), const_cast<void *>(spec->properties),
      ArrayRef(reinterpret_cast<Block *const *>(spec->successors), spec->successorCount),
      spec->regionCount));
}

// The common case of `gpuOptCreate`, with the insertion: expansions spend most of their time here.
// A `spare`, if given, is a retired op of the same name and shape that serves in place of a new one.
MlirValue gpuOptStamp(const Signature *stamp, MlirLocation at, const Value *operands, size_t count,
                      MlirType result, MlirBlock block, MlirOperation anchor, MlirOperation spare) {
  Type type = unwrap(result);
  void *properties = const_cast<uint64_t *>(stamp->properties);
  DictionaryAttr none = DictionaryAttr::get(type.getContext());
  Operation *op = unwrap(spare);
  if (op) {
    op->setLoc(unwrap(at));
    op->setDiscardableAttrs(none);
    op->getResult(0).setType(type);
    for (size_t i = 0; i < count; ++i)
      op->setOperand(i, operands[i]);
    if (op->getPropertiesStorageSize())
      op->copyProperties(properties);
  } else {
    op = Operation::create(unwrap(at), OperationName::getFromOpaquePointer(stamp->name), ArrayRef(type),
                           ArrayRef(operands, count), none, properties, BlockRange(), 0u);
  }
  Block *into = unwrap(block);
  into->getOperations().insert(anchor.ptr ? unwrap(anchor)->getIterator() : into->end(), op);
  return wrap(op->getResult(0));
}

void gpuOptSetAttribute(MlirOperation op, MlirStringRef name, MlirAttribute value) {
  // An op has the names of its own attributes at hand, which spares interning one under a lock.
  for (StringAttr own : unwrap(op)->getName().getAttributeNames())
    if (own == unwrap(name))
      return unwrap(op)->setAttr(own, unwrap(value));
  unwrap(op)->setAttr(unwrap(name), unwrap(value));
}

MlirAttribute gpuOptProperties(MlirOperation op) {
  return wrap(unwrap(op)->getPropertiesAsAttribute());
}

bool gpuOptSetProperties(MlirOperation handle, MlirAttribute dictionary) {
  Operation *op = unwrap(handle);
  return !op->getPropertiesStorageSize() ||
         succeeded(op->setPropertiesFromAttribute(unwrap(dictionary),
                                                  [&] { return op->emitOpError(); }));
}

void gpuOptCopyProperties(MlirOperation op, const void *properties) {
  unwrap(op)->copyProperties(const_cast<void *>(properties));
}

void gpuOptRetire(MlirOperation op) {
  unwrap(op)->dropAllReferences();
  unwrap(op)->remove();
}

bool gpuOptDestroyUnused(MlirOperation op) {
  if (isUsed(unwrap(op)))
    return false;
  unwrap(op)->erase();
  return true;
}

bool gpuOptHasTrait(MlirOperation handle, Trait trait) {
  static const TraitName isolated = TRAIT_NAME(mlir::OpTrait::IsIsolatedFromAbove);
  static const TraitName terminator = TRAIT_NAME(mlir::OpTrait::IsTerminator);
  Operation *op = unwrap(handle);
  switch (trait) {
  case Trait::Function: return isa<FunctionOpInterface>(op);
  case Trait::IsolatedFromAbove: return isolated.isOn(op);
  case Trait::Terminator: return terminator.isOn(op);
  case Trait::Loop: return isa<LoopLikeOpInterface>(op);
  case Trait::Pure: return isPure(op);
  case Trait::EffectFree: return isMemoryEffectFree(op);
  case Trait::Dead: return isOpTriviallyDead(op);
  }
  return false;
}

bool gpuOptMayBeGraph(MlirRegion region) { return mayBeGraphRegion(*unwrap(region)); }

// Calls `visit` once per edge into the argument's block, with the branch and the number of the
// operand that it passes, or -1 if the branch makes the value up or does not say.
void gpuOptVisitIncoming(MlirValue value, void (*visit)(void *, MlirOperation, intptr_t),
                         void *state) {
  auto argument = cast<BlockArgument>(unwrap(value));
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    intptr_t operand = -1;
    if (auto branch = dyn_cast<BranchOpInterface>(edge.getOwner())) {
      SuccessorOperands passed = branch.getSuccessorOperands(edge.getOperandNumber());
      if (!passed.isOperandProduced(argument.getArgNumber()))
        operand = passed.getOperandIndex(argument.getArgNumber());
    }
    visit(state, wrap(edge.getOwner()), operand);
  }
}

// The block argument that a branch passes this operand to, if any.
MlirValue gpuOptReceiver(MlirOperation op, uint32_t operand) {
  auto branch = dyn_cast<BranchOpInterface>(unwrap(op));
  return wrap(Value(branch ? branch.getSuccessorBlockArgument(operand).value_or(nullptr) : nullptr));
}

// The width of `index` if a data layout on or around `op` states one, else 0.
uint32_t gpuOptStatedIndexWidth(MlirOperation handle) {
  for (Operation *op = unwrap(handle); op; op = op->getParentOp())
    if (DataLayoutSpecInterface spec = layoutOf(op))
      for (DataLayoutEntryInterface entry : spec.getSpecForType<IndexType>())
        if (auto width = dyn_cast<IntegerAttr>(entry.getValue()))
          return width.getValue().getLimitedValue(UINT32_MAX);
  return 0;
}

// Reads a number, or one element of dense numbers. Returns its width, or 0 if there is none
// or it exceeds 128 bits.
uint32_t gpuOptNumberBits(MlirAttribute handle, uint64_t element, uint64_t *words) {
  Attribute attribute = unwrap(handle);
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute)) {
    if (element >= uint64_t(dense.getNumElements()))
      return 0;
    attribute = dense.getValues<Attribute>()[element];
  }
  if (!isa<IntegerAttr, FloatAttr>(attribute))
    return 0;
  APInt bits = bitsOf(attribute);
  if (bits.getBitWidth() == 0 || bits.getBitWidth() > 128)
    return 0;
  words[0] = bits.getRawData()[0];
  words[1] = bits.getNumWords() > 1 ? bits.getRawData()[1] : 0;
  return bits.getBitWidth();
}

// The integer or float with these bits; a splat if `type` is shaped.
MlirAttribute gpuOptNumber(MlirType handle, const uint64_t *words) {
  auto shaped = dyn_cast<ShapedType>(unwrap(handle));
  Type type = shaped ? shaped.getElementType() : unwrap(handle);
  APInt bits(type.isIndex() ? IndexType::kInternalStorageBitWidth : type.getIntOrFloatBitWidth(),
             ArrayRef(words, 2));
  auto real = dyn_cast<FloatType>(type);
  Attribute scalar = real ? Attribute(FloatAttr::get(type, APFloat(real.getFloatSemantics(), bits)))
                          : IntegerAttr::get(type, bits);
  return wrap(shaped ? Attribute(DenseElementsAttr::get(shaped, scalar)) : scalar);
}

MlirType gpuOptWithElement(MlirType shaped, MlirType element) {
  return wrap(Type(cast<ShapedType>(unwrap(shaped)).clone(unwrap(element))));
}

void gpuOptDiagnose(MlirLocation location, bool isError, MlirStringRef message) {
  (isError ? emitError(unwrap(location)) : emitRemark(unwrap(location))) << unwrap(message);
}

} // extern "C"
