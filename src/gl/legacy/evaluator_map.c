/* The polynomial maps of evaluators: their definition, their queries and their values. */
#include <stdlib.h>

#include "gl/legacy/display_list.h"
#include "gl/legacy/evaluator.h"
#include "gl/legacy/texture_unit.h"
#include "gl/state/lookup.h"

static const struct {
    uint8_t components;
    float initial_point[4];
} targets[GL_LEGACY_EVALUATOR_MAPS] = {
    [MAP_COLOR] = {4, {1, 1, 1, 1}},           [MAP_INDEX] = {1, {1, 0, 0, 1}},
    [MAP_NORMAL] = {3, {0, 0, 1, 1}},          [MAP_TEXTURE_COORD_1] = {1, {0, 0, 0, 1}},
    [MAP_TEXTURE_COORD_2] = {2, {0, 0, 0, 1}}, [MAP_TEXTURE_COORD_3] = {3, {0, 0, 0, 1}},
    [MAP_TEXTURE_COORD_4] = {4, {0, 0, 0, 1}}, [MAP_VERTEX_3] = {3, {0, 0, 0, 1}},
    [MAP_VERTEX_4] = {4, {0, 0, 0, 1}},
};

static const gl_evaluator_axis initial_axes[2] = {{1, 0, 1}, {1, 0, 1}};

/* A map, be it defined or as it began. */
typedef struct map_view {
    const gl_evaluator_axis *axes;
    const float (*points)[4];
} map_view;

typedef struct map_call {
    unsigned dimensions;
    gl_map_target target;
    const gl_evaluator_map *map;
} map_call;

static map_view view_map(const gl_context *ctx, unsigned dimensions, gl_map_target target)
{
    const gl_evaluator_map *map = ctx->legacy.evaluator_maps[dimensions - 1][target];
    return map ? (map_view){map->axes, map->points} : (map_view){initial_axes, &targets[target].initial_point};
}

static size_t map_size(const gl_evaluator_axis axes[2])
{
    return sizeof(gl_evaluator_map) + sizeof(float[4]) * axes[0].count * axes[1].count;
}

static void install_map(gl_context *ctx, const void *arguments)
{
    const map_call *call = arguments;
    if (!gl_legacy_interrupt(ctx))
        return;
    if (gl_active_unit(ctx) != 0) {
        gl_error(ctx, GL_INVALID_OPERATION, "the active texture unit is not the first");
        return;
    }
    gl_evaluator_map *copy = malloc(map_size(call->map->axes));
    if (!copy) {
        gl_error_out_of_memory(ctx);
        return;
    }
    gl_evaluator_map **place = &ctx->legacy.evaluator_maps[call->dimensions - 1][call->target];
    free(*place);
    *place = memcpy(copy, call->map, map_size(call->map->axes));
}

static gl_evaluator_map *read_map(gl_map_target target, const gl_map_axis given[2], GLenum type, const void *points)
{
    gl_evaluator_axis axes[2];
    for (unsigned i = 0; i < 2; i++)
        axes[i] = (gl_evaluator_axis){given[i].order, (float)given[i].first, (float)given[i].last};
    gl_evaluator_map *map = malloc(map_size(axes));
    if (!map)
        return NULL;
    memcpy(map->axes, axes, sizeof(axes));
    size_t value_size = type == GL_DOUBLE ? sizeof(GLdouble) : sizeof(GLfloat);
    for (ptrdiff_t i = 0; i < axes[0].count; i++) {
        for (ptrdiff_t j = 0; j < axes[1].count; j++) {
            float *point = memcpy(map->points[i * axes[1].count + j], (float[]){0, 0, 0, 1}, sizeof(float[4]));
            const char *values = (const char *)points + (i * given[0].stride + j * given[1].stride) * value_size;
            gl_arguments_to_floats((gl_arguments){type, true, values}, targets[target].components, false, point);
        }
    }
    return map;
}

void gl_set_map(gl_context *ctx, unsigned dimensions, GLenum target, const gl_map_axis *axes, GLenum type,
                const void *points)
{
    map_call call = {dimensions, target - (dimensions == 1 ? GL_MAP1_COLOR_4 : GL_MAP2_COLOR_4), NULL};
    if (call.target >= GL_LEGACY_EVALUATOR_MAPS) {
        gl_listable_error(ctx, GL_INVALID_ENUM, "the target is not a map");
        return;
    }
    /* A curve is a surface that does not change in its second direction. */
    const gl_map_axis constant = {.first = 0, .last = 1, .stride = targets[call.target].components, .order = 1};
    gl_map_axis both[2] = {axes[0], dimensions == 2 ? axes[1] : constant};
    for (unsigned i = 0; i < 2; i++) {
        if (both[i].first == both[i].last || both[i].stride < targets[call.target].components || both[i].order < 1 ||
            both[i].order > GL_LEGACY_EVALUATOR_ORDER || !points) {
            gl_listable_error(ctx, GL_INVALID_VALUE, "the domain is empty, or the stride or the order is out of range");
            return;
        }
    }
    gl_evaluator_map *map = read_map(call.target, both, type, points);
    bool is_kept = gl_is_recording(ctx);
    call.map = is_kept ? gl_list_adopt(ctx, map, free) : map;
    if (call.map)
        gl_list_submit(ctx, install_map, &call, sizeof(call));
    else
        gl_error_out_of_memory(ctx);
    if (!is_kept)
        free(map);
}

