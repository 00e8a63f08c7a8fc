/* Attribute and result bindings (ARB_vertex_program, 2.14.3.1 and 2.14.3.4; ARB_fragment_program, 3.11.3). */
#include <math.h>

#include "compiler/arb/compiler.h"

#define NO_SLOT UINT8_MAX
#define WINDOW_POSITION (UINT8_MAX - 1)
#define TEXCOORD_TWIN 8

typedef struct attribute_row {
    arb_path path;
    uint8_t slot;
    /* The rest are those of (0, 0, 0, 1). */
    uint8_t component_count;
    /* What it counts as. For a vertex, it is the generic attribute that may not be bound as well (table X.2.1). */
    uint8_t number;
} attribute_row;

static const attribute_row attributes[] = {
    {{"vertex.position", VERTEX_ONLY, 1}, ATTRIBUTE_POSITION, 4, 0},
    {{"vertex.weight[?]", VERTEX_ONLY, 1}, NO_SLOT, 0, 1},
    {{"vertex.normal", VERTEX_ONLY, 1}, ATTRIBUTE_NORMAL, 3, 2},
    {{"vertex.color", VERTEX_ONLY, 1}, ATTRIBUTE_COLOR0, 4, 3},
    {{"vertex.color.primary", VERTEX_ONLY, 1}, ATTRIBUTE_COLOR0, 4, 3},
    {{"vertex.color.secondary", VERTEX_ONLY, 1}, ATTRIBUTE_COLOR1, 4, 4},
    {{"vertex.fogcoord", VERTEX_ONLY, 1}, ATTRIBUTE_FOG, 1, 5},
    {{"vertex.texcoord[?]", VERTEX_ONLY, ARB_FIXED_UNITS}, ATTRIBUTE_TEXCOORD0, 4, TEXCOORD_TWIN},
    {{"vertex.attrib[]", VERTEX_ONLY, ARB_MAX_ATTRIBUTES}, ATTRIBUTE_GENERIC0, 4, 0},

    {{"fragment.position", FRAGMENT_ONLY, 1}, WINDOW_POSITION, 4, 0},
    {{"fragment.color", FRAGMENT_ONLY, 1}, VARYING_COLOR0, 4, 3},
    {{"fragment.color.primary", FRAGMENT_ONLY, 1}, VARYING_COLOR0, 4, 3},
    {{"fragment.color.secondary", FRAGMENT_ONLY, 1}, VARYING_COLOR1, 4, 4},
    {{"fragment.fogcoord", FRAGMENT_ONLY, 1}, VARYING_FOG, 1, 5},
    {{"fragment.texcoord[?]", FRAGMENT_ONLY, ARB_FIXED_UNITS}, VARYING_TEXCOORD0, 4, TEXCOORD_TWIN},
};

typedef struct result_row {
    arb_path path;
    uint8_t slot;
    uint8_t back_slot;
} result_row;

static const result_row results[] = {
    {{"result.position", VERTEX_ONLY, 1}, VARYING_POSITION, 0},
    {{"result.color.?", VERTEX_ONLY, 1}, VARYING_COLOR0, VARYING_BACK_COLOR0},
    {{"result.color.?.primary", VERTEX_ONLY, 1}, VARYING_COLOR0, VARYING_BACK_COLOR0},
    {{"result.color.?.secondary", VERTEX_ONLY, 1}, VARYING_COLOR1, VARYING_BACK_COLOR1},
    {{"result.fogcoord", VERTEX_ONLY, 1}, VARYING_FOG, 0},
    {{"result.pointsize", VERTEX_ONLY, 1}, VARYING_POINT_SIZE, 0},
    {{"result.texcoord[?]", VERTEX_ONLY, ARB_FIXED_UNITS}, VARYING_TEXCOORD0, 0},

    {{"result.color", FRAGMENT_ONLY, 1}, FRAGMENT_RESULT_COLOR, 0},
    {{"result.color[]", FRAGMENT_ONLY, ARB_FIXED_UNITS}, FRAGMENT_RESULT_DATA0, 0},
    {{"result.depth", FRAGMENT_ONLY, 1}, FRAGMENT_RESULT_DEPTH, 0},
};

static nir_value *or_default(nir_builder *b, nir_value *value, unsigned component)
{
    return value ? value : nir_imm_float(b, component == 3 ? 1.0f : 0.0f);
}

static arb_vector load_input(nir_builder *b, unsigned slot, unsigned component_count)
{
    arb_vector vector = {0};
    for (unsigned i = 0; i < 4; i++) {
        if (slot == WINDOW_POSITION)
            vector.c[i] = nir_load_system_value(b, SYSTEM_FRAG_COORD, i);
        else if (i < component_count)
            vector.c[i] = nir_load_input(b, (nir_io){.slot = slot, .component = i});
        vector.c[i] = or_default(b, vector.c[i], i);
    }
    return vector;
}

