#include "gl/texture/handle.h"

#include <stdlib.h>

#include "gl/state_tracker/state_tracker.h"
#include "gl/texture/commands.h"
#include "gl/texture/image_unit.h"

/* The name table owns it. It holds no references, but each context in which it is resident holds its objects. */
struct gl_handle {
    gl_object object;
    uint32_t serial;
    gl_handle_kind kind;
    /* A texture handle has only the texture of this. */
    gl_image_unit image;
    /* NULL for the texture's own parameters. */
    gl_sampler *sampler;
    /* The next in the texture's list and in the sampler's. The share group's lock guards the lists. */
    gl_handle *next[2];
};

enum {
    TEXTURE_LIST,
    SAMPLER_LIST
};

static const gl_object_class handle_class = {.noun = "handle", .names = NAMES_HANDLE, .size = sizeof(gl_handle)};

static uint32_t table_index(const gl_handle *handle)
{
    return UNIT_HANDLE_COUNT + handle->object.name;
}

static GLuint64 value_of(const gl_handle *handle)
{
    return handle ? (GLuint64)handle->serial << 32 | table_index(handle) : 0;
}

bool gl_check_has_no_handles(gl_context *ctx, const gl_object *object, const gl_handle_list *handles)
{
    if (handles->is_frozen)
        gl_error(ctx, GL_INVALID_OPERATION, "%s %u has a handle, so it cannot change", object->class->noun,
                 object->name);
    return !handles->is_frozen;
}

static void link_handle(gl_handle *handle, unsigned list, gl_handle_list *handles)
{
    handle->next[list] = handles->first;
    *handles = (gl_handle_list){.first = handle, .is_frozen = true};
}

static void unlink_handle(gl_handle *handle, unsigned list, gl_handle_list *handles)
{
    gl_handle **link = &handles->first;
    while (*link != handle)
        link = &(*link)->next[list];
    *link = handle->next[list];
}

static bool are_alike(const gl_handle *a, const gl_handle *b)
{
    return a->kind == b->kind && a->sampler == b->sampler && a->image.level == b->image.level &&
           a->image.is_layered == b->image.is_layered && a->image.layer == b->image.layer &&
           a->image.format == b->image.format;
}

static gl_handle *find_alike(gl_context *ctx, const gl_handle *wanted)
{
    pthread_mutex_lock(&ctx->shared->lock);
    gl_handle *handle = wanted->image.texture->handles.first;
    while (handle && !are_alike(handle, wanted))
        handle = handle->next[TEXTURE_LIST];
    pthread_mutex_unlock(&ctx->shared->lock);
    return handle;
}

static gl_handle *create_handle(gl_context *ctx, const gl_handle *wanted)
{
    GLuint name;
    if (!gl_objects_create(ctx, &handle_class, 1, &name))
        return NULL;
    gl_handle *handle = gl_object_find(ctx, &handle_class, name);
    gl_texture *texture = wanted->image.texture;
    handle->serial = (uint32_t)gl_texture_new_stamp() | BIT(31);
    handle->kind = wanted->kind;
    handle->image = wanted->image;
    handle->sampler = wanted->sampler;

    pthread_mutex_lock(&ctx->shared->lock);
    link_handle(handle, TEXTURE_LIST, &texture->handles);
    if (handle->sampler)
        link_handle(handle, SAMPLER_LIST, &handle->sampler->handles);
    pthread_mutex_unlock(&ctx->shared->lock);
    if (texture->buffer.buffer)
        atomic_fetch_add(&texture->buffer.buffer->handle_count, 1);
    return handle;
}

static GLuint64 get_handle(gl_context *ctx, const gl_handle *wanted)
{
    gl_handle *handle = find_alike(ctx, wanted);
    return value_of(handle ? handle : create_handle(ctx, wanted));
}

static gl_handle *take_first(gl_context *ctx, gl_handle_list *handles)
{
    pthread_mutex_lock(&ctx->shared->lock);
    gl_handle *handle = handles->first;
    if (handle) {
        gl_texture *texture = handle->image.texture;
        unlink_handle(handle, TEXTURE_LIST, &texture->handles);
        if (handle->sampler)
            unlink_handle(handle, SAMPLER_LIST, &handle->sampler->handles);
        if (texture->buffer.buffer)
            atomic_fetch_sub(&texture->buffer.buffer->handle_count, 1);
    }
    pthread_mutex_unlock(&ctx->shared->lock);
    return handle;
}

