/*
 * The linker's view of the uniforms outside blocks.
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
    /* In bytes; for a sampler or an image, 1. */
    uint32_t scalar_size;
    /* For each entry: its offset in the constant buffer, its unit, or NOT_PLACED. */
    uint32_t *offsets;
} member_placement;

typedef struct uniform_member {
    /* A scalar, a vector, a matrix or an opaque type. */
    const shader_type *type;
    shader_precision precision;
    /* It is a sampler or an image, and lies in the constant buffer as a handle. */
    bool is_handle;
    uint32_t entry_count;
    /* The entries that make up one leaf. */
    uint32_t leaf_length;
    member_placement stages[STAGE_COUNT];
} uniform_member;

/* A uniform variable, with what all stages declare of it. */
typedef struct program_uniform {
    nir_variable declaration;
    uint32_t declaring_stages;
    /* It is a handle only because a stage reads its value. `declaration` calls it bindless too. */
    bool is_declared_bound;
    /* None until some stage turns out to name the variable. */
    ARRAY_OF(uniform_member) members;
    /* Set by link_list_uniforms(): 0 if it is not active, else 1 or the active length of an array. */
    uint32_t active_length;
    /* Of an atomic counter: its entry in the program's `atomic_buffers`, and the stages that use it. */
    uint32_t atomic_buffer;
    uint32_t counting_stages;
    /* Set by link_trace_dead_outputs(): an output that it reaches, and that no stage reads. */
    const char *dead_output;
    shader_stage dead_output_stage;
} program_uniform;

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
/* Takes a `tex` or an image instruction. */
bool link_lower_unit(link_stage *stage, nir_builder *b, nir_instr *instr);
/* Finds the member that a deref reaches, and the address within it. */
pending_region *link_resolve_uniform(link_stage *stage, nir_builder *b, const nir_value *deref,
                                     pending_address *address);
bool link_uniform_is_read(const program_uniform *uniform, shader_stage stage);

/* uniform_layout.c */
void link_lay_out_uniforms(linker *link);
pending_placer link_place_uniform;
bool link_place_unit(link_stage *stage, nir_builder *b, nir_instr *instr);

/* uniform_list.c */
void link_list_uniforms(linker *link);
/* Appends a leaf of `variable` with its name, type and size, and returns it. It moves when another is added. */
linked_uniform *link_add_uniform(linker *link, linked_uniform_list *list, const nir_variable *variable,
                                 const uniform_leaf *leaf);
/* Makes the tables of names and locations, once the list is complete. */
void link_index_uniforms(linker *link);

/* atomic_counters.c */
bool link_lower_counter_access(link_stage *stage, nir_builder *b, nir_instr *access);
pending_placer link_place_counter_buffer;
void link_list_atomic_buffers(linker *link);
/* Lists the variable's leaves as uniforms, if it is active. */
void link_list_counters(linker *link, program_uniform *uniform);

static inline bool link_is_counter(const nir_variable *variable)
{
    return type_without_arrays(variable->type)->base == TYPE_ATOMIC_COUNTER;
}

/* removed_uniforms.c */
void link_trace_dead_outputs(link_stage *stage);
void link_list_removed_uniforms(linker *link);
