/* Vertex array objects, which arrays are enabled, and their queries (GL 4.6, 10.3 and 10.5). */
#include "gl/draw/array_pointer.h"
#include "gl/draw/commands.h"
#include "gl/state/setters.h"

#define DIRTY_ARRAYS (DIRTY_VERTEX_LAYOUT | DIRTY_VERTEX_BUFFERS)

/* By attribute_slot. */
static const struct {
    GLenum name;
    GLenum pointer_name;
    uint8_t initial_size;
} fixed_arrays[] = {
    {GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_POINTER, 4},
    {GL_NORMAL_ARRAY, GL_NORMAL_ARRAY_POINTER, 3},
    {GL_COLOR_ARRAY, GL_COLOR_ARRAY_POINTER, 4},
    {GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_POINTER, 3},
    {GL_FOG_COORD_ARRAY, GL_FOG_COORD_ARRAY_POINTER, 1},
    {GL_INDEX_ARRAY, GL_INDEX_ARRAY_POINTER, 1},
    {GL_EDGE_FLAG_ARRAY, GL_EDGE_FLAG_ARRAY_POINTER, 1},
    {GL_POINT_SIZE_ARRAY_OES, GL_POINT_SIZE_ARRAY_POINTER_OES, 1},
    {GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_POINTER, 4},
};

static void init_array(UNUSED gl_context *ctx, gl_object *object)
{
    gl_vertex_array *array = (gl_vertex_array *)object;
    for (unsigned slot = 0; slot < ATTRIBUTE_SLOT_COUNT; slot++) {
        uint8_t size = slot < ARRAY_SIZE(fixed_arrays) ? fixed_arrays[slot].initial_size : 4;
        array->attributes[slot] = (gl_vertex_attribute){
            .format = format_find_array(CHANNEL_FLOAT, 32, size),
            .binding = slot,
            .bytes = size * sizeof(GLfloat),
            .size = size,
            .type = GL_FLOAT,
        };
        array->bindings[slot].stride = array->attributes[slot].bytes;
    }
}

static void unbind_array(gl_context *ctx, gl_object *object)
{
    if (&ctx->arrays.bound->object == object)
        gl_bind_vertex_array(ctx, 0);
}

static void destroy_array(gl_context *ctx, gl_object *object)
{
    gl_vertex_array *array = (gl_vertex_array *)object;
    gl_object_release(ctx, array->element_buffer);
    for (unsigned slot = 0; slot < ATTRIBUTE_SLOT_COUNT; slot++)
        gl_object_release(ctx, array->bindings[slot].buffer);
}

const gl_object_class gl_vertex_array_class = {
    .noun = "vertex array",
    .identifier = GL_VERTEX_ARRAY,
    .names = NAMES_VERTEX_ARRAY,
    .size = sizeof(gl_vertex_array),
    .init = init_array,
    .unbind = unbind_array,
    .destroy = destroy_array,
};

bool gl_arrays_init(gl_context *ctx)
{
    ctx->arrays.default_array = gl_object_create(ctx, &gl_vertex_array_class, 0);
    ctx->arrays.bound = gl_object_acquire(ctx->arrays.default_array);
    return ctx->arrays.bound != NULL;
}

void gl_arrays_free(gl_context *ctx)
{
    gl_object_release(ctx, ctx->arrays.bound);
    gl_object_release(ctx, ctx->arrays.default_array);
}

void gl_bind_vertex_array(gl_context *ctx, GLuint name)
{
    gl_vertex_array *array =
        name ? gl_object_find_or_create(ctx, &gl_vertex_array_class, name, true) : ctx->arrays.default_array;
    if (!array)
        return;
    gl_object_assign(ctx, &ctx->arrays.bound, array);
    ctx->dirty |= DIRTY_ARRAYS;
}

void gl_vertex_array_copy(gl_context *ctx, gl_vertex_array *destination, const gl_vertex_array *source)
{
    destination->enabled = source->enabled;
    gl_object_assign(ctx, &destination->element_buffer, source->element_buffer);
    for (unsigned slot = 0; slot < ATTRIBUTE_SLOT_COUNT; slot++) {
        gl_object_assign(ctx, &destination->bindings[slot].buffer, source->bindings[slot].buffer);
        destination->bindings[slot] = source->bindings[slot];
        destination->attributes[slot] = source->attributes[slot];
    }
    ctx->dirty |= DIRTY_ARRAYS;
}