void gl_handles_destroy(gl_context *ctx, gl_handle_list *handles)
{
    for (gl_handle *handle; handles->is_frozen && (handle = take_first(ctx, handles));)
        gl_objects_delete(ctx, &handle_class, 1, &(GLuint){handle->object.name});
}

static gl_texture *check_texture(gl_context *ctx, GLuint name)
{
    gl_texture *texture = gl_object_find(ctx, &gl_texture_class, name);
    if (texture && texture->images)
        return texture;
    gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture", name);
    return NULL;
}

static bool check_complete(gl_context *ctx, gl_texture *texture, const gl_sampling *sampling)
{
    if (gl_texture_is_complete(ctx, texture, sampling))
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "texture %u is not complete", texture->object.name);
    return false;
}

static bool check_border(gl_context *ctx, const gl_texture *texture, const color_value *border)
{
    const gl_image_shape *shape = &gl_texture_image(texture, 0, texture->levels.first)->shape;
    uint32_t one = format_describe(shape->format->format)->is_integer ? 1 : float_to_bits(1);
    const uint32_t *bits = border->u;
    if (bits[0] == bits[1] && bits[0] == bits[2] && (!bits[0] || bits[0] == one) && (!bits[3] || bits[3] == one))
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "a handle's border is black or white, and opaque or clear");
    return false;
}

static const gl_sampling *sampling_of(const gl_handle *handle)
{
    return handle->sampler ? &handle->sampler->sampling : &handle->image.texture->parameters.sampling;
}

GLuint64 gl_get_texture_handle(gl_context *ctx, GLuint texture, const GLuint *sampler)
{
    gl_handle wanted = {
        .kind = HANDLE_TEXTURE,
        .image.texture = check_texture(ctx, texture),
        .sampler = sampler ? gl_object_find(ctx, &gl_sampler_class, *sampler) : NULL,
    };
    if (!wanted.image.texture)
        return 0;
    if (sampler && !wanted.sampler) {
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a sampler", *sampler);
        return 0;
    }
    if (!check_complete(ctx, wanted.image.texture, sampling_of(&wanted)) ||
        !check_border(ctx, wanted.image.texture, &sampling_of(&wanted)->border))
        return 0;
    return get_handle(ctx, &wanted);
}

static bool check_image(gl_context *ctx, const gl_image_unit *image)
{
    const gl_texture *texture = image->texture;
    const gl_image_shape *shape =
        (GLuint)image->level < PIPE_MAX_LEVELS ? &gl_texture_image(texture, 0, image->level)->shape : NULL;
    if (!shape || !shape->format || (texture->target != TEXTURE_BUFFER && gl_shape_is_empty(shape)))
        gl_error(ctx, GL_INVALID_VALUE, "texture %u has no level %d", texture->object.name, image->level);
    else if ((GLuint)image->layer >= MAX(shape->depth, 1) * gl_texture_face_count(texture))
        gl_error(ctx, GL_INVALID_VALUE, "the image has no layer %d", image->layer);
    else if (!gl_image_unit_format_find(ctx, image->format))
        gl_error(ctx, GL_INVALID_VALUE, "0x%04x is not a format of images", image->format);
    else if (image->is_layered && !gl_target_has_layers(texture->target))
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no layers", texture->object.name);
    else
        return true;
    return false;
}

GLuint64 gl_get_image_handle_arb(gl_context *ctx, GLuint texture, GLint level, GLboolean layered, GLint layer,
                                 GLenum format)
{
    gl_handle wanted = {
        .kind = HANDLE_IMAGE,
        .image = {.texture = check_texture(ctx, texture),
                  .level = level,
                  .layer = layered ? 0 : layer,
                  .format = format,
                  .is_layered = layered},
    };
    if (!wanted.image.texture || !check_complete(ctx, wanted.image.texture, sampling_of(&wanted)) ||
        !check_image(ctx, &wanted.image))
        return 0;
    return get_handle(ctx, &wanted);
}

