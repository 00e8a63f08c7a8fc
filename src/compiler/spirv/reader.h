/*
 * What the files of the SPIR-V reader share.
 *
 * An instruction is read through a cursor, operand by operand, and every operand is checked as it is read: that it
 * exists, and that an id is defined and of the right kind. A check that fails abandons the compile, so callers test
 * nothing. Section numbers are those of SPIR-V 1.6.
 */
#pragma once

#include <spirv/unified1/spirv.h>

#include "compiler/nir/nir_library.h"
#include "compiler/spirv/spirv.h"
#include "util/array.h"

/* SPV_KHR_cooperative_matrix is newer than Debian 12's header. */
#define SpvCapabilityCooperativeMatrixKHR ((SpvCapability)6022)
#define SpvOpTypeCooperativeMatrixKHR ((SpvOp)4456)
#define SpvOpCooperativeMatrixLoadKHR ((SpvOp)4457)
#define SpvOpCooperativeMatrixStoreKHR ((SpvOp)4458)
#define SpvOpCooperativeMatrixMulAddKHR ((SpvOp)4459)
#define SpvOpCooperativeMatrixLengthKHR ((SpvOp)4460)

/* In place of a member's index: the id itself. */
#define SPIRV_NO_MEMBER UINT32_MAX

/* The work that is counted for each component that a function of NIR's library takes. */
#define SPIRV_LIBRARY_WORK 16

typedef struct spirv_reader spirv_reader;

typedef struct spirv_type {
    /* The instruction that declared it. */
    SpvOp op;
    uint32_t id;
    /* NULL for a pointer, a function or a lone sampler. */
    const shader_type *bare;
    /* With its offsets and strides, as a block holds it. A matrix gets its own from the member that it is. */
    const shader_type *laid_out;
    /* A component, column or element; what a pointer points to; what a function returns; a sampled image's image. */
    const struct spirv_type *element;
    /* A struct's members, or a function's parameters. */
    const struct spirv_type **members;
    uint32_t member_count;
    /* The members of all the structs in it, which is the work of one walk over it. */
    uint32_t total_members;
    bool has_runtime_array;
    /* The bytes to which it must be aligned, so that no access to a scalar crosses a word. */
    uint8_t alignment;
    /* Of a pointer. */
    SpvStorageClass storage;
    /* Of an image. */
    SpvImageFormat format;
} spirv_type;

/* Every value is a row of scalars, in the order of a variable's initialiser. */
typedef struct spirv_value {
    const spirv_type *type;
    nir_value **scalars;
} spirv_value;

typedef struct spirv_variable {
    uint32_t id;
    SpvStorageClass storage;
    const spirv_type *type;
    /* A constant, or 0. */
    uint32_t initializer_id;
    /* A global gets this when it is first used. */
    nir_variable *emitted;
    /* A block of built-ins has a variable for each member instead. */
    nir_variable **builtin_members;
    /* How many instructions may write it, and the last that copied a constant array over it. */
    uint32_t write_count;
    nir_instr *table_copy;
} spirv_variable;

/*
 * What a pointer names. It becomes a chain of derefs wherever it is used, so it needs no scope. A loaded image or
 * sampler is a place too.
 */
typedef struct spirv_place {
    spirv_variable *variable;
    const spirv_type *type;
    /* NULL for the whole variable. */
    const struct spirv_place *parent;
    /* Which part of the parent: the value of `index_id`, or else `index`. */
    uint32_t index_id;
    uint32_t index;
    /* Of a texel, whose parent is its image. */
    uint32_t coordinate_id;
    uint32_t sample_id;
} spirv_place;

typedef struct spirv_block {
    uint32_t id;
    /* Of the instruction after its label. */
    uint32_t offset;
    /* What its merge instruction names, or 0. Only a loop's header has a continue target. */
    uint32_t merge_id;
    uint32_t continue_id;
} spirv_block;

