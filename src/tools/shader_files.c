#include "tools/shader_files.h"

#include <stdlib.h>

#include "compiler/spirv/spirv.h"
#include "util/float_mode.h"
#include "util/log.h"
#include "winsys/winsys.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What piglit's shader_runner takes "[vertex shader passthrough]" for. */
static const char passthrough_source[] = "#if __VERSION__ >= 130\nin vec4 piglit_vertex;\n"
                                         "#else\nattribute vec4 piglit_vertex;\n#endif\n"
                                         "void main() { gl_Position = piglit_vertex; }\n";

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

/* The rest of the line that has the #version, or NULL. */
static const char *find_version(const char *text)
{
    for (const char *line = text; *line; line = next_line(line)) {
        const char *rest = line + strspn(line, " \t");
        if (*rest != '#')
            continue;
        rest += 1 + strspn(rest + 1, " \t");
        if (starts_with(rest, "version"))
            return rest + strlen("version");
    }
    return NULL;
}

static void add_source(shader_files *files, const char *path, shader_stage stage, const char *text)
{
    const char *version = find_version(text);
    if (version) {
        char *rest;
        files->is_es |= strtoul(version, &rest, 10) == 100 || starts_with(rest + strspn(rest, " \t"), "es");
    }
    array_push(files->pool, &files->sources, (shader_source){.path = path, .stage = stage, .text = text});
}

/* A .shader_test's shaders get their #version from a requirement such as "GLSL ES >= 3.00", unless they have one. */
static const char *required_version(shader_files *files, const char *section)
{
    const char *directive = "";
    for (const char *line = section; *line; line = next_line(line)) {
        files->is_es |= starts_with(line, "GL ES") || starts_with(line, "GLSL ES");
        if (!starts_with(line, "GLSL ") || !memchr(line, '>', strcspn(line, "\n")))
            continue;
        char *rest;
        unsigned long version = strtoul(line + strcspn(line, "0123456789"), &rest, 10) * 100;
        version += *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
        directive = arena_printf(files->pool, "#version %lu%s\n", version, files->is_es && version > 100 ? " es" : "");
    }
    return directive;
}

static shader_stage stage_of_section(const char *header)
{
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const char *name = shader_stage_name(stage);
        if (starts_with(header + 1, name) && starts_with(header + 1 + strlen(name), " shader]"))
            return stage;
    }
    return STAGE_COUNT;
}

/* Gives a section a #version if it has none, and empty lines behind that, so that messages name the file's own lines.
 */
static const char *complete_section(arena *pool, const char *version, const char *body, unsigned lines_before)
{
    const char *own_version = find_version(body);
    const char *rest = own_version ? next_line(own_version) : body;
    text_buffer text = {.pool = pool};
    if (own_version)
        text_append(&text, body, rest - body);
    else
        text_printf(&text, "%s", version);
    for (unsigned line = !own_version && *version; line < lines_before; line++)
        text_append(&text, "\n", 1);
    text_printf(&text, "%s", rest);
    return text_string(&text);
}

static void add_sections(shader_files *files, const char *path, const char *text)
{
    const char *version = "";
    unsigned line_count = 0;
    for (const char *header = text; *header;) {
        unsigned lines_before = ++line_count;
        const char *start = next_line(header);
        const char *end = start;
        for (; *end && *end != '['; line_count++)
            end = next_line(end);
        const char *body = arena_strndup(files->pool, start, end - start);

        shader_stage stage = *header == '[' ? stage_of_section(header) : STAGE_COUNT;
        if (starts_with(header, "[require]")) {
            version = required_version(files, body);
        } else if (starts_with(header, "[vertex shader passthrough]")) {
            add_source(files, path, STAGE_VERTEX, arena_printf(files->pool, "%s%s", version, passthrough_source));
        } else if (stage != STAGE_COUNT) {
            add_source(files, path, stage, complete_section(files->pool, version, body, lines_before));
        }
        header = end;
    }
}

