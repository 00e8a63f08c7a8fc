/* Turns a point or a line into the two triangles that cover the same pixels (GL 4.6, 14.4 and 14.5). */
#include <math.h>
#include <stdlib.h>

#include "drivers/cpu/geometry/geometry.h"

#define HALF_PIXEL (1 << (SUBPIXEL_BITS - 1))
#define STIPPLE_BITS 16

/* Corners 0 and 1 start as copies of one vertex, and 2 and 3 of the other. The caller then moves them. */
static void add_quad(geometry_work *work, const shaded_vertex *first, const shaded_vertex *second, uint32_t flags,
                     shaded_vertex *corners[4])
{
    uint32_t units = work->vertex_units;
    uint32_t place = add_vertices(work, 4);
    for (unsigned i = 0; i < 4; i++) {
        corners[i] = vertex_at(work, place + i * units);
        for (uint32_t unit = 0; unit < units; unit++)
            memcpy((uint8_t *)corners[i] + (size_t)unit * VERTEX_UNIT,
                   (const uint8_t *)(i < 2 ? first : second) + (size_t)unit * VERTEX_UNIT, VERTEX_UNIT);
    }
    /* Nothing reads a triangle's vertices until a later one is queued, or the queue is binned. */
    if (work->queued.count + 2 > SEGMENT_MAX_TRIANGLES)
        bin_queued_triangles(work);
    queue_triangle(work, place, place + units, place + 2 * units, flags | TRIANGLE_EXPANDED);
    queue_triangle(work, place + 2 * units, place + units, place + 3 * units, flags | TRIANGLE_EXPANDED);
}

/* A NaN gives the least. */
static float clamp_size(float size)
{
    return size > 1 ? MIN(size, CPU_MAX_POINT_SIZE) : 1;
}

/* The centre of a pixel for an odd size, and a corner of one for an even size (GL 2.1, 3.3.1). */
static int32_t snap_center(int32_t center, int32_t size)
{
    int32_t shift = size % 2 ? 0 : HALF_PIXEL;
    return ((center + HALF_PIXEL + shift) & -SUBPIXEL_SCALE) - shift;
}

static void set_point_coord(const geometry_state *state, shaded_vertex *vertex, float s, float t)
{
    if (state->point_coord[0] != NO_VARYING)
        vertex->varyings[state->point_coord[0]] = s;
    if (state->point_coord[1] != NO_VARYING)
        vertex->varyings[state->point_coord[1]] = t;
}

void expand_point(geometry_work *work, const shaded_vertex *center, float size, uint32_t flags)
{
    const geometry_state *state = work->state;
    int32_t x = center->x;
    int32_t y = center->y;
    size = clamp_size(size);
    if (!state->raster.point_sprite && !state->sample_reach) {
        size = floorf(size + 0.5f);
        x = snap_center(x, (int32_t)size);
        y = snap_center(y, (int32_t)size);
    }

    int32_t radius = (int32_t)rintf(size * HALF_PIXEL);
    shaded_vertex *corners[4];
    add_quad(work, center, center, flags, corners);
    for (unsigned i = 0; i < 4; i++) {
        bool is_right = i & 1;
        bool is_top = i & 2;
        corners[i]->x = is_right ? x + radius : x - radius;
        corners[i]->y = is_top ? y + radius : y - radius;
        set_point_coord(state, corners[i], is_right, is_top != state->raster.point_coord_from_top);
    }
}

/* A line in the window, with the step from its middle to one of its sides. */
typedef struct wide_line {
    const shaded_vertex *ends[2];
    int32_t positions[2][2];
    /* Where those are, as fractions of the way from the first end to the second. */
    double fractions[2];
    int32_t half_width[2];
    /* That step's length in pixels, for a smooth line. */
    float smooth_reach;
    unsigned major_axis;
    uint32_t flags;
} wide_line;

/* Moves a copy of the line's first vertex to the fraction `t` of its length. */
static void slide_along(const geometry_work *work, const wide_line *line, double t, shaded_vertex *vertex)
{
    const shaded_vertex *from = line->ends[0];
    const shaded_vertex *to = line->ends[1];
    double inverse_w = from->inverse_w + t * (to->inverse_w - from->inverse_w);
    double perspective_t = t * to->inverse_w / inverse_w;
    vertex->z = (float)(from->z + t * (to->z - from->z));
    vertex->inverse_w = (float)inverse_w;
    for (unsigned i = 0; i < work->state->varying_count; i++) {
        const pipe_shader *shader = work->state->fragment_shader;
        double weight = shader->linear_varyings[i / 64] & BIT64(i % 64) ? t : perspective_t;
        if (!(shader->flat_varyings[i / 64] & BIT64(i % 64)))
            vertex->varyings[i] = (float)(from->varyings[i] + weight * (to->varyings[i] - from->varyings[i]));
    }
}

