/* Buffers, shared memory, scratch and the table. Each is an array of words, since NIR has only offsets into them. */
#include "drivers/vulkan/spirv/emitter.h"

#define VECTOR_BYTES 16
/* A block's length only has to reach the greatest offset. Beyond the bound range, robustness2 gives zeros. */
#define CONSTANT_BUFFER_VECTORS 4096
/* A device may copy a constant array into each invocation, or index it by branches, so a longer one is a buffer. */
#define MAX_INLINE_TABLE_WORDS 128

static spv_id word_type(spv_emitter *e)
{
    return spv_vector_type(e, KIND_UINT, 1);
}

static spv_id declare_descriptor(spv_emitter *e, SpvStorageClass storage, spv_id type, unsigned set, unsigned binding)
{
    spv_id variable = spv_variable(&e->module, storage, type, 0);
    spv_decorate(&e->module, variable, SpvDecorationDescriptorSet, WORDS(set));
    spv_decorate(&e->module, variable, SpvDecorationBinding, WORDS(binding));
    return variable;
}

spv_id spv_resource_variable(spv_emitter *e, vk_binding binding, SpvStorageClass storage, spv_id type)
{
    array_foreach (resource, &e->resources) {
        if (resource->type == type && memcmp(&resource->binding, &binding, sizeof(binding)) == 0)
            return resource->variable;
    }
    spv_id variable = declare_descriptor(e, storage, type, e->key->set, e->key->first_binding + e->resources.count);
    array_push(e->module.pool, &e->resources, (spv_resource){.binding = binding, .type = type, .variable = variable});
    /* NIR does not say which memory is coherent or restricted, so all of it may be shared with others. */
    if (binding.kind == VK_BINDING_STORAGE || binding.kind == VK_BINDING_IMAGE ||
        binding.kind == VK_BINDING_IMAGE_BUFFER) {
        if (!binding.is_written)
            spv_decorate(&e->module, variable, SpvDecorationNonWritable, NO_WORDS);
        if (e->shader->usage.has_side_effects) {
            if (!spv_has_vulkan_memory_model(e))
                spv_decorate(&e->module, variable, SpvDecorationCoherent, NO_WORDS);
            spv_decorate(&e->module, variable, SpvDecorationAliased, NO_WORDS);
        }
    }
    return variable;
}

/* A block whose one member is an array. A length of 0 is as long as the buffer. */
static spv_id block_type(spv_emitter *e, spv_id element, uint32_t stride, uint32_t length)
{
    spv_module *m = &e->module;
    spv_id array = length ? spv_distinct_type(m, SpvOpTypeArray, WORDS(element, spv_uint(e, length)))
                          : spv_distinct_type(m, SpvOpTypeRuntimeArray, WORDS(element));
    spv_decorate(m, array, SpvDecorationArrayStride, WORDS(stride));
    spv_id block = spv_distinct_type(m, SpvOpTypeStruct, WORDS(array));
    spv_decorate(m, block, SpvDecorationBlock, NO_WORDS);
    spv_decorate_member(m, block, 0, SpvDecorationOffset, WORDS(0));
    return block;
}

/* The bits of a byte offset from `shift` up that are in `mask`. */
static spv_id offset_field(spv_emitter *e, const nir_value *offset, unsigned shift, uint32_t mask)
{
    if (nir_is_constant(offset))
        return spv_uint(e, nir_constant_uint(offset) >> shift & mask);
    spv_id field = spv_compute(&e->module, SpvOpShiftRightLogical, word_type(e),
                               WORDS(spv_get(e, offset, KIND_UINT), spv_uint(e, shift)));
    if (mask == UINT32_MAX)
        return field;
    return spv_compute(&e->module, SpvOpBitwiseAnd, word_type(e), WORDS(field, spv_uint(e, mask)));
}

spv_id spv_load_push_constant(spv_emitter *e, size_t offset)
{
    spv_id *variable = &e->constant_buffers[VK_PUSH_CONSTANT_BUFFER];
    if (!*variable) {
        spv_id type = block_type(e, word_type(e), WORD_BYTES, sizeof(vk_push_constants) / WORD_BYTES);
        *variable = spv_variable(&e->module, SpvStorageClassPushConstant, type, 0);
        e->code.uses_push_constants = true;
    }
    return spv_load_part(e, SpvStorageClassPushConstant, KIND_UINT,
                         WORDS(*variable, spv_uint(e, 0), spv_uint(e, offset / WORD_BYTES)));
}

static spv_id constant_buffer(spv_emitter *e, unsigned index)
{
    spv_id *variable = &e->constant_buffers[index];
    if (*variable)
        return *variable;
    spv_id type = block_type(e, spv_vector_type(e, KIND_UINT, 4), VECTOR_BYTES, CONSTANT_BUFFER_VECTORS);
    if (index == 0) {
        e->code.uses_uniforms = true;
        *variable = declare_descriptor(e, SpvStorageClassUniform, type, VK_UNIFORMS_SET, e->shader->stage);
    } else {
        vk_binding binding = {.kind = VK_BINDING_CONSTANTS, .unit = index};
        *variable = spv_resource_variable(e, binding, SpvStorageClassUniform, type);
    }
    return *variable;
}