/* Takes the module's first entry point for each stage. */
static void add_module(shader_files *files, const char *path, const void *module, size_t size)
{
    shader_source source = {.path = path, .module = module, .module_size = size};
    uint32_t stages = 0;
    for (unsigned i = 0; spirv_find_entry_point(files->pool, module, size, i, &source.stage, &source.entry_point);
         i++) {
        if (!(stages & BIT(source.stage)))
            array_push(files->pool, &files->sources, source);
        stages |= BIT(source.stage);
    }
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* Returns false for a file of no known kind. */
static bool add_text(shader_files *files, const char *path, const char *text)
{
    if (starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    if (has_extension(path, ".shader_test"))
        add_sections(files, path, text);
    else if (stage_of_path(path) != STAGE_COUNT)
        add_source(files, path, stage_of_path(path), text);
    else
        return false;
    return true;
}

/* Adds one stage, which the file's extension names, or all those of a SPIR-V module or a piglit .shader_test. */
static int add_file(shader_files *files, const char *path)
{
    size_t length;
    char *contents = read_file(path, &length);
    if (!contents)
        return EXIT_TROUBLE;
    const char *bytes = arena_strndup(files->pool, contents, length);
    free(contents);

    uint32_t count = files->sources.count;
    bool is_module = spirv_is_module(bytes, length) || has_extension(path, ".spv");
    if (is_module) {
        add_module(files, path, bytes, length);
    } else if (!add_text(files, path, bytes)) {
        log_message("%s: a file must be " SHADER_FILE_KINDS, path);
        return EXIT_TROUBLE;
    }
    if (files->sources.count > count)
        return EXIT_SUCCESS;
    log_message("%s %s", path, is_module ? "is not a whole SPIR-V module with an entry point" : "has no GLSL shader");
    return EXIT_FAILURE;
}

/* The options of the context that an application with these shaders would most likely have. */
static bool choose_options(shader_files *files, glsl_options *options)
{
    pipe_screen *screen = winsys_screen();
    if (!screen)
        return false;
    bool is_es = files->is_es || !gl_highest_version(screen, GL_API_COMPATIBILITY);
    gl_context *ctx =
        gl_context_create(screen, &(gl_context_config){.api = is_es ? GL_API_ES2 : GL_API_COMPATIBILITY}, NULL);
    if (!ctx) {
        log_message("cannot make a context for %s", is_es ? "OpenGL ES" : "OpenGL");
        return false;
    }
    *options = gl_glsl_options(ctx);
    files->options = gl_link_options(ctx);
    files->missing_spirv_features = gl_missing_spirv_features(ctx);
    gl_context_destroy(ctx);
    return true;
}

/* Returns the log. */
static const char *compile_source(const shader_files *files, shader_source *source, const glsl_options *options)
{
    if (source->text) {
        glsl_result result = glsl_compile(files->pool, source->stage, source->text, strlen(source->text), options);
        source->compiled = result.shader;
        return result.log;
    }
    spirv_request request = {
        .binary = source->module,
        .size = source->module_size,
        .stage = source->stage,
        .entry_point = source->entry_point,
        .missing_features = files->missing_spirv_features,
        .subgroup_size = files->options.subgroup_size,
    };
    spirv_result result = spirv_compile(files->pool, &request);
    source->compiled = result.shader;
    return result.log;
}

static int compile_sources(shader_files *files)
{
    glsl_options options;
    if (!choose_options(files, &options))
        return EXIT_TROUBLE;

    int status = EXIT_SUCCESS;
    array_foreach (source, &files->sources) {
        float_mode saved_mode = float_mode_enter();
        const char *log = compile_source(files, source, &options);
        float_mode_leave(saved_mode);
        if (*log)
            fprintf(stderr, "%s, %s shader:\n%s", source->path, shader_stage_name(source->stage), log);
        status = source->compiled ? status : EXIT_FAILURE;
    }
    return status;
}

static int link_sources(shader_files *files, const linked_program **program)
{
    const nir_shader **shaders = ARENA_NEW_ARRAY(files->pool, const nir_shader *, files->sources.count);
    for (uint32_t i = 0; i < files->sources.count; i++) {
        shaders[i] = files->sources.items[i].compiled;
        if (shaders[i]->is_spirv != shaders[0]->is_spirv) {
            log_message("GLSL and SPIR-V cannot be linked into one program");
            return EXIT_FAILURE;
        }
    }
    files->options.traces_dead_outputs = true;
    link_request request = {
        .options = &files->options,
        .shaders = shaders,
        .shader_count = files->sources.count,
        .is_partial = true,
    };

    float_mode saved_mode = float_mode_enter();
    link_result result = link_program(files->pool, &request);
    float_mode_leave(saved_mode);
    fputs(result.log, stderr);
    *program = result.program;
    return result.program ? EXIT_SUCCESS : EXIT_FAILURE;
}

int shader_files_build(shader_files *files, const linked_program **program)
{
    int status = EXIT_SUCCESS;
    for (char **path = files->paths; *path && status == EXIT_SUCCESS; path++)
        status = add_file(files, *path);
    if (status == EXIT_SUCCESS)
        status = compile_sources(files);
    return status == EXIT_SUCCESS && program ? link_sources(files, program) : status;
}

error_t shader_files_parse_option(shader_files *files, int key, struct argp_state *state)
{
    switch (key) {
    case SHADER_FILES_ES_KEY:
        files->is_es = true;
        return 0;
    case ARGP_KEY_ARGS:
        files->paths = &state->argv[state->next];
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name the files of a program's shaders");
        return EINVAL;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}
