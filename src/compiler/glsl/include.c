/* #include, and paths into the tree of named strings (ARB_shading_language_include). */
#include "compiler/glsl/compiler.h"

#define MAX_INCLUDE_DEPTH 64
#define MAX_INCLUDED_MIB 64
/* Source-string numbers from this one up stand for paths. */
#define FIRST_PATH_NUMBER 0x8000
#define MAX_PATHS (UINT16_MAX - FIRST_PATH_NUMBER)

static const char *checked_path(glsl_compiler *c, const glsl_token *token)
{
    glsl_require(c, token->position, FEATURE_INCLUDE);
    const char *path = arena_strndup(c->pool, token->text + 1, token->length - 2);
    bool is_valid = *path && !strstr(path, "//") && path[strlen(path) - 1] != '/' && !strpbrk(path, "\"<>\\'`@$");
    for (const char *next = path; *next; next++)
        is_valid &= *next >= ' ' && *next <= '~';
    if (!is_valid)
        glsl_error(c, token->position, "%.*s is not a valid path", GLSL_SPELLING(token));
    return path;
}

static uint16_t add_path(glsl_compiler *c, source_position position, const char *path)
{
    glsl_preprocessor *pp = &c->preprocessor;
    if (pp->paths.count == MAX_PATHS)
        glsl_error(c, position, "a shader can name at most %d paths", MAX_PATHS);
    array_push(c->pool, &pp->paths, path);
    return (uint16_t)(FIRST_PATH_NUMBER + pp->paths.count - 1);
}

uint16_t glsl_number_for_path(glsl_compiler *c, const glsl_token *path)
{
    return add_path(c, path->position, checked_path(c, path));
}

const char *glsl_path_of_string(const glsl_compiler *c, uint16_t string)
{
    uint32_t index = (uint32_t)string - FIRST_PATH_NUMBER;
    return index < c->preprocessor.paths.count ? c->preprocessor.paths.items[index] : NULL;
}

/* Walks `relative` from the location `start`, and returns where that ends, with no "." or ".." in it. */
static const char *walk(glsl_compiler *c, const char *start, const char *relative)
{
    char *path = arena_printf(c->pool, "/%s/%s", start, relative);
    char *end = path;
    for (const char *next = path + strspn(path, "/"); *next; next += strspn(next, "/")) {
        size_t length = strcspn(next, "/");
        if (length == 2 && memcmp(next, "..", length) == 0) {
            while (end > path && *--end != '/')
                continue;
        } else if (length != 1 || *next != '.') {
            *end++ = '/';
            memmove(end, next, length);
            end += length;
        }
        next += length;
    }
    *end = '\0';
    return *path ? path : "/";
}

static bool try_to_enter(glsl_compiler *c, source_position position, const char *path)
{
    glsl_preprocessor *pp = &c->preprocessor;
    const glsl_includes *includes = &c->options->includes;
    size_t length = 0;
    const char *text = includes->find ? includes->find(includes->data, path, &length) : NULL;
    if (!text)
        return false;
    if (pp->includers.count == MAX_INCLUDE_DEPTH)
        glsl_error(c, position, "#include nests more than %d levels deep", MAX_INCLUDE_DEPTH);
    pp->included_bytes += length;
    if (pp->included_bytes > (size_t)MAX_INCLUDED_MIB << 20)
        glsl_error(c, position, "the included text is larger than %d MiB", MAX_INCLUDED_MIB);

    array_push(c->pool, &pp->includers, ((glsl_includer){pp->lexer, path}));
    glsl_lexer_start(c, &pp->lexer, text, length);
    pp->lexer.string = add_path(c, position, path);
    return true;
}

static bool search(glsl_compiler *c, const glsl_token *token, const char *path)
{
    const glsl_preprocessor *pp = &c->preprocessor;
    if (*path == '/')
        return try_to_enter(c, token->position, walk(c, "", path));
    if (token->text[0] == '"' && pp->includers.count) {
        const char *folder = walk(c, pp->includers.items[pp->includers.count - 1].included_path, "..");
        if (try_to_enter(c, token->position, walk(c, folder, path)))
            return true;
    }
    const glsl_includes *includes = &c->options->includes;
    for (size_t i = 0; i < includes->search_path_count; i++) {
        if (try_to_enter(c, token->position, walk(c, includes->search_paths[i], path)))
            return true;
    }
    return false;
}

void glsl_begin_include(glsl_compiler *c, const glsl_token *path)
{
    if (!search(c, path, checked_path(c, path)))
        glsl_error(c, path->position, "there is no named string at %.*s", GLSL_SPELLING(path));
}

void glsl_end_include(glsl_compiler *c)
{
    glsl_preprocessor *pp = &c->preprocessor;
    pp->lexer = pp->includers.items[--pp->includers.count].lexer;
}