static spv_id load_constant(spv_emitter *e, unsigned buffer, const nir_value *offset)
{
    if (buffer == VK_PUSH_CONSTANT_BUFFER)
        return spv_load_push_constant(e, nir_constant_uint(offset));
    spv_id vector = offset_field(e, offset, floor_log2(VECTOR_BYTES), UINT32_MAX);
    spv_id component = offset_field(e, offset, floor_log2(WORD_BYTES), VECTOR_BYTES / WORD_BYTES - 1);
    return spv_load_part(e, SpvStorageClassUniform, KIND_UINT,
                         WORDS(constant_buffer(e, buffer), spv_uint(e, 0), vector, component));
}

static spv_id storage_buffer(spv_emitter *e, unsigned index)
{
    spv_id *variable = &e->storage_buffers[index];
    if (!*variable) {
        vk_binding binding = {
            .kind = VK_BINDING_STORAGE,
            .unit = index,
            .is_written = e->shader->usage.written_storage_buffers & BIT(index),
        };
        spv_id type = block_type(e, word_type(e), WORD_BYTES, 0);
        *variable = spv_resource_variable(e, binding, SpvStorageClassStorageBuffer, type);
    }
    return *variable;
}

/* Robust access does not cover shared memory, so an index beyond its end reaches the last word. */
static spv_id shared_word(spv_emitter *e, spv_id index)
{
    uint32_t last = MAX(DIVIDE_ROUND_UP(e->shader->shared_size, WORD_BYTES), 1) - 1;
    if (!e->shared_memory)
        e->shared_memory =
            spv_variable(&e->module, SpvStorageClassWorkgroup, spv_array_type(e, word_type(e), last + 1), 0);
    index = spv_compute_glsl(&e->module, GLSLstd450UMin, word_type(e), WORDS(index, spv_uint(e, last)));
    return spv_part(e, SpvStorageClassWorkgroup, word_type(e), WORDS(e->shared_memory, index));
}

static spv_id storage_word(spv_emitter *e, const nir_instr *access)
{
    spv_id index = offset_field(e, access->sources[1], floor_log2(WORD_BYTES), UINT32_MAX);
    if (nir_is_shared_memory(e->shader, access->sources[0]))
        return shared_word(e, index);
    spv_id buffer = storage_buffer(e, nir_constant_uint(access->sources[0]));
    return spv_part(e, SpvStorageClassStorageBuffer, word_type(e), WORDS(buffer, spv_uint(e, 0), index));
}

static spv_id storage_size(spv_emitter *e, const nir_instr *query)
{
    spv_id buffer = storage_buffer(e, nir_constant_uint(query->sources[0]));
    spv_id words = spv_compute(&e->module, SpvOpArrayLength, word_type(e), WORDS(buffer, 0));
    return spv_compute(&e->module, SpvOpIMul, word_type(e), WORDS(words, spv_uint(e, WORD_BYTES)));
}

static spv_id index_within_run(spv_emitter *e, const nir_instr *access)
{
    uint32_t first = access->immediates[0];
    uint32_t last = access->immediates[1] - 1;
    const nir_value *index = access->sources[0];
    if (nir_is_constant(index))
        return spv_uint(e, first + MIN(nir_constant_uint(index), last));
    return spv_compute(&e->module, SpvOpIAdd, word_type(e), WORDS(spv_get_index(e, index, last), spv_uint(e, first)));
}

static spv_id scratch_word(spv_emitter *e, const nir_instr *access)
{
    if (!e->scratch) {
        spv_id type = spv_array_type(e, word_type(e), e->shader->scratch_words);
        e->scratch = spv_variable(&e->module, SpvStorageClassFunction, type, 0);
    }
    return spv_part(e, SpvStorageClassFunction, word_type(e), WORDS(e->scratch, index_within_run(e, access)));
}

static spv_id table_word_in_buffer(spv_emitter *e, const nir_instr *access)
{
    if (!e->table) {
        vk_binding binding = {.kind = VK_BINDING_TABLE};
        spv_id type = block_type(e, word_type(e), WORD_BYTES, 0);
        e->table = spv_resource_variable(e, binding, SpvStorageClassStorageBuffer, type);
        spv_decorate(&e->module, e->table, SpvDecorationNonWritable, NO_WORDS);
        e->code.table_words = e->shader->table_words;
    }
    return spv_part(e, SpvStorageClassStorageBuffer, word_type(e),
                    WORDS(e->table, spv_uint(e, 0), index_within_run(e, access)));
}

