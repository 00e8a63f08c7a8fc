/* Filters debug messages, and hands them to the program's callback or log (GL 4.6, chapter 20). */
#include <fenv.h>
#include <stdlib.h>

#include "gl/context.h"
#include "gl/debug/commands.h"

/* The newest rule that matches a message decides. Source, type and severity may be GL_DONT_CARE. */
struct gl_debug_rule {
    gl_debug_rule *older;
    GLenum source;
    GLenum type;
    GLenum severity;
    bool has_id;
    GLuint id;
    bool enabled;
};

static bool is_source(GLenum source)
{
    return source >= GL_DEBUG_SOURCE_API && source <= GL_DEBUG_SOURCE_OTHER;
}

static bool is_type(GLenum type)
{
    return (type >= GL_DEBUG_TYPE_ERROR && type <= GL_DEBUG_TYPE_OTHER) ||
           (type >= GL_DEBUG_TYPE_MARKER && type <= GL_DEBUG_TYPE_POP_GROUP);
}

static bool is_severity(GLenum severity)
{
    return (severity >= GL_DEBUG_SEVERITY_HIGH && severity <= GL_DEBUG_SEVERITY_LOW) ||
           severity == GL_DEBUG_SEVERITY_NOTIFICATION;
}

/* Whether `rule` matches everything that `other` does. */
static bool rule_covers(const gl_debug_rule *rule, const gl_debug_rule *other)
{
    return (rule->source == GL_DONT_CARE || rule->source == other->source) &&
           (rule->type == GL_DONT_CARE || rule->type == other->type) &&
           (rule->severity == GL_DONT_CARE || rule->severity == other->severity) &&
           (!rule->has_id || (other->has_id && rule->id == other->id));
}

static void drop_covered_rules(gl_debug_group *group, const gl_debug_rule *cover)
{
    for (gl_debug_rule **link = &group->rules; *link;) {
        gl_debug_rule *rule = *link;
        if (rule_covers(cover, rule)) {
            *link = rule->older;
            free(rule);
        } else {
            link = &rule->older;
        }
    }
}

static bool add_rule(gl_debug_group *group, gl_debug_rule rule)
{
    gl_debug_rule *added = malloc(sizeof(*added));
    if (!added)
        return false;
    drop_covered_rules(group, &rule);
    *added = rule;
    added->older = group->rules;
    group->rules = added;
    return true;
}

static void clear_group(gl_debug_group *group)
{
    static const gl_debug_rule all = {.source = GL_DONT_CARE, .type = GL_DONT_CARE, .severity = GL_DONT_CARE};
    drop_covered_rules(group, &all);
    free(group->message.text);
    group->message.text = NULL;
}

static bool is_wanted(const gl_debug_state *debug, const gl_debug_rule *message)
{
    for (unsigned group = debug->top_group + 1; group-- > 0;) {
        for (const gl_debug_rule *rule = debug->groups[group].rules; rule; rule = rule->older) {
            if (rule_covers(rule, message))
                return rule->enabled;
        }
    }
    return message->severity != GL_DEBUG_SEVERITY_LOW;
}

void gl_debug_report(gl_context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, const char *text)
{
    gl_debug_state *debug = &ctx->debug;
    gl_debug_rule message = {.source = source, .type = type, .severity = severity, .has_id = true, .id = id};
    if (!debug->output || !is_wanted(debug, &message))
        return;
    if (!debug->callback && debug->log_count == DEBUG_MAX_LOGGED_MESSAGES)
        return;

    char *copy = strndup(text, DEBUG_MAX_MESSAGE_LENGTH - 1);
    if (!copy)
        return;
    if (debug->callback) {
        /* The program's code is not to run under Eka's floating-point mode, nor to keep it if it never returns. */
        fenv_t saved_environment;
        fegetenv(&saved_environment);
        fesetenv(FE_DFL_ENV);
        debug->callback(source, type, id, severity, (GLsizei)strlen(copy), copy, debug->callback_data);
        fesetenv(&saved_environment);
        free(copy);
        return;
    }
    debug->log[debug->log_count++] =
        (gl_debug_message){.source = source, .type = type, .id = id, .severity = severity, .text = copy};
}

bool gl_debug_init(gl_context *ctx)
{
    ctx->debug.output = ctx->config.debug;
    return true;
}

void gl_debug_free(gl_context *ctx)
{
    ctx->debug.output = false;
    for (unsigned i = 0; i < ctx->debug.log_count; i++)
        free(ctx->debug.log[i].text);
    for (unsigned i = 0; i <= ctx->debug.top_group; i++)
        clear_group(&ctx->debug.groups[i]);
}

void gl_debug_message_callback(gl_context *ctx, GLDEBUGPROC callback, const void *data)
{
    ctx->debug.callback = callback;
    ctx->debug.callback_data = data;
}

static bool check_kind(gl_context *ctx, GLenum source, GLenum type, GLenum severity, bool allows_any)
{
    if (!is_source(source) && !(allows_any && source == GL_DONT_CARE))
        gl_error_enum(ctx, source, "a message source");
    else if (!is_type(type) && !(allows_any && type == GL_DONT_CARE))
        gl_error_enum(ctx, type, "a message type");
    else if (!is_severity(severity) && !(allows_any && severity == GL_DONT_CARE))
        gl_error_enum(ctx, severity, "a message severity");
    else
        return true;
    return false;
}

