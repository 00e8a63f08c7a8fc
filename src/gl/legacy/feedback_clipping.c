/* Assembles, clips and culls shaded vertices for selection and feedback. Polygons are reported as triangles. */
#include "gl/legacy/feedback.h"

/* Each plane adds at most one vertex to a convex polygon. */
#define MAX_POLYGON_VERTICES (3 + CLIPPING_PLANES)
#define VERTEX_FLOATS (sizeof(gl_shaded_vertex) / sizeof(float))
#define ALL_EDGES 7

typedef struct clipper {
    gl_context *ctx;
    const gl_shading *shading;
    uint32_t planes;
    /* Of the primitive being reported. */
    const gl_shaded_vertex *provoking;
    pipe_face face;
    bool resets_stipple;
} clipper;

typedef struct polygon {
    gl_shaded_vertex vertices[MAX_POLYGON_VERTICES];
    unsigned count;
} polygon;

static uint32_t active_planes(const gl_context *ctx, const gl_shading *shading)
{
    const uint32_t near_and_far = BIT(0) | BIT(1);
    uint32_t planes = low_bits(VIEW_VOLUME_PLANES) | shading->clip_distances << VIEW_VOLUME_PLANES;
    return ctx->raster.depth_clamp ? planes & ~near_and_far : planes;
}

static float plane_distance(const gl_context *ctx, const gl_shaded_vertex *vertex, unsigned plane)
{
    if (plane >= VIEW_VOLUME_PLANES)
        return vertex->clip_distances[plane - VIEW_VOLUME_PLANES];
    float coordinate = vertex->position[2 - plane / 2];
    if (plane == 0 && ctx->raster.clip_depth_mode == GL_ZERO_TO_ONE)
        return coordinate;
    return vertex->position[3] + (plane % 2 ? -coordinate : coordinate);
}

/* A bit for each of the planes that the vertex lies outside. */
static uint32_t outside_planes(const gl_context *ctx, uint32_t planes, const gl_shaded_vertex *vertex)
{
    uint32_t outside = 0;
    bits_foreach (plane, planes)
        outside |= (uint32_t) !(plane_distance(ctx, vertex, plane) >= 0) << plane;
    return outside;
}

bool gl_point_is_visible(const gl_context *ctx, const gl_shading *shading, const gl_shaded_vertex *vertex)
{
    return !outside_planes(ctx, active_planes(ctx, shading), vertex);
}

void gl_to_window(const gl_context *ctx, const float position[4], float window[4])
{
    const float *rect = ctx->viewport.rects[0];
    const double *range = ctx->viewport.depth_ranges[0];
    double w = position[3] != 0 ? position[3] : 1;
    double y = ctx->raster.clip_origin == GL_UPPER_LEFT ? -position[1] : position[1];
    double depth = ctx->raster.clip_depth_mode == GL_ZERO_TO_ONE ? position[2] / w : (position[2] / w + 1) / 2;
    window[0] = (float)(rect[0] + rect[2] * (position[0] / w + 1) / 2);
    window[1] = (float)(rect[1] + rect[3] * (y / w + 1) / 2);
    window[2] = (float)(range[0] + (range[1] - range[0]) * gl_saturate(depth));
    window[3] = position[3];
}

static void report(clipper *clip, GLenum token, const gl_shaded_vertex *vertices, unsigned count)
{
    gl_window_vertex reported[MAX_POLYGON_VERTICES];
    bool is_flat = clip->ctx->legacy.lighting.shade_model == GL_FLAT;
    pipe_face side = clip->shading->has_back_colors ? clip->face : PIPE_FACE_FRONT;
    for (unsigned i = 0; i < count; i++) {
        gl_to_window(clip->ctx, vertices[i].position, reported[i].window);
        reported[i].color = (is_flat ? clip->provoking : &vertices[i])->colors[side];
        reported[i].texcoord = vertices[i].texcoord;
    }
    if (token == GL_LINE_TOKEN && clip->resets_stipple)
        token = GL_LINE_RESET_TOKEN;
    clip->resets_stipple = false;
    gl_report_primitive(clip->ctx, token, reported, count);
}

