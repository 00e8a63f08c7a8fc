/* Orders a kernel's instructions so that fewer values are live at once. */
#pragma once

#include "compiler/nir/nir.h"

/* Also resolves all sources. Returns the number of instructions. */
uint32_t sink_to_first_use(nir_shader *shader);
