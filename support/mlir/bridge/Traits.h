// MLIR identifies an op trait by its C++ name, which Clang and GCC spell differently. The bridge
// need not be built by the compiler that built MLIR, so it accepts both spellings.
#pragma once

#include "mlir/IR/Operation.h"

class TraitName : mlir::detail::FallbackTypeIDResolver {
public:
  explicit TraitName(const std::string &name)
      : clang(registerImplicitTypeID(name + "<Empty>")),
        gcc(registerImplicitTypeID(name + "<mlir::TypeID::get<" + name + ">()::Empty>")) {}

  bool is(mlir::TypeID id) const { return id == clang || id == gcc; }

  bool isOn(mlir::Operation *op) const {
    return op->getName().hasTrait(clang) || op->getName().hasTrait(gcc);
  }

private:
  mlir::TypeID clang, gcc;
};
