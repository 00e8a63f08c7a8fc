/* Variables (3.49.8), but for the inputs and outputs of interface.c. A global reaches NIR when it is first used. */
#include "compiler/spirv/reader.h"

static const uint16_t image_formats[] = {
    [SpvImageFormatUnknown] = FORMAT_NONE,
    [SpvImageFormatRgba32f] = FORMAT_R32G32B32A32_FLOAT,
    [SpvImageFormatRgba16f] = FORMAT_R16G16B16A16_FLOAT,
    [SpvImageFormatRg32f] = FORMAT_R32G32_FLOAT,
    [SpvImageFormatRg16f] = FORMAT_R16G16_FLOAT,
    [SpvImageFormatR11fG11fB10f] = FORMAT_R11G11B10_FLOAT,
    [SpvImageFormatR32f] = FORMAT_R32_FLOAT,
    [SpvImageFormatR16f] = FORMAT_R16_FLOAT,
    [SpvImageFormatRgba16] = FORMAT_R16G16B16A16_UNORM,
    [SpvImageFormatRgb10A2] = FORMAT_R10G10B10A2_UNORM,
    [SpvImageFormatRgba8] = FORMAT_R8G8B8A8_UNORM,
    [SpvImageFormatRg16] = FORMAT_R16G16_UNORM,
    [SpvImageFormatRg8] = FORMAT_R8G8_UNORM,
    [SpvImageFormatR16] = FORMAT_R16_UNORM,
    [SpvImageFormatR8] = FORMAT_R8_UNORM,
    [SpvImageFormatRgba16Snorm] = FORMAT_R16G16B16A16_SNORM,
    [SpvImageFormatRgba8Snorm] = FORMAT_R8G8B8A8_SNORM,
    [SpvImageFormatRg16Snorm] = FORMAT_R16G16_SNORM,
    [SpvImageFormatRg8Snorm] = FORMAT_R8G8_SNORM,
    [SpvImageFormatR16Snorm] = FORMAT_R16_SNORM,
    [SpvImageFormatR8Snorm] = FORMAT_R8_SNORM,
    [SpvImageFormatRgba32i] = FORMAT_R32G32B32A32_SINT,
    [SpvImageFormatRgba16i] = FORMAT_R16G16B16A16_SINT,
    [SpvImageFormatRgba8i] = FORMAT_R8G8B8A8_SINT,
    [SpvImageFormatRg32i] = FORMAT_R32G32_SINT,
    [SpvImageFormatRg16i] = FORMAT_R16G16_SINT,
    [SpvImageFormatRg8i] = FORMAT_R8G8_SINT,
    [SpvImageFormatR32i] = FORMAT_R32_SINT,
    [SpvImageFormatR16i] = FORMAT_R16_SINT,
    [SpvImageFormatR8i] = FORMAT_R8_SINT,
    [SpvImageFormatRgba32ui] = FORMAT_R32G32B32A32_UINT,
    [SpvImageFormatRgba16ui] = FORMAT_R16G16B16A16_UINT,
    [SpvImageFormatRgb10a2ui] = FORMAT_R10G10B10A2_UINT,
    [SpvImageFormatRgba8ui] = FORMAT_R8G8B8A8_UINT,
    [SpvImageFormatRg32ui] = FORMAT_R32G32_UINT,
    [SpvImageFormatRg16ui] = FORMAT_R16G16_UINT,
    [SpvImageFormatRg8ui] = FORMAT_R8G8_UINT,
    [SpvImageFormatR32ui] = FORMAT_R32_UINT,
    [SpvImageFormatR16ui] = FORMAT_R16_UINT,
    [SpvImageFormatR8ui] = FORMAT_R8_UINT,
};

uint8_t spirv_memory_access(const spirv_reader *r, uint32_t id, uint32_t member)
{
    static const struct {
        SpvDecoration decoration;
        memory_access access;
    } qualifiers[] = {
        {SpvDecorationCoherent, ACCESS_COHERENT},     {SpvDecorationVolatile, ACCESS_VOLATILE},
        {SpvDecorationRestrict, ACCESS_RESTRICT},     {SpvDecorationNonWritable, ACCESS_READONLY},
        {SpvDecorationNonReadable, ACCESS_WRITEONLY},
    };
    uint8_t access = 0;
    for (size_t i = 0; i < ARRAY_SIZE(qualifiers); i++)
        access |= spirv_is_decorated(r, id, member, qualifiers[i].decoration) ? qualifiers[i].access : 0;
    return access;
}

