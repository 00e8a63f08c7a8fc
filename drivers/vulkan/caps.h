/* What Eka promises of a device. */
#pragma once

#include "drivers/vulkan/screen.h"

/* Sets the screen's caps and shader features, from its features, properties and formats. */
void vulkan_init_caps(vulkan_screen *screen);
