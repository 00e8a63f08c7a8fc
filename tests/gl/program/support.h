/* Short ways to the program in use, for the tests of this folder. */
#pragma once

#include "gl/context.h"
#include "tests/gl/fixture.h"

/* Links and uses a program of this fragment shader, with a vertex shader of the same #version. */
GLuint use_fragment_shader(const char *source);

/* Gives a program another fragment shader in the same way, and returns whether it links. */
bool relink(GLuint program, const char *source);

GLint program_parameter(GLuint program, GLenum parameter);

/* Of the program in use. */
GLint locate(const char *name);

/* Covers the framebuffer, and returns its colour. */
uint32_t draw(void);

/* Makes the device one without integers, or one with 16-bit numbers and constant buffers. */
void remove_integers(void **state);
void add_16_bit_numbers(void **state);
