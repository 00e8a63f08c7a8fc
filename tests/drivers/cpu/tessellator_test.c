/* The tessellator's patterns, against what GL 4.6 (11.2.2 and A.4) demands of any. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "drivers/cpu/tessellator.h"

static const float levels[] = {0.3f, 1, 1.2f, 2, 2.5f, 3, 4, 7.7f, 16, 63, 64, 500};

static tess_pattern pattern;

static void make_pattern(primitive_mode domain, tess_spacing spacing, const float outer[4], const float inner[2])
{
    tessellate(&(nir_stage_layout){.tess_primitive = domain, .tess_spacing = spacing}, outer, inner, &pattern);
}

static double signed_area(const uint16_t corners[3])
{
    const float *a = pattern.points[corners[0]];
    const float *b = pattern.points[corners[1]];
    const float *c = pattern.points[corners[2]];
    return (((double)b[0] - a[0]) * ((double)c[1] - a[1]) - ((double)c[0] - a[0]) * ((double)b[1] - a[1])) / 2;
}

static unsigned expected_segments(float level, tess_spacing spacing)
{
    if (spacing == TESS_SPACING_FRACTIONAL_EVEN)
        return 2 * (unsigned)ceilf(CLAMP(level, 2, 64) / 2);
    if (spacing == TESS_SPACING_FRACTIONAL_ODD)
        return 2 * (unsigned)ceilf((CLAMP(level, 1, 63) - 1) / 2) + 1;
    return (unsigned)ceilf(CLAMP(level, 1, 64));
}

/* Triangles that all turn one way, have the domain's area and obey Euler's formula leave no gap and do not overlap. */
static void check_cover(primitive_mode domain, tess_spacing spacing, const float outer[4])
{
    const float *inner = pattern.request.inner;
    bool may_be_flat = spacing == TESS_SPACING_FRACTIONAL_ODD && (inner[0] == 1 || inner[1] == 1);
    double total = 0;
    for (uint32_t i = 0; i < pattern.primitive_count; i++) {
        double area = signed_area(pattern.primitives[i]);
        assert_true(area > 0 || (area == 0 && may_be_flat));
        total += area;
    }
    assert_true(fabs(total - (domain == PRIMITIVE_QUADS ? 1 : 0.5)) < 1e-12);

    unsigned outline = 0;
    for (unsigned i = 0; i < (domain == PRIMITIVE_QUADS ? 4u : 3u); i++)
        outline += expected_segments(outer[i], spacing);
    assert_int_equal(pattern.primitive_count, 2 * pattern.point_count - outline - 2);
}

static void triangles_cover_their_domain(UNUSED void **state)
{
    const size_t count = ARRAY_SIZE(levels);
    for (tess_spacing spacing = 0; spacing <= TESS_SPACING_FRACTIONAL_ODD; spacing++) {
        for (size_t i = 0; i < count * count; i++) {
            float outer[4] = {levels[i % count], levels[i * 5 % count], levels[i * 7 % count], levels[i * 3 % count]};
            float inner[2] = {levels[i / count], levels[(i + i / count) % count]};
            make_pattern(PRIMITIVE_TRIANGLES, spacing, outer, inner);
            check_cover(PRIMITIVE_TRIANGLES, spacing, outer);
            make_pattern(PRIMITIVE_QUADS, spacing, outer, inner);
            check_cover(PRIMITIVE_QUADS, spacing, outer);
        }
    }
}

static bool has_point(float u, float v)
{
    for (uint32_t i = 0; i < pattern.point_count; i++) {
        if (pattern.points[i][0] == u && pattern.points[i][1] == v)
            return true;
    }
    return false;
}

static void edges_of_one_level_match_exactly(UNUSED void **state)
{
    for (size_t i = 0; i < 3 * ARRAY_SIZE(levels); i++) {
        tess_spacing spacing = i % 3;
        float level = levels[i / 3];
        make_pattern(PRIMITIVE_LINES, spacing, (float[]){1, level, 0, 0}, (float[2]){0});
        float cuts[TESS_MAX_LEVEL + 1];
        uint32_t count = pattern.point_count;
        assert_int_equal(count, expected_segments(level, spacing) + 1);
        for (uint32_t cut = 0; cut < count; cut++)
            cuts[cut] = pattern.points[cut][0];

        make_pattern(PRIMITIVE_TRIANGLES, spacing, (float[]){level, level, level, 0}, (float[]){3, 0});
        for (uint32_t cut = 0; cut < count; cut++)
            assert_true(has_point(0, cuts[cut]) && has_point(1 - cuts[cut], 0) && has_point(cuts[cut], 1 - cuts[cut]));
        make_pattern(PRIMITIVE_QUADS, spacing, (float[]){level, 5, 2, level}, (float[]){4, 9});
        for (uint32_t cut = 0; cut < count; cut++)
            assert_true(has_point(0, cuts[cut]) && has_point(1 - cuts[cut], 1));
    }
}

static void inner_points_lie_where_the_specification_says(UNUSED void **state)
{
    make_pattern(PRIMITIVE_QUADS, TESS_SPACING_EQUAL, (float[]){1, 1, 1, 1}, (float[]){4, 2});
    assert_int_equal(pattern.point_count, 4 + 3);
    assert_true(has_point(0.25f, 0.5f) && has_point(0.5f, 0.5f) && has_point(0.75f, 0.5f));

    /* A corner of the first ring is where the perpendiculars from the first cuts meet: (5/9, 2/9, 2/9) at level 3. */
    make_pattern(PRIMITIVE_TRIANGLES, TESS_SPACING_EQUAL, (float[]){1, 1, 1, 1}, (float[]){3, 0});
    assert_int_equal(pattern.point_count, 3 + 3);
    assert_float_equal(pattern.points[5][0], 5.0f / 9, 1e-6f);
    assert_float_equal(pattern.points[5][1], 2.0f / 9, 1e-6f);
}

static void order_and_point_mode_change_only_the_primitives(UNUSED void **state)
{
    const float threes[4] = {3, 3, 3, 3};
    tessellate(&(nir_stage_layout){.tess_primitive = PRIMITIVE_QUADS, .tess_clockwise = 1}, threes, threes, &pattern);
    assert_int_equal(pattern.primitive_count, 18);
    for (uint32_t i = 0; i < pattern.primitive_count; i++)
        assert_true(signed_area(pattern.primitives[i]) < 0);
    tessellate(&(nir_stage_layout){.tess_primitive = PRIMITIVE_QUADS, .tess_point_mode = true}, threes, threes,
               &pattern);
    assert_int_equal(pattern.primitive_count, 16);
}

static void only_an_outer_level_that_counts_discards(UNUSED void **state)
{
    make_pattern(PRIMITIVE_TRIANGLES, TESS_SPACING_EQUAL, (float[]){1, 1, 1, -1}, (float[]){NAN, NAN});
    assert_int_equal(pattern.primitive_count, 1);
    make_pattern(PRIMITIVE_QUADS, TESS_SPACING_EQUAL, (float[]){1, 1, 1, 0}, (float[]){1, 1});
    assert_int_equal(pattern.primitive_count, 0);
    make_pattern(PRIMITIVE_LINES, TESS_SPACING_EQUAL, (float[]){2, NAN, 1, 1}, (float[]){1, 1});
    assert_int_equal(pattern.primitive_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_cover_their_domain),
        cmocka_unit_test(edges_of_one_level_match_exactly),
        cmocka_unit_test(inner_points_lie_where_the_specification_says),
        cmocka_unit_test(order_and_point_mode_change_only_the_primitives),
        cmocka_unit_test(only_an_outer_level_that_counts_discards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
