#include "drivers/vulkan/spirv/module.h"

/* From 1.6 on, the size of a subgroup may vary from the one that the device reports. */
#define SPIRV_VERSION_1_5 0x00010500
#define MAX_INSTRUCTION_WORDS UINT16_MAX

static void append(spv_module *m, spv_word_array *array, spv_words words)
{
    for (uint32_t i = 0; i < words.count; i++)
        array_push(m->pool, array, words.items[i]);
}

static spv_words words_of(const spv_word_array *array)
{
    return (spv_words){array->items, array->count};
}

static spv_words string_words(spv_module *m, const char *string)
{
    size_t length = strlen(string);
    uint32_t count = length / sizeof(uint32_t) + 1;
    uint32_t *words = ARENA_NEW_ARRAY(m->pool, uint32_t, count);
    for (size_t i = 0; i < length; i++)
        words[i / sizeof(uint32_t)] |= (uint32_t)string[i] << i % sizeof(uint32_t) * 8;
    return (spv_words){words, count};
}

static void write_instruction(spv_module *m, spv_section section, SpvOp op, spv_words first, spv_words rest)
{
    uint32_t count = 1 + first.count + rest.count;
    if (count > MAX_INSTRUCTION_WORDS)
        arena_fail("a constant array is too long for SPIR-V");
    append(m, &m->sections[section], WORDS(count << SpvWordCountShift | op));
    append(m, &m->sections[section], first);
    append(m, &m->sections[section], rest);
}

/* The id of a declaration, which is 0 if it is new. The caller then sets it. */
static spv_id *find_declaration(spv_module *m, SpvOp op, spv_id type, spv_words operands)
{
    size_t size = (2 + operands.count) * sizeof(uint32_t);
    uint32_t *key = arena_alloc(m->pool, size);
    key[0] = op;
    key[1] = type;
    for (uint32_t i = 0; i < operands.count; i++)
        key[2 + i] = operands.items[i];
    map_entry *entry = map_find_or_add(&m->declared, key, size);
    if (!entry->value)
        entry->value = ARENA_NEW(m->pool, spv_id);
    return entry->value;
}

static void declare_once(spv_module *m, spv_section section, SpvOp op, spv_words operands)
{
    spv_id *is_declared = find_declaration(m, op, 0, operands);
    if (!*is_declared)
        write_instruction(m, section, op, operands, NO_WORDS);
    *is_declared = true;
}

spv_id spv_new_id(spv_module *m)
{
    return ++m->last_id;
}

void spv_capability(spv_module *m, SpvCapability capability)
{
    declare_once(m, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));
}

void spv_extension(spv_module *m, const char *name, SpvCapability capability)
{
    declare_once(m, SECTION_EXTENSIONS, SpvOpExtension, string_words(m, name));
    spv_capability(m, capability);
}

spv_id spv_distinct_type(spv_module *m, SpvOp op, spv_words operands)
{
    spv_id id = spv_new_id(m);
    write_instruction(m, SECTION_GLOBALS, op, WORDS(id), operands);
    return id;
}

spv_id spv_type(spv_module *m, SpvOp op, spv_words operands)
{
    spv_id *id = find_declaration(m, op, 0, operands);
    if (!*id)
        *id = spv_distinct_type(m, op, operands);
    return *id;
}

spv_id spv_constant(spv_module *m, SpvOp op, spv_id type, spv_words operands)
{
    spv_id *id = find_declaration(m, op, type, operands);
    if (!*id) {
        *id = spv_new_id(m);
        write_instruction(m, SECTION_GLOBALS, op, WORDS(type, *id), operands);
    }
    return *id;
}

void spv_mode(spv_module *m, SpvExecutionMode mode, spv_words operands)
{
    write_instruction(m, SECTION_MODES, SpvOpExecutionMode, WORDS(m->entry_point, mode), operands);
}

