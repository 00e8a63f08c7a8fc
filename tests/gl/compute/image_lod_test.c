/* AMD_shader_image_load_store_lod: each level of one image is copied to another, with 1 added. */
#include "tests/gl/compute/harness.h"

#define SIDE 8
#define LEVELS 4
#define LAYERS 12
#define MAX_TEXELS (SIDE * SIDE * LAYERS)

typedef struct image_kind {
    GLenum target;
    const char *suffix;
    const char *coordinates;
    int height;
    int depth;
} image_kind;

static const image_kind kinds[] = {
    {GL_TEXTURE_1D, "1D", "at.x", 1, 1},
    {GL_TEXTURE_1D_ARRAY, "1DArray", "at.xy", 3, 1},
    {GL_TEXTURE_2D, "2D", "at.xy", SIDE, 1},
    {GL_TEXTURE_2D_ARRAY, "2DArray", "at", SIDE, 3},
    {GL_TEXTURE_3D, "3D", "at", SIDE, SIDE},
    {GL_TEXTURE_CUBE_MAP, "Cube", "at", SIDE, 6},
    {GL_TEXTURE_CUBE_MAP_ARRAY, "CubeArray", "at", SIDE, LAYERS},
};

static GLuint bind_image(const image_kind *kind, GLuint unit)
{
    GLuint texture;
    glCreateTextures(kind->target, 1, &texture);
    if (kind->target == GL_TEXTURE_1D)
        glTextureStorage1D(texture, LEVELS, GL_R32UI, SIDE);
    else if (kind->depth == 1 || kind->target == GL_TEXTURE_CUBE_MAP)
        glTextureStorage2D(texture, LEVELS, GL_R32UI, SIDE, kind->height);
    else
        glTextureStorage3D(texture, LEVELS, GL_R32UI, SIDE, kind->height, kind->depth);
    glBindImageTexture(unit, texture, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
    return texture;
}

/* Returns how many texels the level has. */
static int fill_level(const image_kind *kind, GLuint texture, int level, const uint32_t *texels)
{
    int width = SIDE >> level;
    int height = kind->height == SIDE ? width : kind->height;
    int depth = kind->target == GL_TEXTURE_3D ? width : kind->depth;
    if (kind->target == GL_TEXTURE_1D)
        glTextureSubImage1D(texture, level, 0, width, GL_RED_INTEGER, GL_UNSIGNED_INT, texels);
    else if (kind->depth == 1)
        glTextureSubImage2D(texture, level, 0, 0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT, texels);
    else
        glTextureSubImage3D(texture, level, 0, 0, 0, width, height, depth, GL_RED_INTEGER, GL_UNSIGNED_INT, texels);
    return width * height * depth;
}

/* Neighbouring invocations have different levels, and many lie outside the image or its levels. */
static void copy_levels(front_end from, const image_kind *kind)
{
    compute_program(from, compute_text("#version 450\n#extension GL_AMD_shader_image_load_store_lod : require\n"
                                       "layout(local_size_x = 6, local_size_y = 8, local_size_z = 8) in;"
                                       "layout(r32ui, binding = 0) uniform uimage%s source;"
                                       "layout(r32ui, binding = 1) uniform uimage%s copy;"
                                       "void main() { int lod = int(gl_LocalInvocationID.x) - 1;"
                                       "ivec3 at = ivec3(gl_LocalInvocationID.yz, gl_WorkGroupID.x);"
                                       "imageStoreLodAMD(copy, %s, lod, imageLoadLodAMD(source, %s, lod) + 1u); }",
                                       kind->suffix, kind->suffix, kind->coordinates, kind->coordinates));
    glDispatchCompute(LAYERS, 1, 1);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
}

static void every_level_of_every_target_is_reached(UNUSED void **state)
{
    uint64_t seed = 1;
    for (size_t run = 0; run < ARRAY_SIZE(kinds) * FRONT_END_COUNT; run++) {
        const image_kind *kind = &kinds[run / FRONT_END_COUNT];
        GLuint source = bind_image(kind, 0);
        GLuint copy = bind_image(kind, 1);
        uint32_t texels[LEVELS][MAX_TEXELS];
        int counts[LEVELS];
        for (int level = 0; level < LEVELS; level++) {
            for (int i = 0; i < MAX_TEXELS; i++)
                texels[level][i] = compute_random(&seed);
            counts[level] = fill_level(kind, source, level, texels[level]);
        }
        copy_levels(run % FRONT_END_COUNT, kind);
        for (int level = 0; level < LEVELS; level++) {
            uint32_t copied[MAX_TEXELS];
            glGetTextureImage(copy, level, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof(copied), copied);
            for (int i = 0; i < counts[level]; i++)
                assert_int_equal(copied[i], texels[level][i] + 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {compute_test(every_level_of_every_target_is_reached)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
