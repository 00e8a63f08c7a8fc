/*
 * A domain is cut into an inner part, which the inner levels alone decide, and a strip along each outer edge. Positions
 * are integers, so that an edge is exactly symmetric, and is the same on whichever side of a patch it lies.
 */
#include "drivers/cpu/tessellator.h"

#include <math.h>

#define ONE (1 << 24)
#define MAX_SIDES 4

/* Where an edge is cut, from 0 to ONE. */
typedef struct subdivision {
    unsigned segments;
    int32_t positions[TESS_MAX_LEVEL + 1];
} subdivision;

/* Points along one side of a ring, counter-clockwise, with their positions along the outer edge beside them. */
typedef struct side {
    unsigned segments;
    const int32_t *positions;
    uint16_t points[TESS_MAX_LEVEL + 1];
} side;

/* A NaN gives the least. */
static float clamp_level(float level, tess_spacing spacing)
{
    float least = spacing == TESS_SPACING_FRACTIONAL_EVEN ? 2 : 1;
    float greatest = spacing == TESS_SPACING_FRACTIONAL_ODD ? TESS_MAX_LEVEL - 1 : TESS_MAX_LEVEL;
    level = level > least ? MIN(level, greatest) : least;
    return spacing == TESS_SPACING_EQUAL ? ceilf(level) : level;
}

/* All segments are 1 / level long, but for the two short ones of a fractional level, which lie nearest the middle. */
static void subdivide(float level, tess_spacing spacing, subdivision *edge)
{
    unsigned count = (unsigned)ceilf(level);
    if (spacing != TESS_SPACING_EQUAL && count % 2 != (spacing == TESS_SPACING_FRACTIONAL_ODD))
        count++;
    double length = (double)ONE / level;
    edge->segments = count;
    for (unsigned i = 0; i <= count / 2; i++) {
        double position = i < count / 2 ? i * length : (ONE - count % 2 * length) / 2;
        edge->positions[i] = (int32_t)rint(position);
        edge->positions[count - i] = ONE - edge->positions[i];
    }
}

/* An inner level of 1 counts as a little more. With odd spacing, its short segments then have no length. */
static void subdivide_inner(float level, tess_spacing spacing, subdivision *edge)
{
    if (level == 1 && spacing == TESS_SPACING_FRACTIONAL_ODD)
        *edge = (subdivision){.segments = 3, .positions = {0, 0, ONE, ONE}};
    else
        subdivide(level == 1 ? 2 : level, spacing, edge);
}

static uint16_t add_point(tess_pattern *pattern, int32_t u, int32_t v)
{
    pattern->points[pattern->point_count][0] = (float)u / ONE;
    pattern->points[pattern->point_count][1] = (float)v / ONE;
    return pattern->point_count++;
}

/* Takes the corners counter-clockwise. */
static void add_triangle(tess_pattern *pattern, uint16_t first, uint16_t second, uint16_t third)
{
    uint16_t *corners = pattern->primitives[pattern->primitive_count++];
    corners[0] = first;
    corners[1] = pattern->request.is_clockwise ? third : second;
    corners[2] = pattern->request.is_clockwise ? second : third;
}

/* Twice the position of a segment's middle; or beyond all others, when the side has no more. */
static int32_t middle_of(const side *row, unsigned segment)
{
    return segment < row->segments ? row->positions[segment] + row->positions[segment + 1] : INT32_MAX;
}

/* Fills the strip between two parallel sides. Each segment of either gets a triangle, in the order of their middles. */
static void join_sides(tess_pattern *pattern, const side *outer, const side *inner)
{
    for (unsigned i = 0, j = 0; i < outer->segments || j < inner->segments;) {
        if (middle_of(outer, i) <= middle_of(inner, j)) {
            add_triangle(pattern, outer->points[i], outer->points[i + 1], inner->points[j]);
            i++;
        } else {
            add_triangle(pattern, inner->points[j + 1], inner->points[j], outer->points[i]);
            j++;
        }
    }
}

/* Each side ends at the first point of the next. */
static void close_ring(side *ring, unsigned side_count)
{
    for (unsigned i = 0; i < side_count; i++)
        ring[i].points[ring[i].segments] = ring[(i + 1) % side_count].points[0];
}