void gl_debug_message_control(gl_context *ctx, GLenum source, GLenum type, GLenum severity, GLsizei count,
                              const GLuint *ids, GLboolean enabled)
{
    if (!gl_check_not_negative(ctx, count, "the count") || !check_kind(ctx, source, type, severity, true))
        return;
    if (count > 0 && (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE)) {
        gl_error(ctx, GL_INVALID_OPERATION, "a list of ids needs a source and a type, and GL_DONT_CARE as severity");
        return;
    }

    gl_debug_rule rule = {.source = source, .type = type, .severity = severity, .enabled = enabled};
    rule.has_id = count > 0;
    for (GLsizei i = 0; i < MAX(count, 1); i++) {
        rule.id = rule.has_id ? ids[i] : 0;
        if (!add_rule(&ctx->debug.groups[ctx->debug.top_group], rule)) {
            gl_error_out_of_memory(ctx);
            return;
        }
    }
}

char *gl_debug_copy_text(gl_context *ctx, const GLchar *text, GLsizei length, size_t limit)
{
    size_t count = length < 0 ? strnlen(text ? text : "", limit) : (size_t)length;
    if (count >= limit) {
        gl_error(ctx, GL_INVALID_VALUE, "the text must be shorter than %zu characters", limit);
        return NULL;
    }
    char *copy = strndup(text ? text : "", count);
    if (!copy)
        gl_error_out_of_memory(ctx);
    return copy;
}

static bool check_program_source(gl_context *ctx, GLenum source)
{
    if (source == GL_DEBUG_SOURCE_APPLICATION || source == GL_DEBUG_SOURCE_THIRD_PARTY)
        return true;
    gl_error_enum(ctx, source, "a source that a program may use");
    return false;
}

void gl_debug_message_insert(gl_context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *text)
{
    if (!check_program_source(ctx, source) || !check_kind(ctx, source, type, severity, false))
        return;
    char *copy = gl_debug_copy_text(ctx, text, length, DEBUG_MAX_MESSAGE_LENGTH);
    if (copy)
        gl_debug_report(ctx, source, type, id, severity, copy);
    free(copy);
}

GLuint gl_get_debug_message_log(gl_context *ctx, GLuint count, GLsizei capacity, GLenum *sources, GLenum *types,
                                GLuint *ids, GLenum *severities, GLsizei *lengths, GLchar *texts)
{
    if (texts && !gl_check_not_negative(ctx, capacity, "the buffer's size"))
        return 0;

    gl_debug_state *debug = &ctx->debug;
    GLuint taken = 0;
    for (; taken < MIN(count, debug->log_count); taken++) {
        gl_debug_message *message = &debug->log[taken];
        GLsizei size = (GLsizei)strlen(message->text) + 1;
        if (texts && size > capacity)
            break;
        if (texts) {
            texts = mempcpy(texts, message->text, size);
            capacity -= size;
        }
        if (sources)
            sources[taken] = message->source;
        if (types)
            types[taken] = message->type;
        if (ids)
            ids[taken] = message->id;
        if (severities)
            severities[taken] = message->severity;
        if (lengths)
            lengths[taken] = size;
        free(message->text);
    }
    debug->log_count -= taken;
    memmove(debug->log, debug->log + taken, debug->log_count * sizeof(*debug->log));
    return taken;
}

void gl_push_debug_group(gl_context *ctx, GLenum source, GLuint id, GLsizei length, const GLchar *text)
{
    gl_debug_state *debug = &ctx->debug;
    if (!check_program_source(ctx, source))
        return;
    if (debug->top_group + 1 == DEBUG_MAX_GROUP_DEPTH) {
        gl_error(ctx, GL_STACK_OVERFLOW, "the stack holds %d debug groups", DEBUG_MAX_GROUP_DEPTH);
        return;
    }
    char *copy = gl_debug_copy_text(ctx, text, length, DEBUG_MAX_MESSAGE_LENGTH);
    if (!copy)
        return;
    debug->groups[++debug->top_group].message = (gl_debug_message){.source = source, .id = id, .text = copy};
    gl_debug_report(ctx, source, GL_DEBUG_TYPE_PUSH_GROUP, id, GL_DEBUG_SEVERITY_NOTIFICATION, copy);
}

void gl_pop_debug_group(gl_context *ctx)
{
    gl_debug_state *debug = &ctx->debug;
    if (debug->top_group == 0) {
        gl_error(ctx, GL_STACK_UNDERFLOW, "no debug group has been pushed");
        return;
    }
    /* The message obeys the rules of the outer group. */
    gl_debug_group group = debug->groups[debug->top_group];
    debug->groups[debug->top_group--] = (gl_debug_group){0};
    gl_debug_report(ctx, group.message.source, GL_DEBUG_TYPE_POP_GROUP, group.message.id,
                    GL_DEBUG_SEVERITY_NOTIFICATION, group.message.text);
    clear_group(&group);
}
