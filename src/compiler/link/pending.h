/*
 * Reads of variables that have no place yet.
 *
 * Where an input or a uniform lives depends on what the optimised shader reads, yet a shader optimises best once its
 * reads are pure scalar instructions. So the linker turns each read into a load_pending first, optimises once, looks
 * at the loads that are left, lays out just what they read, and only then gives each its real instruction.
 *
 * A load_pending reads position `first + index` of a region. `first` is what was constant in the source. `index`, the
 * first source, is the rest: a multiple of `stride` that is at most `span`, if the shader stays within its arrays. The
 * second source picks one of several like regions: an input's vertex, or an element of an array of blocks.
 */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "util/array.h"

struct link_stage;
typedef struct pending_region pending_region;

typedef struct pending_address {
    uint32_t first;
    /* NULL, with a stride and a span of 0, where the whole address is constant. */
    nir_value *index;
    uint32_t stride;
    uint32_t span;
    /* NULL for a region that is not one of several. */
    nir_value *selector;
} pending_address;

/* Builds what takes the place of a load. It returns NULL to leave the load as it is. */
typedef nir_value *pending_placer(nir_builder *b, const pending_region *region, const pending_address *address,
                                  unsigned bits);

struct pending_region {
    struct link_stage *stage;
    uint32_t id;
    pending_placer *place;
    void *owner;
    /* Whether `is_read` has an entry for each value of the selector, and not for each position. */
    bool tracks_selector;
    /* A variable index becomes arithmetic, so the positions that it steps over count as read too. */
    bool is_addressed;
    uint32_t size;

    /* As of the last pending_gather_reads(). */
    bool *is_read;
    bool is_ever_read;
};

/* The derefs from a variable, which is left out, to a place within it. */
typedef ARRAY_OF(const nir_instr *) deref_path;

deref_path deref_path_of(arena *pool, const nir_value *deref);
/* The type that an element or field deref steps into. */
const shader_type *deref_parent_type(const nir_instr *step);
/* The elements, columns or components among which an element deref chooses. */
uint32_t deref_choice_count(const nir_instr *step);

pending_region *pending_region_create(struct link_stage *stage, uint32_t size, pending_placer *place, void *owner);

/* Moves an address on by an element deref's index times `stride`. */
void pending_address_add(nir_builder *b, pending_address *address, const nir_instr *step, uint32_t stride);
nir_value *pending_load(nir_builder *b, const pending_region *region, const pending_address *address);
/* Replaces a load_deref by a load_pending for each component. */
void pending_replace_load(nir_builder *b, nir_instr *load, const pending_region *region, pending_address address,
                          uint32_t component_stride);

/* Takes a load_pending apart. An index that has become constant is counted into `first`. */
const pending_region *pending_decode(const struct link_stage *stage, const nir_instr *load, pending_address *address);

/* Notes in each of the stage's regions what `shader` reads of it. */
void pending_gather_reads(struct link_stage *stage, nir_shader *shader);

/* Replaces a load_pending by what its region's placer builds. */
bool pending_place(const struct link_stage *stage, nir_builder *b, nir_instr *load);

/* Visits each position below `size` that an address may name. */
#define pending_foreach_position(position, address, size)                                                              \
    for (uint64_t position = (address)->first; position < (size) && position - (address)->first <= (address)->span;    \
         position += MAX((address)->stride, 1))