const shader_type *spirv_with_arrays_of(spirv_reader *r, const spirv_type *model, const shader_type *innermost)
{
    spirv_require(r, model->op != SpvOpTypeRuntimeArray, "only a block's last member can be a runtime array");
    if (model->op != SpvOpTypeArray)
        return innermost;
    return type_array(&r->shader->types, spirv_with_arrays_of(r, model->element, innermost), model->bare->length);
}

const shader_type *spirv_stored_type(spirv_reader *r, const spirv_type *type, SpvStorageClass storage)
{
    bool may_be_opaque = storage == SpvStorageClassUniformConstant && !type->has_runtime_array;
    spirv_require(r, spirv_is_data(type) || (may_be_opaque && spirv_has_opaque(type)),
                  "a variable's storage class does not allow its type");
    spirv_require(r,
                  storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                      !type_contains_cooperative_matrix(type->bare),
                  "a cooperative matrix must be in Function or Private storage");
    if (storage != SpvStorageClassAtomicCounter)
        return type->bare;
    spirv_require(r, type_without_arrays(type->bare) == type_scalar(TYPE_UINT), "an atomic counter must be a uint");
    return spirv_with_arrays_of(r, type, type_atomic_counter());
}

nir_variable *spirv_create_variable(spirv_reader *r, const spirv_variable *variable, nir_variable_mode mode,
                                    const shader_type *type)
{
    const char *name = spirv_entry(r, variable->id)->name;
    return nir_variable_create(r->shader, mode == NIR_MODE_LOCAL ? r->b.function : NULL, mode, type, name);
}

static nir_variable *emit_plain(spirv_reader *r, const spirv_variable *variable, nir_variable_mode mode)
{
    const shader_type *type = spirv_stored_type(r, variable->type, variable->storage);
    nir_variable *emitted = spirv_create_variable(r, variable, mode, type);
    if (variable->initializer_id) {
        spirv_require(r, mode != NIR_MODE_SHARED && type == variable->type->bare, "the variable cannot be initialised");
        emitted->initializer = spirv_lookup(r, variable->initializer_id, SPIRV_ID_CONSTANT)->constant;
    }
    return emitted;
}

static void apply_binding(spirv_reader *r, nir_variable *emitted, uint32_t id)
{
    if (spirv_decoration(r, id, SPIRV_NO_MEMBER, SpvDecorationDescriptorSet) > 0)
        spirv_fail(r, "%%%u is in a descriptor set other than 0, which only Vulkan has", id);
    emitted->binding = spirv_decoration(r, id, SPIRV_NO_MEMBER, SpvDecorationBinding);
    emitted->access = spirv_memory_access(r, id, SPIRV_NO_MEMBER);
}

static nir_variable *emit_uniform(spirv_reader *r, const spirv_variable *variable)
{
    nir_variable *uniform = emit_plain(r, variable, NIR_MODE_UNIFORM);
    apply_binding(r, uniform, variable->id);
    if (variable->storage == SpvStorageClassAtomicCounter) {
        int32_t offset = spirv_decoration(r, variable->id, SPIRV_NO_MEMBER, SpvDecorationOffset);
        uniform->offset = MAX(offset, 0);
        uniform->binding = MAX(uniform->binding, 0);
        spirv_require(r, uniform->offset % sizeof(uint32_t) == 0, "an atomic counter's offset is not a multiple of 4");
        return uniform;
    }
    uniform->location = spirv_decoration(r, variable->id, SPIRV_NO_MEMBER, SpvDecorationLocation);
    uniform->has_explicit_location = uniform->location >= 0;
    const spirv_type *image = spirv_without_arrays(variable->type);
    if (image->bare->base == TYPE_IMAGE) {
        spirv_require(r, image->format < ARRAY_SIZE(image_formats), "OpenGL has no such image format");
        uniform->image_format = image_formats[image->format];
    }
    return uniform;
}

