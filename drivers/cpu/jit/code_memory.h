/*
 * Executable memory. Each kernel has private pages of its own, which are never writable and executable at once, and
 * never change after they are sealed. Any thread may call these.
 */
#pragma once

#include "drivers/cpu/jit/allocate/target.h"

typedef struct code_memory {
    void *pages;
    size_t size;
    /* The first instruction. */
    void *entry;
} code_memory;

typedef enum code_memory_status {
    CODE_MEMORY_READY,
    CODE_MEMORY_EXHAUSTED,
    /* The host's policy forbids executable memory. */
    CODE_MEMORY_REFUSED,
} code_memory_status;

code_memory_status code_memory_create(code_memory *memory, const machine_code *code);
void code_memory_destroy(code_memory *memory);

/* Names the code in /tmp/perf-PID.map, for Linux's `perf`, and saves its bytes beside that for a disassembler. */
void code_memory_announce(const code_memory *memory, const char *name);
