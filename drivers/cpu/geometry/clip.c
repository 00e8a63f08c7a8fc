/*
 * The long way, for primitives that are not plain triangles within the guard band: clipping (GL 4.6, 13.7), polygon
 * modes (14.6.4), layers, viewports and primitive IDs. It makes new vertices, and queues triangles of those.
 */
#include <math.h>

#include "drivers/cpu/geometry/geometry.h"

/* No rounding may take a vertex beyond these, in subpixels, since the rasteriser's integers would overflow. */
#define MIN_WINDOW (-8000.0f * SUBPIXEL_SCALE)
#define MAX_WINDOW (24400.0f * SUBPIXEL_SCALE)

typedef struct primitive {
    /* As numbers within the segment's batch. A line repeats its second, and a point its first. */
    uint32_t vertices[3];
    uint32_t provoking;
    uint32_t id;
} primitive;

/* A point of a primitive. Its attributes are worked out from the weights, once it is known to stay. */
typedef struct corner {
    double position[4];
    double weights[3];
    /* Whether the edge to the next corner is drawn in line mode. */
    bool starts_edge;
} corner;

static const shaded_vertex *shaded(geometry_work *work, uint32_t vertex)
{
    return vertex_at(work, place_of_vertex(work, vertex));
}

static uint32_t outside_planes(geometry_work *work, uint32_t vertex)
{
    const shaded_vertex *window = shaded(work, vertex);
    return window->x == VERTEX_OUTSIDE ? (uint32_t)window->y : 0;
}

static corner original_corner(const geometry_work *work, const primitive *source, unsigned index)
{
    corner result = {.starts_edge = true};
    for (unsigned i = 0; i < 4; i++)
        result.position[i] = work->positions.xyzw[i][source->vertices[index]];
    result.weights[index] = 1;
    return result;
}

static double distance_to(const geometry_work *work, const primitive *source, const corner *point, clip_plane plane)
{
    const kernel_viewport *viewport = &work->state->viewport;
    const double *position = point->position;
    double w = position[3];
    if (plane == CLIP_MIN_X || plane == CLIP_MIN_Y)
        return position[plane / 2] - viewport->guard_min[plane / 2] * w;
    if (plane == CLIP_MAX_X || plane == CLIP_MAX_Y)
        return viewport->guard_max[plane / 2] * w - position[plane / 2];
    if (plane == CLIP_NEAR)
        return work->state->raster.depth_zero_to_one ? position[2] : position[2] + w;
    if (plane == CLIP_FAR)
        return w - position[2];
    if (plane == CLIP_EYE)
        return w - CLIP_MIN_W;

    double distance = 0;
    for (unsigned i = 0; i < 3; i++)
        distance += point->weights[i] * work->extras[source->vertices[i]].clip_distances[plane - CLIP_USER0];
    return distance;
}

/* Always from the inside, so that two triangles cut their shared edge at the same point. */
static corner cut_edge(const corner *inside, double inside_distance, const corner *outside, double outside_distance)
{
    double t = inside_distance / (inside_distance - outside_distance);
    corner result;
    for (unsigned i = 0; i < 4; i++)
        result.position[i] = inside->position[i] + t * (outside->position[i] - inside->position[i]);
    for (unsigned i = 0; i < 3; i++)
        result.weights[i] = inside->weights[i] + t * (outside->weights[i] - inside->weights[i]);
    return result;
}

/* Returns the number of corners that are left. */
static unsigned clip_polygon(const geometry_work *work, const primitive *source, clip_plane plane, corner *corners,
                             unsigned count)
{
    double distances[POLYGON_MAX_CORNERS];
    for (unsigned i = 0; i < count; i++) {
        distances[i] = distance_to(work, source, &corners[i], plane);
        if (!isfinite(distances[i]))
            return 0;
    }

    corner kept[2 * POLYGON_MAX_CORNERS];
    unsigned kept_count = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned next = i + 1 < count ? i + 1 : 0;
        if (distances[i] >= 0)
            kept[kept_count++] = corners[i];
        if (distances[i] >= 0 && distances[next] < 0) {
            kept[kept_count] = cut_edge(&corners[i], distances[i], &corners[next], distances[next]);
            kept[kept_count++].starts_edge = plane >= CLIP_USER0;
        } else if (distances[i] < 0 && distances[next] >= 0) {
            kept[kept_count] = cut_edge(&corners[next], distances[next], &corners[i], distances[i]);
            kept[kept_count++].starts_edge = corners[i].starts_edge;
        }
    }

    /* Rounding can make a polygon concave, and so give it more corners than a plane should. */
    kept_count = MIN(kept_count, POLYGON_MAX_CORNERS);
    memcpy(corners, kept, kept_count * sizeof(*kept));
    return kept_count;
}