static nir_variable *emit_block(spirv_reader *r, const spirv_variable *variable)
{
    const spirv_type *record = spirv_without_arrays(variable->type);
    bool is_buffer = variable->storage == SpvStorageClassStorageBuffer ||
                     spirv_is_decorated(r, record->id, SPIRV_NO_MEMBER, SpvDecorationBufferBlock);
    if (record->op != SpvOpTypeStruct || spirv_has_opaque(record) || (record->has_runtime_array && !is_buffer))
        spirv_fail(r, "%%%u does not have the type of a block", variable->id);
    const shader_type *layout = record->laid_out;
    if (!layout)
        spirv_fail(r, "block %%%u lacks an Offset, ArrayStride or MatrixStride, or one is misaligned", variable->id);
    const shader_type *block = type_block(&r->shader->types, layout->name, layout->fields, layout->length,
                                          is_buffer ? PACKING_STD430 : PACKING_STD140);
    nir_variable *emitted =
        spirv_create_variable(r, variable, is_buffer ? NIR_MODE_STORAGE_BLOCK : NIR_MODE_UNIFORM_BLOCK,
                              spirv_with_arrays_of(r, variable->type, block));
    apply_binding(r, emitted, variable->id);
    emitted->binding = MAX(emitted->binding, 0);
    return emitted;
}

static nir_variable *emit_global(spirv_reader *r, const spirv_variable *variable)
{
    switch (variable->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return spirv_emit_interface_variable(r, variable);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassAtomicCounter:
        return emit_uniform(r, variable);
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return emit_block(r, variable);
    case SpvStorageClassPrivate:
        return emit_plain(r, variable, NIR_MODE_GLOBAL);
    case SpvStorageClassWorkgroup:
        spirv_require(r, r->shader->stage == STAGE_COMPUTE, "only a compute shader has Workgroup variables");
        return emit_plain(r, variable, NIR_MODE_SHARED);
    default:
        spirv_fail(r, "%%%u has storage class %u, which OpenGL lacks", variable->id, variable->storage);
    }
}

nir_variable *spirv_emit_variable(spirv_reader *r, spirv_variable *variable)
{
    if (!variable->emitted) {
        spirv_spend(r, variable->type->total_members);
        variable->emitted = emit_global(r, variable);
    }
    return variable->emitted;
}

static void read_variable(spirv_reader *r)
{
    const spirv_type *pointer = r->instruction.result_type;
    spirv_variable *variable = ARENA_NEW(r->pool, spirv_variable);
    variable->id = r->instruction.result_id;
    variable->storage = spirv_read_word(r);
    spirv_require(r, pointer->op == SpvOpTypePointer && pointer->storage == variable->storage,
                  "the type is not a pointer of the variable's storage class");
    spirv_require(r, (variable->storage == SpvStorageClassFunction) == (r->function != NULL),
                  "the storage class is not allowed here");
    variable->type = pointer->element;
    if (spirv_operands_left(r)) {
        variable->initializer_id = spirv_read_word(r);
        const spirv_type *given = spirv_lookup(r, variable->initializer_id, SPIRV_ID_CONSTANT)->type;
        spirv_require(r, given->bare == variable->type->bare, "the initializer has the wrong type");
    }
    if (r->function) {
        variable->emitted = emit_plain(r, variable, NIR_MODE_LOCAL);
        array_push(r->pool, &r->locals, variable);
    } else if (spirv_is_builtin_block(r, variable->type)) {
        uint32_t count = spirv_without_arrays(variable->type)->member_count;
        spirv_spend(r, count);
        variable->builtin_members = ARENA_NEW_ARRAY(r->pool, nir_variable *, count);
    }
    spirv_define_pointer(r, spirv_whole_variable(r, variable));
}

const spirv_opcode spirv_variable_opcodes[] = {
    SPIRV_ROW(Variable, read_variable, SPIRV_DECLARES | SPIRV_IN_BLOCK),
    {0},
};
