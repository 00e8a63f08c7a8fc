/* The interpolate_at opcodes, in a fragment kernel whose two inputs are the x and y of a point in the tile. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "drivers/cpu/shader/kernel.h"
#include "pipe/samples.h"

#define SAMPLES 4
#define COVERED_SAMPLE 2

typedef struct trial {
    arena pool;
    const char *text;
    jit_kernel *kernel;
} trial;

static void compile(void *data)
{
    trial *t = data;
    nir_shader *shader =
        nir_parse(&t->pool, arena_printf(&t->pool,
                                         "shader fragment\nentry \"main\" {\n %%x = load_input slot=32\n"
                                         "%%y = load_input slot=33\n %s\n store_output %%r slot=%d\n }",
                                         t->text, FRAGMENT_RESULT_COLOR));
    nir_gather_usage(shader);
    const fragment_key key = {
        .targets = {{.format = FORMAT_R32_FLOAT, .blend.write_mask = 0xf}}, .samples = SAMPLES, .multisample = true};
    nir_shader *kernel = build_fragment_kernel(&t->pool, &(kernel_source){.nir = shader}, &key, LOOP_OVER_QUADS);
    t->kernel = jit_compile(kernel, &(jit_options){0});
}

/* The text defines %r. Shades the pixel whose centre is at (0, 0), and of which one sample is covered. */
static float shade(const char *text)
{
    static _Alignas(64) uint8_t planes[SAMPLES][PLANE_BYTES];
    static const struct {
        kernel_plane planes[4];
        kernel_varyings varyings;
    } triangle = {
        .planes = {{.dx = 1, .vertex_w = 1}, {.dy = 1, .vertex_w = 1}, {.origin = 1}},
        .varyings.deltas = {{1, 0}, {0, 1}},
    };
    trial t = {.text = text};
    assert_null(arena_guard(compile, &t));

    const kernel_item items[2] = {{.coverage = BIT(COVERED_SAMPLE)}};
    fragment_work work = {.items = items, .item_count = 1, .triangles = (const void *)&triangle, .planes = planes[0]};
    jit_workspace *workspace = aligned_alloc(64, ALIGN_UP(sizeof(jit_workspace) + t.kernel->workspace_size, 64));
    assert_non_null(workspace);
    atomic_init(&workspace->cancel, 0);
    jit_run(t.kernel, workspace, NULL, NULL, &work);
    free(workspace);
    jit_kernel_destroy(t.kernel);
    arena_release(&t.pool);

    float result;
    memcpy(&result, planes[COVERED_SAMPLE], sizeof(result));
    return result;
}

static void inputs_move_to_an_offset_a_sample_or_the_centroid(UNUSED void **state)
{
    const sample_offset *pattern = sample_pattern(SAMPLES);
    assert_true(shade("%r = interpolate_at_offset %x, 0.25, -0.5") == 0.25f);
    assert_true(shade("%r = interpolate_at_offset %y, 0.25, -0.5") == -0.5f);
    assert_true(shade("%r = interpolate_at_sample %x, 1") == (float)pattern[1].x / SAMPLE_GRID);
    assert_true(shade("%r = interpolate_at_sample %y, 0") == (float)pattern[0].y / SAMPLE_GRID);
    assert_true(shade("%r = interpolate_at_centroid %x") == (float)pattern[COVERED_SAMPLE].x / SAMPLE_GRID);
}

static void a_choice_among_inputs_moves_and_a_constant_stays(UNUSED void **state)
{
    assert_true(shade("%c = fne %x, 0.0\n %s = select %c, %x, %y\n %r = interpolate_at_offset %s, 0.25, -0.5") ==
                -0.5f);
    assert_true(shade("%r = interpolate_at_offset 3.0, 0.25, -0.5") == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_move_to_an_offset_a_sample_or_the_centroid),
        cmocka_unit_test(a_choice_among_inputs_moves_and_a_constant_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