/* The same steps as the vertex kernel's. */
static void project_vertex(const kernel_viewport *viewport, const corner *point, shaded_vertex *vertex)
{
    float w = (float)point->position[3];
    vertex->inverse_w = 1 / (w > CLIP_MIN_W ? w : CLIP_MIN_W);
    float window[3];
    for (unsigned axis = 0; axis < 3; axis++)
        window[axis] =
            (float)point->position[axis] * vertex->inverse_w * viewport->scale[axis] + viewport->translate[axis];
    vertex->x = (int32_t)rintf(window[0] > MIN_WINDOW ? MIN(window[0], MAX_WINDOW) : MIN_WINDOW);
    vertex->y = (int32_t)rintf(window[1] > MIN_WINDOW ? MIN(window[1], MAX_WINDOW) : MIN_WINDOW);
    vertex->z = window[2];
}

static void interpolate_varyings(geometry_work *work, const primitive *source, const corner *point,
                                 shaded_vertex *vertex)
{
    const geometry_state *state = work->state;
    const float *values[3];
    double linear_weights[3];
    for (unsigned i = 0; i < 3; i++) {
        values[i] = shaded(work, source->vertices[i])->varyings;
        linear_weights[i] = point->weights[i] * work->positions.xyzw[3][source->vertices[i]] / point->position[3];
    }
    for (unsigned i = 0; i < state->varying_count; i++) {
        bool is_linear = state->fragment_shader->linear_varyings[i / 64] & BIT64(i % 64);
        const double *weights = is_linear ? linear_weights : point->weights;
        double base = values[0][i];
        vertex->varyings[i] = (float)(base + weights[1] * (values[1][i] - base) + weights[2] * (values[2][i] - base));
    }
}

/* Any new vertex may become the first of a triangle, so each gets what does not vary. */
static void copy_flat_varyings(geometry_work *work, const primitive *source, shaded_vertex *vertex)
{
    const geometry_state *state = work->state;
    const float *provoking = shaded(work, source->provoking)->varyings;
    for (unsigned first = 0; first < state->varying_count; first += 64) {
        bits_foreach (i, state->fragment_shader->flat_varyings[first / 64])
            memcpy(&vertex->varyings[first + i], &provoking[first + i], sizeof(float));
    }
    if (state->primitive_id != NO_VARYING)
        memcpy(&vertex->varyings[state->primitive_id], &source->id, sizeof(source->id));
}

static shaded_vertex *copy_vertex(geometry_work *work, const primitive *source, unsigned index, unsigned number)
{
    shaded_vertex *vertex =
        memcpy(&work->polygon[number], shaded(work, source->vertices[index]), work->state->vertex_size);
    if (work->state->has_viewports) {
        corner point = original_corner(work, source, index);
        project_vertex(&work->state->viewport, &point, vertex);
    }
    copy_flat_varyings(work, source, vertex);
    return vertex;
}

static void make_vertex(geometry_work *work, const primitive *source, const corner *point, unsigned number)
{
    shaded_vertex *vertex = &work->polygon[number].vertex;
    project_vertex(&work->state->viewport, point, vertex);
    interpolate_varyings(work, source, point, vertex);
    copy_flat_varyings(work, source, vertex);
}

static float point_size_of(const geometry_work *work, uint32_t vertex)
{
    return work->state->has_point_size ? work->extras[vertex].point_size : work->state->raster.point_size;
}

