/*
 * The checked syntax tree. Nodes are made only by the functions of check.h, so each has its type, every name is
 * resolved, and every implicit conversion is a node of its own.
 */
#pragma once

#include "compiler/glsl/token.h"
#include "util/array.h"

/* What an array needs once it has had a variable index. */
#define GLSL_UNBOUNDED_LENGTH UINT32_MAX

typedef enum glsl_symbol_kind {
    SYMBOL_VARIABLE,
    SYMBOL_STRUCT,
    /* A member of a block that has no instance name. */
    SYMBOL_MEMBER,
    SYMBOL_SUBROUTINE_TYPE,
} glsl_symbol_kind;

typedef struct glsl_symbol {
    glsl_symbol_kind kind;
    /* NULL for an unnamed parameter, and for a block without an instance name. */
    glsl_name *name;
    const shader_type *type;
    source_position position;
    /* What this hides, and the symbol that was declared before it. */
    struct glsl_symbol *shadowed;
    struct glsl_symbol *previous;
    uint32_t scope;

    nir_variable_mode mode;
    shader_precision precision;
    bool is_const;
    bool is_builtin;
    bool is_precise;
    /* An input or output whose outermost array has an element for each vertex. */
    bool is_per_vertex;
    uint8_t access; /* memory_access */
    /* Which ways a parameter is copied. */
    bool is_in;
    bool is_out;
    /* What the source has done to it so far. An initialiser is not an assignment. */
    bool is_used;
    bool is_assigned;
    bool has_variable_index;
    /* Of an array without a size: the highest constant index so far, and the most elements it may have, or 0. */
    int32_t highest_index;
    uint32_t length_limit;
    /* Of a block: for each member without a size, the length that its indices so far need. Or NULL. */
    uint32_t *member_lengths;
    /* The same for a built-in array within a per-vertex one. */
    uint32_t inner_length;
    /* The scalars of a constant. */
    const uint64_t *constant;

    /* Of SYMBOL_MEMBER. */
    struct glsl_symbol *block;
    uint32_t field;
    /* Of a subroutine type or uniform: the function through which its calls go. */
    struct glsl_function *dispatcher;

    /* A global has its variable from its declaration on, and the rest from their emission. */
    nir_variable *variable;
    /* A local that never changes needs no variable: these are its values. */
    nir_value *const *scalars;
} glsl_symbol;

typedef enum glsl_expression_kind {
    EXPRESSION_CONSTANT,
    EXPRESSION_VARIABLE,
    /* The array, matrix or vector, then the index. A vector's constant index becomes a swizzle. */
    EXPRESSION_INDEX,
    EXPRESSION_FIELD,
    EXPRESSION_SWIZZLE,
    EXPRESSION_UNARY,
    EXPRESSION_BINARY,
    /* The target, then the value. `sign` is '=', or the operator of a compound assignment or increment. */
    EXPRESSION_ASSIGN,
    EXPRESSION_CONDITIONAL,
    /* Constructors and implicit conversions. */
    EXPRESSION_CONSTRUCT,
    /* length() of an array whose size the linker or a buffer decides. */
    EXPRESSION_LENGTH,
    EXPRESSION_CALL,
    EXPRESSION_BUILTIN_CALL,
    /* These have the operands of coopMatLoad(), coopMatStore() and coopMatMulAdd(). */
    EXPRESSION_COOPERATIVE_LOAD,
    EXPRESSION_COOPERATIVE_STORE,
    EXPRESSION_COOPERATIVE_PRODUCT,
} glsl_expression_kind;

/* The operands of a cooperative load or store. */
enum {
    TRANSFER_MATRIX,
    TRANSFER_ARRAY,
    TRANSFER_FIRST,
    TRANSFER_STRIDE,
    TRANSFER_LAYOUT,
    TRANSFER_OPERAND_COUNT,
};

