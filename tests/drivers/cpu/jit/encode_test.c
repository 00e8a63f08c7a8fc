/* Capstone must read back what the x86-64 encoder wrote. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <strings.h>

#include <cmocka.h>

/* Capstone has types of the same names as the encoder's functions. */
#define x86_reg capstone_x86_reg
#include <capstone/capstone.h>
#undef x86_reg

#include "drivers/cpu/jit/x86/encode.h"
#include "util/text.h"

static const char *const register_names[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                             "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};

typedef struct named_opcode {
    const char *name;
    x86_opcode opcode;
} named_opcode;

typedef struct fixture {
    arena pool;
    csh capstone;
    x86_assembler as;
    /* How much of the code was checked. */
    uint32_t checked;
    void (*body)(struct fixture *f);
} fixture;

/* The text of the next instruction. */
static const char *disassemble(fixture *f)
{
    cs_insn *instr;
    assert_int_equal(cs_disasm(f->capstone, f->as.code + f->checked, f->as.size - f->checked, f->checked, 1, &instr),
                     1);
    f->checked += instr->size;
    const char *text = arena_printf(&f->pool, "%s%s%s", instr->mnemonic, *instr->op_str ? " " : "", instr->op_str);
    cs_free(instr, 1);
    return text;
}

static void expect(fixture *f, const char *text)
{
    assert_string_equal(disassemble(f), text);
    assert_int_equal(f->checked, f->as.size);
}

static void run_body(void *data)
{
    fixture *f = data;
    x86_init(&f->as, &f->pool, 0);
    f->body(f);
}

static void with_assembler(void (*body)(fixture *f))
{
    fixture f = {.body = body};
    assert_int_equal(cs_open(CS_ARCH_X86, CS_MODE_64, &f.capstone), CS_ERR_OK);
    assert_null(arena_guard(run_body, &f));
    cs_close(&f.capstone);
    arena_release(&f.pool);
}

/* An opcode without an immediate leaves that byte unread. */
static void check_mnemonics(fixture *f)
{
#define NAMED(name, bits) {#name, X86_##name},
    static const named_opcode vex[] = {X86_VEX_OPCODES(NAMED)};
    static const named_opcode legacy[] = {X86_LEGACY_OPCODES(NAMED)};
#undef NAMED
    for (size_t i = 0; i < ARRAY_SIZE(vex) + ARRAY_SIZE(legacy); i++) {
        const named_opcode *row = i < ARRAY_SIZE(vex) ? &vex[i] : &legacy[i - ARRAY_SIZE(vex)];
        x86_operand rm = row->opcode == X86_VMOVMSKPS ? x86_reg(2) : x86_memory(RBX, RDX, 0);
        if (i < ARRAY_SIZE(vex))
            x86_vex(&f->as, row->opcode, 1, 0, rm);
        else
            x86_legacy(&f->as, row->opcode, 1, rm);
        x86_move_immediate(&f->as, RAX, 0);

        const char *text = disassemble(f);
        f->checked = f->as.size;
        /* A comparison is printed with its predicate. */
        bool is_comparison = row->opcode == X86_VCMPPS || row->opcode == X86_VCMPPD;
        size_t length = is_comparison ? strlen("vcmp") : strcspn(row->name, "_");
        bool is_whole_word = is_comparison || text[length] == ' ';
        bool has_right_width = (strstr(text, "ymm") != NULL) == (row->name[0] == 'V' && !strstr(row->name, "_X"));
        if (strncasecmp(text, row->name, length) != 0 || !is_whole_word || !has_right_width)
            fail_msg("%s is encoded as %s", row->name, text);
    }
}

static void every_opcode_has_its_mnemonic(UNUSED void **state)
{
    with_assembler(check_mnemonics);
}

static void check_vector_registers(fixture *f)
{
    for (unsigned i = 0; i < 16 * 16 * 16; i++) {
        unsigned to = i % 16;
        unsigned left = i / 16 % 16;
        unsigned right = i / 256;
        x86_vex(&f->as, X86_VADDPS, to, left, x86_reg(right));
        expect(f, arena_printf(&f->pool, "vaddps ymm%u, ymm%u, ymm%u", to, left, right));
        x86_vex_immediate(&f->as, X86_VBLENDVPS, to, left, x86_reg(right), (15 - to) << 4);
        expect(f, arena_printf(&f->pool, "vblendvps ymm%u, ymm%u, ymm%u, ymm%u", to, left, right, 15 - to));
    }
}

static void every_vector_register_works_in_every_field(UNUSED void **state)
{
    with_assembler(check_vector_registers);
}

static const char *describe_address(fixture *f, x86_operand memory)
{
    text_buffer text = {.pool = &f->pool};
    text_printf(&text, "[%s", register_names[memory.base]);
    if (memory.index != X86_NO_REGISTER)
        text_printf(&text, " + %s", register_names[memory.index]);
    if (memory.displacement)
        text_printf(&text, " %c %#x", memory.displacement < 0 ? '-' : '+', abs(memory.displacement));
    text_printf(&text, "]");
    return text.data;
}

static void check_addresses(fixture *f)
{
    static const int32_t displacements[] = {0, 127, 128, -128, -129, 0x12345678};
    for (unsigned base = 0; base < X86_NO_REGISTER; base++) {
        for (unsigned index = 0; index <= X86_NO_REGISTER; index++) {
            for (size_t i = 0; i < ARRAY_SIZE(displacements) && index != RSP; i++) {
                x86_operand memory = x86_memory(base, index, displacements[i]);
                const char *address = describe_address(f, memory);
                x86_vex(&f->as, X86_VMOVUPS, 9, 0, memory);
                expect(f, arena_printf(&f->pool, "vmovups ymm9, ymmword ptr %s", address));
                x86_legacy(&f->as, X86_MOV | X86_64, 15 - base, memory);
                expect(f, arena_printf(&f->pool, "mov %s, qword ptr %s", register_names[15 - base], address));
            }
        }
    }
}

static void every_base_index_and_displacement_works(UNUSED void **state)
{
    with_assembler(check_addresses);
}

static void check_special_forms(fixture *f)
{
    x86_assembler *as = &f->as;
    x86_arithmetic_immediate(as, X86_SUB, x86_reg(R9), 127);
    expect(f, "sub r9d, 0x7f");
    x86_arithmetic_immediate(as, X86_CMP | X86_64, x86_reg(RBX), 128);
    expect(f, "cmp rbx, 0x80");
    x86_multiply_immediate(as, false, RBP, x86_reg(R13), 1000);
    expect(f, "imul ebp, r13d, 0x3e8");
    x86_scalar_shift(as, X86_SCALAR_SAR, true, R8, 3);
    expect(f, "sar r8, 3");
    x86_vector_shift(as, X86_VECTOR_SHR, 12, 3, 5);
    expect(f, "vpsrld ymm12, ymm3, 5");
    /* Among general registers, index 4 would mean none. */
    x86_vex(as, X86_VGATHERDPS, 9, 1, x86_memory(R13, 4, 0));
    expect(f, "vgatherdps ymm9, dword ptr [r13 + ymm4], ymm1");
    x86_vex(as, X86_VGATHERDPD, 0, 15, x86_memory(RAX, 12, 8));
    expect(f, "vgatherdpd ymm0, qword ptr [rax + xmm12 + 8], ymm15");
    x86_legacy(as, X86_MOV_BYTE_STORE, RDI, x86_memory(RAX, X86_NO_REGISTER, 0));
    expect(f, "mov byte ptr [rax], dil");
    x86_legacy(as, X86_MOV_WORD_STORE, R10, x86_memory(RAX, X86_NO_REGISTER, 0));
    expect(f, "mov word ptr [rax], r10w");
    x86_test_byte(as, x86_memory(RSI, X86_NO_REGISTER, 4), 1);
    expect(f, "test byte ptr [rsi + 4], 1");
    x86_move_immediate(as, R11, UINT32_MAX);
    expect(f, "mov r11d, 0xffffffff");
    x86_move_immediate(as, RCX, UINT64_C(0x123456789a));
    expect(f, "movabs rcx, 0x123456789a");
    x86_push(as, R12);
    expect(f, "push r12");
    x86_pop(as, RBX);
    expect(f, "pop rbx");
    x86_call(as, RAX);
    expect(f, "call rax");
    x86_vzeroupper(as);
    expect(f, "vzeroupper");
    x86_return(as);
    expect(f, "ret");
}

static void instructions_with_forms_of_their_own_work(UNUSED void **state)
{
    with_assembler(check_special_forms);
}

static void check_jumps_and_constants(fixture *f)
{
    x86_assembler *as = &f->as;
    uint32_t start = x86_new_label(as);
    uint32_t end = x86_new_label(as);
    x86_bind(as, start);
    x86_jump_if(as, X86_LESS, end);
    x86_splat(as, 7);
    x86_vex_immediate(as, X86_VPSHUFD, 0, 0, x86_splat(as, 9), 1);
    x86_jump(as, start);
    x86_align(as, 32);
    x86_bind(as, end);
    assert_int_equal(x86_splat(as, 7).displacement, -32);

    size_t size;
    const uint32_t *constants = x86_finish(as, &size);
    assert_int_equal(size, 64);
    assert_int_equal(constants[7], 9);
    assert_int_equal(constants[8], 7);
    assert_string_equal(disassemble(f), "jl 0x20");
    /* The instruction ends at 15. */
    assert_string_equal(disassemble(f), "vpshufd ymm0, ymmword ptr [rip - 0x4f], 1");
    assert_string_equal(disassemble(f), "jmp 0");
    while (f->checked < as->size)
        assert_memory_equal(disassemble(f), "nop", 3);
}

static void jumps_and_constants_find_their_places(UNUSED void **state)
{
    with_assembler(check_jumps_and_constants);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_has_its_mnemonic),
        cmocka_unit_test(every_vector_register_works_in_every_field),
        cmocka_unit_test(every_base_index_and_displacement_works),
        cmocka_unit_test(instructions_with_forms_of_their_own_work),
        cmocka_unit_test(jumps_and_constants_find_their_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
