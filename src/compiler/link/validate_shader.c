/* Checks that a shader is in the linked form of opcode_table.py, and reaches only what its stage has. */
#include "compiler/link/validate.h"
#include "compiler/nir/nir_cooperative.h"
#include "format/format.h"

#define VERTEX BIT(STAGE_VERTEX)
#define CONTROL BIT(STAGE_TESS_CONTROL)
#define EVALUATION BIT(STAGE_TESS_EVALUATION)
#define GEOMETRY BIT(STAGE_GEOMETRY)
#define FRAGMENT BIT(STAGE_FRAGMENT)
#define COMPUTE BIT(STAGE_COMPUTE)
#define ANY_STAGE (BIT(STAGE_COUNT) - 1)

/* The stages that may have each opcode. Any may have arithmetic. */
static const uint8_t opcode_stages[NIR_OP_KERNEL_ARGUMENT] = {
    [NIR_OP_CONSTANT] = ANY_STAGE,
    [NIR_OP_DDX] = FRAGMENT,
    [NIR_OP_DDY] = FRAGMENT,
    [NIR_OP_DDX_COARSE] = FRAGMENT,
    [NIR_OP_DDY_COARSE] = FRAGMENT,
    [NIR_OP_TEX] = ANY_STAGE,
    [NIR_OP_IMAGE_LOAD] = ANY_STAGE,
    [NIR_OP_IMAGE_STORE] = ANY_STAGE,
    [NIR_OP_IMAGE_ATOMIC] = ANY_STAGE,
    [NIR_OP_IMAGE_QUERY] = ANY_STAGE,
    [NIR_OP_BALLOT] = ANY_STAGE,
    [NIR_OP_READ_FIRST_LANE] = ANY_STAGE,
    [NIR_OP_SHUFFLE] = ANY_STAGE,
    [NIR_OP_SUBGROUP_REDUCE] = ANY_STAGE,
    [NIR_OP_MATRIX_PRODUCT] = COMPUTE,
    [NIR_OP_CLOCK] = ANY_STAGE,
    [NIR_OP_IF] = ANY_STAGE,
    [NIR_OP_LOOP] = ANY_STAGE,
    [NIR_OP_YIELD] = ANY_STAGE,
    [NIR_OP_BREAK] = ANY_STAGE,
    [NIR_OP_CONTINUE] = ANY_STAGE,
    [NIR_OP_RETURN] = ANY_STAGE,
    [NIR_OP_LOAD_INPUT] = VERTEX | FRAGMENT,
    [NIR_OP_LOAD_VERTEX_INPUT] = CONTROL | EVALUATION | GEOMETRY,
    [NIR_OP_LOAD_SYSTEM_VALUE] = ANY_STAGE,
    [NIR_OP_INTERPOLATE_AT_CENTROID] = FRAGMENT,
    [NIR_OP_INTERPOLATE_AT_SAMPLE] = FRAGMENT,
    [NIR_OP_INTERPOLATE_AT_OFFSET] = FRAGMENT,
    [NIR_OP_STORE_OUTPUT] = VERTEX | EVALUATION | GEOMETRY | FRAGMENT,
    [NIR_OP_LOAD_PATCH_INPUT] = EVALUATION,
    [NIR_OP_LOAD_VERTEX_OUTPUT] = CONTROL,
    [NIR_OP_STORE_VERTEX_OUTPUT] = CONTROL,
    [NIR_OP_LOAD_PATCH_OUTPUT] = CONTROL,
    [NIR_OP_STORE_PATCH_OUTPUT] = CONTROL,
    [NIR_OP_LOAD_CONSTANT] = ANY_STAGE,
    [NIR_OP_LOAD_SCRATCH] = ANY_STAGE,
    [NIR_OP_STORE_SCRATCH] = ANY_STAGE,
    [NIR_OP_LOAD_TABLE] = ANY_STAGE,
    [NIR_OP_LOAD_STORAGE] = ANY_STAGE,
    [NIR_OP_STORE_STORAGE] = ANY_STAGE,
    [NIR_OP_LOAD_NARROW_STORAGE] = ANY_STAGE,
    [NIR_OP_STORE_NARROW_STORAGE] = ANY_STAGE,
    [NIR_OP_STORAGE_ATOMIC] = ANY_STAGE,
    [NIR_OP_STORAGE_SIZE] = ANY_STAGE,
    [NIR_OP_CONTROL_BARRIER] = CONTROL | COMPUTE,
    [NIR_OP_MEMORY_BARRIER] = ANY_STAGE,
    [NIR_OP_SUBGROUP_BARRIER] = ANY_STAGE,
    [NIR_OP_DISCARD_IF] = FRAGMENT,
    [NIR_OP_DEMOTE_IF] = FRAGMENT,
    [NIR_OP_IS_HELPER_INVOCATION] = FRAGMENT,
    [NIR_OP_EMIT_VERTEX] = GEOMETRY,
    [NIR_OP_END_PRIMITIVE] = GEOMETRY,
};

