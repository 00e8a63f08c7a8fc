/* The life of a context, and which one each thread has. */
#include "gl/context.h"

#include <stdlib.h>

#include "gl/availability.h"
#include "gl/dispatch.h"
#include "gl/state_tracker/state_tracker.h"

/*
 * Set up in this order and freed in reverse. Either function may be NULL. `init` starts from zeroed state and returns
 * false when out of memory; `free` must then cope with what it left. Named objects are released after all but the
 * state tracker have been freed.
 */
UNUSED static const struct {
    bool (*init)(gl_context *ctx);
    void (*free)(gl_context *ctx);
} modules[] = {
    {gl_availability_init, gl_availability_free},
    {gl_debug_init, gl_debug_free},
    {gl_state_init, NULL},

    {NULL, gl_buffers_free},
    {gl_arrays_init, gl_arrays_free},
    {NULL, gl_queries_free},
    {gl_transform_feedback_init, gl_transform_feedback_free},

    {gl_program_state_init, gl_program_state_finish},

    {gl_pixels_init, NULL},
    {gl_textures_init, gl_textures_free},
    {gl_framebuffers_init, gl_framebuffers_free},

    {gl_legacy_init, gl_legacy_free},
};
