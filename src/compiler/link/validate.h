/*
 * The rules of a linked program that the GL layer and the drivers rely on to stay within their memory.
 *
 * A program that was read from bytes may break any of them. One that the linker made breaks none, and builds with
 * asserts check that. All of this runs under a guard, which a broken rule fails with its text.
 */
#pragma once

#include "compiler/link/link.h"
#include "util/blob.h"

#define REQUIRE(condition) ((condition) ? (void)0 : arena_fail(#condition))
#define REQUIRE_FLAGS(...) REQUIRE(BLOB_ARE_FLAGS(__VA_ARGS__))

/* Whether `count` things from `first` lie among `total`. */
static inline bool link_is_within(uint64_t first, uint64_t count, uint64_t total)
{
    return first <= total && count <= total - first;
}

void link_validate_program(const linked_program *program, const link_options *options);

/* The shader has passed nir_validate(). Its usage is not looked at. */
void link_validate_shader(const linked_stage *stage, const link_options *options);
