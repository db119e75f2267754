// The calls that MLIR's stock host lowering makes, with kernels run at once on the calling thread.

#define _GNU_SOURCE
#include "runtime.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { MAX_BLOCK = 1024, MAX_ARGUMENT_BYTES = 4096, STACK_BYTES = 1 << 18 };
// A thread that stores more than this is in a long loop, so that few such threads can be afforded.
enum { LONG_THREAD_BYTES = 1024 };

typedef struct {
  void (*run)(void **arguments);
  const char *name;
  uint64_t argument_bytes, has_barriers;
} Kernel;

// Set by the harness: a launch of more threads than this runs only a sample of them.
uint64_t thread_limit;
// Read by the harness.
char launch_log[1 << 16];
uint64_t rt_saw_poison;
// Read by kernels.
uint32_t rt_thread_id[3], rt_block_id[3], rt_block_dim[3], rt_grid_dim[3];
struct {
  uint32_t block_count[3];
  uint16_t group_size[3];
  uint8_t rest[238];
} rt_implicit_arguments;

static const Kernel *kernel;
static void **arguments;

void rt_note_undefined(uint8_t bad) { rt_saw_poison |= bad & 1; }

void rt_assume(uint8_t holds) {
  if (!(holds & 1))
    fault("an assumption is false");
}

static void unflatten(uint64_t flat, const uint32_t *sizes, uint32_t *ids) {
  for (int axis = 0; axis < 3; flat /= sizes[axis++])
    ids[axis] = flat % sizes[axis];
}

static uint64_t volume(const uint32_t *sizes) { return (uint64_t)sizes[0] * sizes[1] * sizes[2]; }

static void run_thread(uint64_t thread) {
  unflatten(thread, rt_block_dim, rt_thread_id);
  kernel->run(arguments);
}

// With barriers, each thread is a coroutine that runs up to its next one in turn.
static ucontext_t scheduler, threads[MAX_BLOCK];
static uint8_t finished[MAX_BLOCK];
static uint64_t current;

void rt_barrier(void) { swapcontext(&threads[current], &scheduler); }

static void coroutine(void) {
  run_thread(current);
  finished[current] = 1;
}

static void run_block_in_turns(void) {
  static char stacks[MAX_BLOCK][STACK_BYTES];
  for (uint64_t i = 0; i < volume(rt_block_dim); i++) {
    getcontext(&threads[i]);
    threads[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_BYTES};
    threads[i].uc_link = &scheduler;
    makecontext(&threads[i], coroutine, 0);
    finished[i] = 0;
  }
  for (uint64_t live = volume(rt_block_dim); live;)
    for (current = 0; current < volume(rt_block_dim); current++) {
      if (finished[current])
        continue;
      unflatten(current, rt_block_dim, rt_thread_id);
      swapcontext(&scheduler, &threads[current]);
      live -= finished[current];
    }
}

static void run_block(uint64_t block, int is_sample) {
  unflatten(block, rt_grid_dim, rt_block_id);
  if (kernel->has_barriers) {
    run_block_in_turns();
    return;
  }
  uint64_t before = bytes_stored, last = volume(rt_block_dim) - 1;
  for (uint64_t thread = 0; thread <= last; thread++) {
    run_thread(thread);
    if (is_sample && thread == 0 && last && bytes_stored - before > LONG_THREAD_BYTES)
      thread = last - 1;
  }
}

// The ends of the grid, both sides of each point where an index outgrows a width, and a few more.
static void run_sample(void) {
  uint64_t blocks = volume(rt_grid_dim), chosen[32] = {0, blocks - 1, blocks - 2}, count = 3;
  static const int widths[] = {16, 24, 30, 31, 32};
  for (int i = 0; i < 5; i++) {
    chosen[count++] = (1ull << widths[i]) / volume(rt_block_dim);
    chosen[count++] = (1ull << widths[i]) / volume(rt_block_dim) - 1;
  }
  for (uint64_t i = 1; i <= 4; i++)
    chosen[count++] = (i * 0x9e3779b97f4a7c15 >> 8) % blocks;
  for (uint64_t i = 0; i < count; i++) {
    int wanted = chosen[i] < blocks;
    for (uint64_t j = 0; j < i; j++)
      wanted &= chosen[j] != chosen[i];
    if (wanted)
      run_block(chosen[i], 1);
  }
}