/* Where the plane cuts the edge. */
static gl_shaded_vertex intersect(const gl_context *ctx, unsigned plane, const gl_shaded_vertex *inside,
                                  const gl_shaded_vertex *outside)
{
    float distance = plane_distance(ctx, inside, plane);
    float t = distance / (distance - plane_distance(ctx, outside, plane));
    float from[VERTEX_FLOATS];
    float to[VERTEX_FLOATS];
    memcpy(from, inside, sizeof(from));
    memcpy(to, outside, sizeof(to));
    for (size_t i = 0; i < VERTEX_FLOATS; i++)
        from[i] += t * (to[i] - from[i]);
    gl_shaded_vertex cut;
    memcpy(&cut, from, sizeof(cut));
    return cut;
}

static void feed_line(clipper *clip, const gl_shaded_vertex *first, const gl_shaded_vertex *second)
{
    gl_shaded_vertex ends[2] = {*first, *second};
    clip->provoking = clip->ctx->raster.provoking_vertex == GL_FIRST_VERTEX_CONVENTION ? first : second;
    bits_foreach (plane, clip->planes) {
        bool first_is_out = outside_planes(clip->ctx, BIT(plane), &ends[0]);
        bool second_is_out = outside_planes(clip->ctx, BIT(plane), &ends[1]);
        if (first_is_out && second_is_out)
            return;
        if (first_is_out || second_is_out)
            ends[second_is_out] = intersect(clip->ctx, plane, &ends[first_is_out], &ends[second_is_out]);
    }
    report(clip, GL_LINE_TOKEN, ends, 2);
}

static void cut_polygon(const gl_context *ctx, unsigned plane, polygon *shape)
{
    polygon kept = {.count = 0};
    for (unsigned i = 0; i < shape->count; i++) {
        const gl_shaded_vertex *from = &shape->vertices[i];
        const gl_shaded_vertex *to = &shape->vertices[(i + 1) % shape->count];
        bool starts_inside = !outside_planes(ctx, BIT(plane), from);
        bool ends_inside = !outside_planes(ctx, BIT(plane), to);
        if (starts_inside && kept.count < MAX_POLYGON_VERTICES)
            kept.vertices[kept.count++] = *from;
        if (starts_inside != ends_inside && kept.count < MAX_POLYGON_VERTICES) {
            kept.vertices[kept.count] =
                starts_inside ? intersect(ctx, plane, from, to) : intersect(ctx, plane, to, from);
            kept.vertices[kept.count++].edge_flag = starts_inside ? 0 : from->edge_flag;
        }
    }
    *shape = kept;
}

static pipe_face facing(const gl_context *ctx, const polygon *shape)
{
    double area = 0;
    for (unsigned i = 0; i < shape->count; i++) {
        const float *a = shape->vertices[i].position;
        const float *b = shape->vertices[(i + 1) % shape->count].position;
        area += ((double)a[0] * b[1] - (double)b[0] * a[1]) / ((double)a[3] * b[3]);
    }
    return (area > 0) == (ctx->raster.polygon.front_face == GL_CCW) ? PIPE_FACE_FRONT : PIPE_FACE_BACK;
}

static void report_polygon(clipper *clip, const polygon *shape)
{
    const gl_polygon_state *state = &clip->ctx->raster.polygon;
    clip->face = facing(clip->ctx, shape);
    if (state->cull && state->cull_face != (clip->face == PIPE_FACE_FRONT ? GL_BACK : GL_FRONT))
        return;
    GLenum mode = state->modes[clip->face];
    if (mode == GL_FILL) {
        report(clip, GL_POLYGON_TOKEN, shape->vertices, shape->count);
        return;
    }
    clip->resets_stipple = true;
    for (unsigned i = 0; i < shape->count; i++) {
        const gl_shaded_vertex edge[2] = {shape->vertices[i], shape->vertices[(i + 1) % shape->count]};
        if (edge[0].edge_flag != 0)
            report(clip, mode == GL_LINE ? GL_LINE_TOKEN : GL_POINT_TOKEN, edge, mode == GL_LINE ? 2 : 1);
    }
}

