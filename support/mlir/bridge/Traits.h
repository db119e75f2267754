// MLIR identifies an op trait by its C++ name, which Clang and GCC spell differently. The bridge
// need not be built by the compiler that built MLIR, so it accepts both spellings.
#pragma once

#include "mlir/IR/Operation.h"

class TraitName : mlir::detail::FallbackTypeIDResolver {
public:
  // MLIR keeps these strings without copying them, so they must be literals.
  TraitName(const char *byClang, const char *byGcc)
      : clang(registerImplicitTypeID(byClang)), gcc(registerImplicitTypeID(byGcc)) {}

  bool is(mlir::TypeID id) const { return id == clang || id == gcc; }

  bool isOn(mlir::Operation *op) const {
    return op->getName().hasTrait(clang) || op->getName().hasTrait(gcc);
  }

private:
  mlir::TypeID clang, gcc;
};

#define TRAIT_NAME(name) TraitName(#name "<Empty>", #name "<mlir::TypeID::get<" #name ">()::Empty>")
