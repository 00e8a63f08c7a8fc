/*
 * Builds texture lookups. texture_unit.c finds the unit, texture_lookup.c chooses the level and the layer, and
 * texture_filter.c reads and filters.
 */
#pragma once

#include "drivers/cpu/shader/emit.h"
#include "drivers/cpu/shader/keys.h"

/* Replaces a `tex` instruction with code for its unit's key, which is one of `keys`. */
void emit_texture_op(nir_builder *b, nir_instr *tex, const sampler_key *keys, bool lanes_form_block);

typedef struct texture_lookup {
    nir_builder *b;
    const sampler_key *key;
    /* Its kernel_texture is at the sum of these. The offset is equal in all lanes. */
    nir_value *textures;
    uint32_t displacement;
    nir_value *slot_offset;
    nir_op op;
    nir_tex_info info;
    /* A cube's are those within its face. */
    nir_tex_args args;
    unsigned dimensions;
    /* The image within a level, as an integer in range; or NULL. A cube's face is apart from its first image. */
    nir_value *layer;
    nir_value *face;
    /* The lanes that filter linearly, as a constant if the key decides. */
    nir_value *is_linear;
    /* Whether the two quads are neighbours, so that the lanes are 4x2 pixels of one triangle. */
    bool lanes_form_block;
    /* For an image: the lanes that may change it. */
    nir_value *may_write;
} texture_lookup;

/*
 * Replaces a texture or image instruction, whose unit has this slot of `keys` and of the kernel's resources. `lookup`
 * has its builder, and what the instruction cannot tell.
 */
void replace_with_lookup(texture_lookup lookup, nir_instr *instr, const sampler_key *keys, unsigned slot);

/* The work of a lookup that has its instruction, its arguments and its place. `keys` starts at its unit's. */
void emit_unit_lookup(texture_lookup *lookup, const sampler_key *keys, nir_value *results[4]);
void emit_handle_lookup(const texture_lookup *lookup, nir_value *results[4]);

/* These build the work for one key, which may have no format. The results start as zeros. */
void emit_texture_work(texture_lookup *lookup, nir_value *results[4]);
void emit_image_work(texture_lookup *lookup, nir_value *results[4]);

typedef struct texel_place {
    nir_value *is_inside;
    /* In bytes; 0 for a texel that is not inside. */
    nir_value *offset;
} texel_place;

/* The texel that integer coordinates name. */
texel_place texture_locate(const texture_lookup *lookup);

/* Each lane's entry of kernel_levels. */
typedef union texture_level {
    struct {
        nir_value *last[3];
        nir_value *scale[3];
        nir_value *row_pitch;
        nir_value *layer_pitch;
        nir_value *offset;
    };
    nir_value *members[sizeof(kernel_levels) / sizeof(int32_t[LEVEL_TABLE_SIZE])];
} texture_level;

static inline nir_value *level_size(nir_builder *b, const texture_level *level, unsigned axis)
{
    return emit_iadd_imm(b, level->last[axis], 1);
}

/* A texel on its way through the filters: four channels, or 8-bit channels in pairs of 16-bit halves. */
typedef struct texel {
    nir_value *values[4];
    unsigned count;
    bool is_in_halves;
} texel;

nir_value *texture_member(const texture_lookup *lookup, size_t member_offset);
nir_value *texture_pointer(const texture_lookup *lookup, size_t member_offset);

texel texture_filter_level(const texture_lookup *lookup, const texture_level *level);
/* Mixes the texels of two levels, by an integer weight whose low WEIGHT_BITS count. */
texel texture_mix_levels(const texture_lookup *lookup, const texel *first, const texel *second, nir_value *weight);
/* The texel at a byte offset. */
texel texture_read(const texture_lookup *lookup, nir_value *offset);
/* The four texels of a bilinear footprint, by rows. */
void texture_read_footprint(const texture_lookup *lookup, const texture_level *level, texel texels[4]);
/* Its channels, as the shader sees them. */
void texture_finish(const texture_lookup *lookup, const texel *value, nir_value *results[4]);

/* The values of cube_wrap_footprint(). It writes the offsets of the four texels within the cube over the first four. */
typedef enum cube_wrap_value {
    CUBE_WRAP_X,
    CUBE_WRAP_Y,
    CUBE_WRAP_FACE,
    CUBE_WRAP_SIZE,
    CUBE_WRAP_TEXEL_BYTES,
    CUBE_WRAP_ROW_PITCH,
    CUBE_WRAP_FACE_PITCH,
    CUBE_WRAP_VALUE_COUNT,
} cube_wrap_value;

/* A kernel routine: finds the texels of a footprint from (x, y) that reaches over the edge of a cube's face. */
void cube_wrap_footprint(const void *unused, uint32_t values[][JIT_LANES]);
