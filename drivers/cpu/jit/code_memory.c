#include "drivers/cpu/jit/code_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/log.h"

/* Instructions start on a cache line, which they do not share with data. */
#define ENTRY_ALIGNMENT 64

code_memory_status code_memory_create(code_memory *memory, const machine_code *code)
{
    size_t entry_offset = ALIGN_UP(code->data_size, ENTRY_ALIGNMENT);
    size_t size = entry_offset + code->instructions_size;
    /* Every page is written at once, and populating them in one call is cheaper than a fault for each. */
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages == MAP_FAILED)
        return CODE_MEMORY_EXHAUSTED;

    char *entry = pages + entry_offset;
    memcpy(entry - code->data_size, code->data, code->data_size);
    memcpy(entry, code->instructions, code->instructions_size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) != 0) {
        code_memory_status status = errno == ENOMEM ? CODE_MEMORY_EXHAUSTED : CODE_MEMORY_REFUSED;
        munmap(pages, size);
        return status;
    }
    __builtin___clear_cache(entry, entry + code->instructions_size);
    *memory = (code_memory){pages, size, entry};
    return CODE_MEMORY_READY;
}

void code_memory_destroy(code_memory *memory)
{
    munmap(memory->pages, memory->size);
}

static void write_file(const char *path, int mode, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | mode, 0600);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        log_message("cannot write %s", path);
    if (file >= 0)
        close(file);
}

void code_memory_announce(const code_memory *memory, const char *name)
{
    uintptr_t address = (uintptr_t)memory->entry;
    size_t size = (size_t)((char *)memory->pages + memory->size - (char *)memory->entry);
    char path[64];
    char line[160];
    int length = snprintf(line, sizeof(line), "%" PRIxPTR " %zx %.80s@%" PRIxPTR "\n", address, size, name, address);

    snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
    write_file(path, O_APPEND, line, (size_t)length);
    snprintf(path, sizeof(path), "/tmp/perf-%d-%" PRIxPTR ".bin", getpid(), address);
    write_file(path, O_TRUNC, memory->entry, size);
}
