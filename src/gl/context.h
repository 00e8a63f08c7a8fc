/* A GL context: one state struct for each module, defined in that module's header. One thread uses it at a time. */
#pragma once

#include "gl/dirty.h"
#include "gl/embed.h"
#include "gl/error.h"
#include "gl/limits.h"
#include "gl/object.h"
#include "gl/reset.h"

#include "gl/arb_program/arb_program_state.h"
#include "gl/buffer/buffer.h"
#include "gl/debug/debug.h"
#include "gl/draw/query.h"
#include "gl/draw/transform_feedback.h"
#include "gl/draw/vertex_array.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/state.h"
#include "gl/pixel/pixel_state.h"
#include "gl/program/program_state.h"
#include "gl/state/state.h"
#include "gl/texture/texture_state.h"

typedef struct st_context st_context;

/* What the contexts of a share group have in common. */
typedef struct gl_shared {
    refcount contexts;
    /* For modules whose shared objects need more than their name table gives. */
    pthread_mutex_t lock;
    gl_name_table names[NAMES_SHARED_COUNT];
    /* The tree of gl/program/named_string.h. */
    void *named_strings;
    /* The buffers that gl_buffer_is_busy() holds for. Draws look for one among theirs only while there is any. */
    atomic_uint busy_buffer_count;
    atomic_bool was_reset;
} gl_shared;

struct gl_context {
    /* While any bit is set, commands pass through gl/legacy first: it records them, or draws its batched vertices. */
    uint8_t detours;
    /* The gl_command that is running, for messages. */
    uint16_t command;
    gl_dirty dirty;
    st_context *st;

    pipe_screen *screen;
    const pipe_caps *caps;
    gl_context_config config;
    gl_api api;
    /* As major * 10 + minor. */
    unsigned version;
    /* Such as 120 or, in ES, 100; 0 in ES 1. */
    unsigned glsl_version;
    GLenum error;
    gl_reset_state reset;

    gl_shared *shared;
    gl_name_table *names[NAMES_COUNT];

    /* Each module has a row in context.c, which sets up and frees its member. */
    gl_blend_state blend;
    gl_depth_state depth;
    gl_stencil_state stencil;
    gl_raster_state raster;
    gl_multisample_state multisample;
    gl_viewport_state viewport;
    gl_scissor_state scissor;
    gl_patch_state patch;
    gl_clear_state clear;
    gl_hint_state hints;

    gl_buffer_state buffers;
    gl_array_state arrays;
    gl_query_state queries;
    gl_transform_feedback_state transform_feedback;
    gl_debug_state debug;

    gl_program_state program;
    gl_arb_program_state arb;

    gl_framebuffer_state framebuffers;
    gl_pixel_state pixel;
    gl_texture_state textures;

    gl_legacy_state legacy;

    /* What the context offers. See availability.c. */
    uint8_t lacks_command[COMMAND_COUNT];
    uint8_t known_enums[ENUM_LIMIT / 8];
    bool extensions[EXTENSION_COUNT];
    const char **extension_names;
    unsigned extension_count;
    char *extension_string;
    char version_string[64];
    char glsl_version_string[32];
    char renderer_string[128];

    gl_name_table own_names[NAMES_COUNT - NAMES_SHARED_COUNT];
};

/* As in gl_has(ctx, ARB_texture_float). */
#define gl_has(ctx, extension) ((ctx)->extensions[EXTENSION_##extension])

static inline bool gl_is_es(const gl_context *ctx)
{
    return ctx->api == GL_API_ES1 || ctx->api == GL_API_ES2;
}

static inline bool gl_has_fixed_function(const gl_context *ctx)
{
    return ctx->api == GL_API_COMPATIBILITY || ctx->api == GL_API_ES1;
}

#define NO_VERSION 99

/* Whether the context has at least this version of desktop GL, or that of ES. Either may be NO_VERSION. */
static inline bool gl_version_at_least(const gl_context *ctx, unsigned desktop, unsigned es)
{
    return ctx->version >= (gl_is_es(ctx) ? es : desktop);
}

/*
 * Whether gl.xml lists an enum of this value for the context's version, or for one of its extensions. A function that
 * has recognised an enum asks this, and so needs no version checks of its own.
 */
static inline bool gl_knows_enum(const gl_context *ctx, GLenum value)
{
    return value < ENUM_LIMIT && (ctx->known_enums[value / 8] & BIT(value % 8));
}

/* Draws the batched vertices, if any. Between glBegin and glEnd it raises an error instead, and returns false. */
bool gl_legacy_interrupt(gl_context *ctx);