/* A triangle's sides are u = 0, v = 0 and w = 0. This takes the weights of a side's two ends. */
static uint16_t add_triangle_point(tess_pattern *pattern, unsigned side_index, int32_t of_start, int32_t of_end)
{
    int32_t weights[3];
    weights[side_index] = ONE - of_start - of_end;
    weights[(side_index + 1) % 3] = of_start;
    weights[(side_index + 2) % 3] = of_end;
    return add_point(pattern, weights[0], weights[1]);
}

/* Makes a side without its last point. It lies `depth` cuts in from the outer edge, whose cuts it follows. */
static void make_triangle_side(tess_pattern *pattern, unsigned side_index, const subdivision *edge, unsigned depth,
                               side *result)
{
    result->segments = edge->segments - 2 * depth;
    result->positions = edge->positions + depth;
    /* Moving in at a right angle takes equal weights from both ends. */
    int32_t inset = (edge->positions[depth] + 1) / 3;
    for (unsigned i = 0; i < result->segments; i++) {
        int32_t position = result->positions[i];
        result->points[i] = add_triangle_point(pattern, side_index, ONE - position - inset, position - inset);
    }
}

static bool is_undivided(const float *levels, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (levels[i] != 1)
            return false;
    }
    return true;
}

/* GL 4.6, 11.2.2.1. */
static void tessellate_triangle(tess_pattern *pattern)
{
    const tess_request *request = &pattern->request;
    subdivision edges[3];
    side rings[2][3];
    for (unsigned i = 0; i < 3; i++) {
        subdivide(request->outer[i], request->spacing, &edges[i]);
        make_triangle_side(pattern, i, &edges[i], 0, &rings[0][i]);
    }
    close_ring(rings[0], 3);

    side *ring = rings[0];
    subdivision inner = {.segments = 1};
    if (!is_undivided(request->outer, 3) || !is_undivided(request->inner, 1))
        subdivide_inner(request->inner[0], request->spacing, &inner);
    for (unsigned depth = 1; 2 * depth <= inner.segments; depth++) {
        const side *outside = ring;
        ring = rings[depth % 2];
        for (unsigned i = 0; i < 3; i++)
            make_triangle_side(pattern, i, &inner, depth, &ring[i]);
        if (ring[0].segments == 0)
            ring[0].points[0] = ring[1].points[0] = ring[2].points[0] = add_point(pattern, ONE / 3, ONE / 3);
        close_ring(ring, 3);
        for (unsigned i = 0; i < 3; i++)
            join_sides(pattern, &outside[i], &ring[i]);
    }
    if (ring[0].segments == 1)
        add_triangle(pattern, ring[0].points[0], ring[1].points[0], ring[2].points[0]);
}

/* A quad's sides are v = 0, u = 1, v = 1 and u = 0. Gives the place `along` one, in a rectangle of this size. */
static void place_on_side(unsigned side_index, int32_t along, const int32_t size[2], int32_t place[2])
{
    unsigned axis = side_index % 2;
    bool is_far = side_index == 1 || side_index == 2;
    place[axis] = side_index < 2 ? along : size[axis] - along;
    place[!axis] = is_far ? size[!axis] : 0;
}

static void make_quad_outline(tess_pattern *pattern, subdivision edges[MAX_SIDES], side ring[MAX_SIDES])
{
    const tess_request *request = &pattern->request;
    for (unsigned i = 0; i < MAX_SIDES; i++) {
        subdivide(request->outer[(i + 1) % MAX_SIDES], request->spacing, &edges[i]);
        ring[i].segments = edges[i].segments;
        ring[i].positions = edges[i].positions;
        for (unsigned j = 0; j < edges[i].segments; j++) {
            int32_t place[2];
            place_on_side(i, edges[i].positions[j], (int32_t[]){ONE, ONE}, place);
            ring[i].points[j] = add_point(pattern, place[0], place[1]);
        }
    }
    close_ring(ring, MAX_SIDES);
}

/* Takes the corners counter-clockwise, and cuts from the first to the third. */
static void add_rectangle(tess_pattern *pattern, uint16_t first, uint16_t second, uint16_t third, uint16_t fourth)
{
    add_triangle(pattern, first, second, third);
    add_triangle(pattern, first, third, fourth);
}

