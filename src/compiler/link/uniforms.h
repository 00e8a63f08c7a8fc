/*
 * The linker's view of uniforms and uniform blocks.
 *
 * A uniform variable is cut into members: one for each way to reach a basic type through the fields of its structures.
 * `Light lights[8]` has the members lights[].color and lights[].position. A member is an array with an entry for each
 * index on the way, so a variable index is one multiplication, and a member that a stage never reads takes no room.
 *
 * GL lists each entry of a member, or each innermost array of them, as an active uniform. Here that is called a leaf.
 */
#pragma once

#include "compiler/link/linker.h"

#define NOT_PLACED UINT32_MAX

/* A member as one stage has it. The region's positions are the scalars of all its entries. */
typedef struct member_placement {
    /* NULL if the stage never names it. */
    pending_region *region;
    uniform_format format;
    /* In bytes; for a sampler, 1. */
    uint32_t scalar_size;
    /* For each entry: its offset in the constant buffer, its sampler unit, or NOT_PLACED. */
    uint32_t *offsets;
} member_placement;

typedef struct uniform_member {
    /* A scalar, a vector, a matrix or a sampler. */
    const shader_type *type;
    shader_precision precision;
    uint32_t entry_count;
    /* The entries that make up one leaf. */
    uint32_t leaf_length;
    member_placement stages[STAGE_COUNT];
} uniform_member;

/* A uniform variable, with what all stages declare of it. */
typedef struct program_uniform {
    nir_variable declaration;
    uint32_t declaring_stages;
    /* None until some stage turns out to name the variable. */
    ARRAY_OF(uniform_member) members;
    /* Set by link_list_uniforms(): 0 if it is not active, else 1 or the active length of an array. */
    uint32_t active_length;
    /* Set by link_trace_dead_outputs(): an output that it reaches, and that no stage reads. */
    const char *dead_output;
    shader_stage dead_output_stage;
} program_uniform;

/* A block variable, which may be an array of blocks, with what all stages declare of it. */
typedef struct program_block {
    nir_variable declaration;
    uint32_t declaring_stages;
    /* One block's type with its offsets and strides, and the number of blocks. */
    const shader_type *layout;
    uint32_t count;
    /* For each stage that names it: the region, and the constant buffer of each block that the stage reads. */
    pending_region *regions[STAGE_COUNT];
    uint8_t *buffers[STAGE_COUNT];
} program_block;

typedef struct uniform_leaf {
    const char *name;
    /* A basic type, or one array of it. */
    const shader_type *type;
    shader_precision precision;
    /* Its member, and which of that member's leaves it is. */
    uint32_t member;
    uint32_t number;
    /* Within the variable: in scalars, and for a type with a layout in bytes. */
    uint32_t first_scalar;
    uint32_t offset;
} uniform_leaf;

typedef void uniform_leaf_visitor(linker *link, const uniform_leaf *leaf, void *data);

/* uniform_members.c */
void link_collect_uniforms(linker *link);
/* Fills in `members`, unless that was done. */
void link_cut_into_members(linker *link, program_uniform *uniform);
/* Visits the leaves of `root` in the order of their declaration. Of an array, only the first `element_limit`. */
void link_visit_leaves(linker *link, const uniform_leaf *root, uint32_t element_limit, uniform_leaf_visitor *visit,
                       void *data);
bool link_lower_uniform_load(link_stage *stage, nir_builder *b, nir_instr *load);
bool link_lower_sampler(link_stage *stage, nir_builder *b, nir_instr *tex);
bool link_uniform_is_read(const program_uniform *uniform, shader_stage stage);

/* uniform_layout.c */
void link_lay_out_uniforms(linker *link);
pending_placer link_place_uniform;
bool link_place_sampler(link_stage *stage, nir_builder *b, nir_instr *tex);

/* uniform_list.c */
void link_list_uniforms(linker *link);
/* Appends an active uniform with the leaf's name, type and size, and returns it. It moves when another is added. */
linked_uniform *link_add_uniform(linker *link, const uniform_leaf *leaf);
/* Makes the tables of names and locations, once the list is complete. */
void link_index_uniforms(linker *link);

/* uniform_blocks.c */
void link_collect_blocks(linker *link);
bool link_lower_block_load(link_stage *stage, nir_builder *b, nir_instr *load);
void link_list_blocks(linker *link);
bool link_block_is_active(const program_block *block);

/* removed_uniforms.c */
void link_trace_dead_outputs(link_stage *stage);
void link_list_removed_uniforms(linker *link);