arb_vector arb_parse_attribute(arb_compiler *c)
{
    const arb_token *first = c->token;
    arb_path_match match = ARB_PARSE_PATH(c, attributes);
    const attribute_row *row = match.row;
    bool is_generic = c->stage == STAGE_VERTEX && row->slot == ATTRIBUTE_GENERIC0;
    uint32_t number = row->number + match.index;
    *(is_generic ? &c->generic_attributes : &c->conventional_attributes) |= BIT(number);
    if (c->generic_attributes & c->conventional_attributes)
        arb_fail(c, first, "vertex.attrib[%u] and the conventional attribute that it stands for are both bound",
                 number);
    c->program.counts[ARB_ATTRIBUTES] = __builtin_popcount(c->generic_attributes | c->conventional_attributes);

    arb_vector vector = load_input(&c->b, is_generic && !match.index ? ATTRIBUTE_POSITION : row->slot + match.index,
                                   row->component_count);
    /* Without ARB_vertex_blend there is one weight, which is 1. */
    if (row->slot == NO_SLOT)
        vector.c[0] = vector.c[3];
    return vector;
}

arb_register *arb_parse_result(arb_compiler *c)
{
    const arb_token *first = c->token;
    arb_path_match match = ARB_PARSE_PATH(c, results);
    const result_row *row = match.row;
    unsigned slot = (match.is_back_face ? row->back_slot : row->slot) + match.index;
    if (c->stage == STAGE_VERTEX && slot == VARYING_POSITION && c->options & OPTION_POSITION_INVARIANT)
        arb_fail(c, first, "a position-invariant program cannot bind result.position");
    if (c->stage == STAGE_FRAGMENT && row->slot == FRAGMENT_RESULT_DATA0 && !(c->options & OPTION_DRAW_BUFFERS))
        arb_fail(c, first, "numbered colours need OPTION ARB_draw_buffers");
    if (c->stage == STAGE_FRAGMENT && slot == FRAGMENT_RESULT_COLOR && c->options & OPTION_DRAW_BUFFERS)
        slot = FRAGMENT_RESULT_DATA0;
    c->outputs[slot].kind = REGISTER_OUTPUT;
    return &c->outputs[slot];
}

/* The sums are in the order that fixed function and GLSL have, so all three give equal depths. */
static void transform_position(arb_compiler *c)
{
    arb_vector position = load_input(&c->b, ATTRIBUTE_POSITION, 4);
    for (unsigned row = 0; row < 4; row++) {
        arb_vector factors = arb_load_matrix_row(c, ARB_MATRIX_MODELVIEW_PROJECTION, row);
        c->outputs[VARYING_POSITION].value.c[row] = arb_dot(&c->b, factors, position, 4);
    }
}

/* GL 2.1, 3.10 */
static nir_value *fog_factor(arb_compiler *c)
{
    nir_builder *b = &c->b;
    nir_value *distance = load_input(b, VARYING_FOG, 1).c[0];
    if (c->options & OPTION_FOG_LINEAR) {
        nir_value *to_end = nir_fsub(b, arb_load_state(c, "gl_Fog.end").c[0], distance);
        return nir_fmul(b, to_end, arb_load_state(c, "gl_Fog.scale").c[0]);
    }
    nir_value *depth = nir_fmul(b, arb_load_state(c, "gl_Fog.density").c[0], distance);
    if (c->options & OPTION_FOG_EXP2)
        depth = nir_fmul(b, depth, depth);
    return nir_fexp2(b, nir_fmul(b, depth, nir_imm_float(b, (float)-M_LOG2E)));
}

static void apply_fog(arb_compiler *c, arb_vector *color)
{
    nir_builder *b = &c->b;
    nir_value *factor = nir_fsat(b, fog_factor(c));
    arb_vector fog = arb_load_state(c, "gl_Fog.color");
    for (unsigned i = 0; i < 3; i++) {
        nir_value *difference = nir_fsub(b, nir_fsat(b, or_default(b, color->c[i], i)), fog.c[i]);
        color->c[i] = nir_fadd(b, nir_fmul(b, difference, factor), fog.c[i]);
    }
}

static void store_result(arb_compiler *c, unsigned slot, arb_vector value)
{
    nir_builder *b = &c->b;
    bool is_vertex = c->stage == STAGE_VERTEX;
    if (!is_vertex && slot == FRAGMENT_RESULT_DEPTH) {
        if (value.c[2])
            nir_store_output(b, nir_fsat(b, value.c[2]), (nir_io){.slot = slot});
        return;
    }
    if (!is_vertex && c->options & FOG_OPTIONS)
        apply_fog(c, &value);
    unsigned count = is_vertex && (slot == VARYING_FOG || slot == VARYING_POINT_SIZE) ? 1 : 4;
    for (unsigned i = 0; i < count; i++)
        nir_store_output(b, or_default(b, value.c[i], i), (nir_io){.slot = slot, .component = i});
}

void arb_store_results(arb_compiler *c)
{
    if (c->options & OPTION_POSITION_INVARIANT)
        transform_position(c);
    for (unsigned slot = 0; slot < SHADER_MAX_SLOTS; slot++) {
        arb_vector value = c->outputs[slot].value;
        if (value.c[0] || value.c[1] || value.c[2] || value.c[3])
            store_result(c, slot, value);
    }
}