/* `edges` has a bit for each corner that begins an edge of the whole polygon. */
static void feed_triangle(clipper *clip, const gl_shaded_vertex *vertices, const uint32_t corners[3], unsigned edges)
{
    polygon shape;
    shape.count = 3;
    uint32_t any_outside = 0;
    uint32_t all_outside = clip->planes;
    for (unsigned i = 0; i < 3; i++) {
        shape.vertices[i] = vertices[corners[i]];
        bool is_flagged = !clip->shading->has_edge_flags || shape.vertices[i].edge_flag != 0;
        shape.vertices[i].edge_flag = edges & BIT(i) && is_flagged ? 1 : 0;
        uint32_t outside = outside_planes(clip->ctx, clip->planes, &shape.vertices[i]);
        any_outside |= outside;
        all_outside &= outside;
    }
    if (all_outside)
        return;
    bits_foreach (plane, any_outside)
        cut_polygon(clip->ctx, plane, &shape);
    if (shape.count >= 3)
        report_polygon(clip, &shape);
}

static void provoke(clipper *clip, const gl_shaded_vertex *first, const gl_shaded_vertex *last)
{
    clip->provoking = clip->ctx->raster.provoking_vertex == GL_FIRST_VERTEX_CONVENTION ? first : last;
}

static void feed_quad(clipper *clip, const gl_shaded_vertex *vertices, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    feed_triangle(clip, vertices, (uint32_t[]){a, b, d}, BIT(0) | BIT(2));
    feed_triangle(clip, vertices, (uint32_t[]){b, c, d}, BIT(0) | BIT(1));
}

/* Feeds the primitive that ends with vertex `i`, if one does. */
static void feed_polygon(clipper *clip, primitive_mode mode, const gl_shaded_vertex *v, uint32_t i, uint32_t count)
{
    if ((mode == PRIMITIVE_TRIANGLES && i % 3 == 2) || mode == PRIMITIVE_TRIANGLE_STRIP) {
        uint32_t swap = mode == PRIMITIVE_TRIANGLE_STRIP && i % 2;
        provoke(clip, &v[i - 2], &v[i]);
        feed_triangle(clip, v, (uint32_t[]){i - 2 + swap, i - 1 - swap, i}, ALL_EDGES);
    } else if (mode == PRIMITIVE_TRIANGLE_FAN) {
        provoke(clip, &v[i - 1], &v[i]);
        feed_triangle(clip, v, (uint32_t[]){0, i - 1, i}, ALL_EDGES);
    } else if (mode == PRIMITIVE_POLYGON) {
        clip->provoking = v;
        feed_triangle(clip, v, (uint32_t[]){0, i - 1, i},
                      (i == 2 ? BIT(0) : 0) | BIT(1) | (i == count - 1 ? BIT(2) : 0));
    } else if (mode == PRIMITIVE_QUADS && i % 4 == 3) {
        provoke(clip, &v[i - 3], &v[i]);
        feed_quad(clip, v, i - 3, i - 2, i - 1, i);
    } else if (mode == PRIMITIVE_QUAD_STRIP && i % 2) {
        provoke(clip, &v[i - 3], &v[i]);
        feed_quad(clip, v, i - 1, i - 3, i - 2, i);
    }
}

void gl_feed_back_draw(gl_context *ctx, const gl_shading *shading, primitive_mode mode,
                       const gl_shaded_vertex *vertices, uint32_t count)
{
    /* Only separate polygons have edge flags. */
    gl_shading applied = *shading;
    applied.has_edge_flags &= mode == PRIMITIVE_TRIANGLES || mode == PRIMITIVE_QUADS || mode == PRIMITIVE_POLYGON;
    clipper clip = {.ctx = ctx, .shading = &applied, .planes = active_planes(ctx, shading), .resets_stipple = true};
    for (uint32_t i = 0; i < count; i++) {
        if (mode == PRIMITIVE_POINTS) {
            clip.provoking = &vertices[i];
            if (!outside_planes(ctx, clip.planes, &vertices[i]))
                report(&clip, GL_POINT_TOKEN, &vertices[i], 1);
        } else if (mode <= PRIMITIVE_LINE_STRIP) {
            clip.resets_stipple |= mode == PRIMITIVE_LINES;
            if (mode == PRIMITIVE_LINES ? i % 2 : i > 0)
                feed_line(&clip, &vertices[i - 1], &vertices[i]);
        } else if (i >= 2) {
            feed_polygon(&clip, mode, vertices, i, count);
        }
    }
    if (mode == PRIMITIVE_LINE_LOOP && count >= 2)
        feed_line(&clip, &vertices[count - 1], &vertices[0]);
}
