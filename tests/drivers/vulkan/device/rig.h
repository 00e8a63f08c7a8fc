/* A context of the Vulkan driver on lavapipe, under the validation layers, beside one of the CPU driver. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "drivers/vulkan/screen.h"
#include "pipe/upload.h"

typedef struct rig {
    vulkan_screen *screen;
    pipe_context *vulkan;
    pipe_context *cpu;
} rig;

/* For cmocka. The second makes the device pass for a discrete GPU whose shaders cannot write stencil. */
int rig_open(void **state);
int rig_open_discrete(void **state);
/* Fails if the validation layers had anything to say. */
int rig_close(void **state);

#define ON_BOTH_DEVICES(test)                                                                                          \
    cmocka_unit_test_setup_teardown(test, rig_open, rig_close),                                                        \
    {                                                                                                                  \
#test "_when_discrete", test, rig_open_discrete, rig_close, NULL                                               \
    }
