#include "gl/state/lookup.h"
#include "tests/gl/legacy/scene.h"

static void only_the_pushed_groups_return(UNUSED void **state)
{
    glPushAttrib(GL_CURRENT_BIT | GL_COLOR_BUFFER_BIT);
    glColor3f(1, 0, 0);
    glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
    glLineWidth(3);
    scene_fill(0);
    glPopAttrib();
    assert_state(GL_LINE_WIDTH, 3);
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER, CENTER), WHITE);
    assert_gl_error(GL_STACK_UNDERFLOW, glPopAttrib());
}

static bool is_outside_the_enable_group(GLenum name)
{
    return (name >= GL_VERTEX_ARRAY && name <= GL_EDGE_FLAG_ARRAY) || name == GL_FOG_COORD_ARRAY ||
           name == GL_SECONDARY_COLOR_ARRAY || name == GL_PRIMITIVE_RESTART || name == GL_PRIMITIVE_RESTART_NV ||
           name == GL_PRIMITIVE_RESTART_FIXED_INDEX || name == GL_DEBUG_OUTPUT || name == GL_DEBUG_OUTPUT_SYNCHRONOUS ||
           name == GL_SAMPLE_MASK;
}

static void the_enable_group_has_every_switch(UNUSED void **state)
{
    for (size_t i = 0; i < gl_switch_name_count; i++) {
        GLenum name = gl_switch_names[i];
        bool was_on = glIsEnabled(name);
        if (glGetError() != GL_NO_ERROR || is_outside_the_enable_group(name))
            continue;
        glPushAttrib(GL_ENABLE_BIT);
        (was_on ? glDisable : glEnable)(name);
        glPopAttrib();
        if (glIsEnabled(name) != was_on)
            fail_msg("0x%04x was not restored", name);
    }
}

static void textures_return_with_their_parameters(UNUSED void **state)
{
    GLuint texture = scene_texture(GL_RGBA, 0, 1, 0, 1);
    glPushAttrib(GL_TEXTURE_BIT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 3);
    glActiveTexture(GL_TEXTURE2);
    scene_texture(GL_RGBA, 1, 0, 0, 1);
    glPopAttrib();
    scene_fill(0);
    assert_int_equal(fixture_pixel(CENTER, CENTER), GREEN);

    glPushAttrib(GL_TEXTURE_BIT);
    glDeleteTextures(1, &texture);
    glPopAttrib();
    assert_int_equal(fixture_integer(GL_TEXTURE_BINDING_2D), 0);
}

static void client_state_returns(UNUSED void **state)
{
    glBindBuffer(GL_ARRAY_BUFFER, 5);
    glVertexPointer(2, GL_SHORT, 0, NULL);
    glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexPointer(3, GL_FLOAT, 0, NULL);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPopClientAttrib();
    assert_state(GL_ARRAY_BUFFER_BINDING, 5);
    assert_state(GL_VERTEX_ARRAY_BUFFER_BINDING, 5);
    assert_state(GL_VERTEX_ARRAY_SIZE, 2);
    assert_state(GL_PACK_ALIGNMENT, 4);
}

static void a_context_may_end_with_full_stacks_and_an_open_list(UNUSED void **state)
{
    for (GLint i = 0; i < fixture_integer(GL_MAX_ATTRIB_STACK_DEPTH); i++) {
        glPushAttrib(GL_ALL_ATTRIB_BITS);
        glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
    }
    assert_gl_error(GL_STACK_OVERFLOW, glPushAttrib(GL_FOG_BIT));
    assert_gl_error(GL_STACK_OVERFLOW, glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT));
    glNewList(1, GL_COMPILE);
    scene_fill(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        legacy_test(only_the_pushed_groups_return),
        legacy_test(the_enable_group_has_every_switch),
        legacy_test(textures_return_with_their_parameters),
        legacy_test(client_state_returns),
        legacy_test(a_context_may_end_with_full_stacks_and_an_open_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