typedef struct spirv_function {
    uint32_t id;
    const spirv_type *type;
    /* Of the instruction after its OpFunction. */
    uint32_t offset;
    const spirv_block *first_block;
    /* NULL until something calls it. */
    nir_function *emitted;
} spirv_function;

/* One NIR block. Its values are visible while it is open. */
typedef struct spirv_scope {
    bool is_open;
} spirv_scope;

typedef enum spirv_id_kind {
    SPIRV_ID_UNDEFINED,
    SPIRV_ID_TYPE,
    SPIRV_ID_CONSTANT,
    SPIRV_ID_VALUE,
    SPIRV_ID_POINTER,
    SPIRV_ID_OPAQUE,
    SPIRV_ID_FUNCTION,
    SPIRV_ID_BLOCK,
    SPIRV_ID_INSTRUCTION_SET,
} spirv_id_kind;

typedef struct spirv_id {
    spirv_id_kind kind;
    /* Of the instruction that defines it, and the function that this is in. */
    uint32_t offset;
    const spirv_function *owner;
    const char *name;
    const struct spirv_decoration *decorations;
    /* A type itself, or that of a constant or a value. */
    const spirv_type *type;
    union {
        const uint64_t *constant;
        const struct spirv_definition *definition;
        const spirv_place *place;
        spirv_function *function;
        const spirv_block *block;
        /* NULL for a set that has no meaning. */
        const struct spirv_opcode *instruction_set;
    };
    /* Locals that carry a value out of its scope, and into a phi. */
    nir_variable *carrier;
    nir_variable *phi;
} spirv_id;

enum {
    /* Where an instruction may stand. */
    SPIRV_IN_MODULE = BIT(0),
    SPIRV_IN_BLOCK = BIT(1),
    SPIRV_IN_SPEC_CONSTANT = BIT(2),
    SPIRV_ENDS_BLOCK = BIT(3),
    /* Its first operands are a result type and a result, which the handler finds already read. */
    SPIRV_HAS_RESULT = BIT(4),
    /* The next is the scope of a group. */
    SPIRV_HAS_SCOPE = BIT(5),
    /* The rest are for arithmetic. The two operands change places; the result is inverted; NaNs must count. */
    SPIRV_SWAPS = BIT(6),
    SPIRV_INVERTS = BIT(7),
    SPIRV_EXACT = BIT(8),
    /* A scalar operand serves every component. */
    SPIRV_SPREADS = BIT(9),
};

#define SPIRV_COMPUTES (SPIRV_IN_BLOCK | SPIRV_HAS_RESULT)
#define SPIRV_FOLDS (SPIRV_COMPUTES | SPIRV_IN_SPEC_CONSTANT)
#define SPIRV_DECLARES (SPIRV_IN_MODULE | SPIRV_HAS_RESULT)

/* A row of an instruction table. A table ends with an empty row. */
typedef struct spirv_opcode {
    uint32_t opcode;
    const char *name;
    void (*read)(spirv_reader *r);
    uint16_t flags;
    /* A bit for each stage that has it, or 0 for all. */
    uint8_t stages;
    uint16_t features; /* spirv_feature */
    /* The handler gives the rest their meaning. */
    uint32_t detail;
    uint32_t second_detail;
    const char *signature;
    nir_component_builder *each;
    nir_call_builder *whole;
} spirv_opcode;

/* After the name come the handler, the flags, and any other members by name. */
#define SPIRV_ROW(spelling, handler, ...)                                                                              \
    {                                                                                                                  \
        .opcode = SpvOp##spelling, .name = "Op" #spelling, .read = (handler), .flags = __VA_ARGS__                     \
    }