void spv_decorate(spv_module *m, spv_id target, SpvDecoration decoration, spv_words operands)
{
    write_instruction(m, SECTION_DECORATIONS, SpvOpDecorate, WORDS(target, decoration), operands);
}

void spv_decorate_member(spv_module *m, spv_id type, uint32_t member, SpvDecoration decoration, spv_words operands)
{
    write_instruction(m, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(type, member, decoration), operands);
}

spv_id spv_variable(spv_module *m, SpvStorageClass storage, spv_id type, spv_id initializer)
{
    bool is_local = storage == SpvStorageClassFunction;
    spv_id pointer = spv_type(m, SpvOpTypePointer, WORDS(storage, type));
    spv_id id = spv_new_id(m);
    write_instruction(m, is_local ? SECTION_LOCALS : SECTION_GLOBALS, SpvOpVariable, WORDS(pointer, id, storage),
                      initializer ? WORDS(initializer) : NO_WORDS);
    if (!is_local)
        append(m, &m->interface, WORDS(id));
    return id;
}

spv_id spv_compute(spv_module *m, SpvOp op, spv_id type, spv_words operands)
{
    spv_id id = spv_new_id(m);
    write_instruction(m, SECTION_CODE, op, WORDS(type, id), operands);
    return id;
}

void spv_do(spv_module *m, SpvOp op, spv_words operands)
{
    write_instruction(m, SECTION_CODE, op, operands, NO_WORDS);
}

spv_id spv_compute_glsl(spv_module *m, enum GLSLstd450 op, spv_id type, spv_words operands)
{
    spv_id id = spv_new_id(m);
    write_instruction(m, SECTION_CODE, SpvOpExtInst, WORDS(type, id, m->glsl_instructions, op), operands);
    return id;
}

void spv_module_begin(spv_module *m, arena *pool, SpvMemoryModel memory_model)
{
    *m = (spv_module){.pool = pool, .declared.pool = pool};
    m->glsl_instructions = spv_new_id(m);
    m->entry_point = spv_new_id(m);
    spv_capability(m, SpvCapabilityShader);
    if (memory_model == SpvMemoryModelVulkan) {
        spv_capability(m, SpvCapabilityVulkanMemoryModel);
        spv_capability(m, SpvCapabilityVulkanMemoryModelDeviceScope);
    }
    write_instruction(m, SECTION_ENTRY_POINT, SpvOpExtInstImport, WORDS(m->glsl_instructions),
                      string_words(m, "GLSL.std.450"));
    write_instruction(m, SECTION_ENTRY_POINT, SpvOpMemoryModel, WORDS(SpvAddressingModelLogical, memory_model),
                      NO_WORDS);

    spv_id nothing = spv_type(m, SpvOpTypeVoid, NO_WORDS);
    spv_id signature = spv_type(m, SpvOpTypeFunction, WORDS(nothing));
    write_instruction(m, SECTION_LOCALS, SpvOpFunction,
                      WORDS(nothing, m->entry_point, SpvFunctionControlMaskNone, signature), NO_WORDS);
    write_instruction(m, SECTION_LOCALS, SpvOpLabel, WORDS(spv_new_id(m)), NO_WORDS);
}

spv_words spv_module_finish(spv_module *m, SpvExecutionModel model)
{
    spv_do(m, SpvOpFunctionEnd, NO_WORDS);
    spv_word_array head = {0};
    append(m, &head, WORDS(model, m->entry_point));
    append(m, &head, string_words(m, "main"));
    write_instruction(m, SECTION_ENTRY_POINT, SpvOpEntryPoint, words_of(&head), words_of(&m->interface));

    const uint32_t generator = 0;
    const uint32_t schema = 0;
    spv_word_array whole = {0};
    append(m, &whole, WORDS(SpvMagicNumber, SPIRV_VERSION_1_5, generator, m->last_id + 1, schema));
    for (spv_section section = 0; section < SECTION_COUNT; section++)
        append(m, &whole, words_of(&m->sections[section]));
    return words_of(&whole);
}
