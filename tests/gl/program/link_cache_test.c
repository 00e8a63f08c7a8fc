/* A program that comes from the disk cache is the one that a link would give. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/gl/fixture.h"
#include "util/macros.h"

/* So many that no machine links them quickly enough to be left out of the cache. */
#define STEP_COUNT 8000
#define MAX_OPEN_FOLDERS 8

static char folder[64];
static unsigned entry_count;
static ino_t last_entry;

static int count_entry(UNUSED const char *path, const struct stat *status, int type, UNUSED struct FTW *place)
{
    entry_count += type == FTW_F;
    last_entry = type == FTW_F ? status->st_ino : last_entry;
    return 0;
}

static unsigned count_entries(void)
{
    entry_count = 0;
    nftw(folder, count_entry, MAX_OPEN_FOLDERS, 0);
    return entry_count;
}

/* Its sum stays small, so it draws green. */
static GLuint compile_long_program(void)
{
    char *source = NULL;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fputs("#version 130\nuniform int step = 3;\nvoid main() { int sum = 1;\n", text);
    for (int i = 0; i < STEP_COUNT; i++)
        fprintf(text, "sum = (sum %c step) ^ step;\n", i % 2 ? '+' : '-');
    fputs("gl_FragColor = vec4(0, sum != 12345, 0, 1); }\n", text);
    fclose(text);
    GLuint program =
        fixture_compile("attribute vec4 position, extra; void main() { gl_Position = position * extra.w; }", source);
    free(source);
    return program;
}

static void assert_draws_green(GLuint program)
{
    fixture_link(program);
    glClear(GL_COLOR_BUFFER_BIT);
    fixture_draw_rect(-1, -1, -0.9f, -0.9f, 0);
    assert_int_equal(fixture_pixel(0, 0), GREEN);
}

static void only_an_equal_link_is_reused(UNUSED void **state)
{
    fixture_color_program();
    assert_int_equal(count_entries(), 0);

    assert_draws_green(compile_long_program());
    assert_int_equal(count_entries(), 1);
    ino_t first_entry = last_entry;
    GLuint program = compile_long_program();
    assert_draws_green(program);
    assert_int_equal(count_entries(), 1);
    assert_int_equal(last_entry, first_entry);

    glBindAttribLocation(program, 9, "extra");
    fixture_link(program);
    assert_int_equal(glGetAttribLocation(program, "extra"), 9);
    assert_int_equal(count_entries(), 2);
}

static int remove_item(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *place)
{
    return remove(path);
}

int main(void)
{
    snprintf(folder, sizeof(folder), "%s/eka-links-XXXXXX", P_tmpdir);
    if (!mkdtemp(folder) || setenv("EKA_CACHE_FOLDER", folder, true) != 0 || setenv("EKA_CACHE", "1", true) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {gl_test(only_an_equal_link_is_reused, compatibility)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_item, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return failures;
}
