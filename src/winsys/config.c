#include "winsys/config.h"

#include <stdlib.h>

static const struct {
    pixel_format linear;
    pixel_format srgb;
} color_formats[] = {
    /* Blue first is what X servers and Wayland compositors hold, so presenting is a copy. */
    {FORMAT_B8G8R8A8_UNORM, FORMAT_B8G8R8A8_SRGB},
    {FORMAT_B8G8R8X8_UNORM, FORMAT_B8G8R8X8_SRGB},
    {FORMAT_B5G6R5_UNORM, FORMAT_NONE},
};

static const pixel_format depth_formats[] = {FORMAT_NONE, FORMAT_Z16_UNORM, FORMAT_Z24X8_UNORM,
                                             FORMAT_Z24_UNORM_S8_UINT};
static const unsigned sample_counts[] = {1, 2, 4, 8};

static int component_bits(pixel_format format, unsigned component)
{
    const format_info *info = format_describe(format);
    unsigned channel = info->swizzle[component];
    return format != FORMAT_NONE && channel <= SWIZZLE_W ? info->channels[channel].bits : 0;
}

config_bits config_measure(const gl_visual *visual)
{
    const format_info *depth_stencil = format_describe(visual->depth_stencil);
    config_bits bits = {
        .depth = depth_stencil->has_depth ? component_bits(visual->depth_stencil, 0) : 0,
        .stencil = depth_stencil->has_stencil ? component_bits(visual->depth_stencil, 1) : 0,
        .samples = visual->samples > 1 ? (int)visual->samples : 0,
    };
    for (unsigned i = 0; i < 4; i++) {
        bits.color[i] = component_bits(visual->color, i);
        bits.buffer += bits.color[i];
        bits.accumulation[i] = bits.color[i] ? component_bits(visual->accumulation, i) : 0;
    }
    return bits;
}

static bool is_supported(pipe_screen *screen, const gl_visual *visual)
{
    if (visual->samples > MAX(screen->caps.max_samples, 1))
        return false;
    return screen->supports_format(screen, visual->color, PIPE_USAGE_COLOR_TARGET, visual->samples) &&
           (visual->depth_stencil == FORMAT_NONE ||
            screen->supports_format(screen, visual->depth_stencil, PIPE_USAGE_DEPTH_STENCIL_TARGET, visual->samples));
}

unsigned config_list_visuals(pipe_screen *screen, gl_visual visuals[CONFIG_MAX_COUNT])
{
    unsigned count = 0;
    for (size_t samples = 0; samples < ARRAY_SIZE(sample_counts); samples++) {
        for (size_t color = 0; color < ARRAY_SIZE(color_formats); color++) {
            for (size_t depth = 0; depth < ARRAY_SIZE(depth_formats); depth++) {
                visuals[count] = (gl_visual){
                    .color = color_formats[color].linear,
                    .depth_stencil = depth_formats[depth],
                    .samples = sample_counts[samples],
                    .double_buffered = true,
                };
                count += is_supported(screen, &visuals[count]);
            }
        }
    }
    return count;
}

pixel_format config_srgb_format(pipe_screen *screen, const gl_visual *visual)
{
    for (size_t i = 0; i < ARRAY_SIZE(color_formats); i++) {
        gl_visual encoded = *visual;
        encoded.color = color_formats[i].srgb;
        if (color_formats[i].linear == visual->color && encoded.color != FORMAT_NONE && is_supported(screen, &encoded))
            return encoded.color;
    }
    return FORMAT_NONE;
}

config_criterion *config_query_find(config_query *query, int attribute)
{
    for (config_criterion *criterion = query->criteria; criterion->attribute; criterion++) {
        if (criterion->attribute == attribute)
            return criterion;
    }
    return NULL;
}

void config_query_prefer_id(config_query *query, int id_attribute)
{
    if (config_query_find(query, id_attribute)->wanted == CONFIG_DONT_CARE)
        return;
    for (config_criterion *criterion = query->criteria; criterion->attribute; criterion++) {
        if (criterion->attribute != id_attribute)
            criterion->wanted = CONFIG_DONT_CARE;
    }
}

static int value_of(const config_query *query, const void *config, const config_criterion *criterion)
{
    int value = 0;
    query->get_attribute(config, criterion->attribute, &value);
    return value;
}

static bool meets(const config_criterion *criterion, int value)
{
    switch (criterion->match) {
    case MATCH_AT_LEAST:
        return value >= criterion->wanted;
    case MATCH_EXACT:
        return value == criterion->wanted;
    case MATCH_MASK:
        return (value & criterion->wanted) == criterion->wanted;
    default:
        return true;
    }
}

static bool matches(const config_query *query, const void *config)
{
    for (const config_criterion *criterion = query->criteria; criterion->attribute; criterion++) {
        if (criterion->wanted != CONFIG_DONT_CARE && !meets(criterion, value_of(query, config, criterion)))
            return false;
    }
    return true;
}

static int compare_configs(const void *first, const void *second, void *argument)
{
    const config_query *query = argument;
    int order = 0;
    for (const config_criterion *criterion = query->criteria; criterion->sort != SORT_NONE; criterion++) {
        int excess =
            value_of(query, *(void *const *)first, criterion) - value_of(query, *(void *const *)second, criterion);
        if (criterion->sort != SORT_SMALLER && criterion->wanted > 0)
            order -= excess;
        else if (criterion->sort != SORT_LARGER_SUM)
            order += excess;

        bool sum_goes_on = criterion[0].sort == SORT_LARGER_SUM && criterion[1].sort == SORT_LARGER_SUM;
        if (order && !sum_goes_on)
            break;
    }
    return order;
}

unsigned config_query_select(const config_query *query, void **configs, unsigned count)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        if (matches(query, configs[i]))
            configs[kept++] = configs[i];
    }
    qsort_r(configs, kept, sizeof(*configs), compare_configs, (void *)query);
    return kept;
}

bool config_find_value(const int (*values)[2], size_t count, int attribute, int *value)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i][0] == attribute) {
            *value = values[i][1];
            return true;
        }
    }
    return false;
}
