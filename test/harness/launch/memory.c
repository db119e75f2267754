// Buffers of any size that cost only what is written to them.
//
// A buffer's addresses are never mapped. Compiled code sends each access through `rt_stage`, which
// checks the bounds and works out the seeded contents on demand. Written lines go in a table.

#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE = 32, MAX_BUFFERS = 1024, BUFFER_SHIFT = 52, MAX_ACCESS = 1024 };

// Each element is `low + random % count`, or if `count` is 0, `random & mask | low`.
typedef struct {
  uint64_t bytes, element_bytes, seed, low, count, mask;
} Buffer;

typedef struct {
  uint64_t address;
  uint8_t data[LINE];
} Line;

// Numbered from 1: the top bits of an address are its buffer's number, and 0 is real memory.
static Buffer buffers[MAX_BUFFERS];
static uint64_t buffer_count;
static Line *lines;
static uint64_t line_count, capacity;
uint64_t bytes_stored;

void fault(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  _exit(1);
}

static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
  return x ^ x >> 32;
}

// Just under a multiple of 2^32, so that adding an offset to the low half alone goes wrong.
static uint64_t base_of(uint64_t number) {
  return (number << BUFFER_SHIFT) + (1ull << (BUFFER_SHIFT - 1)) - 256;
}

uint64_t new_buffer(const Buffer *buffer) {
  if (++buffer_count == MAX_BUFFERS)
    fault("too many buffers");
  buffers[buffer_count] = *buffer;
  return base_of(buffer_count);
}

static void seed_line(uint64_t address, uint8_t *data) {
  const Buffer *buffer = &buffers[address >> BUFFER_SHIFT];
  for (uint64_t at = 0; at < LINE; at += buffer->element_bytes) {
    uint64_t random = mix(mix(buffer->seed) + address + at);
    uint64_t element = buffer->count ? random % buffer->count : random & buffer->mask;
    element += buffer->low;
    memcpy(data + at, &element, buffer->element_bytes);
  }
}

// The line at `address`, or the empty slot where it belongs.
static Line *slot(uint64_t address) {
  uint64_t at = mix(address);
  while (lines[at & (capacity - 1)].address && lines[at & (capacity - 1)].address != address)
    at++;
  return &lines[at & (capacity - 1)];
}

static void grow(void) {
  Line *old = lines;
  uint64_t old_capacity = capacity;
  capacity = capacity ? capacity * 2 : 1024;
  if (!(lines = calloc(capacity, sizeof(Line))))
    fault("out of memory");
  for (uint64_t i = 0; i < old_capacity; i++)
    if (old[i].address)
      *slot(old[i].address) = old[i];
  free(old);
}

static void transfer(uint64_t address, uint8_t *data, uint64_t size, int writes) {
  uint64_t number = address >> BUFFER_SHIFT, offset = address - base_of(number);
  if (number > buffer_count)
    fault("access to the wild address %#llx", address);
  if (offset > buffers[number].bytes || size > buffers[number].bytes - offset)
    fault("access to byte %lld of buffer %llu, which has %llu bytes", offset, number - 1,
          buffers[number].bytes);
  bytes_stored += writes ? size : 0;
  for (uint64_t part; size; address += part, data += part, size -= part) {
    uint64_t within = address % LINE;
    part = size < LINE - within ? size : LINE - within;
    if (2 * line_count >= capacity)
      grow();
    Line *line = slot(address - within);
    if (!line->address)
      seed_line(address - within, line->data);
    if (writes) {
      line_count += !line->address;
      line->address = address - within;
      memcpy(line->data + within, data, part);
    } else {
      memcpy(data, line->data + within, part);
    }
  }
}

static _Alignas(MAX_ACCESS) uint8_t staged[MAX_ACCESS];

// Where an access to `address` really goes. If it writes, `rt_commit` must follow.
void *rt_stage(void *address, uint64_t size) {
  if (!((uint64_t)address >> BUFFER_SHIFT))
    return address;
  if (size > MAX_ACCESS)
    fault("an access of %llu bytes is too wide", size);
  transfer((uint64_t)address, staged, size, 0);
  return staged;
}

void rt_commit(void *address, uint64_t size) {
  if ((uint64_t)address >> BUFFER_SHIFT)
    transfer((uint64_t)address, staged, size, 1);
}

static void fill(uint8_t *to, const void *element, uint64_t size, uint64_t count) {
  for (; count--; to += size) {
    memcpy(rt_stage(to, size), element, size);
    rt_commit(to, size);
  }
}

void mgpuMemcpy(uint8_t *to, uint8_t *from, uint64_t size) {
  for (uint64_t i = 0; i < size; i++) {
    uint8_t byte = *(uint8_t *)rt_stage(from + i, 1);
    fill(to + i, &byte, 1, 1);
  }
}

void mgpuMemset16(void *to, uint16_t value, uint64_t count) { fill(to, &value, 2, count); }
void mgpuMemset32(void *to, uint32_t value, uint64_t count) { fill(to, &value, 4, count); }
uint64_t mgpuMemAlloc(uint64_t bytes) { return new_buffer(&(Buffer){bytes, 8}); }
void mgpuMemFree(void) {}

// A buffer descriptor is a pointer into a ring that outlasts any one workgroup.
typedef struct {
  uint8_t *base;
  uint64_t bytes;
} Descriptor;

Descriptor *rt_new_descriptor(void *base, uint64_t bytes) {
  static Descriptor ring[1 << 16];
  static uint16_t next;
  ring[++next] = (Descriptor){base, bytes};
  return &ring[next];
}

// Out of bounds, loads give zero and stores are dropped. The scalar offset is not checked.
void *rt_descriptor_address(Descriptor *descriptor, uint32_t offset, uint32_t scalar,
                            uint64_t size) {
  static _Alignas(MAX_ACCESS) uint8_t nowhere[MAX_ACCESS];
  if (offset + size > descriptor->bytes)
    return memset(nowhere, 0, size);
  return descriptor->base + offset + scalar;
}

static int by_address(const void *a, const void *b) {
  uint64_t x = ((const Line *)a)->address, y = ((const Line *)b)->address;
  return (x > y) - (x < y);
}

// Ends the use of memory. Gives the lines that no longer hold their seeded contents, in order.
Line *changed_lines(uint64_t *count) {
  *count = 0;
  for (uint64_t i = 0; i < capacity; i++) {
    uint8_t seeded[LINE];
    if (!lines[i].address)
      continue;
    seed_line(lines[i].address, seeded);
    if (memcmp(seeded, lines[i].data, LINE))
      lines[(*count)++] = lines[i];
  }
  qsort(lines, *count, sizeof(Line), by_address);
  return lines;
}
