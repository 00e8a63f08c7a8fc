/*
 * Stipples and smooths lines for a device that cannot. The position, as a varying, gives the point of the line that a
 * fragment belongs to; as a flat one, it gives the provoking vertex, from which the pattern is counted.
 */
#include "drivers/vulkan/spirv/lower.h"

#define W 3
#define PATTERN_BITS 16
/* A line that starts at a pixel's centre is a whole number of pixels from the others, but for rounding. */
#define STIPPLE_SLACK (1.0f / 64)

/* In the window. */
typedef struct line_place {
    nir_value *point[2];
    /* Along the line, either way, with any length. */
    nir_value *direction[2];
} line_place;

static void load_window_position(nir_builder *b, unsigned interpolation, nir_value *position[2])
{
    nir_io io = {.slot = GIVEN_POSITION_SLOT, .component = W, .interpolation = interpolation};
    nir_value *w = nir_load_input(b, io);
    for (unsigned axis = 0; axis < 2; axis++) {
        io.component = axis;
        nir_value *in_device = nir_fdiv(b, nir_load_input(b, io), w);
        nir_value *scaled = nir_fmul(b, in_device, VK_LOAD_RASTER_CONSTANT(b, viewport_scale, axis));
        position[axis] = nir_fadd(b, scaled, VK_LOAD_RASTER_CONSTANT(b, viewport_translate, axis));
    }
}

static nir_value *squared_length(nir_builder *b, nir_value *const vector[2])
{
    nir_value *along_x = nir_fmul(b, vector[0], vector[0]);
    return nir_fadd(b, along_x, nir_fmul(b, vector[1], vector[1]));
}

/* The point moves along the line whichever way the fragment does, but one of the two steps may be 0. */
static line_place find_place(nir_builder *b)
{
    line_place place;
    load_window_position(b, INTERPOLATE_SMOOTH, place.point);
    nir_value *across[2];
    nir_value *up[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        across[axis] = nir_ddx(b, place.point[axis]);
        up[axis] = nir_ddy(b, place.point[axis]);
    }
    nir_value *across_length = squared_length(b, across);
    nir_value *is_steep = nir_flt(b, across_length, squared_length(b, up));
    for (unsigned axis = 0; axis < 2; axis++)
        place.direction[axis] = nir_select(b, is_steep, up[axis], across[axis]);
    return place;
}

/* The pattern advances once for each pixel along the major axis (GL 4.6 compatibility, 14.5.2.2). */
static void drop_gaps(nir_builder *b, const line_place *place)
{
    nir_value *start[2];
    load_window_position(b, INTERPOLATE_FLAT, start);
    nir_value *distances[2];
    nir_value *slopes[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        distances[axis] = nir_fabs(b, nir_fsub(b, place->point[axis], start[axis]));
        slopes[axis] = nir_fabs(b, place->direction[axis]);
    }
    nir_value *distance = nir_select(b, nir_flt(b, slopes[0], slopes[1]), distances[1], distances[0]);
    nir_value *pixel = nir_f2u(b, nir_fadd(b, distance, nir_imm_float(b, STIPPLE_SLACK)), 32);

    nir_value *stipple = VK_LOAD_RASTER_CONSTANT(b, line_stipple, 0);
    nir_value *step = nir_udiv(b, pixel, nir_ushr(b, stipple, nir_imm_int(b, PATTERN_BITS)));
    nir_value *shifted = nir_ushr(b, stipple, nir_iand(b, step, nir_imm_int(b, PATTERN_BITS - 1)));
    nir_value *bit = nir_iand(b, shifted, nir_imm_int(b, 1));
    nir_demote_if(b, nir_ieq(b, bit, nir_imm_int(b, 0)));
}

static nir_value *distance_from_line(nir_builder *b, const line_place *place)
{
    nir_value *products[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        nir_value *offset = nir_fsub(b, nir_load_system_value(b, SYSTEM_FRAG_COORD, axis), place->point[axis]);
        products[axis] = nir_fmul(b, offset, place->direction[!axis]);
    }
    nir_value *area = nir_fsub(b, products[0], products[1]);
    return nir_fmul(b, area, nir_frsq(b, squared_length(b, place->direction)));
}

/* See pipe_rasterizer_desc's line_smooth. */
static bool replace_line_coord(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    nir_value **coord = data;
    if (instr->op != NIR_OP_LOAD_INPUT || instr->io.slot != VARYING_POINT_COORD || instr->io.component >= 2)
        return false;
    nir_replace_instr(instr, &coord[instr->io.component]);
    return true;
}

void vk_lower_lines(nir_shader *shader, vk_lowering *lowering)
{
    const vk_fragment_key *key = &lowering->key->fragment;
    if (!key->stipples_lines && !key->smooths_lines)
        return;
    nir_builder b = nir_builder_at_start(shader, shader->entry);
    line_place place = find_place(&b);
    if (key->stipples_lines)
        drop_gaps(&b, &place);
    if (key->smooths_lines) {
        nir_value *distance = distance_from_line(&b, &place);
        nir_value *coord[] = {distance, VK_LOAD_RASTER_CONSTANT(&b, line_reach, 0)};
        nir_visit_instrs(shader, replace_line_coord, coord);
    }
}