static gl_handle *find_handle(gl_context *ctx, gl_handle_kind kind, GLuint64 value)
{
    gl_handle *handle = gl_object_find(ctx, &handle_class, (uint32_t)value - UNIT_HANDLE_COUNT);
    return handle && handle->kind == kind && value_of(handle) == value ? handle : NULL;
}

static gl_handle *check_handle(gl_context *ctx, gl_handle_kind kind, GLuint64 value)
{
    gl_handle *handle = find_handle(ctx, kind, value);
    if (handle)
        return handle;
    gl_error(ctx, GL_INVALID_OPERATION, "0x%llx is not the handle of %s", (unsigned long long)value,
             kind == HANDLE_IMAGE ? "an image" : "a texture");
    return NULL;
}

static bool is_resident(const gl_context *ctx, const gl_handle *handle)
{
    return handle->object.name < ctx->textures.resident_capacity && ctx->textures.residents[handle->object.name];
}

GLboolean gl_is_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value)
{
    const gl_handle *handle = check_handle(ctx, kind, value);
    return handle && is_resident(ctx, handle);
}

bool gl_handle_is_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value)
{
    const gl_handle *handle = find_handle(ctx, kind, value);
    return handle && is_resident(ctx, handle);
}

static bool reserve_resident(gl_texture_state *state, GLuint name)
{
    if (name < state->resident_capacity)
        return true;
    size_t capacity = 2 * (size_t)name;
    gl_handle **residents = realloc(state->residents, capacity * sizeof(gl_handle *));
    if (!residents)
        return false;
    memset(residents + state->resident_capacity, 0, (capacity - state->resident_capacity) * sizeof(gl_handle *));
    state->residents = residents;
    state->resident_capacity = capacity;
    return true;
}

void gl_make_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value, GLenum access)
{
    gl_handle *handle = gl_check_image_access(ctx, access) ? check_handle(ctx, kind, value) : NULL;
    if (!handle)
        return;
    if (is_resident(ctx, handle)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the handle is already resident");
        return;
    }
    gl_image_unit image = handle->image;
    image.access = access;
    uint32_t index = table_index(handle);
    if (!st_check_memory(ctx, reserve_resident(&ctx->textures, handle->object.name) &&
                                  (kind == HANDLE_IMAGE
                                       ? st_set_image_handle(ctx, index, &image)
                                       : st_set_texture_handle(ctx, index, image.texture, sampling_of(handle)))))
        return;
    ctx->textures.residents[handle->object.name] = handle;
    gl_object_acquire(image.texture);
    gl_object_acquire(handle->sampler);
}

/* This may end the handle. */
static void evict(gl_context *ctx, gl_handle *handle)
{
    gl_texture *texture = handle->image.texture;
    gl_sampler *sampler = handle->sampler;
    st_check_memory(ctx, st_remove_handle(ctx, table_index(handle)));
    ctx->textures.residents[handle->object.name] = NULL;
    gl_object_release(ctx, texture);
    gl_object_release(ctx, sampler);
}

void gl_make_non_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value)
{
    gl_handle *handle = check_handle(ctx, kind, value);
    if (handle && is_resident(ctx, handle))
        evict(ctx, handle);
    else if (handle)
        gl_error(ctx, GL_INVALID_OPERATION, "the handle is not resident");
}

static gl_handle *find_resident(gl_context *ctx, const gl_texture *texture)
{
    pthread_mutex_lock(&ctx->shared->lock);
    gl_handle *handle = texture->handles.first;
    while (handle && !is_resident(ctx, handle))
        handle = handle->next[TEXTURE_LIST];
    pthread_mutex_unlock(&ctx->shared->lock);
    return handle;
}

void gl_handles_evict(gl_context *ctx, const gl_texture *texture)
{
    for (gl_handle *handle; texture->handles.is_frozen && (handle = find_resident(ctx, texture));)
        evict(ctx, handle);
}

void gl_resident_handles_free(gl_context *ctx)
{
    for (size_t name = 0; name < ctx->textures.resident_capacity; name++) {
        if (ctx->textures.residents[name])
            evict(ctx, ctx->textures.residents[name]);
    }
    free(ctx->textures.residents);
}
