/*
 * What generated entry points are made of. The usual path loads the thread's context, makes one test, and jumps to the
 * implementation. All else is a detour: no context, a command that the context lacks, or a bit in ctx->detours.
 */
#pragma once

#include "gl/context.h"
#include "util/float_mode.h"

#define DETOUR static NEVER_INLINE

/* The loader keeps a little static TLS for libraries that are opened late, and this one pointer fits in it. */
extern _Thread_local gl_context *gl_current_context __attribute__((tls_model("initial-exec")));

/* These two return false when the call must take its detour. */
static ALWAYS_INLINE bool gl_enter_command(gl_context *ctx, gl_command command)
{
    if (!ctx || (ctx->detours | ctx->lacks_command[command]))
        return false;
    ctx->command = command;
    return true;
}

static ALWAYS_INLINE bool gl_enter_vertex_command(gl_context *ctx, gl_command command)
{
    if (!ctx || ctx->lacks_command[command])
        return false;
    ctx->command = command;
    return true;
}

/* Returns whether there is a current context that has the command. One that lacks it gets an error. */
bool gl_admit_command(gl_command command);

/* Raises GL_INVALID_OPERATION, names the command on stderr the first time, and returns 0. */
intptr_t gl_refuse_unbuilt_command(gl_command command);

#define UNBUILT_ENTRY_POINT(name)                                                                                      \
    EXPORT intptr_t eka_##name(void);                                                                                  \
    intptr_t eka_##name(void)                                                                                          \
    {                                                                                                                  \
        return gl_refuse_unbuilt_command(COMMAND_##name);                                                              \
    }
