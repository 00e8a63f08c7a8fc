/* `eka compile`. */
#include <stdlib.h>

#include "compiler/glsl/glsl.h"
#include "tools/command.h"
#include "util/float_mode.h"
#include "util/log.h"
#include "util/text.h"

static void print_shader(void *shader)
{
    text_buffer text = {.pool = ((nir_shader *)shader)->pool};
    nir_print(shader, &text);
    fputs(text_string(&text), stdout);
}

static int compile_file(const char *path)
{
    shader_stage stage = stage_of_path(path);
    if (stage == STAGE_COUNT) {
        log_message("%s: the name must end in .vert, .geom or .frag", path);
        return EXIT_TROUBLE;
    }
    size_t length;
    char *source = read_file(path, &length);
    if (!source)
        return EXIT_TROUBLE;

    arena pool = {0};
    glsl_options options = glsl_default_options(GLSL_API_COMPATIBILITY);
    float_mode saved_mode = float_mode_enter();
    glsl_result result = glsl_compile(&pool, stage, source, length, &options);
    float_mode_leave(saved_mode);
    fputs(result.log, stderr);
    bool printed = result.shader && !arena_guard(print_shader, result.shader);
    arena_release(&pool);
    free(source);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int compile_main(int count, char **arguments)
{
    static const struct argp parser = {.args_doc = "FILE...", .doc = "Show a shader's errors, or its NIR."};
    int first;
    if (argp_parse(&parser, count, arguments, 0, &first, NULL) != 0)
        return EXIT_TROUBLE;

    int status = first < count ? EXIT_SUCCESS : EXIT_TROUBLE;
    for (int i = first; i < count; i++) {
        int file_status = compile_file(arguments[i]);
        status = MAX(status, file_status);
    }
    return status;
}
