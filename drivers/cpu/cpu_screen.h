/* The CPU driver's one public function. */
#pragma once

#include "pipe/screen.h"

/* Returns NULL when out of memory. It starts no thread. */
pipe_screen *cpu_screen_create(void);