static const struct {
    uint8_t stages;
    uint8_t component_count;
    uint8_t bits;
} system_values[SYSTEM_VALUE_COUNT] = {
    [SYSTEM_VERTEX_ID] = {VERTEX, 1, 32},
    [SYSTEM_INSTANCE_ID] = {VERTEX, 1, 32},
    [SYSTEM_PRIMITIVE_ID] = {CONTROL | EVALUATION | GEOMETRY, 1, 32},
    [SYSTEM_INVOCATION_ID] = {CONTROL | GEOMETRY, 1, 32},
    [SYSTEM_FRAG_COORD] = {FRAGMENT, 4, 32},
    [SYSTEM_FRONT_FACING] = {FRAGMENT, 1, 1},
    [SYSTEM_SAMPLE_ID] = {FRAGMENT, 1, 32},
    [SYSTEM_SAMPLE_POSITION] = {FRAGMENT, 2, 32},
    [SYSTEM_SAMPLE_MASK] = {FRAGMENT, 1, 32},
    [SYSTEM_HELPER_INVOCATION] = {FRAGMENT, 1, 1},
    [SYSTEM_TARGET_COLOR] = {FRAGMENT, 4 * (FRAGMENT_RESULT_SLOT_COUNT - FRAGMENT_RESULT_DATA0), 32},
    [SYSTEM_LOCAL_INVOCATION_ID] = {COMPUTE, 3, 32},
    [SYSTEM_WORKGROUP_ID] = {COMPUTE, 3, 32},
    [SYSTEM_WORKGROUP_COUNT] = {COMPUTE, 3, 32},
    [SYSTEM_WORKGROUP_SIZE] = {COMPUTE, 3, 32},
    [SYSTEM_TESS_COORD] = {EVALUATION, 3, 32},
    [SYSTEM_PATCH_VERTICES] = {CONTROL | EVALUATION, 1, 32},
    [SYSTEM_BASE_VERTEX] = {VERTEX, 1, 32},
    [SYSTEM_BASE_INSTANCE] = {VERTEX, 1, 32},
    [SYSTEM_DRAW_ID] = {VERTEX, 1, 32},
    [SYSTEM_SUBGROUP_INVOCATION] = {ANY_STAGE, 1, 32},
    [SYSTEM_SUBGROUP_SIZE] = {ANY_STAGE, 1, 32},
    [SYSTEM_SUBGROUP_ID] = {COMPUTE, 1, 32},
};

#define MEMBER(name) BIT(NIR_TEX_MEMBER(name))
#define MEMBERS(name, count) ((uint32_t)low_bits(count) << NIR_TEX_MEMBER(name))

static bool is_size_query(nir_tex_op op)
{
    return op == NIR_TEX_QUERY_SIZE || op == NIR_TEX_QUERY_LEVELS || op == NIR_TEX_QUERY_SAMPLES;
}

static bool shape_allows(const nir_instr *instr)
{
    nir_tex_op op = instr->tex.op;
    sampler_dim dim = instr->tex.shape.dim;
    if (nir_is_image(instr))
        return instr->op == NIR_OP_IMAGE_QUERY ? op == NIR_TEX_QUERY_SIZE || op == NIR_TEX_QUERY_SAMPLES
                                               : op == NIR_TEX_FETCH;
    if (op == NIR_TEX_FETCH)
        return dim != SAMPLER_DIM_CUBE;
    if (op == NIR_TEX_GATHER)
        return dim == SAMPLER_DIM_2D || dim == SAMPLER_DIM_CUBE || dim == SAMPLER_DIM_RECT;
    return is_size_query(op) ||
           (op <= NIR_TEX_QUERY_LOD && dim != SAMPLER_DIM_BUFFER && dim != SAMPLER_DIM_MULTISAMPLE);
}

/* The members of nir_tex_args that a lookup cannot do without, and those that it may have besides. */
typedef struct tex_members {
    uint32_t needed;
    uint32_t optional;
} tex_members;

