/* An interface block while it is being declared (GLSL 4.60, 4.3.9). */
#pragma once

#include "compiler/glsl/declare.h"
#include "compiler/glsl/parser.h"

typedef struct glsl_block {
    const glsl_qualifiers *qualifiers;
    nir_variable_mode mode;
    glsl_name *name;
    source_position position;
    glsl_block_defaults layout;
    glsl_field_list fields;

    /* How many members have had their bytes counted, and where those end. */
    uint32_t measured_count;
    uint64_t measured_end;
    /* Where the next member goes. The location and the capture's offset are -1 while members have none. */
    int64_t next_location;
    glsl_capture next_capture;
    /* How many members have a location of their own, and whether any is captured. */
    uint32_t located_count;
    bool is_captured;
} glsl_block;

static inline bool glsl_is_memory_block(const glsl_block *block)
{
    return block->mode & (NIR_MODE_UNIFORM_BLOCK | NIR_MODE_STORAGE_BLOCK);
}

/* Takes in the block's own layouts. */
void glsl_begin_block_layout(glsl_compiler *c, glsl_block *block);
/* Gives the next member its offset, or its location, stream and capture. */
void glsl_place_member(glsl_compiler *c, glsl_block *block, const glsl_qualifiers *qualifiers, type_field *field);
/* The checks that need all members. `instances` is the block, or an array of it that is not the per-vertex one. */
void glsl_finish_block_layout(glsl_compiler *c, const glsl_block *block, const shader_type *instances);