extern const spirv_opcode spirv_preamble_opcodes[];
extern const spirv_opcode spirv_decoration_opcodes[];
extern const spirv_opcode spirv_type_opcodes[];
extern const spirv_opcode spirv_constant_opcodes[];
extern const spirv_opcode spirv_variable_opcodes[];
extern const spirv_opcode spirv_memory_opcodes[];
extern const spirv_opcode spirv_atomic_opcodes[];
extern const spirv_opcode spirv_arithmetic_opcodes[];
extern const spirv_opcode spirv_matrix_opcodes[];
extern const spirv_opcode spirv_composite_opcodes[];
extern const spirv_opcode spirv_extended_opcodes[];
extern const spirv_opcode spirv_image_opcodes[];
extern const spirv_opcode spirv_invocation_opcodes[];
extern const spirv_opcode spirv_subgroup_opcodes[];
extern const spirv_opcode spirv_cooperative_matrix_opcodes[];
extern const spirv_opcode spirv_function_opcodes[];
extern const spirv_opcode spirv_control_flow_opcodes[];
/* An extended set, for OpExtInst. */
extern const spirv_opcode spirv_amd_ballot_instructions[];

/* The instruction that is being read. Offsets count words from the start of the module. */
typedef struct spirv_instruction {
    SpvOp op;
    const spirv_opcode *row;
    uint32_t offset;
    uint32_t next;
    uint32_t end;
    const spirv_type *result_type;
    uint32_t result_id;
} spirv_instruction;

struct spirv_reader {
    arena *pool;
    const spirv_request *request;
    spirv_status status;
    /* In the host's byte order. */
    const uint32_t *words;
    uint32_t word_count;
    spirv_id **ids;
    uint32_t id_bound;
    hash_map opcodes;
    hash_map decorations;
    uint32_t work_left;
    spirv_instruction instruction;

    /* The chosen entry point: its function, and its OpEntryPoint with the cursor at the interface. */
    uint32_t entry_id;
    spirv_instruction interface;
    ARRAY_OF(uint32_t) execution_modes;
    bool has_memory_model;
    /* The constant that is decorated as WorkgroupSize, or NULL. */
    const uint64_t *workgroup_size;
    /* For each of the request's constants: whether the module has it. */
    bool *is_constant_known;

    nir_shader *shader;
    nir_builder b;
    /* By their rows in builtins.c. Several of a module's variables may name one. */
    nir_variable **builtins;
    /* Those that are called, in the order in which they are emitted. */
    ARRAY_OF(spirv_function *) functions;
    /* These describe the function that is being emitted. */
    const spirv_function *function;
    ARRAY_OF(spirv_variable *) locals;
    spirv_scope *scope;
};

/* module.c */
noreturn void spirv_fail(spirv_reader *r, const char *format, ...) PRINTF_LIKE(2, 3);
void spirv_require_features(spirv_reader *r, uint32_t features);
/* Counts work, so that no module takes long or much memory. A unit is about one NIR instruction. */
void spirv_spend(spirv_reader *r, uint64_t units);
/* Reads the header, and returns the offset of the first instruction. */
uint32_t spirv_open_module(spirv_reader *r);
/* Puts the cursor at the first operand of the instruction there, and returns its opcode. */
SpvOp spirv_seek(spirv_reader *r, uint32_t offset);
/* The row of an opcode that may stand in such a place. */
const spirv_opcode *spirv_find_opcode(spirv_reader *r, uint32_t op, unsigned place);
/* Reads the whole instruction at the cursor. */
void spirv_run_instruction(spirv_reader *r, unsigned place);
uint32_t spirv_read_word(spirv_reader *r);
const char *spirv_read_string(spirv_reader *r);
/* Any id below the bound, defined or not. */
spirv_id *spirv_entry(spirv_reader *r, uint32_t id);
const spirv_id *spirv_lookup(spirv_reader *r, uint32_t id, spirv_id_kind kind);
spirv_id *spirv_define(spirv_reader *r, uint32_t id, spirv_id_kind kind);
/* A handler for instructions that mean nothing to Eka. */
void spirv_ignore(spirv_reader *r);

static inline void spirv_require(spirv_reader *r, bool condition, const char *fault)
{
    if (!condition)
        spirv_fail(r, "%s", fault);
}

static inline uint32_t spirv_operands_left(const spirv_reader *r)
{
    return r->instruction.end - r->instruction.next;
}

