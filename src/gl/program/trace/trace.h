/*
 * Uniform tracing: the log of sets and queries, the warnings, the dumps, and the saving of shaders.
 * docs/uniform-debugging.md says what each does.
 *
 * The GL layer calls these hooks only where `ctx->program.is_traced`, so tracing costs one test when it is off. They
 * change no GL state. All contexts of a process write to one trace, and count frames and draws together.
 */
#pragma once

#include "gl/program/program_state.h"
#include "gl/program/resource.h"
#include "gl/program/uniform.h"
#include "util/settings.h"

/* The first call starts the trace that the environment asks for, if any. */
bool gl_trace_is_on(void);
/* Starts a trace anew, for the contexts that are created from now on. The options' strings must stay. */
void gl_trace_start(const trace_settings *options);

/* Under the link's guard, whether or not it succeeded, and while `program` still has its previous executable. */
void gl_trace_link(gl_context *ctx, const gl_program *program, gl_executable *executable);
/* The same for a program binary that was loaded, and that this hash stands for. */
void gl_trace_load(const gl_program *program, gl_executable *executable, uint64_t hash);

/* These take the call's name from the context. */
void gl_trace_set(gl_context *ctx, const gl_uniform_setting *setting);
void gl_trace_get_location(gl_context *ctx, const gl_resource_list *list, const char *name, GLint location);
void gl_trace_get_index(gl_context *ctx, const gl_resource_list *list, const char *name, GLuint index);
void gl_trace_get_value(gl_context *ctx, const gl_executable *executable, const uniform_location *source);
/* Any other call that concerns one name and one number. */
void gl_trace_call(gl_context *ctx, GLuint program, const char *name, GLint number);

/* Before each draw or dispatch, under Eka's floating-point mode. A dispatch counts as a draw. */
void gl_trace_draw(gl_context *ctx);
void gl_trace_dispatch(gl_context *ctx);
/* When a frame ends. It may be called with tracing off. */
void gl_trace_end_frame(void);
