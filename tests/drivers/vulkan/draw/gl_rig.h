/* A compatibility context on the rig's screen, which passes for a discrete GPU. A test may take features from it. */
#pragma once

#include "drivers/vulkan/screen.h"
#include "tests/gl/fixture.h"

int gl_rig_open(void **state);
int gl_rig_close(void **state);

#define vulkan_gl_test(function) cmocka_unit_test_setup_teardown(function, gl_rig_open, gl_rig_close)

static inline vulkan_screen *gl_rig_screen(void **state)
{
    return vulkan_screen_of(((fixture *)*state)->screen);
}

/* The host cannot wait for work that it has not submitted. */
#define assert_no_wait(state, ...)                                                                                     \
    do {                                                                                                               \
        uint64_t submitted = gl_rig_screen(state)->queue.submitted;                                                    \
        __VA_ARGS__;                                                                                                   \
        assert_int_equal(gl_rig_screen(state)->queue.submitted, submitted);                                            \
    } while (0)

/* Begins a new query. */
GLuint begin_query(GLenum target);
GLuint64 query_result(GLuint query);

/* A buffer that the device has yet to fill, which is left bound to the target. */
GLuint pending_buffer(GLenum target, size_t size, const void *data);
