/* A module's words: its header, its instructions and their operands, and the table of ids. */
#include "compiler/spirv/reader.h"

#define HEADER_WORDS 5
#define OLDEST_VERSION 0x10000
#define NEWEST_VERSION 0x10600
/* 2.17 */
#define MAX_ID_BOUND 0x3fffff
#define MAX_MODULE_WORDS (1 << 26)
#define WORK_LIMIT 2000000

static const spirv_opcode *const opcode_tables[] = {
    spirv_preamble_opcodes,   spirv_decoration_opcodes,   spirv_type_opcodes,
    spirv_constant_opcodes,   spirv_variable_opcodes,     spirv_memory_opcodes,
    spirv_atomic_opcodes,     spirv_arithmetic_opcodes,   spirv_matrix_opcodes,
    spirv_composite_opcodes,  spirv_extended_opcodes,     spirv_image_opcodes,
    spirv_invocation_opcodes, spirv_subgroup_opcodes,     spirv_cooperative_matrix_opcodes,
    spirv_function_opcodes,   spirv_control_flow_opcodes,
};

void spirv_fail(spirv_reader *r, const char *format, ...)
{
    text_buffer reason = {.pool = r->pool};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&reason, format, arguments);
    va_end(arguments);
    arena_fail(text_string(&reason));
}

void spirv_require_features(spirv_reader *r, uint32_t features)
{
    spirv_require(r, !(features & r->request->missing_features), "the device does not support this");
}

void spirv_spend(spirv_reader *r, uint64_t units)
{
    spirv_require(r, units <= r->work_left, "the shader is too large, or its control flow is not structured");
    r->work_left -= units;
}

bool spirv_is_module(const void *binary, size_t size)
{
    uint32_t magic;
    if (!binary || size % sizeof(magic) || size < HEADER_WORDS * sizeof(magic))
        return false;
    memcpy(&magic, binary, sizeof(magic));
    return magic == SpvMagicNumber || __builtin_bswap32(magic) == SpvMagicNumber;
}

static void copy_words(spirv_reader *r)
{
    const spirv_request *request = r->request;
    spirv_require(r, spirv_is_module(request->binary, request->size), "this is not a SPIR-V module");
    spirv_require(r, request->size / sizeof(uint32_t) <= MAX_MODULE_WORDS, "the module is too large");
    uint32_t *words = arena_copy(r->pool, request->binary, request->size);
    r->words = words;
    r->word_count = request->size / sizeof(uint32_t);
    if (words[0] == SpvMagicNumber)
        return;
    for (uint32_t i = 0; i < r->word_count; i++)
        words[i] = __builtin_bswap32(words[i]);
}

static void index_opcodes(spirv_reader *r)
{
    r->opcodes.pool = r->pool;
    for (size_t i = 0; i < ARRAY_SIZE(opcode_tables); i++) {
        for (const spirv_opcode *row = opcode_tables[i]; row->read; row++)
            map_find_or_add(&r->opcodes, &row->opcode, sizeof(row->opcode))->value = (void *)row;
    }
}

/* 2.3 */
uint32_t spirv_open_module(spirv_reader *r)
{
    copy_words(r);
    uint32_t version = r->words[1];
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        spirv_fail(r, "SPIR-V %u.%u is not supported: 1.0 to 1.6 are", version >> 16, (uint8_t)(version >> 8));
    r->id_bound = r->words[3];
    spirv_require(r, r->id_bound <= MAX_ID_BOUND, "the module has too many ids");
    r->ids = ARENA_NEW_ARRAY(r->pool, spirv_id *, r->id_bound);
    r->decorations.pool = r->pool;
    r->work_left = WORK_LIMIT;
    index_opcodes(r);
    return HEADER_WORDS;
}

SpvOp spirv_seek(spirv_reader *r, uint32_t offset)
{
    spirv_require(r, offset < r->word_count, "the module ends too soon");
    uint32_t op = r->words[offset] & SpvOpCodeMask;
    uint32_t length = r->words[offset] >> SpvWordCountShift;
    r->instruction = (spirv_instruction){
        .op = op,
        .row = map_find(&r->opcodes, &op, sizeof(op)),
        .offset = offset,
        .next = offset + 1,
        .end = offset + length,
    };
    spirv_require(r, length && length <= r->word_count - offset, "the instruction's length is wrong");
    spirv_spend(r, 1 + length / NIR_MAX_COMPONENTS);
    return op;
}

