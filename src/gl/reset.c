#include "gl/reset.h"

#include "gl/state_tracker/state_tracker.h"
#include "util/clock.h"
#include "util/settings.h"

bool gl_reset_init(gl_context *ctx)
{
    return !ctx->config.lose_on_reset || st_limit_time(ctx, settings_get()->reset_seconds * NANOSECONDS_PER_SECOND);
}

/* Commands that the context seems to lack take their detour, so a healthy context pays nothing for this. */
static void refuse_commands(gl_context *ctx)
{
    for (gl_command command = 0; command < COMMAND_COUNT; command++) {
        if (command != COMMAND_glGetError && command != COMMAND_glGetGraphicsResetStatus &&
            command != COMMAND_glGetGraphicsResetStatusARB)
            ctx->lacks_command[command] = true;
    }
}

void gl_notice_reset(gl_context *ctx)
{
    if (!ctx->config.lose_on_reset || ctx->reset.is_lost)
        return;
    bool is_guilty = st_was_reset(ctx);
    if (is_guilty)
        atomic_store(&ctx->shared->was_reset, true);
    if (!atomic_load(&ctx->shared->was_reset))
        return;
    ctx->reset.is_lost = true;
    ctx->reset.status = is_guilty ? GL_GUILTY_CONTEXT_RESET : GL_INNOCENT_CONTEXT_RESET;
    refuse_commands(ctx);
}

/* The reset is over by the time that it is noticed, so it is told once. */
GLenum gl_take_reset_status(gl_context *ctx)
{
    gl_notice_reset(ctx);
    GLenum status = ctx->reset.status;
    ctx->reset.status = GL_NO_ERROR;
    return status;
}
