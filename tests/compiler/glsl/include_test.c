/* #include, with a tree of named strings (ARB_shading_language_include). */
#include "tests/compiler/glsl/harness.h"

static const struct {
    const char *path;
    const char *text;
} tree[] = {
    {"/library/outer.glsl", "#include \"inner.glsl\"\r\nfloat outer;"},
    {"/library/inner.glsl", "\xef\xbb\xbf"
                            "float beside; // caf\xc3\xa9"},
    {"/first/inner.glsl", "float first;"},
    {"/second/inner.glsl", "float second;"},
    {"/second/a  name", "#define NAME spaced"},
    {"/broken", "\nfloat float;"},
    {"/itself", "#include </itself>"},
};

static const char *find_string(UNUSED void *data, const char *path, size_t *length)
{
    for (size_t i = 0; i < ARRAY_SIZE(tree); i++) {
        *length = strlen(tree[i].text);
        if (strcmp(tree[i].path, path) == 0)
            return tree[i].text;
    }
    return NULL;
}

static glsl_result compile_including(const char *lines)
{
    static const char *const search_paths[] = {"/first", "/second/"};
    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    options.includes = (glsl_includes){find_string, NULL, search_paths, ARRAY_SIZE(search_paths)};
    return compile_with(STAGE_VERTEX, format_text("#extension GL_ARB_shading_language_include : enable\n%s", lines),
                        &options);
}

static void paths_find_their_strings(UNUSED void **state)
{
    static const struct {
        const char *lines;
        const char *variable;
    } cases[] = {
        {"#include <inner.glsl>", "first"},
        {"#include \"inner.glsl\"", "first"},
        {"#include </library/outer.glsl>", "beside"},
        {"#include </library/outer.glsl>", "outer"},
        {"#include </../first/./../second/inner.glsl>", "second"},
        {"#include <a  name>\nfloat NAME;", "spaced"},
        {"#if 0\n#include <missing>\n#endif\nfloat after;", "after"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        glsl_result result = compile_including(cases[i].lines);
        assert_string_equal(result.log, "");
        assert_non_null(find_variable(result.shader, cases[i].variable));
    }
}

static void errors_name_the_string(UNUSED void **state)
{
    static const struct {
        const char *lines;
        const char *log;
    } cases[] = {
        {"#include </broken>", "/broken:2(7): error"},
        {"#include <inner.glsl>\nfloat float;", "0:3(7): error"},
        {"#line 6 \"a/b\"\nfloat float;", "a/b:7(7): error"},
        {"#include <missing>", "there is no named string at <missing>"},
        {"#include </library/>", "is not a valid path"},
        {"#include <library", "expected a path"},
        {"#include </itself>", "nests more than 64 levels"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        glsl_result result = compile_including(cases[i].lines);
        assert_null(result.shader);
        assert_non_null(strstr(result.log, cases[i].log));
    }
    assert_rejected(STAGE_VERTEX, "#include <a>", "#extension GL_ARB_shading_language_include");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLSL_TEST(paths_find_their_strings),
        GLSL_TEST(errors_name_the_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