static void draw_line(geometry_work *work, const primitive *source, uint32_t planes)
{
    if (!planes) {
        expand_line(work, copy_vertex(work, source, 0, 0), copy_vertex(work, source, 1, 1), 0);
        return;
    }

    corner ends[2] = {original_corner(work, source, 0), original_corner(work, source, 1)};
    bits_foreach (plane, planes & low_bits(CLIP_PLANE_COUNT)) {
        double distances[2] = {distance_to(work, source, &ends[0], plane), distance_to(work, source, &ends[1], plane)};
        if (!isfinite(distances[0] - distances[1]) || (distances[0] < 0 && distances[1] < 0))
            return;
        for (unsigned i = 0; i < 2; i++) {
            if (distances[i] < 0)
                ends[i] = cut_edge(&ends[1 - i], distances[1 - i], &ends[i], distances[i]);
        }
    }
    make_vertex(work, source, &ends[0], 0);
    make_vertex(work, source, &ends[1], 1);
    expand_line(work, &work->polygon[0].vertex, &work->polygon[1].vertex, 0);
}

/* The normal of work->polygon in the window, by Newell's method. Its z is twice the area. */
static void polygon_normal(const geometry_work *work, unsigned count, double normal[3])
{
    normal[0] = normal[1] = normal[2] = 0;
    for (unsigned i = 0; i < count; i++) {
        const shaded_vertex *from = &work->polygon[i].vertex;
        const shaded_vertex *to = &work->polygon[(i + 1) % count].vertex;
        normal[0] += (double)(from->y - to->y) * ((double)from->z + to->z);
        normal[1] += ((double)from->z - to->z) * (from->x + to->x);
        normal[2] += (double)(from->x - to->x) * (from->y + to->y);
    }
}

static void offset_polygon(geometry_work *work, unsigned count, const double normal[3])
{
    float greatest_depth = 0;
    for (unsigned i = 0; i < count; i++)
        greatest_depth = MAX(greatest_depth, fabsf(work->polygon[i].vertex.z));
    double slope = normal[2] == 0 ? 0 : MAX(fabs(normal[0]), fabs(normal[1])) * SUBPIXEL_SCALE / fabs(normal[2]);
    float offset = depth_offset_for(&work->state->offset, (float)slope, greatest_depth, 0);
    for (unsigned i = 0; i < count; i++)
        work->polygon[i].vertex.z += offset;
}

static void fill_polygon(geometry_work *work, unsigned count)
{
    uint32_t units = work->vertex_units;
    uint32_t first = add_vertices(work, count);
    for (unsigned i = 0; i < count; i++)
        memcpy(vertex_at(work, first + i * units), &work->polygon[i], work->state->vertex_size);
    for (unsigned i = 2; i < count; i++)
        queue_triangle(work, first, first + (i - 1) * units, first + i * units, 0);
}

static void rasterize_polygon(geometry_work *work, const primitive *source, const corner *corners, unsigned count)
{
    const pipe_rasterizer_desc *raster = &work->state->raster;
    double normal[3];
    polygon_normal(work, count, normal);
    pipe_face face = (normal[2] < 0) != raster->front_is_clockwise ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
    pipe_fill_mode mode = raster->fill_modes[face];
    if (raster->cull_faces & BIT(face))
        return;
    if (mode == PIPE_FILL_SOLID) {
        fill_polygon(work, count);
        return;
    }

    if (raster->offset_modes & BIT(mode))
        offset_polygon(work, count, normal);
    uint32_t flags = face == PIPE_FACE_BACK ? TRIANGLE_BACK_FACING : 0;
    for (unsigned i = 0; i < count; i++) {
        const shaded_vertex *vertex = &work->polygon[i].vertex;
        if (corners[i].starts_edge && mode == PIPE_FILL_LINES)
            expand_line(work, vertex, &work->polygon[(i + 1) % count].vertex, flags);
        for (unsigned original = 0; corners[i].starts_edge && mode == PIPE_FILL_POINTS && original < 3; original++) {
            if (corners[i].weights[original] == 1)
                expand_point(work, vertex, point_size_of(work, source->vertices[original]), flags);
        }
    }
}

static void draw_triangle(geometry_work *work, const primitive *source, uint32_t planes, uint32_t edges)
{
    corner corners[POLYGON_MAX_CORNERS];
    unsigned count = 3;
    for (unsigned i = 0; i < 3; i++) {
        corners[i] = original_corner(work, source, i);
        corners[i].starts_edge =
            (edges & BIT(i)) && (!work->state->has_edge_flags || work->extras[source->vertices[i]].edge_flag != 0);
    }
    bits_foreach (plane, planes & low_bits(CLIP_PLANE_COUNT))
        count = clip_polygon(work, source, plane, corners, count);
    if (count < 3)
        return;

    for (unsigned i = 0; i < count; i++) {
        if (planes)
            make_vertex(work, source, &corners[i], i);
        else
            copy_vertex(work, source, i, i);
    }
    rasterize_polygon(work, source, corners, count);
}

