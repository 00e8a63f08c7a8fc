/* Turns the device's timestamps into nanoseconds of the host's clock. */
#pragma once

#include "drivers/vulkan/screen.h"

/* One moment on both clocks. It starts as zeros. */
typedef struct vulkan_calibration {
    uint64_t ticks;
    uint64_t nanoseconds;
} vulkan_calibration;

bool vulkan_can_calibrate(const vulkan_screen *screen);

/* Of the difference of two timestamps, which may have wrapped. */
uint64_t vulkan_duration(const vulkan_screen *screen, uint64_t ticks);

/* For a screen that can calibrate. It renews a calibration that is old, since the clocks drift apart. */
uint64_t vulkan_host_time(vulkan_screen *screen, vulkan_calibration *calibration, uint64_t ticks);
