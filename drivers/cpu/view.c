#include "drivers/cpu/view.h"

#include <stdlib.h>

pipe_sampler *cpu_sampler_create(UNUSED pipe_screen *screen, const pipe_sampler_desc *desc)
{
    pipe_sampler *sampler = pipe_object_create(sizeof(*sampler));
    if (sampler)
        sampler->desc = *desc;
    return sampler;
}

static void free_view(void *object)
{
    pipe_view *view = object;
    pipe_resource_release(view->resource);
    free(view);
}

/* `index` counts from the view's first level, and `offset` from the resource's start. */
static kernel_level find_level(const pipe_view *view, unsigned index, size_t *offset)
{
    const pipe_view_desc *desc = &view->desc;
    const cpu_level *level = &cpu_resource_of(view->resource)->levels[desc->first_level + index];
    pipe_box box = pipe_level_box(view->resource, desc->first_level + index);
    size_t layer_pitch = (size_t)level->image_pitch * view->resource->desc.samples;
    *offset = level->offset + desc->first_layer * layer_pitch;
    return (kernel_level){
        .width = box.width,
        .height = box.height,
        .depth = desc->target == PIPE_TARGET_3D ? box.depth : desc->layer_count,
        .row_pitch = (int32_t)level->row_pitch,
        .layer_pitch = (int32_t)layer_pitch,
        .sample_pitch = (int32_t)level->image_pitch,
    };
}

static void fill_level_tables(const pipe_view *view, kernel_levels *tables)
{
    for (unsigned i = 0; i < LEVEL_TABLE_SIZE; i++) {
        size_t offset;
        kernel_level level = find_level(view, MIN(i, view->desc.level_count - 1u), &offset);
        const int32_t sizes[] = {level.width, level.height, level.depth};
        for (unsigned axis = 0; axis < ARRAY_SIZE(sizes); axis++) {
            tables->last[axis][i] = sizes[axis] - 1;
            tables->scale[axis][i] = (float)sizes[axis] * WEIGHT_SCALE;
        }
        tables->row_pitch[i] = level.row_pitch;
        tables->layer_pitch[i] = level.layer_pitch;
        tables->offset[i] = (int32_t)(offset - view->offset);
    }
}

pipe_view *cpu_view_create(UNUSED pipe_screen *screen, pipe_resource *resource, const pipe_view_desc *desc)
{
    bool has_levels = desc->level_count > 1;
    pipe_view *view = calloc(1, sizeof(*view) + (has_levels ? sizeof(kernel_levels) : 0));
    if (!view)
        return NULL;

    pipe_object_init(&view->object, free_view);
    view->desc = *desc;
    pipe_resource_assign(&view->resource, resource);
    if (resource->desc.target != PIPE_TARGET_BUFFER) {
        view->first_level = find_level(view, 0, &view->offset);
        if (has_levels)
            fill_level_tables(view, view->levels);
        return view;
    }

    view->desc.level_count = 1;
    view->offset = MIN(desc->offset, resource->desc.width);
    size_t size = MIN(desc->size, resource->desc.width - view->offset);
    view->first_level =
        (kernel_level){.width = (int32_t)(size / format_describe(desc->format)->block_bytes), .height = 1, .depth = 1};
    return view;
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
    key.is_one_row = view->desc.target == PIPE_TARGET_2D && view->first_level.height == 1 &&
                     view->first_level.width > 1 && desc->mag_filter == PIPE_FILTER_LINEAR &&
                     !wrap_has_border(desc->wrap[1]);
    key.reduction = desc->reduction;
    key.is_anisotropic =
        desc->max_anisotropy > 1 && desc->min_filter == PIPE_FILTER_LINEAR && desc->reduction == PIPE_REDUCE_AVERAGE;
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
        .levels = view->desc.level_count > 1 ? view->levels : NULL,
        .first_level = view->first_level,
        .last_level = view->desc.level_count - 1,
    };
    if (!sampler)
        return;

    const pipe_sampler_desc *desc = &sampler->desc;
    texture->lod_bias = desc->lod_bias;
    texture->min_lod = desc->min_lod;
    texture->max_lod = desc->max_lod;
    texture->max_anisotropy = desc->max_anisotropy;
    if (wrap_has_border(desc->wrap[0]) || wrap_has_border(desc->wrap[1]) || wrap_has_border(desc->wrap[2]))
        pack_border(view, &desc->border, texture->border);
}
