/* Built-in variables (3.21). They get GLSL's names, and each member of a block of them becomes a variable. */
#include "compiler/spirv/reader.h"

#define VERTEX BIT(STAGE_VERTEX)
#define CONTROL BIT(STAGE_TESS_CONTROL)
#define EVALUATION BIT(STAGE_TESS_EVALUATION)
#define GEOMETRY BIT(STAGE_GEOMETRY)
#define FRAGMENT BIT(STAGE_FRAGMENT)
#define COMPUTE BIT(STAGE_COMPUTE)
#define AFTER_VERTEX (CONTROL | EVALUATION | GEOMETRY)
#define ANY_STAGE (BIT(STAGE_COUNT) - 1)

#define MAX_DISTANCES 8

enum {
    /* It is an array in a stage that sees several vertices. */
    PER_VERTEX = BIT(0),
    PER_PATCH = BIT(1),
    FLAT = BIT(2),
};

typedef struct builtin_row {
    SpvBuiltIn builtin;
    const char *name;
    nir_variable_mode mode;
    uint8_t stages;
    uint8_t location;
    /* A module may give an integer either sign. */
    type_base base;
    uint8_t components;
    uint8_t flags;
    /* Of an array. */
    uint8_t max_length;
} builtin_row;

/* clang-format off */
#define ROW(mode, builtin, name, stages, location, base, ...) \
    {SpvBuiltIn##builtin, "gl_" name, NIR_MODE_##mode, stages, location, TYPE_##base, .components = __VA_ARGS__}
#define SYSTEM(builtin, name, stages, value, ...) ROW(SYSTEM_VALUE, builtin, name, stages, SYSTEM_##value, __VA_ARGS__)
#define OF_VERTEX(builtin, slot, ...) \
    ROW(OUTPUT, builtin, #builtin, VERTEX | AFTER_VERTEX, slot, FLOAT, __VA_ARGS__, .flags = PER_VERTEX), \
    ROW(INPUT, builtin, #builtin, AFTER_VERTEX, slot, FLOAT, __VA_ARGS__, .flags = PER_VERTEX)
#define OF_PATCH(builtin, slot, length) \
    ROW(OUTPUT, builtin, #builtin, CONTROL, slot, FLOAT, 1, PER_PATCH, length), \
    ROW(INPUT, builtin, #builtin, EVALUATION, slot, FLOAT, 1, PER_PATCH, length)
#define OF_PRIMITIVE(builtin, name, writers, slot) \
    ROW(OUTPUT, builtin, name, writers, slot, INT, 1, FLAT), ROW(INPUT, builtin, name, FRAGMENT, slot, INT, 1, FLAT)
/* clang-format on */

static const builtin_row builtins[] = {
    OF_VERTEX(Position, VARYING_POSITION, 4),
    OF_VERTEX(PointSize, VARYING_POINT_SIZE, 1),
    OF_VERTEX(ClipDistance, VARYING_CLIP_DISTANCE0, 1, .max_length = MAX_DISTANCES),
    OF_VERTEX(CullDistance, VARYING_CULL_DISTANCE0, 1, .max_length = MAX_DISTANCES),
    OF_PATCH(TessLevelOuter, PATCH_TESS_LEVEL_OUTER, 4),
    OF_PATCH(TessLevelInner, PATCH_TESS_LEVEL_INNER, 2),
    OF_PRIMITIVE(PrimitiveId, "PrimitiveID", GEOMETRY, VARYING_PRIMITIVE_ID),
    OF_PRIMITIVE(Layer, "Layer", VERTEX | EVALUATION | GEOMETRY, VARYING_LAYER),
    OF_PRIMITIVE(ViewportIndex, "ViewportIndex", VERTEX | EVALUATION | GEOMETRY, VARYING_VIEWPORT),

    ROW(INPUT, ClipDistance, "ClipDistance", FRAGMENT, VARYING_CLIP_DISTANCE0, FLOAT, 1, .max_length = MAX_DISTANCES),
    ROW(INPUT, CullDistance, "CullDistance", FRAGMENT, VARYING_CULL_DISTANCE0, FLOAT, 1, .max_length = MAX_DISTANCES),
    ROW(INPUT, PointCoord, "PointCoord", FRAGMENT, VARYING_POINT_COORD, FLOAT, 2),
    ROW(OUTPUT, FragDepth, "FragDepth", FRAGMENT, FRAGMENT_RESULT_DEPTH, FLOAT, 1),
    ROW(OUTPUT, FragStencilRefEXT, "FragStencilRefARB", FRAGMENT, FRAGMENT_RESULT_STENCIL, INT, 1),
    ROW(OUTPUT, SampleMask, "SampleMask", FRAGMENT, FRAGMENT_RESULT_SAMPLE_MASK, INT, 1, .max_length = 1),

    SYSTEM(VertexId, "VertexID", VERTEX, VERTEX_ID, INT, 1),
    SYSTEM(InstanceId, "InstanceID", VERTEX, INSTANCE_ID, INT, 1),
    SYSTEM(BaseVertex, "BaseVertex", VERTEX, BASE_VERTEX, INT, 1),
    SYSTEM(BaseInstance, "BaseInstance", VERTEX, BASE_INSTANCE, INT, 1),
    SYSTEM(DrawIndex, "DrawID", VERTEX, DRAW_ID, INT, 1),
    SYSTEM(PrimitiveId, "PrimitiveID", CONTROL | EVALUATION, PRIMITIVE_ID, INT, 1),
    SYSTEM(PrimitiveId, "PrimitiveIDIn", GEOMETRY, PRIMITIVE_ID, INT, 1),
    SYSTEM(InvocationId, "InvocationID", CONTROL | GEOMETRY, INVOCATION_ID, INT, 1),
    SYSTEM(PatchVertices, "PatchVerticesIn", CONTROL | EVALUATION, PATCH_VERTICES, INT, 1),
    SYSTEM(TessCoord, "TessCoord", EVALUATION, TESS_COORD, FLOAT, 3),
    SYSTEM(FragCoord, "FragCoord", FRAGMENT, FRAG_COORD, FLOAT, 4),
    SYSTEM(FrontFacing, "FrontFacing", FRAGMENT, FRONT_FACING, BOOL, 1),
    SYSTEM(SampleId, "SampleID", FRAGMENT, SAMPLE_ID, INT, 1),
    SYSTEM(SamplePosition, "SamplePosition", FRAGMENT, SAMPLE_POSITION, FLOAT, 2),
    SYSTEM(SampleMask, "SampleMaskIn", FRAGMENT, SAMPLE_MASK, INT, 1, .max_length = 1),
    SYSTEM(HelperInvocation, "HelperInvocation", FRAGMENT, HELPER_INVOCATION, BOOL, 1),
    SYSTEM(NumWorkgroups, "NumWorkGroups", COMPUTE, WORKGROUP_COUNT, INT, 3),
    SYSTEM(WorkgroupSize, "WorkGroupSize", COMPUTE, WORKGROUP_SIZE, INT, 3),
    SYSTEM(WorkgroupId, "WorkGroupID", COMPUTE, WORKGROUP_ID, INT, 3),
    SYSTEM(LocalInvocationId, "LocalInvocationID", COMPUTE, LOCAL_INVOCATION_ID, INT, 3),
    SYSTEM(GlobalInvocationId, "GlobalInvocationID", COMPUTE, GLOBAL_INVOCATION_ID, INT, 3),
    SYSTEM(LocalInvocationIndex, "LocalInvocationIndex", COMPUTE, LOCAL_INVOCATION_INDEX, INT, 1),
    SYSTEM(SubgroupId, "SubgroupID", COMPUTE, SUBGROUP_ID, INT, 1),
    SYSTEM(NumSubgroups, "NumSubgroups", COMPUTE, SUBGROUP_COUNT, INT, 1),
    SYSTEM(SubgroupSize, "SubGroupSizeARB", ANY_STAGE, SUBGROUP_SIZE, INT, 1),
    SYSTEM(SubgroupLocalInvocationId, "SubGroupInvocationARB", ANY_STAGE, SUBGROUP_INVOCATION, INT, 1),
    SYSTEM(SubgroupEqMask, "SubGroupEqMaskARB", ANY_STAGE, SUBGROUP_EQ_MASK, INT, 4),
    SYSTEM(SubgroupGeMask, "SubGroupGeMaskARB", ANY_STAGE, SUBGROUP_GE_MASK, INT, 4),
    SYSTEM(SubgroupGtMask, "SubGroupGtMaskARB", ANY_STAGE, SUBGROUP_GT_MASK, INT, 4),
    SYSTEM(SubgroupLeMask, "SubGroupLeMaskARB", ANY_STAGE, SUBGROUP_LE_MASK, INT, 4),
    SYSTEM(SubgroupLtMask, "SubGroupLtMaskARB", ANY_STAGE, SUBGROUP_LT_MASK, INT, 4),
};

bool spirv_is_builtin_block(const spirv_reader *r, const spirv_type *type)
{
    const spirv_type *record = type->op == SpvOpTypeArray ? type->element : type;
    return record->op == SpvOpTypeStruct && spirv_is_decorated(r, record->id, 0, SpvDecorationBuiltIn);
}

static const builtin_row *find_row(spirv_reader *r, uint32_t builtin, bool is_output)
{
    shader_stage stage = r->shader->stage;
    for (const builtin_row *row = builtins; row < builtins + ARRAY_SIZE(builtins); row++) {
        if (row->builtin == builtin && row->stages & BIT(stage) && (row->mode == NIR_MODE_OUTPUT) == is_output)
            return row;
    }
    spirv_fail(r, "an OpenGL %s shader has no built-in %s %u", shader_stage_name(stage), is_output ? "output" : "input",
               builtin);
}

static bool has_type_of_row(const shader_type *type, const builtin_row *row, bool has_vertices)
{
    if (has_vertices && type->base != TYPE_ARRAY)
        return false;
    if (has_vertices)
        type = type->element;
    if (row->max_length && (type->base != TYPE_ARRAY || type->length > row->max_length))
        return false;
    if (row->max_length)
        type = type->element;
    return type == type_vector(row->base, row->components) ||
           (row->base == TYPE_INT && type == type_vector(TYPE_UINT, row->components));
}

nir_variable *spirv_emit_builtin(spirv_reader *r, const spirv_variable *variable, uint32_t builtin,
                                 const type_field *qualifiers)
{
    const builtin_row *row = find_row(r, builtin, variable->storage == SpvStorageClassOutput);
    if (!r->builtins)
        r->builtins = ARENA_NEW_ARRAY(r->pool, nir_variable *, ARRAY_SIZE(builtins));
    nir_variable *emitted = r->builtins[row - builtins];
    bool has_vertices = row->flags & PER_VERTEX && spirv_is_per_vertex(r, variable);
    if (emitted ? emitted->type != qualifiers->type : !has_type_of_row(qualifiers->type, row, has_vertices))
        spirv_fail(r, "%s cannot be a %s", row->name, qualifiers->type->name);
    if (emitted)
        return emitted;

    emitted = nir_variable_create(r->shader, NULL, row->mode, qualifiers->type, row->name);
    r->builtins[row - builtins] = emitted;
    spirv_apply_qualifiers(emitted, qualifiers);
    emitted->is_builtin = true;
    emitted->location = row->location;
    emitted->component = -1;
    emitted->is_patch = row->flags & PER_PATCH;
    if (row->flags & FLAT)
        emitted->interpolation = INTERPOLATE_FLAT;
    return emitted;
}

nir_variable *spirv_emit_builtin_member(spirv_reader *r, spirv_variable *block, uint32_t member)
{
    if (block->builtin_members[member])
        return block->builtin_members[member];
    const spirv_type *record = spirv_without_arrays(block->type);
    int32_t builtin = spirv_decoration(r, record->id, member, SpvDecorationBuiltIn);
    spirv_require(r, builtin >= 0, "a block has both built-in members and others");
    spirv_require(r, block->storage == SpvStorageClassInput || block->storage == SpvStorageClassOutput,
                  "a built-in is neither an input nor an output");
    spirv_require(r, spirv_is_data(block->type), "a block of built-ins has the wrong type");

    type_field qualifiers = type_plain_field("", spirv_with_arrays_of(r, block->type, record->members[member]->bare));
    spirv_qualify(r, &qualifiers, block, block->id, SPIRV_NO_MEMBER);
    spirv_qualify(r, &qualifiers, block, record->id, member);
    block->builtin_members[member] = spirv_emit_builtin(r, block, builtin, &qualifiers);
    return block->builtin_members[member];
}
