#include "drivers/vulkan/context.h"
#include "drivers/vulkan/draw/indices.h"
#include "drivers/vulkan/draw/indirect.h"
#include "util/log.h"

pixel_format vulkan_wide_vertex_format(pixel_format format)
{
    const format_info *info = format_describe(format);
    return format_find_array(info->is_integer ? info->channels[0].type : CHANNEL_FLOAT, 32, 4);
}

static bool can_fetch(const vulkan_screen *screen, const pipe_vertex_element *element, const pipe_vertex_buffer *array)
{
    const format_info *info = format_describe(element->format);
    unsigned bits = info->channels[0].bits;
    unsigned alignment = bits % 8 ? info->block_bytes : bits / 8;
    return screen->formats[element->format].buffer_features & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT && bits <= 32 &&
           !((array->offset | array->stride) & (alignment - 1)) &&
           (array->stride == 0 || array->stride >= info->block_bytes) &&
           array->stride <= screen->properties.core.limits.maxVertexInputBindingStride &&
           element->instance_divisor <= MAX(screen->properties.divisor.maxVertexAttribDivisor, 1);
}

/* The rows of a converted array. Row n comes from row n / divisor of the source. */
typedef struct row_range {
    int64_t first;
    int64_t end;
    uint32_t divisor;
} row_range;

static bool unpack_rows(pipe_context *pipe, pixel_format format, const pipe_vertex_buffer *array, row_range rows,
                        color_value *values)
{
    int64_t size = format_describe(format)->block_bytes;
    int64_t start = MAX(array->offset + rows.first / rows.divisor * array->stride, 0);
    int64_t end = MIN(array->offset + (rows.end - 1) / rows.divisor * array->stride + size, array->buffer->desc.width);
    memset(values, 0, (rows.end - rows.first) * sizeof(*values));
    if (start >= end)
        return true;
    pipe_mapping mapping = pipe_buffer_mapping(array->buffer, start, end - start, PIPE_MAP_READ);
    if (!pipe->map(pipe, &mapping))
        return false;
    for (int64_t row = rows.first; row < rows.end; row++) {
        int64_t offset = array->offset + row / rows.divisor * array->stride;
        if (offset >= start && offset + size <= end)
            format_unpack_colors(format, &values[row - rows.first], (uint8_t *)mapping.data + offset - start, 1);
    }
    pipe->unmap(pipe, &mapping);
    return true;
}

static bool find_rows(vulkan_context *ctx, const pipe_draw *draw, const pipe_vertex_element *element,
                      const pipe_vertex_buffer *array, row_range *rows)
{
    *rows = (row_range){.end = 1, .divisor = MAX(element->instance_divisor, 1)};
    if (!array->stride)
        return true;
    if (element->instance_divisor) {
        rows->end = draw->instance_count;
        return true;
    }
    pipe_vertex_range vertices;
    if (!vulkan_find_vertex_range(ctx, draw, &vertices))
        return false;
    /* A wild index must not cost memory. */
    int64_t stored = ((int64_t)array->buffer->desc.width - array->offset) / array->stride + 1;
    rows->first = vertices.lowest;
    rows->end = MAX(MIN(vertices.highest + 1, stored), rows->first + 1);
    return true;
}

/* Replaces `array` with one of vulkan_wide_vertex_format(), which advances with each vertex or with each instance. */
static bool convert_array(vulkan_context *ctx, const pipe_draw *draw, const pipe_vertex_element *element,
                          pipe_vertex_buffer *array)
{
    row_range rows;
    if (!find_rows(ctx, draw, element, array, &rows))
        return false;
    const vulkan_recipe recipe = {
        {VULKAN_CONVERT_VERTICES, element->format, array->offset, array->stride, rows.first, rows.end, rows.divisor}};
    vulkan_conversion wide = {0};
    if (!vulkan_find_conversion(ctx, array->buffer, &recipe, &wide)) {
        color_value *values =
            pipe_upload_reserve(&ctx->uploader, (rows.end - rows.first) * sizeof(*values), &wide.range);
        if (!values || !unpack_rows(&ctx->base, element->format, array, rows, values))
            return false;
        vulkan_keep_conversion(ctx, array->buffer, &recipe, &wide);
    }
    *array = (pipe_vertex_buffer){.offset = wide.range.offset - rows.first * (int64_t)sizeof(color_value),
                                  .stride = array->stride ? sizeof(color_value) : 0};
    pipe_resource_assign(&array->buffer, wide.range.buffer);
    return true;
}