void gl_arrays_unbind_buffer(gl_context *ctx, const gl_buffer *buffer)
{
    gl_vertex_array *array = ctx->arrays.bound;
    if (array->element_buffer == buffer)
        gl_object_assign(ctx, &array->element_buffer, NULL);
    for (unsigned slot = 0; slot < ATTRIBUTE_SLOT_COUNT; slot++) {
        gl_vertex_binding *binding = &array->bindings[slot];
        if (binding->buffer != buffer)
            continue;
        gl_object_assign(ctx, &binding->buffer, NULL);
        /* Else a draw would take the offset for an address. */
        binding->offset = 0;
        ctx->dirty |= DIRTY_VERTEX_BUFFERS;
    }
}

static void set_slot_enabled(gl_context *ctx, gl_vertex_array *array, attribute_slot slot, bool on)
{
    uint32_t others = array->enabled & ~BIT(slot);
    gl_update(ctx, array->enabled, on ? others | BIT(slot) : others, DIRTY_VERTEX_LAYOUT);
}

static bool check_attribute(gl_context *ctx, GLuint index)
{
    return gl_check_index(ctx, index, MAX_VERTEX_ATTRIBUTES, "attribute");
}

void gl_set_array_enabled(gl_context *ctx, gl_vertex_array *array, GLuint index, bool on)
{
    if (array && check_attribute(ctx, index))
        set_slot_enabled(ctx, array, ATTRIBUTE_GENERIC0 + index, on);
}

/* Finds a fixed-function array by either of its names. Returns -1 if the context has none such. */
static int find_fixed_array(const gl_context *ctx, GLenum name, bool is_pointer_name)
{
    for (int slot = 0; slot < (int)ARRAY_SIZE(fixed_arrays) && gl_knows_enum(ctx, name); slot++) {
        if (name == (is_pointer_name ? fixed_arrays[slot].pointer_name : fixed_arrays[slot].name))
            return slot == ATTRIBUTE_TEXCOORD0 ? (int)gl_client_texcoord_slot(ctx) : slot;
    }
    return -1;
}

void gl_set_client_state(gl_context *ctx, GLenum array, bool on)
{
    int slot = find_fixed_array(ctx, array, false);
    if (slot >= 0)
        set_slot_enabled(ctx, ctx->arrays.bound, slot, on);
    else if (array == GL_PRIMITIVE_RESTART_NV && gl_has(ctx, NV_primitive_restart))
        ctx->arrays.primitive_restart = on;
    else
        gl_error_enum(ctx, array, "a vertex array");
}

bool gl_find_array_pointer(gl_context *ctx, GLenum name, const void **pointer)
{
    int slot = find_fixed_array(ctx, name, true);
    if (slot >= 0)
        *pointer = ctx->arrays.bound->attributes[slot].pointer;
    return slot >= 0;
}

void gl_client_active_texture(gl_context *ctx, GLenum unit)
{
    if (unit - GL_TEXTURE0 >= MAX_TEXTURE_COORDINATE_SETS)
        gl_error_enum(ctx, unit, "a unit that has texture coordinates");
    else
        ctx->arrays.client_texture_unit = unit - GL_TEXTURE0;
}

void gl_vertex_attrib_divisor(gl_context *ctx, GLuint index, GLuint divisor)
{
    if (!check_attribute(ctx, index) || !gl_check_vertex_array_bound(ctx))
        return;
    attribute_slot slot = ATTRIBUTE_GENERIC0 + index;
    gl_update(ctx, ctx->arrays.bound->attributes[slot].binding, slot, DIRTY_VERTEX_LAYOUT);
    gl_update(ctx, ctx->arrays.bound->bindings[slot].divisor, divisor, DIRTY_VERTEX_LAYOUT);
}

void gl_primitive_restart_index(gl_context *ctx, GLuint index)
{
    ctx->arrays.restart_index = index;
}

/* Locking is a promise that arrays will not change, which Eka has no use for (EXT_compiled_vertex_array). */
void gl_lock_arrays_ext(gl_context *ctx, GLint first, GLsizei count)
{
    if (first < 0 || count <= 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the first vertex must not be negative, and the count must be above 0");
    } else if (ctx->arrays.locked_count) {
        gl_error(ctx, GL_INVALID_OPERATION, "the arrays are already locked");
    } else {
        ctx->arrays.locked_first = first;
        ctx->arrays.locked_count = count;
    }
}