/* preamble.c */
/* Reads an OpEntryPoint up to its interface. The stage is STAGE_COUNT for one that OpenGL lacks. */
const char *spirv_read_entry_point(spirv_reader *r, shader_stage *stage, uint32_t *function_id);

/* execution_modes.c */
void spirv_apply_execution_modes(spirv_reader *r);

/* decorations.c */
bool spirv_is_decorated(const spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind);
/* Its first operand, or -1 if there is no such decoration. */
int32_t spirv_decoration(spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind);
/* The same, for an operand that may have any value. */
bool spirv_find_decoration(const spirv_reader *r, uint32_t id, uint32_t member, SpvDecoration kind, uint32_t *operand);
/* "" if it has none. */
const char *spirv_member_name(const spirv_reader *r, uint32_t id, uint32_t member);

/* types.c */
const spirv_type *spirv_read_type(spirv_reader *r);
/* Whether it consists of numbers and booleans alone, and has a size. */
bool spirv_is_data(const spirv_type *type);
bool spirv_has_opaque(const spirv_type *type);
/* Whether an instruction may take its scalars as that kind. An integer's sign does not count. */
bool spirv_can_be_kind(const shader_type *type, type_kind kind);
/* How many parts a composite has, and the type of one. */
uint32_t spirv_part_count(const spirv_type *type);
const spirv_type *spirv_part_type(spirv_reader *r, const spirv_type *type, uint32_t index);
const spirv_type *spirv_without_arrays(const spirv_type *type);

/* constants.c */
/* The value of an integer constant, saturated. */
uint32_t spirv_constant_integer(spirv_reader *r, uint32_t id);
void spirv_check_requested_constants(spirv_reader *r);

/* values.c */
/* Room for the scalars of a type, which must be data. */
nir_value **spirv_new_scalars(spirv_reader *r, const spirv_type *type);
spirv_value spirv_value_of(spirv_reader *r, uint32_t id);
spirv_value spirv_read_value(spirv_reader *r);
/* An operand that is a scalar or a vector of at least `count` components, of one size. */
nir_value **spirv_vector_of(spirv_reader *r, uint32_t id, unsigned count, unsigned bits);
nir_value **spirv_read_vector(spirv_reader *r, unsigned count, unsigned bits);
/* A scalar integer of any size, as 32 bits. */
nir_value *spirv_index_of(spirv_reader *r, uint32_t id);
/* Gives the instruction its result, which must have the number and sizes of scalars that its type has. */
void spirv_define_result(spirv_reader *r, nir_value *const *scalars, uint32_t count);
void spirv_define_value(spirv_reader *r, uint32_t id, spirv_value value);
/* Whole values, to and from a deref. */
void spirv_load_scalars(spirv_reader *r, nir_builder *b, nir_value *deref, nir_value **scalars);
void spirv_store_scalars(spirv_reader *r, nir_builder *b, nir_value *deref, nir_value *const *scalars);
nir_variable *spirv_temporary(spirv_reader *r, const spirv_type *type, const char *name);

/* variables.c */
/* Makes the NIR variable of a global, if it has none yet. */
nir_variable *spirv_emit_variable(spirv_reader *r, spirv_variable *variable);
nir_variable *spirv_create_variable(spirv_reader *r, const spirv_variable *variable, nir_variable_mode mode,
                                    const shader_type *type);
/* The NIR type of a variable or a parameter that is not a block. */
const shader_type *spirv_stored_type(spirv_reader *r, const spirv_type *type, SpvStorageClass storage);
/* An array of as many dimensions as `model`, with another innermost type. */
const shader_type *spirv_with_arrays_of(spirv_reader *r, const spirv_type *model, const shader_type *innermost);
uint8_t spirv_memory_access(const spirv_reader *r, uint32_t id, uint32_t member);

