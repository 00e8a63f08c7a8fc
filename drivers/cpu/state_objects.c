#include "drivers/cpu/state_objects.h"

#include <stdlib.h>

#include "drivers/cpu/shader/shader.h"

static void free_object(cpu_object *object)
{
    free(object);
}

static void *create_object(size_t size, void (*destroy)(cpu_object *object))
{
    cpu_object *object = calloc(1, size);
    if (object)
        cpu_object_init(object, destroy);
    return object;
}

#define DEFINE_DESTROY(name)                                                                                           \
    static void destroy_##name(UNUSED pipe_screen *screen, pipe_##name *object)                                        \
    {                                                                                                                  \
        cpu_object_release(object);                                                                                    \
    }

#define DEFINE_PLAIN_OBJECT(name)                                                                                      \
    static pipe_##name *create_##name(UNUSED pipe_screen *screen, const pipe_##name##_desc *desc)                      \
    {                                                                                                                  \
        pipe_##name *object = create_object(sizeof(*object), free_object);                                             \
        if (object)                                                                                                    \
            object->desc = *desc;                                                                                      \
        return object;                                                                                                 \
    }                                                                                                                  \
    DEFINE_DESTROY(name)

DEFINE_PLAIN_OBJECT(blend)
DEFINE_PLAIN_OBJECT(depth_stencil)
DEFINE_PLAIN_OBJECT(rasterizer)
DEFINE_PLAIN_OBJECT(sampler)
DEFINE_DESTROY(vertex_layout)
DEFINE_DESTROY(view)
DEFINE_DESTROY(shader)

static pipe_vertex_layout *create_vertex_layout(UNUSED pipe_screen *screen, const pipe_vertex_layout_desc *desc)
{
    pipe_vertex_layout *layout = create_object(sizeof(*layout), free_object);
    for (uint32_t i = 0; layout && i < desc->count; i++)
        layout->elements[desc->elements[i].slot] = desc->elements[i];
    return layout;
}

static void free_view(cpu_object *object)
{
    pipe_resource_release(CONTAINER_OF(object, pipe_view, object)->resource);
    free(object);
}

static void find_levels(pipe_view *view)
{
    const cpu_resource *resource = cpu_resource_of(view->resource);
    const pipe_view_desc *desc = &view->desc;
    for (unsigned i = 0; i < desc->level_count; i++) {
        const cpu_level *level = &resource->levels[desc->first_level + i];
        pipe_box box = pipe_level_box(view->resource, desc->first_level + i);
        size_t layer_pitch = (size_t)level->image_pitch * view->resource->desc.samples;
        size_t offset = level->offset + desc->first_layer * layer_pitch;
        if (i == 0)
            view->offset = offset;
        view->levels[i] = (kernel_level){
            .width = box.width,
            .height = box.height,
            .depth = desc->target == PIPE_TARGET_3D ? box.depth : desc->layer_count,
            .row_pitch = (int32_t)level->row_pitch,
            .layer_pitch = (int32_t)layer_pitch,
            .sample_pitch = (int32_t)level->image_pitch,
            .offset = (int32_t)(offset - view->offset),
        };
    }
}

static pipe_view *create_view(UNUSED pipe_screen *screen, pipe_resource *resource, const pipe_view_desc *desc)
{
    pipe_view *view = create_object(sizeof(*view), free_view);
    if (!view)
        return NULL;

    view->desc = *desc;
    pipe_resource_assign(&view->resource, resource);
    if (resource->desc.target != PIPE_TARGET_BUFFER) {
        find_levels(view);
        return view;
    }

    view->desc.level_count = 1;
    view->offset = MIN(desc->offset, resource->desc.width);
    size_t size = MIN(desc->size, resource->desc.width - view->offset);
    view->levels[0] =
        (kernel_level){.width = (int32_t)(size / format_describe(desc->format)->block_bytes), .height = 1, .depth = 1};
    return view;
}

void cpu_init_state_functions(pipe_screen *screen)
{
    screen->create_blend = create_blend;
    screen->destroy_blend = destroy_blend;
    screen->create_depth_stencil = create_depth_stencil;
    screen->destroy_depth_stencil = destroy_depth_stencil;
    screen->create_rasterizer = create_rasterizer;
    screen->destroy_rasterizer = destroy_rasterizer;
    screen->create_sampler = create_sampler;
    screen->destroy_sampler = destroy_sampler;
    screen->create_vertex_layout = create_vertex_layout;
    screen->destroy_vertex_layout = destroy_vertex_layout;
    screen->create_view = create_view;
    screen->destroy_view = destroy_view;
    screen->create_shader = cpu_shader_create;
    screen->destroy_shader = destroy_shader;
}

sampler_key make_sampler_key(const pipe_view *view, const pipe_sampler *sampler)
{
    if (!view)
        return (sampler_key){.format = FORMAT_NONE};

    sampler_key key = {
        .format = view->desc.format,
        .samples = view->resource->desc.samples,
        .has_levels = view->desc.level_count > 1,
        .mip_filter = PIPE_FILTER_NONE,
        .reads_stencil = view->desc.reads_stencil,
    };
    memcpy(key.swizzle, view->desc.swizzle, sizeof(key.swizzle));
    if (!sampler)
        return key;

    const pipe_sampler_desc *desc = &sampler->desc;
    memcpy(key.wrap, desc->wrap, sizeof(key.wrap));
    key.min_filter = desc->min_filter;
    key.mag_filter = desc->mag_filter;
    key.mip_filter = key.has_levels ? desc->mip_filter : PIPE_FILTER_NONE;
    key.adjusts_lod = desc->lod_bias != 0 || desc->min_lod > 0 || desc->max_lod < PIPE_MAX_LEVELS;
    key.compare_enabled = desc->compare_enabled;
    key.compare = desc->compare_enabled ? desc->compare : 0;
    key.seamless_cube =
        desc->seamless_cube && (view->desc.target == PIPE_TARGET_CUBE || view->desc.target == PIPE_TARGET_CUBE_ARRAY);
    return key;
}

static void pack_border(const pipe_view *view, const color_value *color, uint32_t *words)
{
    const format_info *info = format_describe(view->desc.format);
    if (view->desc.reads_stencil)
        format_pack_stencil(view->desc.format, words, &(uint8_t){color->u[0]}, 1);
    else if (info->has_depth)
        format_pack_depth(view->desc.format, words, color->f, 1);
    else
        format_pack_colors(view->desc.format, words, color, 1);
}

void describe_texture(const pipe_view *view, const pipe_sampler *sampler, kernel_texture *texture)
{
    *texture = (kernel_texture){
        .data = cpu_resource_of(view->resource)->storage->data + view->offset,
        .levels = view->levels,
        .first_level = view->levels[0],
        .last_level = view->desc.level_count - 1,
    };
    if (!sampler)
        return;

    const pipe_sampler_desc *desc = &sampler->desc;
    texture->lod_bias = desc->lod_bias;
    texture->min_lod = desc->min_lod;
    texture->max_lod = desc->max_lod;
    uint32_t wraps = BIT(desc->wrap[0]) | BIT(desc->wrap[1]) | BIT(desc->wrap[2]);
    if (wraps & (BIT(PIPE_WRAP_CLAMP) | BIT(PIPE_WRAP_CLAMP_TO_BORDER)))
        pack_border(view, &desc->border, texture->border);
}
