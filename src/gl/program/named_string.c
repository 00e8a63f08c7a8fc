#include "gl/program/named_string.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>

#include "gl/context.h"
#include "gl/program/commands.h"

/* It never changes. The tree holds one reference. */
typedef struct gl_named_string {
    refcount references;
    char *path;
    size_t length;
    char text[];
} gl_named_string;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const gl_named_string *)a)->path, ((const gl_named_string *)b)->path);
}

static void release_string(void *pointer)
{
    gl_named_string *string = pointer;
    if (string && refcount_release(&string->references)) {
        free(string->path);
        free(string);
    }
}

void gl_named_strings_free(void *tree)
{
    tdestroy(tree, release_string);
}

/* GLSL's own characters, but for those that delimit a name. */
static bool is_path_character(char character)
{
    unsigned char code = character;
    return code && isascii(code) && (isalnum(code) || strchr("_.+-*%[](){}^|&~=!:;,? /", code));
}

/* Rewrites an absolute path without its "." and ".." parts. Returns whether it was valid. */
static bool normalize_path(char *path)
{
    for (const char *character = path; *character; character++) {
        if (!is_path_character(*character))
            return false;
    }
    if (*path != '/' || strstr(path, "//") || path[strlen(path) - 1] == '/')
        return false;

    char *end = path;
    for (const char *part = path; *part;) {
        size_t length = 1 + strcspn(part + 1, "/");
        if (length == strlen("/..") && memcmp(part, "/..", length) == 0) {
            char *slash = memrchr(path, '/', end - path);
            end = slash ? slash : path;
        } else if (length != strlen("/.") || part[1] != '.') {
            end = (char *)memmove(end, part, length) + length;
        }
        part += length;
    }
    /* The root keeps its slash. */
    end[end == path] = '\0';
    return true;
}

typedef enum path_kind {
    PATH_OF_STRING,
    /* It may be the root. */
    PATH_OF_FOLDER,
} path_kind;

/* Returns the path in its normal form, which the caller frees; or NULL, with the error that this would be. */
static char *copy_path(const GLchar *name, GLint length, path_kind kind, GLenum *error)
{
    *error = GL_INVALID_VALUE;
    if (!name)
        return NULL;
    char *path = length < 0 ? strdup(name) : strndup(name, length);
    if (!path)
        *error = GL_OUT_OF_MEMORY;
    else if ((kind == PATH_OF_FOLDER && strcmp(path, "/") == 0) || normalize_path(path))
        return path;
    free(path);
    return NULL;
}

/* The same, but it raises the error. */
static char *take_path(gl_context *ctx, const GLchar *name, GLint length, path_kind kind)
{
    GLenum error;
    char *path = copy_path(name, length, kind, &error);
    if (!path && error == GL_OUT_OF_MEMORY)
        gl_error_out_of_memory(ctx);
    else if (!path)
        gl_error(ctx, error, "the name is not a valid path that begins with a slash");
    return path;
}

/* Returns a new reference, or NULL. */
static gl_named_string *find_string(gl_context *ctx, const char *path)
{
    pthread_mutex_lock(&ctx->shared->lock);
    gl_named_string **node =
        tfind(&(gl_named_string){.path = (char *)path}, &ctx->shared->named_strings, compare_paths);
    gl_named_string *string = node ? *node : NULL;
    if (string)
        refcount_acquire(&string->references);
    pthread_mutex_unlock(&ctx->shared->lock);
    return string;
}

/* The same, but NULL comes with an error. */
static gl_named_string *lookup_string(gl_context *ctx, GLint length, const GLchar *name)
{
    char *path = take_path(ctx, name, length, PATH_OF_STRING);
    gl_named_string *string = path ? find_string(ctx, path) : NULL;
    if (path && !string)
        gl_error(ctx, GL_INVALID_OPERATION, "no string is named %s", path);
    free(path);
    return string;
}

/* Takes the caller's reference. Returns false when out of memory. */
static bool store_string(gl_context *ctx, gl_named_string *string)
{
    pthread_mutex_lock(&ctx->shared->lock);
    gl_named_string **node = tsearch(string, &ctx->shared->named_strings, compare_paths);
    gl_named_string *dropped = node ? *node : string;
    if (node)
        *node = string;
    pthread_mutex_unlock(&ctx->shared->lock);
    if (!node || dropped != string)
        release_string(dropped);
    return node != NULL;
}

