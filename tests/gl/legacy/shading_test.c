#include "tests/gl/legacy/scene.h"

static void light_only_by(GLenum property)
{
    const GLenum properties[] = {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR};
    for (size_t i = 0; i < ARRAY_SIZE(properties); i++) {
        float level = properties[i] == property ? 1 : 0;
        glMaterialfv(GL_FRONT_AND_BACK, properties[i], (float[]){level, level, level, 1});
    }
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
}

static void diffuse_light_follows_the_normal(UNUSED void **state)
{
    light_only_by(GL_DIFFUSE);
    glNormal3f(0.6f, 0, 0.8f);
    scene_fill(0);
    assert_shows(CENTER, 0.8f, 0.8f, 0.8f, 1);
    glScalef(2, 2, 2);
    scene_fill(0);
    assert_shows(CENTER, 0.4f, 0.4f, 0.4f, 1);
    glEnable(GL_RESCALE_NORMAL);
    scene_fill(0);
    assert_shows(CENTER, 0.8f, 0.8f, 0.8f, 1);
}

static void highlights_follow_the_shininess(UNUSED void **state)
{
    light_only_by(GL_SPECULAR);
    glNormal3f(0.6f, 0, 0.8f);
    glMaterialf(GL_FRONT, GL_SHININESS, 3);
    scene_fill(0);
    assert_shows(CENTER, 0.512f, 0.512f, 0.512f, 1);

    scene_texture(GL_RGB, 0, 0, 0, 1);
    scene_fill(0);
    assert_shows(CENTER, 0, 0, 0, 1);
    glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR);
    scene_fill(0);
    assert_shows(CENTER, 0.512f, 0.512f, 0.512f, 1);
}

static void spotlights_fade_with_angle_and_distance(UNUSED void **state)
{
    light_only_by(GL_DIFFUSE);
    glLightfv(GL_LIGHT0, GL_POSITION, (float[]){0, 0, 200, 2});
    glLightf(GL_LIGHT0, GL_LINEAR_ATTENUATION, 0.01f);
    glLightfv(GL_LIGHT0, GL_SPOT_DIRECTION, (float[]){3, 0, -4});
    glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 2);
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 45);
    scene_fill(0);
    assert_shows(CENTER, 0.32f, 0.32f, 0.32f, 1);
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 30);
    scene_fill(0);
    assert_shows(CENTER, 0, 0, 0, 1);
    assert_gl_error(GL_INVALID_VALUE, glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 100));
}

static void back_faces_take_the_back_material(UNUSED void **state)
{
    light_only_by(GL_DIFFUSE);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
    glMaterialfv(GL_BACK, GL_DIFFUSE, (float[]){0, 1, 0, 1});
    glNormal3f(0, 0, -1);
    glRectf(-1, -1, 0, 1);
    glRectf(1, -1, 0, 1);
    assert_shows(LEFT, 0, 0, 0, 1);
    assert_shows(RIGHT, 0, 1, 0, 1);
}

static void materials_may_change_within_a_primitive(UNUSED void **state)
{
    light_only_by(GL_DIFFUSE);
    glBegin(GL_QUADS);
    scene_corners(-1, 0, 0);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, (float[]){0, 0, 1, 1});
    scene_corners(0, 1, 0);
    glEnd();
    assert_shows(LEFT, 1, 1, 1, 1);
    assert_shows(RIGHT, 0, 0, 1, 1);
}

static void a_material_keeps_the_last_color_that_it_followed(UNUSED void **state)
{
    glEnable(GL_COLOR_MATERIAL);
    fixture_program(NULL, "void main() { gl_FragColor = gl_FrontMaterial.diffuse; }");
    scene_fill(0);
    assert_shows(CENTER, 1, 1, 1, 1);
    glColor3f(0, 1, 0);
    scene_fill(0);
    assert_shows(CENTER, 0, 1, 0, 1);
    glDisable(GL_COLOR_MATERIAL);
    glColor3f(1, 0, 0);
    float diffuse[4];
    glGetMaterialfv(GL_BACK, GL_DIFFUSE, diffuse);
    assert_floats(diffuse, 0, 1, 0, 1);
}

static void texture_functions_depend_on_the_format(UNUSED void **state)
{
    static const struct {
        GLenum mode;
        GLenum format;
        float color[4];
    } cases[] = {
        {GL_MODULATE, GL_RGBA, {0.1f, 0.16f, 0.3f, 0.4f}}, {GL_REPLACE, GL_ALPHA, {0.5f, 0.4f, 0.5f, 0.5f}},
        {GL_REPLACE, GL_RGB, {0.2f, 0.4f, 0.6f, 0.8f}},    {GL_DECAL, GL_RGBA, {0.35f, 0.4f, 0.55f, 0.8f}},
        {GL_ADD, GL_INTENSITY, {0.7f, 0.6f, 0.7f, 1}},     {GL_BLEND, GL_LUMINANCE, {0.6f, 0.32f, 0.4f, 0.8f}},
    };
    glColor4f(0.5f, 0.4f, 0.5f, 0.8f);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (float[]){1, 0, 0, 0});
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        scene_texture(cases[i].format, 0.2f, 0.4f, 0.6f, 0.5f);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, (GLint)cases[i].mode);
        scene_fill(0);
        assert_shows(CENTER, cases[i].color[0], cases[i].color[1], cases[i].color[2], cases[i].color[3]);
    }
}

