/* Seamless filtering of cube maps (GL 4.6, 8.13.1). Few lookups touch an edge, so all kernels share this routine. */
#include "drivers/cpu/shader/texture.h"

#define CUBE_FACES 6

/* Table 8.19: the axis of a face's s and t, and their directions along it. Face n looks along axis n / 2. */
static const struct {
    uint8_t axis[2];
    int8_t sign[2];
} face_axes[CUBE_FACES] = {
    {{2, 1}, {-1, -1}}, {{2, 1}, {1, -1}}, {{0, 2}, {1, 1}}, {{0, 2}, {1, -1}}, {{0, 1}, {1, -1}}, {{0, 1}, {-1, -1}},
};

typedef struct cube_texel {
    int32_t position[2];
    unsigned face;
} cube_texel;

/* Folds a texel that is one step beyond its face's `side` onto the neighbouring face. */
static cube_texel fold_over_edge(cube_texel texel, unsigned side, int32_t size)
{
    /* In half texels from the cube's centre, the neighbour's outermost texels are one step within this face's plane. */
    int32_t point[3];
    point[texel.face / 2] = texel.face % 2 ? 1 - size : size - 1;
    for (unsigned i = 0; i < 2; i++)
        point[face_axes[texel.face].axis[i]] = face_axes[texel.face].sign[i] * (2 * texel.position[i] + 1 - size);

    unsigned axis = face_axes[texel.face].axis[side];
    cube_texel folded = {.face = 2 * axis + (point[axis] < 0)};
    for (unsigned i = 0; i < 2; i++) {
        int32_t along = face_axes[folded.face].sign[i] * point[face_axes[folded.face].axis[i]];
        folded.position[i] = (along + size - 1) / 2;
    }
    return folded;
}

static cube_texel wrap_texel(cube_texel texel, int32_t size)
{
    if ((uint32_t)texel.position[0] >= (uint32_t)size) {
        /* Beyond a corner there is no texel, and one of the three that meet there stands in. */
        texel.position[1] = CLAMP(texel.position[1], 0, size - 1);
        return fold_over_edge(texel, 0, size);
    }
    return (uint32_t)texel.position[1] >= (uint32_t)size ? fold_over_edge(texel, 1, size) : texel;
}

void cube_wrap_footprint(UNUSED const void *unused, uint32_t values[][JIT_LANES])
{
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        int32_t size = (int32_t)values[CUBE_WRAP_SIZE][lane];
        int32_t x = (int32_t)values[CUBE_WRAP_X][lane];
        int32_t y = (int32_t)values[CUBE_WRAP_Y][lane];
        unsigned face = values[CUBE_WRAP_FACE][lane];
        for (int32_t tap = 0; tap < 4; tap++) {
            cube_texel texel = wrap_texel((cube_texel){{x + tap % 2, y + tap / 2}, face}, size);
            values[tap][lane] = texel.position[0] * values[CUBE_WRAP_TEXEL_BYTES][lane] +
                                texel.position[1] * values[CUBE_WRAP_ROW_PITCH][lane] +
                                texel.face * values[CUBE_WRAP_FACE_PITCH][lane];
        }
    }
}
