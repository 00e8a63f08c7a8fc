/*
 * The linker's view of uniform blocks, storage blocks and shared variables (GL 4.6, 7.6.2 and 7.8).
 *
 * Each one's type gets explicit offsets and strides. Both the accesses and the lists for queries are read off that one
 * type, so they cannot disagree.
 */
#pragma once

#include "compiler/link/linker.h"

/* A block variable, which may be an array of blocks, with what all stages declare of it. */
typedef struct program_block {
    nir_variable declaration;
    uint32_t declaring_stages;
    /* One block's type with its offsets and strides, and the number of blocks. */
    const shader_type *layout;
    uint32_t count;
    /* For each stage that names it: the region, and the constant or storage buffer of each block that it uses. */
    pending_region *regions[STAGE_COUNT];
    uint8_t *buffers[STAGE_COUNT];
} program_block;

typedef struct shared_variable {
    const shader_type *layout;
    uint32_t offset;
} shared_variable;

/* block_list.c */
void link_collect_blocks(linker *link);
void link_list_blocks(linker *link);
bool link_block_is_active(const program_block *block);
/* Returns the index of the stage's new storage buffer. */
uint32_t link_add_storage_buffer(link_stage *stage, linked_storage_buffer buffer);

/* block_access.c */
void link_lay_out_shared_memory(link_stage *stage);
bool link_lower_block_load(link_stage *stage, nir_builder *b, nir_instr *load);
/* Takes any instruction on a deref of a storage block or a shared variable. */
bool link_lower_memory_access(link_stage *stage, nir_builder *b, nir_instr *access);
