/*
 * What the linker knows of a program's uniforms. docs/uniforms.md tells the whole story.
 *
 * A uniform has one exact value, which belongs to the GL layer. Each stage that reads the uniform has a copy in its
 * constant buffer, in the form that the device wants. An association says where that copy is, and in what format.
 */
#pragma once

#include "compiler/nir/nir.h"
#include "util/array.h"

typedef enum uniform_format {
    /* The exact value's own bits. */
    UNIFORM_FORMAT_NATIVE,
    /* For a stage without integers: an integer as the nearest float, and a boolean as 0.0 or 1.0. */
    UNIFORM_FORMAT_INT_AS_FLOAT,
    /* 0, or the program's `true_bits`. */
    UNIFORM_FORMAT_BOOLEAN,
    /* A half float, or the low half of an integer. */
    UNIFORM_FORMAT_PACKED_16,
    UNIFORM_FORMAT_COUNT,
} uniform_format;

/* The words that one scalar of a basic type takes. The low word comes first, and 8 or 16 bits are zero-extended. */
static inline uint32_t uniform_scalar_words(type_base base)
{
    return type_bases[base].bits == 64 ? 2 : 1;
}

/* Where one stage keeps a uniform. A column's scalars are adjacent. */
typedef struct uniform_association {
    uint8_t stage;  /* shader_stage */
    uint8_t format; /* uniform_format */
    /* The stage keeps the first so many elements of an array, and never reads the rest. */
    uint32_t element_count;
    /* In bytes. For a sampler or an image, which takes no room there, `offset` is the stage's first unit. */
    uint32_t offset;
    uint32_t element_stride;
    uint32_t column_stride;
} uniform_association;

/* Where a member of a block, or an atomic counter, is, in bytes. The strides are 0 for what is no array or no matrix.
 */
typedef struct block_member_layout {
    uint32_t offset;
    uint32_t array_stride;
    uint32_t matrix_stride;
    bool row_major;
    /* Of a buffer variable: the block's own member that holds it. 1 and 0 for no array; the size is 0 if it has none.
     */
    uint32_t top_level_array_size;
    uint32_t top_level_array_stride;
} block_member_layout;

/* An active uniform or buffer variable as GL lists it: a scalar, vector, matrix or opaque type, or one array of them.
 */
typedef struct linked_uniform {
    /* Of one element. */
    const shader_type *type;
    /* 1 for what is no array, and 0 for a storage block's last array if it has no size. */
    uint32_t element_count;
    /*
     * The exact value starts at this word of the program's storage. Elements and columns follow each other with no
     * padding. A scalar takes one word, or two if it has 64 bits. A boolean is 0 or 1; a sampler is a texture unit, and
     * an image is an image unit.
     */
    uint32_t first_word;
    uint32_t words_per_element;
    /* None for a member that no stage reads, of a structure that is read elsewhere. */
    uint32_t association_count;
    uniform_association *associations;
    bool is_array;
    /* A sampler or an image outside blocks that takes two words, and that stages read as a handle and not as a unit. */
    bool is_bindless;
    /* Only then may the application give it a handle. One that is declared bound is bindless if its value is read. */
    bool is_declared_bindless;
    /* GL state, such as gl_ModelViewMatrix. It has no location, value or association. */
    bool is_builtin;
    /* The source gave it an initialiser or a binding. */
    bool has_initializer;
    shader_precision precision;
    /* "light.color", or "weights" for an array. */
    const char *name;
    /* Of element 0, with the others behind it; -1 for a built-in, an atomic counter or a block's member. */
    int32_t location;
    /* A bit for each stage that reads it. */
    uint32_t stage_mask;
    /* -1 outside blocks. A member has no value or association: it lives in the application's buffer. */
    int32_t block;
    /* Into the program's `atomic_buffers`, or -1. A counter has a layout, but no value or association. */
    int32_t atomic_buffer;
    block_member_layout layout;
} linked_uniform;

typedef ARRAY_OF(linked_uniform) linked_uniform_list;

/* What a location names. `uniform` is NULL for one that is free, or that an inactive uniform reserved. */
typedef struct uniform_location {
    const linked_uniform *uniform;
    uint32_t element;
    bool is_reserved;
} uniform_location;

/* An active uniform block or storage block. Each element of an array of blocks is one, and they share their members. */
typedef struct linked_block {
    /* "Lights", or "Lights[2]". */
    const char *name;
    block_packing packing;
    /* A last array that has no size counts as one element. */
    uint32_t size;
    uint32_t initial_binding;
    uint32_t stage_mask;
    /* Its members are consecutive among the program's uniforms, or its buffer variables. */
    uint32_t first_uniform;
    uint32_t uniform_count;
} linked_block;

typedef ARRAY_OF(linked_block) linked_block_list;

/* A binding point that has active atomic counters. They are the uniforms whose `atomic_buffer` names it. */
typedef struct linked_atomic_buffer {
    uint32_t binding;
    /* In bytes, to the end of its last counter. */
    uint32_t size;
    uint32_t counter_count;
    uint32_t stage_mask;
} linked_atomic_buffer;

typedef struct linked_subroutine {
    const char *name;
} linked_subroutine;

typedef struct linked_subroutine_uniform {
    const char *name;
    /* The name of its subroutine type. */
    const char *type_name;
    bool is_array;
    uint32_t element_count;
    /* Of element 0, with the others behind it. */
    uint32_t location;
    /* The indices of the subroutines that it may hold, rising. There is at least one. */
    ARRAY_OF(uint32_t) compatible;
} linked_subroutine_uniform;

typedef enum removal_reason {
    /* No statement names it. */
    REMOVED_NEVER_READ,
    /* Only functions that main() never calls read it. */
    REMOVED_IN_UNCALLED_FUNCTION,
    /* It is read in code that never runs, or whose result reaches no output. */
    REMOVED_WITHOUT_EFFECT,
    /* It only reaches outputs that the next stage does not read. */
    REMOVED_WITH_VARYING,
    /* It is the end of an array, beyond the last element that is read. */
    REMOVED_ARRAY_END,
} removal_reason;

/* A uniform variable or block that the source declares, and that is not active; or the end of an active array. */
typedef struct removed_uniform {
    const char *name;
    const shader_type *type;
    shader_precision precision;
    /* A bit for each stage that declares it. */
    uint32_t stage_mask;
    /* The first of an array's elements that are not active. */
    uint32_t first_element;
    removal_reason reason;
    /* The reason as a sentence for people, without a subject: "is never read". */
    const char *explanation;
} removed_uniform;