static void combiners_reach_other_units(UNUSED void **state)
{
    scene_texture(GL_RGBA, 0.6f, 0.6f, 0.2f, 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_SUBTRACT);
    glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_TEXTURE3);
    glTexEnvf(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
    glActiveTexture(GL_TEXTURE3);
    scene_texture(GL_RGBA, 0.4f, 0.2f, 1, 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
    scene_fill(0);
    assert_shows(CENTER, 0.8f, 1, 1, 1);
}

static void generated_coordinates_reach_a_fragment_shader(UNUSED void **state)
{
    fixture_program(NULL, "void main() { gl_FragColor = gl_TexCoord[0]; }");
    glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
    glTexGenfv(GL_S, GL_OBJECT_PLANE, (float[]){0, 0, 1, 0.2f});
    glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_NORMAL_MAP);
    glEnable(GL_TEXTURE_GEN_S);
    glEnable(GL_TEXTURE_GEN_T);
    glMatrixMode(GL_TEXTURE);
    glTranslatef(0, 0, 0.1f);
    glNormal3f(0, 0.4f, 0);
    scene_fill(0.5f);
    assert_shows(CENTER, 0.7f, 0.4f, 0.1f, 1);
    assert_gl_error(GL_INVALID_ENUM, glTexGeni(GL_R, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP));
}

static void fog_thickens_with_distance(UNUSED void **state)
{
    static const struct {
        GLenum mode;
        float factor;
    } cases[] = {{GL_LINEAR, 0.5f}, {GL_EXP, 0.6065f}, {GL_EXP2, 0.7788f}};
    glEnable(GL_FOG);
    glFogfv(GL_FOG_COLOR, (float[]){1, 0, 0, 0});
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        glFogi(GL_FOG_MODE, (GLint)cases[i].mode);
        scene_fill(-0.5f);
        assert_shows(CENTER, 1, cases[i].factor, cases[i].factor, 1);
    }
}

static void the_alpha_test_applies_to_shaders(UNUSED void **state)
{
    fixture_program(NULL, "void main() { gl_FragColor = vec4(1.0, 1.0, 1.0, gl_FragCoord.x / 32.0); }");
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5f);
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER - 1, CENTER), BLACK);
    assert_shows(CENTER, 1, 1, 1, 0.516f);
}

static void stipple_is_fixed_to_the_window(UNUSED void **state)
{
    GLubyte pattern[128] = {[4 * CENTER + 1] = 0x80};
    GLubyte read[128];
    glPolygonStipple(pattern);
    glGetPolygonStipple(read);
    assert_memory_equal(read, pattern, sizeof(pattern));
    glEnable(GL_POLYGON_STIPPLE);
    scene_fill(0);
    assert_int_equal(fixture_pixel(8, CENTER), WHITE);
    assert_int_equal(fixture_pixel(9, CENTER), BLACK);
    assert_int_equal(fixture_pixel(8, CENTER + 1), BLACK);
}

static void draw_large_point(void)
{
    glPointSize(FIXTURE_SIZE);
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
}

static void sprites_replace_texture_coordinates(UNUSED void **state)
{
    fixture_program(NULL, "void main() { gl_FragColor = gl_TexCoord[0]; }");
    glEnable(GL_POINT_SPRITE);
    glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
    draw_large_point();
    assert_shows(LEFT, 8.5f / 32, 15.5f / 32, 0, 1);
}

static void smooth_points_are_round(UNUSED void **state)
{
    glEnable(GL_POINT_SMOOTH);
    draw_large_point();
    assert_int_equal(fixture_pixel(2, CENTER), WHITE);
    assert_int_equal(fixture_pixel(2, 2), BLACK);
}

static void smooth_lines_share_their_width_between_pixels(UNUSED void **state)
{
    glEnable(GL_LINE_SMOOTH);
    glBegin(GL_LINES);
    glVertex2f(0.5f / FIXTURE_SIZE, -1);
    glVertex4f(1.5f / FIXTURE_SIZE, 3, 0, 3);
    glEnd();
    assert_shows(CENTER - 1, 1, 1, 1, 0.25f);
    assert_shows(CENTER, 1, 1, 1, 0.75f);
    assert_shows(CENTER + 1, 0, 0, 0, 0);
}

static void a_cropped_texture_is_drawn_in_window_coordinates(UNUSED void **state)
{
    const GLubyte texels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_CROP_RECT_OES, (const GLint[]){2, 0, -2, 1});
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_LIGHTING);
    glViewport(0, 0, 1, 1);
    glTranslatef(9, 0, 0);
    glDrawTexiOES(4, 0, 0, FIXTURE_SIZE - 8, FIXTURE_SIZE);
    assert_int_equal(fixture_pixel(3, CENTER), BLACK);
    assert_int_equal(fixture_pixel(4, CENTER), GREEN);
    assert_int_equal(fixture_pixel(RIGHT, CENTER), RED);
    assert_true(glIsEnabled(GL_LIGHTING));
    assert_state(GL_VIEWPORT, 0, 0, 1, 1);
    assert_gl_error(GL_INVALID_VALUE, glDrawTexfOES(0, 0, 0, 0, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(diffuse_light_follows_the_normal),
        legacy_test(highlights_follow_the_shininess),
        legacy_test(spotlights_fade_with_angle_and_distance),
        legacy_test(back_faces_take_the_back_material),
        legacy_test(materials_may_change_within_a_primitive),
        legacy_test(a_material_keeps_the_last_color_that_it_followed),
        legacy_test(texture_functions_depend_on_the_format),
        legacy_test(combiners_reach_other_units),
        legacy_test(generated_coordinates_reach_a_fragment_shader),
        legacy_test(fog_thickens_with_distance),
        legacy_test(the_alpha_test_applies_to_shaders),
        legacy_test(stipple_is_fixed_to_the_window),
        legacy_test(sprites_replace_texture_coordinates),
        legacy_test(smooth_points_are_round),
        legacy_test(smooth_lines_share_their_width_between_pixels),
        gl_test(a_cropped_texture_is_drawn_in_window_coordinates, es1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