/* The grid without its outermost cells. Its points are numbered by rows, and its diagonals lead to the centre. */
static void fill_inner_rectangle(tess_pattern *pattern, const subdivision grid[2])
{
    unsigned row_length = grid[0].segments - 1;
    for (unsigned row = 1; row < grid[1].segments; row++) {
        for (unsigned column = 1; column < grid[0].segments; column++) {
            uint16_t point = add_point(pattern, grid[0].positions[column], grid[1].positions[row]);
            if (row == 1 || column == 1)
                continue;
            uint16_t below = point - row_length;
            if ((2 * column <= grid[0].segments) == (2 * row <= grid[1].segments))
                add_rectangle(pattern, below - 1, below, point, point - 1);
            else
                add_rectangle(pattern, below, point, point - 1, below - 1);
        }
    }
}

/* GL 4.6, 11.2.2.2, with the first inner level along u, as in figure 11.1. */
static void tessellate_quad(tess_pattern *pattern)
{
    const tess_request *request = &pattern->request;
    subdivision edges[MAX_SIDES];
    side outline[MAX_SIDES];
    make_quad_outline(pattern, edges, outline);
    if (is_undivided(request->outer, MAX_SIDES) && is_undivided(request->inner, 2)) {
        add_rectangle(pattern, 0, 1, 2, 3);
        return;
    }

    subdivision grid[2];
    int32_t cells[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        subdivide_inner(request->inner[axis], request->spacing, &grid[axis]);
        cells[axis] = (int32_t)grid[axis].segments - 2;
    }
    uint32_t first_inner = pattern->point_count;
    fill_inner_rectangle(pattern, grid);
    for (unsigned i = 0; i < MAX_SIDES; i++) {
        side inner = {.segments = cells[i % 2], .positions = grid[i % 2].positions + 1};
        for (int32_t j = 0; j <= cells[i % 2]; j++) {
            int32_t place[2];
            place_on_side(i, j, cells, place);
            inner.points[j] = first_inner + place[1] * (cells[0] + 1) + place[0];
        }
        join_sides(pattern, &outline[i], &inner);
    }
}

/* GL 4.6, 11.2.2.3. */
static void tessellate_isolines(tess_pattern *pattern)
{
    subdivision across;
    subdivision along;
    subdivide(pattern->request.outer[0], TESS_SPACING_EQUAL, &across);
    subdivide(pattern->request.outer[1], pattern->request.spacing, &along);
    for (unsigned line = 0; line < across.segments; line++) {
        add_point(pattern, 0, across.positions[line]);
        for (unsigned i = 1; i <= along.segments; i++) {
            uint16_t *ends = pattern->primitives[pattern->primitive_count++];
            ends[1] = add_point(pattern, along.positions[i], across.positions[line]);
            ends[0] = ends[1] - 1;
        }
    }
}

static const struct {
    unsigned outer_count;
    unsigned inner_count;
    void (*tessellate)(tess_pattern *pattern);
} domains[] = {
    [PRIMITIVE_TRIANGLES] = {3, 1, tessellate_triangle},
    [PRIMITIVE_QUADS] = {4, 2, tessellate_quad},
    [PRIMITIVE_LINES] = {2, 0, tessellate_isolines},
};

/* A patch that is discarded gets the request of the empty pattern. */
static tess_request make_request(const nir_stage_layout *layout, const float outer[4], const float inner[2])
{
    tess_request request = {
        .domain = layout->tess_primitive,
        .spacing = layout->tess_spacing,
        .is_clockwise = layout->tess_clockwise > 0,
        .point_mode = layout->tess_point_mode,
    };
    for (unsigned i = 0; i < domains[request.domain].outer_count; i++) {
        if (!(outer[i] > 0))
            return (tess_request){0};
        bool counts_lines = request.domain == PRIMITIVE_LINES && i == 0;
        request.outer[i] = clamp_level(outer[i], counts_lines ? TESS_SPACING_EQUAL : request.spacing);
    }
    for (unsigned i = 0; i < domains[request.domain].inner_count; i++)
        request.inner[i] = clamp_level(inner[i], request.spacing);
    return request;
}

void tessellate(const nir_stage_layout *layout, const float outer[4], const float inner[2], tess_pattern *pattern)
{
    tess_request request = make_request(layout, outer, inner);
    if (memcmp(&request, &pattern->request, sizeof(request)) == 0)
        return;

    pattern->request = request;
    pattern->point_count = 0;
    pattern->primitive_count = 0;
    if (request.outer[0] != 0)
        domains[request.domain].tessellate(pattern);
    if (request.point_mode) {
        pattern->primitive_count = pattern->point_count;
        for (uint32_t point = 0; point < pattern->point_count; point++)
            pattern->primitives[point][0] = point;
    }
}
