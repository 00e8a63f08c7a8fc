/* Lists a segment's points, lines or triangles (GL 4.6, 10.1), with the provoking vertices of table 13.2. */
#include "drivers/cpu/geometry/geometry.h"

/* `ring` is a polygon's corners in order. The triangle starts at its corner `first`, and skips `skipped` after it. */
static ALWAYS_INLINE void put_triangle(primitive_list *list, uint32_t index, const uint32_t *ring, unsigned ring_size,
                                       unsigned first, unsigned skipped)
{
    list->corners[0][index] = ring[first];
    list->corners[1][index] = ring[(first + skipped + 1) % ring_size];
    list->corners[2][index] = ring[(first + skipped + 2) % ring_size];
}

/* Each corner has every third lane of the three vectors, and those lanes do not collide, so it takes one permutation.
 */
static ALWAYS_INLINE void load_eight_triangles(const uint32_t *vertices, i32x8 corners[3])
{
    i32x8 rows[3] = {simd_load(vertices), simd_load(vertices + SIMD_LANES),
                     simd_load(vertices + (size_t)2 * SIMD_LANES)};
    i32x8 merged[3];
#pragma GCC unroll 3
    for (unsigned corner = 0; corner < 3; corner++) {
        i32x8 two_rows =
            __builtin_shufflevector(rows[(3 - corner) % 3], rows[(4 - corner) % 3], 0, 9, 2, 3, 12, 5, 6, 15);
        merged[corner] = __builtin_shufflevector(two_rows, rows[(5 - corner) % 3], 0, 1, 10, 3, 4, 13, 6, 7);
    }
    corners[0] = __builtin_shufflevector(merged[0], merged[0], 0, 3, 6, 1, 4, 7, 2, 5);
    corners[1] = __builtin_shufflevector(merged[1], merged[1], 1, 4, 7, 2, 5, 0, 3, 6);
    corners[2] = __builtin_shufflevector(merged[2], merged[2], 2, 5, 0, 3, 6, 1, 4, 7);
}

/* `spacing` is 2 where every other vertex is there only for adjacency. */
static ALWAYS_INLINE void assemble_separate_triangles(geometry_work *work, unsigned spacing)
{
    primitive_list *list = &work->assembled;
    unsigned turn = work->state->raster.provoking_first ? 0 : 1;
    uint32_t *first = list->corners[turn];
    uint32_t *second = list->corners[turn + 1];
    uint32_t *third = list->corners[(turn + 2) % 3];
    const uint32_t *vertices = work->element_vertices;
    uint32_t count = list->count;
    uint32_t i = 0;
    for (; spacing == 1 && i + SIMD_LANES <= count; i += SIMD_LANES, vertices += (size_t)3 * SIMD_LANES) {
        i32x8 corners[3];
        load_eight_triangles(vertices, corners);
        simd_store(&first[i], corners[0]);
        simd_store(&second[i], corners[1]);
        simd_store(&third[i], corners[2]);
    }
    for (; i < count; i++, vertices += 3 * spacing) {
        first[i] = vertices[0];
        second[i] = vertices[spacing];
        third[i] = vertices[2 * spacing];
    }
}

static void assemble_strip(geometry_work *work, unsigned spacing)
{
    for (uint32_t i = 0; i < work->assembled.count; i++) {
        const uint32_t *vertices = &work->element_vertices[i * spacing];
        unsigned is_odd = (work->segment->first_primitive + i) % 2;
        put_strip_triangle(work, i, (uint32_t[]){vertices[0], vertices[spacing], vertices[2 * spacing]}, is_odd);
    }
}

static void assemble_fan(geometry_work *work, unsigned provoking_corner)
{
    for (uint32_t i = 0; i < work->assembled.count; i++) {
        uint32_t ring[3] = {work->hub_vertex, work->element_vertices[i + 1], work->element_vertices[i + 2]};
        put_triangle(&work->assembled, i, ring, 3, provoking_corner, 0);
    }
}

static void assemble_quads(geometry_work *work, bool is_strip)
{
    primitive_list *list = &work->assembled;
    unsigned last_corner = is_strip ? 2 : 3;
    unsigned provoking_corner = work->state->raster.provoking_first ? 0 : last_corner;
    for (uint32_t quad = 0; quad < list->count / 2; quad++) {
        const uint32_t *vertices = &work->element_vertices[quad * (is_strip ? 2 : 4)];
        uint32_t ring[4] = {vertices[0], vertices[1], vertices[is_strip ? 3 : 2], vertices[is_strip ? 2 : 3]};
        put_triangle(list, 2 * quad, ring, 4, provoking_corner, 0);
        put_triangle(list, 2 * quad + 1, ring, 4, provoking_corner, 1);
    }
}

static void assemble_lines(geometry_work *work, primitive_shape shape)
{
    primitive_list *list = &work->assembled;
    const draw_segment *segment = work->segment;
    unsigned adjacent = (shape.first_elements - 2) / 2;
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t *vertices = &work->element_vertices[i * shape.step + adjacent];
        bool closes_loop = shape.has_hub && segment->first_primitive + i + 1 == segment->run_length;
        list->corners[0][i] = vertices[0];
        list->corners[1][i] = closes_loop ? work->hub_vertex : vertices[1];
    }
}

/* The edges that splitting a quad or a polygon made are not drawn in line mode. */
static void mark_edges(geometry_work *work, primitive_shape shape)
{
    const draw_segment *segment = work->segment;
    for (uint32_t i = 0; i < work->assembled.count; i++) {
        uint32_t edges = ALL_EDGES;
        if (shape.corners == 4) {
            edges &= i % 2 ? ~BIT(0) : ~BIT(2);
        } else if (segment->draw->mode == PRIMITIVE_POLYGON) {
            uint32_t number = segment->first_primitive + i;
            edges = BIT(1) | (number == 0 ? BIT(0) : 0) | (number + 3 == segment->run_length ? BIT(2) : 0);
        }
        work->assembled.flags[i] = edges;
    }
}

void assemble_primitives(geometry_work *work)
{
    primitive_list *list = &work->assembled;
    primitive_mode mode = work->segment->draw->mode;
    primitive_shape shape = primitive_shape_of(mode);
    list->count = work->segment->primitive_count * (shape.corners == 4 ? 2 : 1);
    switch (mode) {
    case PRIMITIVE_POINTS:
        memcpy(list->corners[0], work->element_vertices, list->count * sizeof(uint32_t));
        return;
    case PRIMITIVE_TRIANGLES:
        assemble_separate_triangles(work, 1);
        break;
    case PRIMITIVE_TRIANGLES_ADJACENCY:
        assemble_separate_triangles(work, 2);
        break;
    case PRIMITIVE_TRIANGLE_STRIP:
    case PRIMITIVE_TRIANGLE_STRIP_ADJACENCY:
        assemble_strip(work, shape.step);
        break;
    case PRIMITIVE_TRIANGLE_FAN:
        assemble_fan(work, work->state->raster.provoking_first ? 1 : 2);
        break;
    case PRIMITIVE_POLYGON:
        assemble_fan(work, 0);
        break;
    case PRIMITIVE_QUADS:
    case PRIMITIVE_QUAD_STRIP:
        assemble_quads(work, mode == PRIMITIVE_QUAD_STRIP);
        break;
    default:
        assemble_lines(work, shape);
        return;
    }
    if (!work->state->is_plain)
        mark_edges(work, shape);
}
