/* Drivers know only clip distances and plain varyings, so the last stage before the rasteriser does the rest. */
#include "gl/state_tracker/shader_builder.h"

typedef struct vertex_lowering {
    st_builder *builder;
    const st_variant_key *key;
    /* The slot that the clip planes test, and what was last stored there. */
    varying_slot clipped_slot;
    st_vector clipped;
} vertex_lowering;

static void finish_vertex(nir_builder *b, vertex_lowering *lowering)
{
    st_builder *builder = lowering->builder;
    builder->b = b;
    for (unsigned i = 0; i < 4; i++) {
        if (!lowering->clipped.c[i])
            lowering->clipped.c[i] = nir_imm_float(b, 0);
    }
    /* GLSL 1.30, 7.1, has gl_Position stand in for gl_ClipVertex as it is. Earlier versions leave that open. */
    bool is_in_eye_space =
        lowering->clipped_slot == VARYING_CLIP_VERTEX || (!b->shader->is_es && b->shader->language_version >= 130);
    const char *planes = is_in_eye_space ? "gl_ClipPlane[]" : "eka_ProjectedClipPlane[]";
    bits_foreach (plane, lowering->key->clip_planes) {
        nir_value *distance = st_dot(b, st_load_state(builder, planes, plane), lowering->clipped);
        nir_store_output(b, distance, (nir_io){.slot = VARYING_CLIP_DISTANCE0 + plane / 4, .component = plane % 4});
    }
    if (lowering->key->passes_edge_flag) {
        nir_value *flag = nir_load_input(b, (nir_io){.slot = ATTRIBUTE_EDGE_FLAG});
        nir_store_output(b, flag, (nir_io){.slot = VARYING_EDGE_FLAG});
    }
    lowering->clipped = (st_vector){0};
}

static bool lower_output(nir_builder *b, nir_instr *instr, void *data)
{
    vertex_lowering *lowering = data;
    if (instr->op == NIR_OP_EMIT_VERTEX) {
        finish_vertex(b, lowering);
        return true;
    }
    if (instr->op != NIR_OP_STORE_OUTPUT)
        return false;

    unsigned slot = instr->io.slot;
    if (slot == lowering->clipped_slot)
        lowering->clipped.c[instr->io.component] = instr->sources[0];
    if (lowering->key->clamps_colors && slot >= VARYING_COLOR0 && slot <= VARYING_BACK_COLOR1)
        instr->sources[0] = nir_fsat(b, instr->sources[0]);
    return true;
}

void st_lower_vertex_variant(st_builder *builder, nir_shader *shader, const st_variant_key *key)
{
    /* Without gl_ClipVertex the result is undefined, yet programs count on their position being clipped. */
    bool has_clip_vertex = shader->usage.output_slots & BIT64(VARYING_CLIP_VERTEX);
    vertex_lowering lowering = {
        .builder = builder,
        .key = key,
        .clipped_slot = has_clip_vertex ? VARYING_CLIP_VERTEX : VARYING_POSITION,
    };
    nir_visit_instrs(shader, lower_output, &lowering);
    if (shader->stage != STAGE_GEOMETRY) {
        nir_builder b = nir_builder_at_end(shader, shader->entry);
        finish_vertex(&b, &lowering);
    }
    builder->b = NULL;
}