static bool plan_attribute(vulkan_context *ctx, const pipe_draw *draw, attribute_slot slot, vulkan_vertex_fetch *fetch,
                           vulkan_vertex_formats *formats)
{
    const pipe_vertex_element *element = &ctx->bound.vertex_layout->elements[slot];
    pipe_vertex_buffer *array = &fetch->arrays[slot];
    *array = ctx->vertex_buffers[element->buffer];
    if (element->format == FORMAT_NONE || !array->buffer)
        return true;
    array->offset += element->offset;
    if (element->instance_divisor)
        array->offset += (int64_t)draw->base_instance * array->stride;

    formats->formats[slot] = element->format;
    formats->divisors[slot] = element->instance_divisor;
    if (UNLIKELY(!can_fetch(ctx->screen, element, array))) {
        if (fetch->is_indirect || !convert_array(ctx, draw, element, array))
            return false;
        fetch->converted |= BIT(slot);
        formats->formats[slot] = vulkan_wide_vertex_format(element->format);
        formats->divisors[slot] = MIN(element->instance_divisor, 1);
    }
    if (array->offset < 0 && array->stride && !element->instance_divisor)
        fetch->shift = MAX(fetch->shift, DIVIDE_ROUND_UP(-array->offset, array->stride));
    return true;
}

/* Wide attributes count twice, and fixed function may read more than GL's own limit. */
static bool fits_device(const vulkan_screen *screen, const vulkan_vertex_formats *formats)
{
    const VkPhysicalDeviceLimits *limits = &screen->properties.core.limits;
    unsigned limit = MIN(limits->maxVertexInputAttributes, limits->maxVertexInputBindings);
    unsigned count = 0;
    for (attribute_slot slot = 0; slot < ATTRIBUTE_SLOT_COUNT; slot++)
        count += formats->formats[slot] != FORMAT_NONE;
    static atomic_flag was_said = ATOMIC_FLAG_INIT;
    if (count > limit && !atomic_flag_test_and_set(&was_said))
        log_message("a draw reads %u vertex attributes, and the Vulkan device has %u", count, limit);
    return count <= limit;
}

bool vulkan_plan_vertex_fetch(vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect,
                              vulkan_vertex_fetch *fetch)
{
    uint64_t inputs = ctx->bound.shaders[STAGE_VERTEX]->nir->usage.input_slots;
    vulkan_vertex_formats formats = {.indirection = vulkan_indirection(ctx, draw, indirect)};
    fetch->is_indirect = indirect != NULL;
    fetch->converted = 0;
    fetch->shift = 0;
    bits_foreach (slot, inputs) {
        if (!plan_attribute(ctx, draw, slot, fetch, &formats))
            return false;
    }
    bits_foreach (slot, inputs) {
        pipe_vertex_buffer *array = &fetch->arrays[slot];
        if (!formats.divisors[slot])
            array->offset += (int64_t)fetch->shift * array->stride;
        if (formats.formats[slot] != FORMAT_NONE && (array->offset < 0 || array->offset >= array->buffer->desc.width))
            formats.formats[slot] = FORMAT_NONE;
    }
    if (memcmp(&formats, &ctx->vertex_formats, sizeof(formats)) != 0) {
        if (!fits_device(ctx->screen, &formats))
            return false;
        ctx->vertex_formats = formats;
        ctx->stale |= VULKAN_STALE_PROGRAM;
    }
    return !indirect || !fetch->shift;
}

void vulkan_release_vertex_fetch(vulkan_vertex_fetch *fetch)
{
    bits_foreach (slot, fetch->converted)
        pipe_resource_release(fetch->arrays[slot].buffer);
}

void vulkan_declare_vertex_buffers(vulkan_context *ctx, vulkan_vertex_fetch *fetch, uint32_t attributes)
{
    bits_foreach (slot, attributes)
        fetch->buffers[slot] = vulkan_use_resource(&ctx->recorder, fetch->arrays[slot].buffer, VULKAN_READ)->buffer;
}

void vulkan_bind_vertex_buffers(vulkan_context *ctx, const vulkan_vertex_fetch *fetch, uint32_t attributes)
{
    vulkan_vertex_bindings *bound = &ctx->recorded.vertices;
    uint32_t count = 0;
    bool has_changed = false;
    bits_foreach (slot, attributes) {
        const pipe_vertex_buffer *array = &fetch->arrays[slot];
        has_changed |= count >= bound->count || bound->buffers[count] != fetch->buffers[slot] ||
                       bound->offsets[count] != (VkDeviceSize)array->offset || bound->strides[count] != array->stride;
        bound->buffers[count] = fetch->buffers[slot];
        bound->offsets[count] = array->offset;
        bound->strides[count++] = array->stride;
    }
    bound->count = count;
    if (has_changed) {
        ctx->screen->vk.CmdBindVertexBuffers2(ctx->recorder.commands, 0, count, bound->buffers, bound->offsets, NULL,
                                              bound->strides);
    }
}