// Streams and events carry no work, but one must not be taken for the other.
static char a_stream, an_event;

static void expect(const void *handle, const void *kind) {
  if (handle != kind)
    fault(kind == &a_stream ? "not a stream" : "not an event");
}

void *mgpuStreamCreate(void) { return &a_stream; }
void mgpuStreamDestroy(void *stream) { expect(stream, &a_stream); }
void mgpuStreamSynchronize(void *stream) { expect(stream, &a_stream); }
void *mgpuEventCreate(void) { return &an_event; }
void mgpuEventDestroy(void *event) { expect(event, &an_event); }
void mgpuEventSynchronize(void *event) { expect(event, &an_event); }

void mgpuEventRecord(void *event, void *stream) {
  expect(event, &an_event);
  expect(stream, &a_stream);
}

void mgpuStreamWaitEvent(void *stream, void *event) { mgpuEventRecord(event, stream); }

// A module's binary is just its name.
const char *mgpuModuleLoad(const char *binary) { return binary; }
void mgpuModuleUnload(void) {}

const Kernel *mgpuModuleGetFunction(const char *module, const char *name) {
  char symbol[1024];
  snprintf(symbol, sizeof symbol, "%s::%s", module, name);
  const Kernel *found = dlsym(RTLD_DEFAULT, symbol);
  if (!found)
    fault("there is no kernel %s", symbol);
  return found;
}

void mgpuLaunchKernel(const Kernel *launched, uint64_t grid_x, uint64_t grid_y, uint64_t grid_z,
                      uint64_t block_x, uint64_t block_y, uint64_t block_z, uint32_t shared_bytes,
                      void *stream, void **launch_arguments) {
  static size_t logged;
  expect(stream, &a_stream);
  kernel = launched;
  arguments = launch_arguments;
  // Like the real runtimes, this takes sizes as 32 bits.
  rt_grid_dim[0] = grid_x, rt_grid_dim[1] = grid_y, rt_grid_dim[2] = grid_z;
  rt_block_dim[0] = block_x, rt_block_dim[1] = block_y, rt_block_dim[2] = block_z;
  for (int axis = 0; axis < 3; axis++) {
    rt_implicit_arguments.block_count[axis] = rt_grid_dim[axis];
    rt_implicit_arguments.group_size[axis] = rt_block_dim[axis];
  }
  logged += snprintf(launch_log + logged, sizeof launch_log - logged, "%s %u %u %u %u %u %u %u\n",
                     kernel->name, rt_grid_dim[0], rt_grid_dim[1], rt_grid_dim[2], rt_block_dim[0],
                     rt_block_dim[1], rt_block_dim[2], shared_bytes);
  if (logged >= sizeof launch_log)
    fault("too many launches");
  if (kernel->argument_bytes > MAX_ARGUMENT_BYTES)
    fault("%s has %llu bytes of arguments", kernel->name, kernel->argument_bytes);
  if (volume(rt_block_dim) > MAX_BLOCK)
    fault("a block has %llu threads", volume(rt_block_dim));
  if (!volume(rt_block_dim))
    return;

  if (volume(rt_grid_dim) > thread_limit / volume(rt_block_dim))
    run_sample();
  else
    for (uint64_t block = 0; block < volume(rt_grid_dim); block++)
      run_block(block, 0);
}

// The blocks of a cluster run one after another, like any others.
void mgpuLaunchClusterKernel(const Kernel *launched, uint64_t cluster_x, uint64_t cluster_y,
                             uint64_t cluster_z, uint64_t grid_x, uint64_t grid_y, uint64_t grid_z,
                             uint64_t block_x, uint64_t block_y, uint64_t block_z,
                             uint32_t shared_bytes, void *stream, void **launch_arguments) {
  if (grid_x % cluster_x || grid_y % cluster_y || grid_z % cluster_z)
    fault("the grid is not made of whole clusters");
  mgpuLaunchKernel(launched, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                   stream, launch_arguments);
}
