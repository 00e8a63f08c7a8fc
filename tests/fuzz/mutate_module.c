/* Changes the operands and instructions of SPIR-V modules. */
#include <spirv/unified1/spirv.h>

#include "tests/fuzz/mutation.h"

#define WORD_SIZE sizeof(uint32_t)
#define HEADER_WORDS 5

static uint32_t word_at(const mutation *m, size_t offset)
{
    uint32_t word;
    memcpy(&word, &m->data[offset], WORD_SIZE);
    return word;
}

static void set_word(mutation *m, size_t offset, uint32_t word)
{
    memcpy(&m->data[offset], &word, WORD_SIZE);
}

/* A module's header counts as an instruction. */
static span choose_instruction(mutation *m)
{
    size_t word_count = m->size / WORD_SIZE;
    size_t wanted = choose_below(m, word_count);
    for (size_t first = 0;;) {
        uint32_t word = word_at(m, first * WORD_SIZE);
        size_t length = word == SpvMagicNumber ? HEADER_WORDS : MAX(word >> SpvWordCountShift, 1);
        if (wanted < first + length)
            return (span){first * WORD_SIZE, MIN(length, word_count - first) * WORD_SIZE};
        first += length;
    }
}

static size_t choose_operand(mutation *m)
{
    span instruction = choose_instruction(m);
    size_t operand_count = instruction.size / WORD_SIZE - 1;
    return instruction.start + (operand_count ? 1 + choose_below(m, operand_count) : 0) * WORD_SIZE;
}

static void copy_operand(mutation *m)
{
    set_word(m, choose_operand(m), word_at(m, choose_operand(m)));
}

static void step_operand(mutation *m)
{
    static const int32_t steps[] = {1, -1, 2, -2, 3, 4, -4, 16};
    size_t offset = choose_operand(m);
    set_word(m, offset, word_at(m, offset) + CHOOSE(m, steps));
}

static void set_last_operand(mutation *m)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 8, 16, 32, 64, 255, 1024, 65536, 1 << 28, INT32_MAX, UINT32_MAX};
    span instruction = choose_instruction(m);
    set_word(m, instruction.start + instruction.size - WORD_SIZE, CHOOSE(m, numbers));
}

/* Opcodes of one kind are neighbours. */
static void step_opcode(mutation *m)
{
    enum {
        REACH = 12
    };
    size_t offset = choose_instruction(m).start;
    set_word(m, offset, word_at(m, offset) + choose_below(m, 2 * REACH) - REACH);
}

static void copy_instruction(mutation *m)
{
    span instruction = choose_instruction(m);
    replace_span(m, (span){choose_instruction(m).start, 0}, &m->data[instruction.start], instruction.size);
}

static void delete_instruction(mutation *m)
{
    replace_span(m, choose_instruction(m), "", 0);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static void (*const changes[])(mutation *) = {copy_operand, step_operand,     step_operand,      set_last_operand,
                                                  step_opcode,  copy_instruction, delete_instruction};
    return mutate((mutation){data, size, capacity, seed}, changes, ARRAY_SIZE(changes));
}
