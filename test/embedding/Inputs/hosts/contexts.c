// Creates and drops a thousand contexts on four threads, each of which registers everything again.

#include "host.h"

#include <pthread.h>

enum { THREADS = 4, CONTEXTS_EACH = 250, COMPILE_EVERY = 50 };

static const char *SOURCE =
    "gpu.module @m {"
    "  func.func @f(%a: i32, %b: i32) -> i32 { %q = arith.divsi %a, %b : i32  return %q : i32 }"
    "  func.func @g(%a: i64, %b: i64) -> i64 { %r = arith.remui %a, %b : i64  return %r : i64 }"
    "}";

static void compile(MlirContext context) {
  const char *passes[] = {"gpu-combine", "legalize-amdgpu", "hoist-constants", "optimize-amdgpu",
                          "emulate-target-ops"};
  MlirModule module = parse(context, SOURCE);
  for (size_t i = 0; i < sizeof passes / sizeof *passes; ++i)
    REQUIRE(runPass(module, gpuOptCreatePass(text(passes[i]), 0, NULL, NULL, NULL)));
  mlirModuleDestroy(module);

  module = parse(context, SOURCE);
  REQUIRE(runPatterns(module, patternsOf(context, "legalize-amdgpu", "gfx1100")));
  REQUIRE(runPatterns(module, patternsOf(context, "gpu-combine", "gfx1100")));
  mlirModuleDestroy(module);
}

static void *work(void *count) {
  for (int i = 0; i < CONTEXTS_EACH; ++i) {
    bool compiles = i % COMPILE_EVERY == 0;
    gpuOptRegisterPasses();
    MlirContext context = newContext(compiles);
    gpuOptLoadDialects(context);
    if (compiles)
      compile(context);
    mlirContextDestroy(context);
    ++*(int *)count;
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  int counts[THREADS] = {0}, total = 0;
  for (int i = 0; i < THREADS; ++i)
    REQUIRE(!pthread_create(&threads[i], NULL, work, &counts[i]));
  for (int i = 0; i < THREADS; ++i) {
    REQUIRE(!pthread_join(threads[i], NULL));
    total += counts[i];
  }
  printf("%d contexts\n", total);
}
