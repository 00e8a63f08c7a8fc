/* Tells this build of Eka from every other, for data that only the build which wrote it can read. */
#pragma once

#include <stdint.h>

/* A hash of the build ID that the static linker gave to the library, or the program, that holds this code. */
uint64_t build_identity(void);