const spirv_opcode *spirv_find_opcode(spirv_reader *r, uint32_t op, unsigned place)
{
    const spirv_opcode *row = map_find(&r->opcodes, &op, sizeof(op));
    if (!row)
        spirv_fail(r, "opcode %u is not supported here", op);
    if (!(row->flags & place))
        spirv_fail(r, "%s is not allowed here", row->name);
    if (row->stages && !(row->stages & BIT(r->request->stage)))
        spirv_fail(r, "a %s shader cannot do this", shader_stage_name(r->request->stage));
    spirv_require_features(r, row->features);
    return row;
}

void spirv_run_instruction(spirv_reader *r, unsigned place)
{
    spirv_instruction *instruction = &r->instruction;
    const spirv_opcode *row = spirv_find_opcode(r, instruction->op, place);
    r->b.exact = false;
    if (row->flags & SPIRV_HAS_RESULT) {
        instruction->result_type = spirv_read_type(r);
        instruction->result_id = spirv_read_word(r);
        r->b.exact = spirv_is_decorated(r, instruction->result_id, SPIRV_NO_MEMBER, SpvDecorationNoContraction);
    }
    row->read(r);
}

void spirv_ignore(UNUSED spirv_reader *r)
{
}

uint32_t spirv_read_word(spirv_reader *r)
{
    spirv_require(r, spirv_operands_left(r), "an operand is missing");
    return r->words[r->instruction.next++];
}

/* 2.2.1: four characters a word, lowest first. */
const char *spirv_read_string(spirv_reader *r)
{
    char *string = arena_alloc(r->pool, spirv_operands_left(r) * sizeof(uint32_t) + 1);
    for (char *next = string;;) {
        spirv_require(r, spirv_operands_left(r), "a string does not end");
        uint32_t word = spirv_read_word(r);
        for (unsigned shift = 0; shift < 32; shift += 8) {
            *next = (char)(word >> shift);
            if (!*next++)
                return string;
        }
    }
}

spirv_id *spirv_entry(spirv_reader *r, uint32_t id)
{
    if (id == 0 || id >= r->id_bound)
        spirv_fail(r, "id %u is outside the module's bound of %u", id, r->id_bound);
    if (!r->ids[id])
        r->ids[id] = ARENA_NEW(r->pool, spirv_id);
    return r->ids[id];
}

const spirv_id *spirv_lookup(spirv_reader *r, uint32_t id, spirv_id_kind kind)
{
    static const char *const kind_names[] = {
        [SPIRV_ID_TYPE] = "a type",     [SPIRV_ID_CONSTANT] = "a constant",
        [SPIRV_ID_VALUE] = "a value",   [SPIRV_ID_POINTER] = "a pointer",
        [SPIRV_ID_OPAQUE] = "an image", [SPIRV_ID_FUNCTION] = "a function",
        [SPIRV_ID_BLOCK] = "a label",   [SPIRV_ID_INSTRUCTION_SET] = "a set of instructions",
    };
    const spirv_id *entry = spirv_entry(r, id);
    if (entry->kind == SPIRV_ID_UNDEFINED)
        spirv_fail(r, "%%%u is not defined here", id);
    if (entry->kind != kind)
        spirv_fail(r, "%%%u is not %s", id, kind_names[kind]);
    if (entry->owner && entry->owner != r->function)
        spirv_fail(r, "%%%u belongs to another function", id);
    return entry;
}

spirv_id *spirv_define(spirv_reader *r, uint32_t id, spirv_id_kind kind)
{
    spirv_id *entry = spirv_entry(r, id);
    /* A block may be emitted several times. */
    if (entry->kind != SPIRV_ID_UNDEFINED && (entry->offset != r->instruction.offset || entry->kind != kind))
        spirv_fail(r, "%%%u is defined twice", id);
    entry->kind = kind;
    entry->offset = r->instruction.offset;
    entry->owner = r->function;
    return entry;
}
