/* A stage's inputs and outputs: their locations, their interpolation, and what transform feedback captures. */
#include "compiler/spirv/reader.h"

#define MAX_LOCATION 1024

/* Keeps `*number` unless there is such a decoration. */
static void take_number(spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind, int32_t *number)
{
    int32_t given = spirv_decoration(r, id, member, kind);
    if (given >= 0)
        *number = given;
}

static void qualify_interpolation(const spirv_reader *r, type_field *field, uint32_t id, uint32_t member)
{
    if (spirv_is_decorated(r, id, member, SpvDecorationNoPerspective))
        field->interpolation = INTERPOLATE_NOPERSPECTIVE;
    if (spirv_is_decorated(r, id, member, SpvDecorationFlat))
        field->interpolation = INTERPOLATE_FLAT;
    if (spirv_is_decorated(r, id, member, SpvDecorationCentroid))
        field->interpolation_point = INTERPOLATE_AT_CENTROID;
    if (spirv_is_decorated(r, id, member, SpvDecorationSample))
        field->interpolation_point = INTERPOLATE_AT_SAMPLE;
}

static void qualify_capture(spirv_reader *r, type_field *field, uint32_t id, uint32_t member)
{
    nir_stage_layout *layout = &r->shader->layout;
    take_number(r, id, member, SpvDecorationXfbBuffer, &field->xfb_buffer);
    spirv_require(r, field->xfb_buffer < SHADER_MAX_XFB_BUFFERS, "an XfbBuffer does not exist");
    if (field->xfb_buffer < 0)
        return;
    field->xfb_offset = spirv_decoration(r, id, member, SpvDecorationOffset);
    int32_t *stride = &layout->xfb_stride[field->xfb_buffer];
    int32_t given = spirv_decoration(r, id, member, SpvDecorationXfbStride);
    spirv_require(r, given < 0 || *stride < 0 || given == *stride, "one buffer has two values of XfbStride");
    *stride = MAX(*stride, given);
}

void spirv_qualify(spirv_reader *r, type_field *field, const spirv_variable *variable, uint32_t id, uint32_t member)
{
    qualify_interpolation(r, field, id, member);
    field->invariant |= spirv_is_decorated(r, id, member, SpvDecorationInvariant);
    field->is_patch |= spirv_is_decorated(r, id, member, SpvDecorationPatch);
    take_number(r, id, member, SpvDecorationLocation, &field->location);
    spirv_require(r, field->location < MAX_LOCATION, "a Location is too large");
    field->component = spirv_decoration(r, id, member, SpvDecorationComponent);
    spirv_require(r, field->component < NIR_MAX_COMPONENTS, "a Component does not exist");
    if (variable->storage != SpvStorageClassOutput)
        return;

    int32_t stream = field->stream;
    take_number(r, id, member, SpvDecorationStream, &stream);
    spirv_require(r, stream < SHADER_MAX_STREAMS, "a Stream does not exist");
    field->stream = r->shader->stage == STAGE_GEOMETRY ? stream : 0;
    if (r->shader->layout.uses_xfb)
        qualify_capture(r, field, id, member);
}

void spirv_apply_qualifiers(nir_variable *variable, const type_field *qualifiers)
{
    variable->interpolation = qualifiers->interpolation;
    variable->interpolation_point = qualifiers->interpolation_point;
    variable->invariant = qualifiers->invariant;
    variable->is_patch = qualifiers->is_patch;
    variable->stream = qualifiers->stream;
    variable->component = qualifiers->component;
    variable->xfb_buffer = qualifiers->xfb_buffer;
    variable->xfb_offset = qualifiers->xfb_offset;
}

bool spirv_is_per_vertex(const spirv_reader *r, const spirv_variable *variable)
{
    shader_stage stage = r->shader->stage;
    bool has_vertex_inputs = stage == STAGE_TESS_EVALUATION || stage == STAGE_GEOMETRY;
    return stage == STAGE_TESS_CONTROL || (has_vertex_inputs && variable->storage == SpvStorageClassInput);
}

/* Members take on the block's qualifiers, and one without a Location follows the one before it. */
static const shader_type *block_type(spirv_reader *r, const spirv_variable *variable, type_field *block)
{
    const spirv_type *record = spirv_without_arrays(variable->type);
    type_field *fields = ARENA_NEW_ARRAY(r->pool, type_field, record->member_count);
    int32_t location = block->location;
    bool is_patch = true;
    for (uint32_t i = 0; i < record->member_count; i++) {
        type_field *field = &fields[i];
        *field = *block;
        field->name = record->bare->fields[i].name;
        field->type = record->bare->fields[i].type;
        field->location = location;
        spirv_qualify(r, field, variable, record->id, i);
        if (field->location < 0)
            spirv_fail(r, "member %u of block %%%u has no Location", i, variable->id);
        location = field->location + (int32_t)type_slot_count(field->type);
        is_patch &= field->is_patch;
    }
    block->is_patch = is_patch;
    const shader_type *type =
        type_block(&r->shader->types, record->bare->name, fields, record->member_count, PACKING_SHARED);
    return spirv_with_arrays_of(r, variable->type, type);
}