void gl_unlock_arrays_ext(gl_context *ctx)
{
    if (!ctx->arrays.locked_count)
        gl_error(ctx, GL_INVALID_OPERATION, "the arrays are not locked");
    ctx->arrays.locked_first = 0;
    ctx->arrays.locked_count = 0;
}

static void get_current_value(gl_context *ctx, gl_array_kind kind, GLuint index, GLenum type, void *result)
{
    if (index == 0 && ctx->api == GL_API_COMPATIBILITY) {
        gl_error(ctx, GL_INVALID_OPERATION, "attribute 0 is the vertex itself, and has no current value");
        return;
    }
    const color_value *current = &ctx->legacy.current[ATTRIBUTE_GENERIC0 + index];
    union {
        double doubles[4];
        int64_t integers[4];
    } wide;
    memcpy(&wide.doubles[0], current, sizeof(*current));
    memcpy(&wide.doubles[2], &ctx->legacy.current[CURRENT_WIDE0 + index], sizeof(*current));

    gl_value value = {0};
    for (unsigned i = 0; i < 4; i++) {
        if (kind == ARRAY_GENERIC_LONG && type == GL_DOUBLE)
            gl_value_add(&value, wide.doubles[i]);
        else if (kind == ARRAY_GENERIC_LONG)
            gl_value_add(&value, wide.integers[i]);
        else if (kind == ARRAY_GENERIC_INTEGER)
            gl_value_add(&value, current->i[i]);
        else
            gl_value_add(&value, current->f[i]);
    }
    gl_value_store(&value, type, result);
}

void gl_get_vertex_attribute(gl_context *ctx, gl_array_kind kind, GLuint index, GLenum name, GLenum type, void *result)
{
    if (name != GL_CURRENT_VERTEX_ATTRIB)
        gl_get_array_attribute(ctx, ctx->arrays.bound, index, name, type, result);
    else if (check_attribute(ctx, index))
        get_current_value(ctx, kind, index, type, result);
}

void gl_get_array_attribute(gl_context *ctx, const gl_vertex_array *array, GLuint index, GLenum name, GLenum type,
                            void *result)
{
    if (!array || !check_attribute(ctx, index))
        return;
    const gl_vertex_attribute *attribute = &array->attributes[ATTRIBUTE_GENERIC0 + index];
    const gl_vertex_binding *binding = &array->bindings[attribute->binding];
    const gl_named_integer parameters[] = {
        {GL_VERTEX_ATTRIB_ARRAY_ENABLED, (array->enabled & BIT(ATTRIBUTE_GENERIC0 + index)) != 0},
        {GL_VERTEX_ATTRIB_ARRAY_SIZE, attribute->size},
        {GL_VERTEX_ATTRIB_ARRAY_STRIDE, attribute->stride},
        {GL_VERTEX_ATTRIB_ARRAY_TYPE, attribute->type},
        {GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, attribute->normalized},
        {GL_VERTEX_ATTRIB_ARRAY_INTEGER, attribute->is_integer},
        {GL_VERTEX_ATTRIB_ARRAY_LONG, attribute->is_long},
        {GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, gl_object_name(binding->buffer)},
        {GL_VERTEX_ATTRIB_ARRAY_DIVISOR, binding->divisor},
        {GL_VERTEX_ATTRIB_BINDING, attribute->binding - ATTRIBUTE_GENERIC0},
        {GL_VERTEX_ATTRIB_RELATIVE_OFFSET, attribute->relative_offset},
    };
    gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), name, type, result);
}

void gl_get_vertex_attrib_pointerv(gl_context *ctx, GLuint index, GLenum name, void **result)
{
    if (!check_attribute(ctx, index))
        return;
    if (name != GL_VERTEX_ATTRIB_ARRAY_POINTER)
        gl_error_enum(ctx, name, "GL_VERTEX_ATTRIB_ARRAY_POINTER");
    else if (result)
        *result = (void *)ctx->arrays.bound->attributes[ATTRIBUTE_GENERIC0 + index].pointer;
}
