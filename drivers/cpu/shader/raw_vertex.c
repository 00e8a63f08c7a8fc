/* Stores and loads raw vertices, which carry a shader's outputs to whatever is not the rasteriser. */
#include "drivers/cpu/shader/kernel.h"

void kernel_store_raw_vertex(kernel_builder *kernel, nir_value *vertices, nir_value *offset)
{
    const uint8_t *layout = kernel->source->nir->usage.outputs;
    nir_value *words[MAX_VARYING_COMPONENTS];
    unsigned count = 0;
    for (unsigned slot = 0; slot < VARYING_SLOT_COUNT; slot++) {
        bits_foreach (component, layout[slot])
            words[count++] = kernel_output(kernel, slot, component);
    }
    while (count % 4)
        words[count++] = nir_imm_int(&kernel->b, 0);
    for (unsigned first = 0; first < count; first += 4)
        nir_store_memory(&kernel->b, vertices, offset, &words[first], 4, first * sizeof(uint32_t), sizeof(uint32_t));
}

nir_value *emit_raw_load(nir_builder *b, nir_value *vertices, nir_value *offset, const uint8_t *layout, nir_io io)
{
    if (!(layout[io.slot] & BIT(io.component)))
        return nir_imm_float(b, io.component == 3 ? 1 : 0);
    /* Four words cost little more than one, and the loads of one group merge. */
    unsigned index = varying_index(layout, io.slot, io.component);
    nir_value *words[4];
    nir_load_memory(b, vertices, offset, index / 4 * sizeof(uint32_t[4]), sizeof(uint32_t), MEMORY_FIXED, words, 4);
    return words[index % 4];
}