typedef struct glsl_expression {
    uint8_t kind;
    /* The kind of an operator's token. */
    uint8_t sign;
    /* Of the operation. That of a comparison is its operands'. */
    uint8_t precision;
    /* It is a constant expression (GLSL 4.60, 4.3.3). */
    bool is_constant;
    bool has_effects;
    /* Roughly how many operations it takes. It saturates. */
    uint8_t cost;
    /* How deeply its emission recurses. */
    uint16_t height;
    uint32_t operand_count;
    source_position position;
    const shader_type *type;
    union {
        const uint64_t *bits;
        glsl_symbol *symbol;
        uint32_t field;
        struct {
            uint8_t swizzle[4];
            /* The source wrote it as a constant index. */
            bool swizzle_is_index;
        };
        /* Of an assignment: it is a postfix increment or decrement. */
        bool gives_old_value;
        struct glsl_function *function;
        const glsl_overload *overload;
    };
    struct glsl_expression *operands[];
} glsl_expression;

typedef enum glsl_statement_kind {
    STATEMENT_EXPRESSION,
    /* Of a local `symbol`. `expression` is its initialiser, or NULL. */
    STATEMENT_DECLARATION,
    STATEMENT_IF,
    /* `for` and `while`. `expression` is the condition, or NULL. */
    STATEMENT_LOOP,
    STATEMENT_DO,
    STATEMENT_SWITCH,
    /* Stands directly in a switch's body. `expression` is a constant, or NULL for `default`. */
    STATEMENT_CASE,
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_DISCARD,
    STATEMENT_DEMOTE,
} glsl_statement_kind;

/* Braces leave no trace, since names are already resolved. */
typedef struct glsl_statement_list {
    struct glsl_statement *first;
    struct glsl_statement *last;
} glsl_statement_list;

typedef struct glsl_statement {
    glsl_statement_kind kind;
    source_position position;
    struct glsl_statement *next;
    glsl_expression *expression;
    glsl_statement_list body;
    union {
        glsl_symbol *symbol;
        /* Of `if`. */
        glsl_statement_list otherwise;
        /* Of a loop: what its condition declares, and what `for` does after each pass. */
        struct {
            glsl_statement_list declaration;
            glsl_expression *step;
        };
        /* Of `switch`: some `break` of its own is not directly in its body. */
        bool has_nested_break;
    };
} glsl_statement;

typedef struct glsl_function {
    glsl_name *name;
    struct glsl_function *next_overload;
    source_position position;
    const shader_type *return_type;
    shader_precision return_precision;
    glsl_symbol **parameters;
    uint32_t parameter_count;
    bool is_defined;
    bool has_return;
    bool returns_precise;
    /* As nir_function's members. A dispatcher's last parameter is the subroutine uniform. */
    ARRAY_OF(const shader_type *) subroutine_types;
    int32_t subroutine_index;
    const shader_type *dispatches;
    /* For finding recursion: the function of each call to this one, and its own calls that may yet lead back to it. */
    ARRAY_OF(struct glsl_function *) callers;
    uint32_t open_call_count;
    glsl_statement_list body;
    nir_function *emitted;
} glsl_function;

static inline bool glsl_names_type(const glsl_symbol *symbol)
{
    return symbol->kind == SYMBOL_STRUCT || symbol->kind == SYMBOL_SUBROUTINE_TYPE;
}

/* To NIR a cooperative matrix is an array too, but not to the language. */
static inline bool glsl_is_array(const shader_type *type)
{
    return type->base == TYPE_ARRAY && !type_is_cooperative_matrix(type);
}

/* That of the scalars of a basic type or a cooperative matrix. */
static inline type_base glsl_scalar_base(const shader_type *type)
{
    return type_is_cooperative_matrix(type) ? type->element->base : type->base;
}

static inline bool glsl_is_unsized(const shader_type *type)
{
    return type->base == TYPE_ARRAY && type->length == 0;
}

/* A scalar, a vector or a matrix. */
static inline bool glsl_is_basic(const shader_type *type)
{
    return type->rows != 0;
}

static inline bool glsl_is_integer(const shader_type *type)
{
    return type_kind_of(type) == TYPE_KIND_SIGNED || type_kind_of(type) == TYPE_KIND_UNSIGNED;
}

/* One int or uint. */
static inline bool glsl_is_index(const shader_type *type)
{
    return (type->base == TYPE_INT || type->base == TYPE_UINT) && type_is_scalar(type);
}

static inline bool glsl_is_numeric(const shader_type *type)
{
    return glsl_is_integer(type) || type_kind_of(type) == TYPE_KIND_FLOAT;
}