static tex_members members_of(const nir_instr *instr)
{
    nir_tex_info info = instr->tex;
    tex_members members = {.optional = MEMBER(unit_offset) | MEMBER(handle) | MEMBER(lod)};
    if (is_size_query(info.op))
        return members;

    bool counts_faces = nir_is_image(instr) && info.shape.dim == SAMPLER_DIM_CUBE;
    unsigned axes = counts_faces ? 2 : sampler_axis_count(info.shape);
    members.needed = MEMBERS(coord, axes);
    if (info.op == NIR_TEX_QUERY_LOD)
        return members;
    members.needed |= info.shape.is_array || counts_faces ? MEMBER(layer) : 0;
    members.needed |= info.shape.is_shadow ? MEMBER(comparator) : 0;
    members.needed |= info.shape.dim == SAMPLER_DIM_MULTISAMPLE ? MEMBER(sample) : 0;
    members.needed |= info.op == NIR_TEX_SAMPLE_LOD ? MEMBER(lod) : 0;
    members.needed |= info.op == NIR_TEX_SAMPLE_GRADIENT ? MEMBERS(ddx, axes) | MEMBERS(ddy, axes) : 0;
    members.needed |= instr->op == NIR_OP_IMAGE_STORE ? MEMBERS(data, NIR_MAX_COMPONENTS) : 0;
    members.optional |= instr->op == NIR_OP_IMAGE_ATOMIC ? MEMBERS(data, 2) : 0;
    members.optional |= instr->op == NIR_OP_TEX ? MEMBER(bias) | MEMBERS(offset, axes) : 0;
    return members;
}

static void validate_tex(const linked_stage *stage, const nir_instr *instr)
{
    const nir_tex_info *info = &instr->tex;
    REQUIRE_FLAGS(&info->shape.is_array, &info->shape.is_shadow);
    bool is_image = nir_is_image(instr);
    REQUIRE((is_image ? type_image(info->shape) : type_sampler(info->shape)) && shape_allows(instr));
    REQUIRE(info->gather_component < NIR_MAX_COMPONENTS && info->atomic_op <= NIR_ATOMIC_FCOMPARE_EXCHANGE);
    REQUIRE(info->format < FORMAT_COUNT);

    tex_members members = members_of(instr);
    REQUIRE(!(members.needed & ~info->present));
    REQUIRE(!(info->present & ~(members.needed | members.optional)));
    for (uint32_t i = 0; i < instr->source_count; i++) {
        bool is_data = MEMBERS(data, NIR_MAX_COMPONENTS) & BIT(nir_tex_member(instr, i));
        REQUIRE(instr->sources[i]->bits == 32 || (is_data && instr->sources[i]->bits == 16));
    }
    for (uint32_t i = 0; i < instr->result_count; i++)
        REQUIRE(instr->results[i].bits == 32 || instr->results[i].bits == 16);
    if (info->present & MEMBER(handle))
        return;

    const linked_sampler *units = is_image ? stage->images : stage->samplers;
    uint32_t count = MAX(info->unit_count, 1);
    REQUIRE(link_is_within(info->unit, count, is_image ? stage->image_count : stage->sampler_count));
    /* In SPIR-V, each lookup says for itself whether it compares. */
    for (uint32_t i = 0; i < count; i++) {
        sampler_shape shape = units[info->unit + i].shape;
        REQUIRE(shape.dim == info->shape.dim && shape.is_array == info->shape.is_array);
    }
}

static void validate_system_value(const nir_shader *shader, const nir_instr *load)
{
    REQUIRE(load->io.slot < SYSTEM_VALUE_COUNT && system_values[load->io.slot].stages & BIT(shader->stage));
    REQUIRE(load->io.component < system_values[load->io.slot].component_count);
    REQUIRE(load->results->bits == system_values[load->io.slot].bits);
}

static void validate_varying(const nir_shader *shader, const nir_instr *instr)
{
    REQUIRE((instr->result_count ? instr->results : instr->sources[0])->bits == 32);
    REQUIRE(instr->io.interpolation <= INTERPOLATE_NOPERSPECTIVE);
    REQUIRE(instr->io.interpolation_point <= INTERPOLATE_AT_SAMPLE);
    if (instr->op == NIR_OP_LOAD_INPUT && shader->stage == STAGE_VERTEX)
        REQUIRE(instr->io.slot < ATTRIBUTE_SLOT_COUNT);
    if (instr->op == NIR_OP_STORE_OUTPUT && shader->stage == STAGE_FRAGMENT)
        REQUIRE(instr->io.slot < FRAGMENT_RESULT_SLOT_COUNT);
}

