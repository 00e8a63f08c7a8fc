/*
 * EXT_direct_state_access defines each of its commands as an older one, between a change of some selector or binding
 * and its undoing. They run that way: gl_select functions make the changes, and the older entry point does the work.
 */
#pragma once

#include "gl/context.h"

/* What was selected before. Only `texture` and `program` hold references: the rest are never really unbound. */
typedef struct gl_selectors {
    uint8_t detours;
    GLenum matrix_mode;
    unsigned active_unit;
    gl_array_state arrays;
    gl_buffer *buffers[BUFFER_TARGET_COUNT];
    gl_framebuffer *draw_framebuffer;
    gl_framebuffer *read_framebuffer;
    gl_renderbuffer *renderbuffer;
    /* NULL unless one was replaced. */
    gl_texture *texture;
    gl_arb_program *program;
    GLenum program_target;
} gl_selectors;

gl_selectors gl_save_selectors(gl_context *ctx);
void gl_restore_selectors(gl_context *ctx, const gl_selectors *saved);

/* False comes with an error. Objects that do not exist yet are made, as binding them would. */
bool gl_select_matrix(gl_context *ctx, GLenum mode);
bool gl_select_unit(gl_context *ctx, GLenum unit);
bool gl_select_client_unit(gl_context *ctx, GLenum unit, GLenum error);
bool gl_select_buffer_object(gl_context *ctx, gl_buffer_target target, GLuint name);
bool gl_select_vertex_array(gl_context *ctx, GLuint name);
bool gl_select_framebuffer(gl_context *ctx, GLuint name);
bool gl_select_renderbuffer(gl_context *ctx, GLuint name);
/* `target` may be a cube's face or a proxy. */
bool gl_select_texture(gl_context *ctx, gl_selectors *saved, GLuint name, GLenum target);
bool gl_select_program(gl_context *ctx, gl_selectors *saved, GLuint name, GLenum target);

/* `selection` and `call` may name `saved`. The second form gives the call's result, or 0. */
#define WITH_SELECTED(selection, ...)                                                                                  \
    do {                                                                                                               \
        gl_selectors saved = gl_save_selectors(ctx);                                                                   \
        if (selection)                                                                                                 \
            __VA_ARGS__;                                                                                               \
        gl_restore_selectors(ctx, &saved);                                                                             \
    } while (0)

#define RESULT_WITH_SELECTED(selection, call)                                                                          \
    __extension__({                                                                                                    \
        __typeof__(call) result = 0;                                                                                   \
        WITH_SELECTED(selection, result = (call));                                                                     \
        result;                                                                                                        \
    })

/* The commands that are not just another under a selector. The vertex array object is already selected. */
void gl_set_unit_array(gl_context *ctx, GLenum array, GLuint index, bool on);
void gl_set_object_array(gl_context *ctx, GLenum array, bool on);
void gl_get_unit_pointer(gl_context *ctx, GLenum name, GLuint index, void **pointer);
void gl_get_array_integer(gl_context *ctx, GLuint index, GLenum name, GLint *value);
void gl_get_object_integer(gl_context *ctx, GLenum name, GLint *value);
void gl_get_buffer_choice(gl_context *ctx, GLenum name, GLint *value);
void gl_reset_client_state(gl_context *ctx, GLbitfield groups);

/* The indexed getters and switches reach the state of any unit. Returns the selector to set for that, or NULL. */
unsigned *gl_unit_selector_of(gl_context *ctx, GLenum name, GLuint index);