/* interface.c */
/* Declares the entry point's inputs and outputs, and stores their initialisers at the builder's cursor. */
void spirv_declare_interface(spirv_reader *r);
nir_variable *spirv_emit_interface_variable(spirv_reader *r, const spirv_variable *variable);
/* Adds what the decorations of an id, or of its member, say about an input or output. A field has room for all. */
void spirv_qualify(spirv_reader *r, type_field *field, const spirv_variable *variable, uint32_t id, uint32_t member);
void spirv_apply_qualifiers(nir_variable *variable, const type_field *qualifiers);
/* Whether the stage sees several vertices on that variable's side. */
bool spirv_is_per_vertex(const spirv_reader *r, const spirv_variable *variable);

/* builtins.c */
bool spirv_is_builtin_block(const spirv_reader *r, const spirv_type *type);
/* `qualifiers` also gives the type. */
nir_variable *spirv_emit_builtin(spirv_reader *r, const spirv_variable *variable, uint32_t builtin,
                                 const type_field *qualifiers);
nir_variable *spirv_emit_builtin_member(spirv_reader *r, spirv_variable *block, uint32_t member);

/* memory.c */
bool spirv_is_writable(SpvStorageClass storage);
const spirv_place *spirv_read_pointer(spirv_reader *r);
const spirv_place *spirv_whole_variable(spirv_reader *r, spirv_variable *variable);
spirv_place *spirv_part_of(spirv_reader *r, const spirv_place *parent, uint32_t index);
/* For an instruction that reads the place, or that may write it. */
nir_value *spirv_deref_to_read(spirv_reader *r, const spirv_place *place);
nir_value *spirv_deref_to_write(spirv_reader *r, const spirv_place *place);
void spirv_define_pointer(spirv_reader *r, const spirv_place *place);
/* Makes what the place holds the instruction's result. */
void spirv_define_loaded(spirv_reader *r, const spirv_place *place);
spirv_value spirv_load(spirv_reader *r, const spirv_place *place);
void spirv_store(spirv_reader *r, const spirv_place *place, spirv_value value);
/* Gives an initialiser to each local of the function that only ever holds one constant. */
void spirv_find_constant_locals(spirv_reader *r);

/* arithmetic.c. The handlers also serve GLSL.std.450. */
/* An arithmetic opcode, on sources of any size, which it checks. */
nir_value *spirv_alu(spirv_reader *r, nir_op op, nir_value *const *sources, unsigned result_bits);
/* For each component, the opcode in the row's `detail`. */
void spirv_read_alu(spirv_reader *r);
/* For each component, the row's `each`. It takes `detail` operands of the type_kind in `second_detail`. */
void spirv_read_each(spirv_reader *r);
/*
 * Two vectors: the first from the row's `each` or the opcode in `detail`, the second from that in `second_detail`.
 * They make a struct, or else the second goes through a pointer.
 */
void spirv_read_pair(spirv_reader *r);

/* matrices.c */
/*
 * A function of whole vectors. The row's `signature` has a letter for the result, and one for each operand:
 *   v, 3, q  the first operand's type: a float scalar or vector, one of three components, or a square matrix
 *   s, w, t  a scalar, any vector, or the transposed matrix, of the first operand's floats
 *   f, m     any float scalar, any matrix
 *   2, 4, d  a vec2, a vec4, a double
 *   i, h     one 32-bit integer, two of them
 *   n, u     an integer of any size, a ballot
 *   b, B     one boolean, any number of them
 *   x        any scalar, vector or matrix
 */
void spirv_read_whole(spirv_reader *r, nir_call_builder *build);
/* A handler that does so with the row's `whole`. */
void spirv_read_library_call(spirv_reader *r);

/* images.c */
/* An atomic operation on the texel that OpImageTexelPointer named. */
nir_value *spirv_texel_atomic(spirv_reader *r, const spirv_place *texel, nir_atomic_op op, nir_value *operand,
                              nir_value *expected);

/* functions.c */
/* Emits the entry point, and all that it calls. */
void spirv_emit_functions(spirv_reader *r);

/* control_flow.c */
void spirv_emit_body(spirv_reader *r);
