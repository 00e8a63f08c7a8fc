/* textureGatherOffsets() (GLSL 4.60, 8.9.4), as four gathers, so that no driver needs more than one offset. */
#include "compiler/nir/nir_library.h"

/* Where a gather puts the texel i0 j0. */
#define FIRST_TEXEL 3

void nir_gather_with_offsets(nir_builder *b, nir_tex_info info, nir_tex_args args, nir_scalars offsets,
                             nir_value *results[4])
{
    for (size_t i = 0; i < 4; i++) {
        nir_value *texels[4];
        args.offset[0] = offsets[2 * i];
        args.offset[1] = offsets[2 * i + 1];
        nir_tex(b, info, &args, texels);
        results[i] = texels[FIRST_TEXEL];
    }
}
