// A GPU on the CPU: what the two halves of the runtime share.
#pragma once

#include <stdint.h>

// Ends the process with a message for the harness.
_Noreturn void fault(const char *format, ...);

// How many bytes have been stored to buffers so far.
extern uint64_t bytes_stored;
