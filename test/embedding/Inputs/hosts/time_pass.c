// time-pass FILE PASS [CHIP]: prints the seconds that one pass takes through the C API.

#include "host.h"

#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
  REQUIRE(argc >= 3);
  MlirContext context = newContext(false);
  MlirModule module = mlirModuleCreateParseFromFile(context, text(argv[1]));
  REQUIRE(!mlirModuleIsNull(module));

  GpuOptOption chipset = {text("chipset"), text(argc > 3 ? argv[3] : "")};
  MlirPass pass = gpuOptCreatePass(text(argv[2]), argc > 3, &chipset, NULL, NULL);
  REQUIRE(pass.ptr);
  MlirPassManager passes = mlirPassManagerCreate(context);
  mlirPassManagerEnableVerifier(passes, false);
  mlirPassManagerAddOwnedPass(passes, pass);
  double start = now();
  REQUIRE(mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module)).value);
  printf("%f\n", now() - start);
}