void gl_named_string_arb(gl_context *ctx, GLenum type, GLint name_length, const GLchar *name, GLint text_length,
                         const GLchar *text)
{
    if (type != GL_SHADER_INCLUDE_ARB) {
        gl_error(ctx, GL_INVALID_VALUE, "the type %#x is not GL_SHADER_INCLUDE_ARB", type);
        return;
    }
    if (!text) {
        gl_error(ctx, GL_INVALID_VALUE, "the string is NULL");
        return;
    }
    char *path = take_path(ctx, name, name_length, PATH_OF_STRING);
    if (!path)
        return;

    size_t length = text_length < 0 ? strlen(text) : strnlen(text, text_length);
    gl_named_string *string = calloc(1, sizeof(*string) + length + 1);
    if (string) {
        refcount_init(&string->references);
        string->path = path;
        string->length = length;
        memcpy(string->text, text, length);
    } else {
        free(path);
    }
    if (!string || !store_string(ctx, string))
        gl_error_out_of_memory(ctx);
}

void gl_delete_named_string_arb(gl_context *ctx, GLint length, const GLchar *name)
{
    gl_named_string *string = lookup_string(ctx, length, name);
    if (!string)
        return;
    pthread_mutex_lock(&ctx->shared->lock);
    gl_named_string **node = tfind(string, &ctx->shared->named_strings, compare_paths);
    gl_named_string *removed = node ? *node : NULL;
    tdelete(string, &ctx->shared->named_strings, compare_paths);
    pthread_mutex_unlock(&ctx->shared->lock);
    release_string(removed);
    release_string(string);
}

GLboolean gl_is_named_string_arb(gl_context *ctx, GLint length, const GLchar *name)
{
    GLenum error;
    char *path = copy_path(name, length, PATH_OF_STRING, &error);
    gl_named_string *string = path ? find_string(ctx, path) : NULL;
    bool exists = string != NULL;
    release_string(string);
    free(path);
    return exists;
}

void gl_get_named_string_arb(gl_context *ctx, GLint name_length, const GLchar *name, GLsizei capacity, GLint *length,
                             GLchar *text)
{
    gl_named_string *string = lookup_string(ctx, name_length, name);
    if (string && gl_check_not_negative(ctx, capacity, "the buffer's size"))
        gl_copy_string(text, capacity, length, string->text);
    release_string(string);
}

void gl_get_named_stringiv_arb(gl_context *ctx, GLint length, const GLchar *name, GLenum parameter, GLint *value)
{
    gl_named_string *string = lookup_string(ctx, length, name);
    if (!string)
        return;
    if (parameter == GL_NAMED_STRING_LENGTH_ARB)
        *value = string->length + 1;
    else if (parameter == GL_NAMED_STRING_TYPE_ARB)
        *value = GL_SHADER_INCLUDE_ARB;
    else
        gl_error_enum(ctx, parameter, "a parameter of named strings");
    release_string(string);
}

bool gl_include_source_open(gl_context *ctx, gl_include_source *source, GLsizei count, const GLchar *const *paths,
                            const GLint *lengths)
{
    *source = (gl_include_source){.ctx = ctx};
    if (count <= 0)
        return gl_check_not_negative(ctx, count, "the count");
    source->paths = calloc(count, sizeof(char *));
    if (!source->paths) {
        gl_error_out_of_memory(ctx);
        return false;
    }
    for (GLsizei i = 0; i < count; i++) {
        char *path = take_path(ctx, paths ? paths[i] : NULL, lengths ? lengths[i] : -1, PATH_OF_FOLDER);
        if (!path) {
            gl_include_source_close(source);
            return false;
        }
        source->paths[source->path_count++] = path;
    }
    return true;
}

static const char *find_included(void *data, const char *path, size_t *length)
{
    gl_include_source *source = data;
    gl_named_string **held = reallocarray(source->held, source->held_count + 1, sizeof(gl_named_string *));
    if (!held)
        arena_fail(ARENA_OUT_OF_MEMORY);
    source->held = held;
    gl_named_string *string = find_string(source->ctx, path);
    if (!string)
        return NULL;
    held[source->held_count++] = string;
    *length = string->length;
    return string->text;
}

glsl_includes gl_includes_of(gl_include_source *source)
{
    return (glsl_includes){
        .find = find_included,
        .data = source,
        .search_paths = (const char *const *)source->paths,
        .search_path_count = source->path_count,
    };
}

void gl_include_source_close(gl_include_source *source)
{
    for (size_t i = 0; i < source->held_count; i++)
        release_string(source->held[i]);
    free(source->held);
    for (size_t i = 0; i < source->path_count; i++)
        free(source->paths[i]);
    free(source->paths);
}
