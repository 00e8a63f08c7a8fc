#include "drivers/vulkan/draw/polygon_shaders.h"

#include "compiler/nir/nir_builder.h"

/*
 * Component k of this varying is 0 along the edge from corner k to the next, and 1 at the opposite corner. For a hidden
 * edge it is greater by HIDDEN.
 */
#define EDGES_SLOT (VARYING_GENERIC0 - 1)
#define HIDDEN 4.0f
#define TOLERANCE 1e-4f

#define LOAD_PUSHED(b, member)                                                                                         \
    nir_load_constant(b, nir_imm_int(b, offsetof(vk_push_constants, member)), VK_PUSH_CONSTANT_BUFFER, 32)

static nir_value *has_flag(nir_builder *b, vulkan_polygon_flags flag)
{
    return nir_ine(b, nir_iand(b, LOAD_PUSHED(b, polygon_flags), nir_imm_int(b, flag)), nir_imm_int(b, 0));
}

/* A polygon is a fan. Of the edges that meet its hub, only the first triangle's first and the last one's last show. */
static void find_visible_edges(nir_builder *b, const nir_usage *usage, nir_value *triangle, nir_value *visible[3])
{
    nir_value *count = LOAD_PUSHED(b, polygon_triangles);
    nir_value *number = nir_urem(b, triangle, count);
    nir_value *from_hub[3] = {
        nir_ieq(b, number, nir_imm_int(b, 0)),
        nir_imm_bool(b, true),
        nir_ieq(b, nir_iadd(b, number, nir_imm_int(b, 1)), count),
    };
    for (unsigned edge = 0; edge < 3; edge++) {
        visible[edge] = nir_select(b, has_flag(b, VULKAN_POLYGON_HUB_FIRST), from_hub[edge], from_hub[(edge + 1) % 3]);
        if (!usage->outputs[VARYING_EDGE_FLAG])
            continue;
        nir_value *flag = nir_load_vertex_input(b, nir_imm_int(b, edge), (nir_io){.slot = VARYING_EDGE_FLAG});
        nir_value *is_hidden =
            nir_iand(b, has_flag(b, VULKAN_POLYGON_HAS_EDGE_FLAGS), nir_feq(b, flag, nir_imm_float(b, 0)));
        visible[edge] = nir_iand(b, visible[edge], nir_inot(b, is_hidden));
    }
}

/* In point mode, a corner shows if the edge that starts there does (GL 4.6 compatibility, 14.6.4). */
static void store_edges(nir_builder *b, unsigned corner, nir_value *const visible[3])
{
    nir_value *as_point = nir_select(b, visible[corner], nir_imm_float(b, 0), nir_imm_float(b, HIDDEN));
    for (unsigned edge = 0; edge < 3; edge++) {
        float distance = corner == (edge + 2) % 3;
        nir_value *as_line =
            nir_select(b, visible[edge], nir_imm_float(b, distance), nir_imm_float(b, distance + HIDDEN));
        nir_store_output(b, nir_select(b, has_flag(b, VULKAN_POLYGON_AS_POINTS), as_point, as_line),
                         (nir_io){.slot = EDGES_SLOT, .component = edge});
    }
}

nir_shader *vulkan_build_polygon_shader(arena *pool, const nir_shader *source)
{
    nir_builder builder = nir_builder_new_shader(pool, STAGE_GEOMETRY);
    nir_builder *b = &builder;
    nir_stage_layout *layout = &b->shader->layout;
    layout->input_primitive = PRIMITIVE_TRIANGLES;
    layout->output_primitive = PRIMITIVE_TRIANGLE_STRIP;
    layout->max_vertices = 3;
    layout->invocations = 1;

    const nir_usage *usage = &source->usage;
    nir_value *triangle = nir_load_system_value(b, SYSTEM_PRIMITIVE_ID, 0);
    nir_value *polygon = nir_udiv(b, triangle, LOAD_PUSHED(b, polygon_triangles));
    polygon = nir_iadd(b, polygon, LOAD_PUSHED(b, first_polygon));
    nir_value *visible[3];
    find_visible_edges(b, usage, triangle, visible);

    for (unsigned corner = 0; corner < 3; corner++) {
        bits_foreach (slot, usage->output_slots) {
            bits_foreach (component, usage->outputs[slot]) {
                nir_io io = {.slot = slot, .component = component};
                nir_store_output(b, nir_load_vertex_input(b, nir_imm_int(b, corner), io), io);
            }
        }
        nir_store_output(b, polygon, (nir_io){.slot = VARYING_PRIMITIVE_ID});
        store_edges(b, corner, visible);
        nir_emit_vertex(b, 0);
    }
    return b->shader;
}

static nir_value *is_near(nir_builder *b, nir_value *value, float target)
{
    return nir_flt(b, nir_fabs(b, nir_fsub(b, value, nir_imm_float(b, target))), nir_imm_float(b, TOLERANCE));
}

nir_shader *vulkan_build_edge_hiding_shader(arena *pool, const nir_shader *source)
{
    nir_shader *shader = nir_shader_clone(pool, source);
    nir_builder builder = nir_builder_at_start(shader, shader->entry);
    nir_builder *b = &builder;

    /* A corner lies on two edges, and clipping makes edges that lie on none. Both are drawn. */
    nir_value *on_visible = nir_imm_bool(b, false);
    nir_value *on_hidden = on_visible;
    for (unsigned edge = 0; edge < 3; edge++) {
        nir_io io = {.slot = EDGES_SLOT, .component = edge, .interpolation = INTERPOLATE_SMOOTH};
        nir_value *distance = nir_load_input(b, io);
        on_visible = nir_ior(b, on_visible, is_near(b, distance, 0));
        on_hidden = nir_ior(b, on_hidden, is_near(b, distance, HIDDEN));
    }
    nir_demote_if(b, nir_iand(b, on_hidden, nir_inot(b, on_visible)));
    return shader;
}