static void validate_storage(const linked_stage *stage, const nir_instr *instr)
{
    const nir_value *buffer = instr->sources[0];
    if (nir_is_shared_memory(stage->shader, buffer))
        REQUIRE(instr->op != NIR_OP_STORAGE_SIZE);
    else if (nir_is_constant(buffer))
        REQUIRE(nir_constant_uint(buffer) < stage->storage_buffer_count);

    if (instr->op == NIR_OP_STORAGE_ATOMIC)
        REQUIRE(instr->immediates[0] <= NIR_ATOMIC_FCOMPARE_EXCHANGE);
    if (instr->op == NIR_OP_LOAD_NARROW_STORAGE || instr->op == NIR_OP_STORE_NARROW_STORAGE) {
        unsigned bits = (instr->result_count ? instr->results : instr->sources[2])->bits;
        REQUIRE(bits == 8 || bits == 16);
    }
}

static void validate_arithmetic(const nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    for (uint32_t i = 0; i < instr->source_count; i++) {
        nir_operand_kind kind = info->sources[i].kind;
        REQUIRE(instr->sources[i]->bits > 1 || kind == NIR_OPERAND_BOOL || kind == NIR_OPERAND_ANY);
    }
    REQUIRE(instr->results->bits > 1 || !info->result_has_own_size);
}

static void validate_product(const nir_instr *instr, const link_options *options)
{
    uint32_t rows = instr->immediates[0];
    uint32_t columns = instr->immediates[1];
    uint32_t depth = instr->immediates[2];
    uint64_t lanes = options->subgroup_size;
    REQUIRE(type_is_cooperative_side(rows) && type_is_cooperative_side(columns) && type_is_cooperative_side(depth));
    REQUIRE(instr->result_count * lanes == (uint64_t)rows * columns);
    REQUIRE(instr->source_count * lanes == (uint64_t)(rows + columns) * depth + (uint64_t)rows * columns);

    matrix_product shape = nir_product_of(instr).shape;
    REQUIRE(nir_find_matrix_tile(&options->matrix_products, shape));
    uint32_t factor_count = instr->source_count - instr->result_count;
    for (uint32_t i = 0; i < instr->source_count; i++)
        REQUIRE(instr->sources[i]->bits == (i < factor_count ? shape.factor_bits : shape.sum_bits));
    for (uint32_t i = 0; i < instr->result_count; i++)
        REQUIRE(instr->results[i].bits == shape.sum_bits);
}

static void validate_details(const linked_stage *stage, const nir_instr *instr)
{
    if (nir_op_infos[instr->op].reaches_varying)
        validate_varying(stage->shader, instr);
    if (nir_op_infos[instr->op].reaches_storage)
        validate_storage(stage, instr);
    switch (instr->op) {
    case NIR_OP_LOAD_SYSTEM_VALUE:
        validate_system_value(stage->shader, instr);
        break;
    case NIR_OP_LOAD_CONSTANT:
        REQUIRE(instr->immediates[0] <= stage->block_count && instr->results->bits > 1);
        break;
    case NIR_OP_SUBGROUP_REDUCE:
        REQUIRE(instr->immediates[1] <= NIR_SCAN_EXCLUSIVE);
        REQUIRE(!instr->immediates[2] || is_power_of_two(instr->immediates[2]));
        break;
    case NIR_OP_CLOCK:
        REQUIRE(instr->result_count == 2 && instr->results[0].bits == 32 && instr->results[1].bits == 32);
        break;
    case NIR_OP_EMIT_VERTEX:
    case NIR_OP_END_PRIMITIVE:
        REQUIRE(instr->immediates[0] < SHADER_MAX_STREAMS);
        break;
    default:
        break;
    }
}

static void validate_instr(const linked_stage *stage, const nir_instr *instr)
{
    REQUIRE_FLAGS(&instr->exact);
    REQUIRE(instr->op < ARRAY_SIZE(opcode_stages) && instr->precision <= PRECISION_HIGH);
    if (nir_op_infos[instr->op].is_alu) {
        validate_arithmetic(instr);
        return;
    }
    REQUIRE(opcode_stages[instr->op] & BIT(stage->shader->stage));
    if (nir_has_tex_info(instr))
        validate_tex(stage, instr);
    else
        validate_details(stage, instr);
}

