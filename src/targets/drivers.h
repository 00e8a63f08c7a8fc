/* The drivers of this build. */
#pragma once

#include "pipe/screen.h"

/* NULL names the default driver, and its own device. Returns NULL after saying why. */
pipe_screen *drivers_create_screen(const char *driver, const char *device);