static float query_item(const map_view *map, GLenum query, unsigned components, unsigned item)
{
    if (query == GL_COEFF)
        return map->points[item / components][item % components];
    if (query == GL_ORDER)
        return (float)map->axes[item].count;
    return item % 2 ? map->axes[item / 2].last : map->axes[item / 2].first;
}

void gl_get_map(gl_context *ctx, GLenum target_name, GLenum query, int64_t capacity, GLenum type, void *destination)
{
    unsigned dimensions = target_name >= GL_MAP2_COLOR_4 ? 2 : 1;
    gl_map_target target = target_name - (dimensions == 1 ? GL_MAP1_COLOR_4 : GL_MAP2_COLOR_4);
    if (target >= GL_LEGACY_EVALUATOR_MAPS || (query != GL_COEFF && query != GL_ORDER && query != GL_DOMAIN)) {
        gl_error(ctx, GL_INVALID_ENUM, "target 0x%04x and query 0x%04x name no part of a map", target_name, query);
        return;
    }
    map_view map = view_map(ctx, dimensions, target);
    unsigned components = targets[target].components;
    unsigned count = query == GL_ORDER ? dimensions : 2 * dimensions;
    if (query == GL_COEFF)
        count = map.axes[0].count * map.axes[1].count * components;
    size_t item_size = type == GL_DOUBLE ? sizeof(GLdouble) : sizeof(GLfloat);
    if ((int64_t)(count * item_size) > capacity) {
        gl_error(ctx, GL_INVALID_OPERATION, "the buffer is too small: %zu bytes are needed", count * item_size);
        return;
    }
    for (unsigned item = 0; item < count; item++) {
        gl_value value = {0};
        gl_value_add(&value, query_item(&map, query, components, item));
        gl_value_store(&value, type, (char *)destination + item * item_size);
    }
}

/* The Bernstein polynomials of an axis at a coordinate, and their derivatives by that coordinate. */
static void find_weights(const gl_evaluator_axis *axis, float coordinate, double *weights, double *slopes)
{
    double length = (double)axis->last - axis->first;
    double t = (coordinate - (double)axis->first) / length;
    weights[0] = 1;
    slopes[0] = 0;
    for (int degree = 1; degree < axis->count; degree++) {
        weights[degree] = 0;
        for (int i = degree; i >= 0; i--) {
            double lower = i > 0 ? weights[i - 1] : 0;
            slopes[i] = degree * (lower - weights[i]) / length;
            weights[i] = t * lower + (1 - t) * weights[i];
        }
    }
}

static void sum_points(const map_view *map, const double *u_factors, const double *v_factors, float result[4])
{
    double sum[4] = {0};
    const float(*point)[4] = map->points;
    for (int i = 0; i < map->axes[0].count; i++) {
        for (int j = 0; j < map->axes[1].count; j++, point++) {
            for (unsigned component = 0; component < 4; component++)
                sum[component] += u_factors[i] * v_factors[j] * (*point)[component];
        }
    }
    for (unsigned component = 0; component < 4; component++)
        result[component] = (float)sum[component];
}

void gl_evaluate_map(const gl_context *ctx, unsigned dimensions, gl_map_target target, const float coordinates[2],
                     float results[3][4])
{
    map_view map = view_map(ctx, dimensions, target);
    double weights[2][GL_LEGACY_EVALUATOR_ORDER];
    double slopes[2][GL_LEGACY_EVALUATOR_ORDER];
    for (unsigned i = 0; i < 2; i++)
        find_weights(&map.axes[i], coordinates[i], weights[i], slopes[i]);

    sum_points(&map, weights[0], weights[1], results[0]);
    sum_points(&map, slopes[0], weights[1], results[1]);
    sum_points(&map, weights[0], slopes[1], results[2]);
}

void gl_evaluators_free(gl_context *ctx)
{
    for (unsigned target = 0; target < GL_LEGACY_EVALUATOR_MAPS; target++) {
        free(ctx->legacy.evaluator_maps[0][target]);
        free(ctx->legacy.evaluator_maps[1][target]);
    }
}