static void choose_layer(geometry_work *work, uint32_t vertex)
{
    uint32_t layer = work->extras[vertex].layer;
    if (layer >= work->state->layer_count)
        layer = 0;
    if (layer != work->layer)
        publish_set(work);
    work->layer = layer;
}

/* The vertex kernel could not know the primitive's viewport, so the side planes are tested again. */
static void choose_viewport(geometry_work *work, const primitive *source, uint32_t planes[3])
{
    uint32_t viewport = work->extras[source->provoking].viewport;
    if (viewport >= PIPE_MAX_VIEWPORTS)
        viewport = 0;
    if (viewport != work->viewport)
        publish_set(work);
    work->viewport = viewport;
    work->state = work->segment->draw[viewport].geometry;

    for (unsigned i = 0; i < 3; i++) {
        corner point = original_corner(work, source, i);
        for (clip_plane plane = CLIP_MIN_X; plane <= CLIP_MAX_Y; plane++) {
            bool is_inside = distance_to(work, source, &point, plane) >= 0;
            planes[i] = is_inside ? planes[i] & ~BIT(plane) : planes[i] | BIT(plane);
        }
    }
}

/* Whether an assembled primitive starts the stipple pattern anew (GL 4.6 compatibility, 14.5.2.2). */
static bool restarts_stipple(const geometry_work *work, primitive_shape shape, uint32_t index)
{
    if (shape.corners == 2 && shape.step == 1)
        return work->state->raw && work->state->raw->stages[STAGE_GEOMETRY].kernel &&
               (work->assembled.flags[index] & LINE_STARTS_STRIP);
    return index == 0 || primitive_number(work, shape, index) != primitive_number(work, shape, index - 1);
}

uint32_t draw_crossing_triangles(geometry_work *work, uint32_t first)
{
    const primitive_list *list = &work->assembled;
    for (; first < list->count; first++) {
        primitive source = {
            .vertices = {list->corners[0][first], list->corners[1][first], list->corners[2][first]},
            .provoking = list->corners[0][first],
        };
        uint32_t planes[3];
        for (unsigned i = 0; i < 3; i++)
            planes[i] = outside_planes(work, source.vertices[i]);
        uint32_t crossed_planes = planes[0] | planes[1] | planes[2];
        if (!crossed_planes)
            break;
        if (!(planes[0] & planes[1] & planes[2]))
            draw_triangle(work, &source, crossed_planes, ALL_EDGES);
    }
    return first;
}

void draw_primitives(geometry_work *work)
{
    const geometry_state *state = work->state;
    const primitive_list *list = &work->assembled;
    primitive_shape shape = primitive_shape_of(work->mode);
    unsigned last_corner = MIN(shape.corners, 3) - 1;
    work->stipple_position = 0;

    for (uint32_t i = 0; i < list->count; i++) {
        primitive source = {
            .vertices = {list->corners[0][i], list->corners[MIN(1, last_corner)][i], list->corners[last_corner][i]}};
        const uint32_t *vertices = source.vertices;
        uint32_t planes[3] = {outside_planes(work, vertices[0]), outside_planes(work, vertices[1]),
                              outside_planes(work, vertices[2])};
        source.provoking = vertices[shape.corners == 2 && !state->raster.provoking_first];
        if (state->has_viewports)
            choose_viewport(work, &source, planes);
        uint32_t crossed_planes = planes[0] | planes[1] | planes[2];
        if (planes[0] & planes[1] & planes[2])
            continue;

        source.id = work->segment->primitive_id + primitive_number(work, shape, i);
        if (state->has_layers)
            choose_layer(work, source.provoking);
        if (restarts_stipple(work, shape, i))
            work->stipple_position = 0;

        if (shape.corners == 1)
            expand_point(work, copy_vertex(work, &source, 0, 0), point_size_of(work, vertices[0]), 0);
        else if (shape.corners == 2)
            draw_line(work, &source, crossed_planes);
        else
            draw_triangle(work, &source, crossed_planes, list->flags[i]);
    }
}
