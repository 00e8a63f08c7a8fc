/* EXT_stencil_two_side keeps a back face apart from that of GL 2.0. */
#include "tests/gl/fixture.h"

static GLubyte stencil_after_back_face(void)
{
    GLubyte stencil = 0;
    fixture_draw_rect(1, -1, -1, 1, 0);
    glReadPixels(1, 1, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
    return stencil;
}

static void the_enable_chooses_the_back_face(UNUSED void **state)
{
    fixture_color_program();
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilFuncSeparate(GL_BACK, GL_ALWAYS, 2, 0xFF);
    glActiveStencilFaceEXT(GL_BACK);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilFunc(GL_ALWAYS, 3, 0xFF);
    assert_int_equal(fixture_integer(GL_STENCIL_REF), 3);
    assert_int_equal(fixture_integer(GL_STENCIL_BACK_REF), 2);

    assert_int_equal(stencil_after_back_face(), 2);
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    assert_int_equal(stencil_after_back_face(), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {gl_test(the_enable_chooses_the_back_face, compatibility)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
