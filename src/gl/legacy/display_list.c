#include "gl/legacy/display_list.h"

#include <math.h>
#include <stdlib.h>

#include "gl/legacy/commands.h"

/* Its arguments follow it. */
typedef struct list_call {
    gl_list_replay *replay;
    /* With them, and a multiple of this struct's alignment. */
    size_t size;
} list_call;

typedef struct list_possession {
    struct list_possession *next;
    void *owned;
    void (*destroy)(void *owned);
} list_possession;

typedef struct gl_display_list {
    gl_object object;
    char *calls;
    size_t size;
    list_possession *possessions;
} gl_display_list;

typedef struct deferred_error {
    GLenum error;
    uint16_t command;
    const char *sentence;
} deferred_error;

typedef struct call_lists_arguments {
    GLsizei count;
    GLenum type;
    const void *lists;
} call_lists_arguments;

static void destroy_list(UNUSED gl_context *ctx, gl_object *object)
{
    gl_display_list *list = (gl_display_list *)object;
    while (list->possessions) {
        list_possession *possession = list->possessions;
        list->possessions = possession->next;
        possession->destroy(possession->owned);
        free(possession);
    }
    free(list->calls);
}

static const gl_object_class list_class = {
    .noun = "display list",
    .identifier = GL_DISPLAY_LIST,
    .names = NAMES_DISPLAY_LIST,
    .size = sizeof(gl_display_list),
    .destroy = destroy_list,
};

void gl_list_fail(gl_context *ctx)
{
    ctx->legacy.lists.recorder->has_failed = true;
    gl_error_out_of_memory(ctx);
}

void gl_list_add_call(gl_context *ctx, gl_list_replay *replay, const void *arguments, size_t size)
{
    gl_list_compile_steps(ctx);
    gl_list_recorder *recorder = ctx->legacy.lists.recorder;
    gl_display_list *list = recorder->list;
    list_call call = {.replay = replay, .size = sizeof(call) + ALIGN_UP(size, _Alignof(list_call))};
    if (list->size + call.size > recorder->capacity) {
        size_t capacity = 2 * (list->size + call.size);
        char *calls = realloc(list->calls, capacity);
        if (!calls) {
            gl_list_fail(ctx);
            return;
        }
        list->calls = calls;
        recorder->capacity = capacity;
    }
    memcpy(list->calls + list->size, &call, sizeof(call));
    if (size)
        memcpy(list->calls + list->size + sizeof(call), arguments, size);
    list->size += call.size;
}

void *gl_list_adopt(gl_context *ctx, void *owned, void (*destroy)(void *owned))
{
    list_possession *possession = owned ? malloc(sizeof(*possession)) : NULL;
    if (!possession) {
        if (owned)
            destroy(owned);
        gl_list_fail(ctx);
        return NULL;
    }
    gl_display_list *list = ctx->legacy.lists.recorder->list;
    *possession = (list_possession){.next = list->possessions, .owned = owned, .destroy = destroy};
    list->possessions = possession;
    return owned;
}

const void *gl_list_copy(gl_context *ctx, const void *data, int64_t size)
{
    if (!data || size < 0)
        return NULL;
    void *copy = gl_list_adopt(ctx, malloc(size + 1), free);
    return copy ? memcpy(copy, data, size) : NULL;
}

static void replay_error(gl_context *ctx, const void *arguments)
{
    const deferred_error *deferred = arguments;
    ctx->command = deferred->command;
    gl_error(ctx, deferred->error, "%s", deferred->sentence);
}

void gl_listable_error(gl_context *ctx, GLenum error, const char *sentence)
{
    deferred_error deferred = {.error = error, .command = ctx->command, .sentence = sentence};
    if (gl_is_recording(ctx))
        gl_list_add_call(ctx, replay_error, &deferred, sizeof(deferred));
    if (!gl_is_recording(ctx) || gl_executes_while_recording(ctx))
        replay_error(ctx, &deferred);
}

void gl_new_list(gl_context *ctx, GLuint name, GLenum mode)
{
    gl_list_state *lists = &ctx->legacy.lists;
    if (name == 0) {
        gl_error(ctx, GL_INVALID_VALUE, "0 cannot name a list");
        return;
    }
    if (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE) {
        gl_error_enum(ctx, mode, "a list mode");
        return;
    }
    if (lists->recorder) {
        gl_error(ctx, GL_INVALID_OPERATION, "list %u is still open", lists->open_name);
        return;
    }
    gl_display_list *list = gl_object_create(ctx, &list_class, name);
    if (!list)
        return;
    lists->recorder = calloc(1, sizeof(*lists->recorder));
    if (!lists->recorder) {
        gl_object_release(ctx, list);
        gl_error_out_of_memory(ctx);
        return;
    }
    lists->recorder->list = list;
    lists->open_name = name;
    lists->open_mode = mode;
    gl_set_detours(ctx, ctx->detours | DETOUR_RECORDING);
}

void gl_lists_free(gl_context *ctx)
{
    gl_list_state *lists = &ctx->legacy.lists;
    if (!lists->recorder)
        return;
    gl_object_release(ctx, lists->recorder->list);
    free(lists->recorder->steps);
    free(lists->recorder);
    *lists = (gl_list_state){.base = lists->base};
}

static void publish(gl_context *ctx, gl_display_list *list)
{
    char *trimmed = list->size ? realloc(list->calls, list->size) : NULL;
    if (trimmed)
        list->calls = trimmed;

    gl_object *nameless = gl_names_replace(ctx->names[NAMES_DISPLAY_LIST], list->object.name, gl_object_acquire(list));
    if (nameless == &list->object)
        gl_error_out_of_memory(ctx);
    gl_object_release(ctx, nameless);
}

