/*
 * What the fuzzers share. docs/safety.md says how to run them.
 *
 * A fuzzer gives its input to a real context, and whatever Eka accepts is then queried, set, saved and drawn with.
 * A finding is a crash, a failed assert, a sanitizer's report or a hang.
 */
#pragma once

#include "compiler/link/link.h"
#include "gl/embed.h"
#include "gl/entry_names.h"

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer's names. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *result, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
/* NOLINTEND(readability-identifier-naming) */

/* Unlike assert(), it holds in every variant. */
#define FUZZ_CHECK(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
noreturn void fuzz_fail(const char *condition);

/* context.c: makes a context current, with buffers, textures and images bound. Each input starts with it. */
gl_context *fuzz_context(void);
/* Draws with what is in use, and waits. A shader that runs for long is stopped. */
void fuzz_draw(GLenum mode);
void fuzz_finish(void);
/* The texture unit, and the image unit, that holds a texture of that shape. */
GLint fuzz_unit_for(sampler_shape shape);

/* program.c: NULL unless the program is linked. */
const linked_program *fuzz_linked(GLuint program);
/* Does all that an application may do with a program, linked or not, and deletes it. */
void fuzz_use_program(GLuint program);
/* Links a program of the text's sections, each of which begins with a line such as "[vertex shader]". */
GLuint fuzz_link_sections(const char *text, size_t size);
/* Loads a program binary that holds these bytes behind a good header, however little sense they make. */
GLuint fuzz_load_payload(const void *payload, size_t size);

/* files.c: the caller frees the bytes. */
uint8_t *fuzz_read_file(const char *path, size_t *size);
void fuzz_write_file(const char *path, const void *bytes, size_t size);