/* Draws the line from the fraction `range[0]` of its length to `range[1]`. */
static void draw_part(geometry_work *work, const wide_line *line, const double range[2])
{
    shaded_vertex *corners[4];
    double fractions[2];
    for (unsigned end = 0; end < 2; end++)
        fractions[end] = (1 - range[end]) * line->fractions[0] + range[end] * line->fractions[1];
    add_quad(work, line->ends[0], line->ends[fractions[1] == 1], line->flags, corners);
    for (unsigned i = 0; i < 4; i += 2) {
        if (fractions[i / 2] == 0 || fractions[i / 2] == 1)
            continue;
        slide_along(work, line, fractions[i / 2], corners[i]);
        memcpy(corners[i + 1], corners[i], work->state->vertex_size);
    }

    for (unsigned i = 0; i < 4; i++) {
        double t = range[i / 2];
        int32_t position[2];
        for (unsigned axis = 0; axis < 2; axis++) {
            int32_t along = (int32_t)rint(t * (line->positions[1][axis] - line->positions[0][axis]));
            position[axis] =
                line->positions[0][axis] + along + (i % 2 ? line->half_width[axis] : -line->half_width[axis]);
        }
        corners[i]->x = position[0];
        corners[i]->y = position[1];
        if (work->state->raster.line_smooth)
            set_point_coord(work->state, corners[i], i % 2 ? line->smooth_reach : -line->smooth_reach,
                            line->smooth_reach);
    }
}

/* The pattern advances once for each pixel along the major axis (GL 4.6 compatibility, 14.5.2.2). */
static void draw_dashes(geometry_work *work, const wide_line *line)
{
    const pipe_rasterizer_desc *raster = &work->state->raster;
    int32_t start = line->positions[0][line->major_axis];
    int32_t length = line->positions[1][line->major_axis] - start;
    /* The way to the first pixel's centre. One on the start is left out of a line that runs backwards. */
    int32_t lead = length > 0 ? -start & (SUBPIXEL_SCALE - 1) : ((start - 1) & (SUBPIXEL_SCALE - 1)) + 1;
    int32_t extent = abs(length);
    int32_t pixel_count = (extent - lead + SUBPIXEL_SCALE - (length > 0)) / SUBPIXEL_SCALE;

    int32_t dash_start = -1;
    for (int32_t pixel = 0; pixel <= pixel_count; pixel++) {
        uint32_t bit = (work->stipple_position + pixel) / raster->line_stipple_factor % STIPPLE_BITS;
        bool is_on = pixel < pixel_count && (raster->line_stipple_pattern & BIT(bit));
        if (is_on && dash_start < 0)
            dash_start = pixel;
        if (is_on || dash_start < 0)
            continue;
        double range[2] = {MAX(lead + dash_start * SUBPIXEL_SCALE - HALF_PIXEL, 0) / (double)extent,
                           MIN(lead + pixel * SUBPIXEL_SCALE - HALF_PIXEL, extent) / (double)extent};
        draw_part(work, line, range);
        dash_start = -1;
    }
    work->stipple_position += pixel_count;
}

/*
 * A line lights the pixels whose diamond it leaves (GL 4.6, 14.5.1). Along the major axis, an end that is within a
 * diamond therefore acts as if it were just before that pixel's centre.
 */
static void step_back_in_diamond(wide_line *line, unsigned end)
{
    unsigned major = line->major_axis;
    int32_t *position = line->positions[end];
    int32_t offsets[2];
    for (unsigned axis = 0; axis < 2; axis++)
        offsets[axis] = ((position[axis] + HALF_PIXEL) & (SUBPIXEL_SCALE - 1)) - HALF_PIXEL;

    int32_t run = line->positions[1][major] - line->positions[0][major];
    int32_t rise = line->positions[1][!major] - line->positions[0][!major];
    bool is_past_center = run > 0 ? offsets[major] > 0 : offsets[major] <= 0;
    if (run == 0 || !is_past_center || abs(offsets[0]) + abs(offsets[1]) >= HALF_PIXEL)
        return;
    int32_t step = -offsets[major] + (run < 0);
    position[major] += step;
    /* The attributes follow, unless that takes them far beyond the line's own, or behind the eye. */
    const shaded_vertex *from = line->ends[0];
    const shaded_vertex *to = line->ends[1];
    double fraction = end + (double)step / (major ? to->y - from->y : to->x - from->x);
    if (fraction > end - 1.0 && from->inverse_w + fraction * (to->inverse_w - from->inverse_w) > 0)
        line->fractions[end] = fraction;
    position[!major] += (int32_t)((int64_t)step * rise / run);
}

void expand_line(geometry_work *work, const shaded_vertex *from, const shaded_vertex *to, uint32_t flags)
{
    const geometry_state *state = work->state;
    int32_t dx = to->x - from->x;
    int32_t dy = to->y - from->y;
    if (dx == 0 && dy == 0)
        return;

    wide_line line = {
        .ends = {from, to},
        .positions = {{from->x, from->y}, {to->x, to->y}},
        .fractions = {0, 1},
        .major_axis = abs(dy) > abs(dx),
        .flags = flags,
    };
    float width = clamp_size(state->raster.line_width) + (state->raster.line_smooth ? 1.0f : 0.0f);
    line.smooth_reach = width / 2;
    if (state->sample_reach || state->raster.line_smooth) {
        double scale = width * HALF_PIXEL / sqrt((double)dx * dx + (double)dy * dy);
        line.half_width[0] = (int32_t)rint(-dy * scale);
        line.half_width[1] = (int32_t)rint(dx * scale);
    } else {
        line.half_width[!line.major_axis] = (int32_t)floorf(width + 0.5f) * HALF_PIXEL;
        step_back_in_diamond(&line, 0);
        step_back_in_diamond(&line, 1);
    }

    if (state->raster.line_stipple_factor)
        draw_dashes(work, &line);
    else
        draw_part(work, &line, (double[]){0, 1});
}
