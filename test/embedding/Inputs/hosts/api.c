// Uses each function of the C API, well and badly. c-api.test runs it.

#include "host.h"

static const char *DIVISION = "func.func @f(%a: i32, %b: i32) -> i32 {"
                              "  %q = arith.divui %a, %b : i32  return %q : i32 }";
static const char *THREAD_ID = "func.func @f() -> index { %x = gpu.thread_id x  return %x : index }";

static void print(MlirStringRef message, void *label) {
  fprintf(stderr, "%s: %.*s\n", (const char *)label, (int)message.length, message.data);
}

static void show(const char *label, bool succeeded, MlirModule module) {
  fprintf(stderr, "%s %s\n", label, succeeded ? "succeeded" : "failed");
  mlirOperationDump(mlirModuleGetOperation(module));
  mlirModuleDestroy(module);
}

static MlirPass create(const char *pass, const char *option, const char *value) {
  GpuOptOption given = {text(option), text(value)};
  return gpuOptCreatePass(text(pass), 1, &given, print, "refused");
}

static void passes(MlirContext context) {
  // CHECK-LABEL: pass succeeded
  // CHECK: amdgcn.
  MlirModule module = parse(context, DIVISION);
  show("pass", runPass(module, create("legalize-amdgpu", "chipset", "gfx90a:xnack+")), module);

  // CHECK: refused: unknown pass 'legalise'; the known ones are {{.*}}legalize-amdgpu
  REQUIRE(!create("legalise", "chipset", "gfx942").ptr);
  // CHECK: refused: legalize-amdgpu has no option 'chip'; its options are: chipset
  REQUIRE(!create("legalize-amdgpu", "chip", "gfx942").ptr);
  // CHECK: refused: optimize-amdgpu: remarks must be true or false, not 'yes'
  REQUIRE(!create("optimize-amdgpu", "remarks", "yes").ptr);
  REQUIRE(!gpuOptCreatePass(text(""), 0, NULL, NULL, NULL).ptr);

  // CHECK: error: unknown AMDGCN chip 'gfx942},cse{'
  // CHECK-LABEL: odd value failed
  // CHECK: arith.divui
  module = parse(context, DIVISION);
  show("odd value", runPass(module, create("legalize-amdgpu", "chipset", "gfx942},cse{")), module);
}

static void pipeline(MlirContext context) {
  gpuOptRegisterPasses();
  gpuOptRegisterPasses();
  MlirPassManager manager = mlirPassManagerCreate(context);
  REQUIRE(mlirOpPassManagerAddPipeline(mlirPassManagerGetAsOpPassManager(manager),
                                       text("func.func(legalize-r600{chipset=cayman})"), print, "")
              .value);
  // CHECK-LABEL: pipeline succeeded
  // CHECK: r600.
  MlirModule module = parse(context, THREAD_ID);
  show("pipeline", mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module)).value, module);
  mlirPassManagerDestroy(manager);
}

// The patterns are made before the input has loaded any dialect.
static void patterns(const char *pass, const char *chip, const char *source) {
  MlirContext context = newContext(false);
  MlirFrozenRewritePatternSet set = patternsOf(context, pass, chip);
  MlirModule module = parse(context, source);
  show(pass, runPatterns(module, set), module);
  mlirContextDestroy(context);
}

static void refusedPatterns(MlirContext context, const char *pass, const char *option,
                            const char *value) {
  GpuOptOption given = {text(option), text(value)};
  MlirRewritePatternSet set = mlirRewritePatternSetCreate(context);
  REQUIRE(!gpuOptPopulatePatterns(context, set, text(pass), 1, &given, print, "refused").value);
  mlirRewritePatternSetDestroy(set);
}

int main(void) {
  MlirContext context = newContext(true);
  REQUIRE(!mlirContextIsRegisteredOperation(context, text("amdgcn.rcp")));
  gpuOptLoadDialects(context);
  gpuOptLoadDialects(context);
  REQUIRE(mlirContextIsRegisteredOperation(context, text("amdgcn.rcp")));
  passes(context);
  pipeline(context);

  // CHECK-LABEL: legalize-amdgpu succeeded
  // CHECK: amdgcn.
  patterns("legalize-amdgpu", "gfx942", DIVISION);
  // CHECK-LABEL: legalize-r600 succeeded
  // CHECK: r600.
  patterns("legalize-r600", "cypress", THREAD_ID);
  // CHECK-LABEL: gpu-combine succeeded
  // CHECK: arith.andi
  patterns("gpu-combine", "",
           "func.func @f(%a: i32) -> i32 { %c = arith.constant 16 : i32"
           "  %r = arith.remui %a, %c : i32  return %r : i32 }");

  // CHECK: error: unknown AMDGCN chip 'gfx1'
  // CHECK-LABEL: legalize-amdgpu failed
  patterns("legalize-amdgpu", "",
           "gpu.module @m [#rocdl.target<chip = \"gfx1\">] { func.func @f(%a: i32, %b: i32) -> i32 {"
           "  %q = arith.divui %a, %b : i32  return %q : i32 } }");
  REQUIRE(gpuOptCheckPatterns().value);

  // CHECK: refused: gpu-combine: chipset: unknown AMDGCN chip 'cayman'
  refusedPatterns(context, "gpu-combine", "chipset", "cayman");
  // CHECK: refused: gpu-combine: max-rewrites applies to the pass only
  refusedPatterns(context, "gpu-combine", "max-rewrites", "1");
  // CHECK: refused: optimize-amdgpu offers no patterns
  refusedPatterns(context, "optimize-amdgpu", "chipset", "gfx942");
  mlirContextDestroy(context);

  // CHECK: version {{[0-9]+\.[0-9]+\.[0-9]+}}
  fprintf(stderr, "version %s\n", gpuOptVersion());
}