static void check_interface_variable(spirv_reader *r, const spirv_variable *variable, const nir_variable *emitted)
{
    shader_stage stage = r->shader->stage;
    bool is_input = emitted->mode == NIR_MODE_INPUT;
    const shader_type *type = emitted->type;
    bool is_at_pipeline_end = stage == (is_input ? STAGE_VERTEX : STAGE_FRAGMENT);
    const char *fault = NULL;
    if (stage == STAGE_COMPUTE)
        fault = "is an input or output of a compute shader";
    else if (type_contains_kind(type, TYPE_KIND_BOOL) || (is_at_pipeline_end && !type_without_arrays(type)->columns))
        fault = "has a type that this stage cannot pass";
    else if (emitted->location < 0 && type_without_arrays(type)->base != TYPE_BLOCK)
        fault = "has no Location";
    else if (emitted->is_patch && stage != (is_input ? STAGE_TESS_EVALUATION : STAGE_TESS_CONTROL))
        fault = "is decorated with Patch, but does not pass between tessellation stages";
    else if (!emitted->is_patch && spirv_is_per_vertex(r, variable) && type->base != TYPE_ARRAY)
        fault = "must be an array, with an element for each vertex";
    if (fault)
        spirv_fail(r, "%%%u %s", variable->id, fault);
}

nir_variable *spirv_emit_interface_variable(spirv_reader *r, const spirv_variable *variable)
{
    const shader_type *type = spirv_stored_type(r, variable->type, variable->storage);
    type_field qualifiers = type_plain_field("", type);
    spirv_qualify(r, &qualifiers, variable, variable->id, SPIRV_NO_MEMBER);
    int32_t builtin = spirv_decoration(r, variable->id, SPIRV_NO_MEMBER, SpvDecorationBuiltIn);
    if (builtin >= 0)
        return spirv_emit_builtin(r, variable, builtin, &qualifiers);

    const spirv_type *record = spirv_without_arrays(variable->type);
    if (record->op == SpvOpTypeStruct && spirv_is_decorated(r, record->id, SPIRV_NO_MEMBER, SpvDecorationBlock))
        type = block_type(r, variable, &qualifiers);
    nir_variable_mode mode = variable->storage == SpvStorageClassInput ? NIR_MODE_INPUT : NIR_MODE_OUTPUT;
    nir_variable *emitted = spirv_create_variable(r, variable, mode, type);
    spirv_apply_qualifiers(emitted, &qualifiers);
    emitted->location = qualifiers.location;
    emitted->has_explicit_location = qualifiers.location >= 0;
    int32_t index = spirv_decoration(r, variable->id, SPIRV_NO_MEMBER, SpvDecorationIndex);
    spirv_require(r, index <= 1, "an Index is neither 0 nor 1");
    emitted->blend_index = index == 1;
    check_interface_variable(r, variable, emitted);
    return emitted;
}

/* A built-in waits for its first use, as in GLSL, unless it is captured. */
static void declare_variable(spirv_reader *r, spirv_variable *variable)
{
    bool captures = r->shader->layout.uses_xfb && variable->storage == SpvStorageClassOutput;
    const spirv_type *record = spirv_without_arrays(variable->type);
    if (variable->builtin_members) {
        for (uint32_t i = 0; captures && i < record->member_count; i++) {
            if (spirv_is_decorated(r, record->id, i, SpvDecorationOffset))
                spirv_emit_builtin_member(r, variable, i);
        }
    } else if (!spirv_is_decorated(r, variable->id, SPIRV_NO_MEMBER, SpvDecorationBuiltIn) ||
               (captures && spirv_is_decorated(r, variable->id, SPIRV_NO_MEMBER, SpvDecorationOffset))) {
        spirv_emit_variable(r, variable);
    }
}

void spirv_declare_interface(spirv_reader *r)
{
    r->instruction = r->interface;
    while (spirv_operands_left(r)) {
        const spirv_place *place = spirv_read_pointer(r);
        spirv_variable *variable = place->variable;
        if (variable->storage != SpvStorageClassInput && variable->storage != SpvStorageClassOutput)
            continue;
        spirv_spend(r, variable->type->total_members);
        declare_variable(r, variable);
        if (variable->initializer_id)
            spirv_store(r, place, spirv_value_of(r, variable->initializer_id));
    }
}