void gl_end_list(gl_context *ctx)
{
    gl_list_recorder *recorder = ctx->legacy.lists.recorder;
    if (!recorder) {
        gl_error(ctx, GL_INVALID_OPERATION, "no list is open");
        return;
    }
    gl_list_compile_steps(ctx);
    if (!recorder->has_failed)
        publish(ctx, recorder->list);
    gl_lists_free(ctx);
    gl_set_detours(ctx, ctx->detours & ~DETOUR_RECORDING);
}

GLuint gl_gen_lists(gl_context *ctx, GLsizei range)
{
    if (!gl_check_not_negative(ctx, range, "the range") || range == 0)
        return 0;
    return gl_names_reserve(ctx->names[NAMES_DISPLAY_LIST], range);
}

GLboolean gl_is_list(gl_context *ctx, GLuint name)
{
    return name && gl_names_in_use(ctx->names[NAMES_DISPLAY_LIST], name);
}

void gl_delete_lists(gl_context *ctx, GLuint first, GLsizei range)
{
    if (!gl_check_not_negative(ctx, range, "the range"))
        return;
    gl_name_table *names = ctx->names[NAMES_DISPLAY_LIST];
    GLuint name = first ? first - 1 : 0;
    while (gl_names_next_in_use(names, &name) && name - first < (GLuint)range)
        gl_object_release(ctx, gl_names_remove(names, name));
}

void gl_list_base(gl_context *ctx, GLuint base)
{
    ctx->legacy.lists.base = base;
}

/* A list loses its name under the table's lock, so until then the name's reference keeps it alive. */
static gl_display_list *acquire_list(gl_context *ctx, GLuint name)
{
    gl_name_table *names = ctx->names[NAMES_DISPLAY_LIST];
    pthread_mutex_lock(&names->lock);
    gl_display_list *list = gl_object_acquire(gl_names_find(names, name));
    pthread_mutex_unlock(&names->lock);
    return list;
}

static void run_list(gl_context *ctx, GLuint name)
{
    gl_list_state *lists = &ctx->legacy.lists;
    if (lists->nesting == GL_LEGACY_LIST_NESTING)
        return;
    /* Another context may replace or delete the list while it runs. */
    gl_display_list *list = acquire_list(ctx, name);
    if (!list)
        return;
    lists->nesting++;
    for (size_t offset = 0; offset < list->size;) {
        const list_call *call = (const list_call *)(list->calls + offset);
        call->replay(ctx, call + 1);
        offset += call->size;
    }
    lists->nesting--;
    gl_object_release(ctx, list);
}

void gl_list_submit(gl_context *ctx, gl_list_replay *replay, const void *arguments, size_t size)
{
    if (!gl_is_recording(ctx)) {
        replay(ctx, arguments);
        return;
    }
    gl_list_add_call(ctx, replay, arguments, size);
    if (gl_executes_while_recording(ctx)) {
        gl_set_detours(ctx, ctx->detours & ~DETOUR_RECORDING);
        replay(ctx, arguments);
        gl_set_detours(ctx, ctx->detours | DETOUR_RECORDING);
    }
}

static void replay_call_list(gl_context *ctx, const void *arguments)
{
    run_list(ctx, *(const GLuint *)arguments);
}

void gl_call_list(gl_context *ctx, GLuint name)
{
    gl_list_submit(ctx, replay_call_list, &name, sizeof(name));
}

/* 0 for a type that glCallLists does not take. */
static unsigned offset_size(GLenum type)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 2, 3, 4};
    _Static_assert(ARRAY_SIZE(sizes) == GL_4_BYTES - GL_BYTE + 1, "the types are consecutive");
    return type - GL_BYTE < ARRAY_SIZE(sizes) ? sizes[type - GL_BYTE] : 0;
}

static GLuint read_offset(GLenum type, const uint8_t *bytes)
{
    unsigned size = offset_size(type);
    GLuint offset = 0;
    if (type >= GL_2_BYTES) {
        for (unsigned i = 0; i < size; i++)
            offset = offset << 8 | bytes[i];
        return offset;
    }
    memcpy(&offset, bytes, size);
    if (type == GL_FLOAT)
        return fabsf(bits_to_float(offset)) < 0x1p32f ? (GLuint)(int64_t)bits_to_float(offset) : 0;
    if (type == GL_BYTE)
        return (int8_t)offset;
    return type == GL_SHORT ? (GLuint)(int16_t)offset : offset;
}

static void replay_call_lists(gl_context *ctx, const void *arguments)
{
    const call_lists_arguments *call = arguments;
    const uint8_t *bytes = call->lists;
    GLuint base = ctx->legacy.lists.base;
    for (GLsizei i = 0; bytes && i < call->count; i++, bytes += offset_size(call->type))
        run_list(ctx, base + read_offset(call->type, bytes));
}

void gl_call_lists(gl_context *ctx, GLsizei count, GLenum type, const void *lists)
{
    if (!offset_size(type)) {
        gl_listable_error(ctx, GL_INVALID_ENUM, "the type is not one of list names");
        return;
    }
    if (count < 0) {
        gl_listable_error(ctx, GL_INVALID_VALUE, "the count is negative");
        return;
    }
    call_lists_arguments call = {.count = count, .type = type, .lists = lists};
    if (gl_is_recording(ctx))
        call.lists = gl_list_copy(ctx, lists, (int64_t)count * offset_size(type));
    gl_list_submit(ctx, replay_call_lists, &call, sizeof(call));
}