static void validate_block(const linked_stage *stage, const nir_block *block, const link_options *options)
{
    bool is_outermost = block == stage->shader->entry->body;
    bool has_unsent_outputs = false;
    nir_foreach_instr (instr, block) {
        validate_instr(stage, instr);
        if (instr->op == NIR_OP_MATRIX_PRODUCT)
            validate_product(instr, options);
        REQUIRE(instr->op != NIR_OP_RETURN || is_outermost);
        if (instr->op == NIR_OP_STORE_OUTPUT || instr->op == NIR_OP_EMIT_VERTEX)
            has_unsent_outputs = instr->op == NIR_OP_STORE_OUTPUT;
        if (instr->op == NIR_OP_IF) {
            validate_block(stage, instr->then_block, options);
            validate_block(stage, instr->else_block, options);
        } else if (instr->op == NIR_OP_LOOP) {
            validate_block(stage, instr->body, options);
        }
    }
    /* A driver takes an output's value where the vertex or the invocation ends, so it must be visible there. */
    REQUIRE(!has_unsent_outputs || is_outermost);
}

static bool is_among(int32_t primitive, uint32_t allowed)
{
    return primitive >= 0 && primitive < PRIMITIVE_MODE_COUNT && allowed & BIT(primitive);
}

static void validate_geometry_layout(const nir_stage_layout *layout, const link_options *options)
{
    REQUIRE(is_among(layout->input_primitive, BIT(PRIMITIVE_POINTS) | BIT(PRIMITIVE_LINES) | BIT(PRIMITIVE_TRIANGLES) |
                                                  BIT(PRIMITIVE_LINES_ADJACENCY) | BIT(PRIMITIVE_TRIANGLES_ADJACENCY)));
    REQUIRE(is_among(layout->output_primitive,
                     BIT(PRIMITIVE_POINTS) | BIT(PRIMITIVE_LINE_STRIP) | BIT(PRIMITIVE_TRIANGLE_STRIP)));
    REQUIRE((uint32_t)layout->max_vertices <= options->max_geometry_output_vertices);
    REQUIRE(layout->invocations > 0 && (uint32_t)layout->invocations <= MAX(options->max_geometry_invocations, 1));
}

static void validate_evaluation_layout(const nir_stage_layout *layout)
{
    REQUIRE(is_among(layout->tess_primitive, BIT(PRIMITIVE_LINES) | BIT(PRIMITIVE_TRIANGLES) | BIT(PRIMITIVE_QUADS)));
    REQUIRE((uint32_t)layout->tess_spacing <= TESS_SPACING_FRACTIONAL_ODD && (uint32_t)layout->tess_clockwise <= 1);
}

static void validate_compute_layout(const nir_stage_layout *layout, const link_options *options)
{
    uint64_t invocations = 1;
    for (size_t axis = 0; axis < ARRAY_SIZE(layout->local_size); axis++) {
        REQUIRE(layout->local_size[axis] <= options->max_workgroup_sides[axis]);
        invocations *= layout->local_size[axis];
    }
    REQUIRE(invocations <= options->max_workgroup_invocations && !invocations == layout->has_variable_local_size);
}

static void validate_layout(const nir_shader *shader, const link_options *options)
{
    const nir_stage_layout *layout = &shader->layout;
    REQUIRE_FLAGS(&layout->origin_upper_left, &layout->pixel_center_integer, &layout->early_fragment_tests,
                  &layout->post_depth_coverage, &layout->tess_point_mode, &layout->uses_xfb,
                  &layout->has_variable_local_size);
    if (shader->stage == STAGE_TESS_CONTROL)
        REQUIRE(layout->tess_vertices > 0 && (uint32_t)layout->tess_vertices <= options->max_patch_vertices);
    else if (shader->stage == STAGE_TESS_EVALUATION)
        validate_evaluation_layout(layout);
    else if (shader->stage == STAGE_GEOMETRY)
        validate_geometry_layout(layout, options);
    else if (shader->stage == STAGE_COMPUTE)
        validate_compute_layout(layout, options);
}

void link_validate_shader(const linked_stage *stage, const link_options *options)
{
    const nir_shader *shader = stage->shader;
    REQUIRE_FLAGS(&shader->is_es, &shader->is_spirv, &shader->is_compatibility, &shader->invariant_all,
                  &shader->lacks_integers);
    REQUIRE(shader->scratch_words <= NIR_MAX_SCRATCH_WORDS && shader->shared_size <= options->max_shared_size);
    validate_layout(shader, options);

    const nir_function *entry = shader->entry;
    REQUIRE(entry && entry->body && shader->functions.next == &entry->link &&
            shader->functions.previous == &entry->link);
    REQUIRE(!entry->parameter_count && list_is_empty(&entry->locals) && list_is_empty(&shader->variables));
    validate_block(stage, entry->body, options);
}