static spv_id table_word(spv_emitter *e, const nir_instr *access)
{
    spv_module *m = &e->module;
    if (e->shader->table_words > MAX_INLINE_TABLE_WORDS)
        return table_word_in_buffer(e, access);
    if (!e->table) {
        uint32_t count = e->shader->table_words;
        spv_id *words = ARENA_NEW_ARRAY(m->pool, spv_id, count);
        for (uint32_t i = 0; i < count; i++)
            words[i] = spv_uint(e, e->shader->table[i]);
        spv_id type = spv_array_type(e, word_type(e), count);
        spv_id contents = spv_constant(m, SpvOpConstantComposite, type, (spv_words){words, count});
        e->table = spv_variable(m, SpvStorageClassFunction, type, contents);
    }
    return spv_part(e, SpvStorageClassFunction, word_type(e), WORDS(e->table, index_within_run(e, access)));
}

spv_id spv_atomic(spv_emitter *e, nir_atomic_op op, spv_kind kind, spv_id pointer, const nir_value *operand,
                  const nir_value *expected)
{
    static const SpvOp opcodes[] = {
        [NIR_ATOMIC_ADD] = SpvOpAtomicIAdd,
        [NIR_ATOMIC_IMIN] = SpvOpAtomicSMin,
        [NIR_ATOMIC_UMIN] = SpvOpAtomicUMin,
        [NIR_ATOMIC_IMAX] = SpvOpAtomicSMax,
        [NIR_ATOMIC_UMAX] = SpvOpAtomicUMax,
        [NIR_ATOMIC_AND] = SpvOpAtomicAnd,
        [NIR_ATOMIC_OR] = SpvOpAtomicOr,
        [NIR_ATOMIC_XOR] = SpvOpAtomicXor,
        [NIR_ATOMIC_EXCHANGE] = SpvOpAtomicExchange,
        [NIR_ATOMIC_FADD] = SpvOpAtomicFAddEXT,
    };
    spv_id type = spv_vector_type(e, kind, 1);
    spv_id scope = spv_uint(e, SpvScopeDevice);
    spv_id relaxed = spv_uint(e, SpvMemorySemanticsMaskNone);
    spv_id value = spv_get(e, operand, kind);
    if (op != NIR_ATOMIC_COMPARE_EXCHANGE)
        return spv_compute(&e->module, opcodes[op], type, WORDS(pointer, scope, relaxed, value));
    return spv_compute(&e->module, SpvOpAtomicCompareExchange, type,
                       WORDS(pointer, scope, relaxed, relaxed, value, spv_get(e, expected, kind)));
}

static SpvMemoryAccessMask access_mask(const spv_emitter *e, const nir_instr *access)
{
    bool is_shared = access->op == NIR_OP_LOAD_STORAGE || access->op == NIR_OP_STORE_STORAGE;
    return is_shared && spv_has_vulkan_memory_model(e) ? SpvMemoryAccessNonPrivatePointerMask : SpvMemoryAccessMaskNone;
}

/*
 * NIR does not say which memory is volatile. A loop that reads one word again and again may be waiting for another
 * invocation to write it, so the device must not move that load out of the loop.
 */
static bool may_poll(const spv_emitter *e, const nir_instr *load)
{
    if (load->op != NIR_OP_LOAD_STORAGE || e->values[load->sources[1]->index].loop_depth >= e->loop_depth)
        return false;
    return nir_is_shared_memory(e->shader, load->sources[0]) || e->shader->usage.has_side_effects;
}

static spv_id load_word(spv_emitter *e, const nir_instr *load, spv_id pointer)
{
    uint32_t mask = access_mask(e, load) | (may_poll(e, load) ? SpvMemoryAccessVolatileMask : 0);
    return spv_compute(&e->module, SpvOpLoad, word_type(e), WORDS(pointer, mask));
}

static void store_word(spv_emitter *e, const nir_instr *store, spv_id pointer, const nir_value *value)
{
    spv_do(&e->module, SpvOpStore, WORDS(pointer, spv_get(e, value, KIND_UINT), access_mask(e, store)));
}

bool spv_emit_memory_access(spv_emitter *e, const nir_instr *instr)
{
    nir_value *const *sources = instr->sources;
    spv_id result;
    switch (instr->op) {
    case NIR_OP_STORE_STORAGE:
        store_word(e, instr, storage_word(e, instr), sources[2]);
        return true;
    case NIR_OP_STORE_SCRATCH:
        store_word(e, instr, scratch_word(e, instr), sources[1]);
        return true;
    case NIR_OP_LOAD_CONSTANT:
        result = load_constant(e, instr->immediates[0], sources[0]);
        break;
    case NIR_OP_LOAD_STORAGE:
        result = load_word(e, instr, storage_word(e, instr));
        break;
    case NIR_OP_LOAD_SCRATCH:
        result = load_word(e, instr, scratch_word(e, instr));
        break;
    case NIR_OP_LOAD_TABLE:
        result = load_word(e, instr, table_word(e, instr));
        break;
    case NIR_OP_STORAGE_ATOMIC:
        result = spv_atomic(e, instr->immediates[0], KIND_UINT, storage_word(e, instr), sources[2], sources[3]);
        break;
    case NIR_OP_STORAGE_SIZE:
        result = storage_size(e, instr);
        break;
    default:
        return false;
    }
    spv_set(e, instr->results, KIND_UINT, result);
    return true;
}
