/* The state of building a fragment kernel. fragment_input.c feeds the shader, and fragment_output.c writes the tile. */
#pragma once

#include "drivers/cpu/shader/kernel.h"

/* The weights of a triangle's second and third vertices, at one point of each pixel. */
typedef struct barycentrics {
    nir_value *perspective[2];
    nir_value *linear[2];
    nir_value *inverse_w;
} barycentrics;

typedef struct fragment_builder {
    kernel_builder kernel;
    const fragment_key *key;
    fragment_loop loop;
    /* Of a span kernel: the loop along one span, and the offset at which that ends. */
    nir_instr *span_loop;
    nir_value *span_end;
    /* For each of the two quads: its offset in a plane, and its triangle's offset. */
    nir_value *offsets[2];
    nir_value *triangles[2];
    /* The pixel's centre within the tile, as floats. */
    nir_value *x;
    nir_value *y;
    /* Whether each pixel is covered; with several samples, a bit for each. NULL in a span. */
    nir_value *coverage;
    /* What gl_SampleMaskIn reads, if tests have changed the coverage since; else NULL. */
    nir_value *untested_mask;
    /* The sample that is shaded, or 0; and its offset from the centre. */
    nir_value *sample;
    nir_value *sample_offset[2];
    /* Where the fragment is: at that sample, or else at the centre. */
    nir_value *position[2];
    barycentrics center;
    barycentrics centroid;
    /* Set in the lanes that the shader discarded or demoted; and in the former alone. NULL if it can do neither. */
    nir_variable *is_discarded;
    nir_variable *is_terminated;
} fragment_builder;

/* Computes what the shader's inputs share, once the members down to `coverage` are set. */
void emit_fragment_setup(fragment_builder *builder);
/* A nir_visitor for the interpolate_at opcodes. It runs before the inputs are lowered. */
bool lower_interpolate_at(nir_builder *b, nir_instr *instr, void *builder);
/* A nir_visitor for inputs and system values. */
bool lower_fragment_input(nir_builder *b, nir_instr *instr, void *builder);
/* The coverage as a bit for each sample. */
nir_value *emit_sample_mask(nir_builder *b, const fragment_builder *builder);

/* For a shader that asks for early tests, and must see the coverage from before them. */
void emit_tests_before_shader(fragment_builder *builder);
void emit_fragment_output(fragment_builder *builder);
