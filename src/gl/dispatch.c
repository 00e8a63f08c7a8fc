#include "gl/dispatch.h"

#include <stdlib.h>

#include "gl/availability.h"
#include "util/log.h"

_Thread_local gl_context *gl_current_context __attribute__((tls_model("initial-exec")));

static int compare_name(const void *name, const void *row)
{
    return strcmp(name, gl_command_name_pool + ((const gl_command_name *)row)->pool_offset);
}

gl_function gl_get_proc_address(const char *name)
{
    const gl_command_name *row = bsearch(name, gl_command_names, gl_command_name_count, sizeof(*row), compare_name);
    return row ? gl_entry_points[row->command] : NULL;
}

const char *gl_command_name_of(gl_command command)
{
    /* Commands are numbered in the order of their names, so the row cannot lie before this one. */
    const gl_command_name *row = &gl_command_names[command];
    while (row->command != command || row->is_alias)
        row++;
    return gl_command_name_pool + row->pool_offset;
}

bool gl_admit_command(gl_command command)
{
    gl_context *ctx = gl_current_context;
    if (!ctx)
        return false;
    ctx->command = command;
    if (ctx->lacks_command[command] && ctx->reset.is_lost) {
        gl_error(ctx, GL_CONTEXT_LOST, "a shader ran too long, and the context was reset");
        /* Programs poll with these, and so must still get their answers (GL 4.6, 2.3.2). */
        return command == COMMAND_glGetSynciv || command == COMMAND_glGetQueryObjectuiv;
    }
    if (ctx->lacks_command[command])
        gl_error(ctx, GL_INVALID_OPERATION, "neither \"%s\" nor its extensions have this command", ctx->version_string);
    return !ctx->lacks_command[command];
}

intptr_t gl_refuse_unbuilt_command(gl_command command)
{
    static atomic_bool was_named[COMMAND_COUNT];
    gl_context *ctx = gl_current_context;
    if (!ctx)
        return 0;
    if (!atomic_exchange(&was_named[command], true))
        log_message("%s is not implemented", gl_command_name_of(command));
    ctx->command = command;
    gl_error(ctx, GL_INVALID_OPERATION, "Eka does not implement this command");
    return 0;
}
