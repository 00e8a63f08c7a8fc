#include "gl/program/build_identity.h"

#include <link.h>

#include "util/hash.h"

#define NOTE_ALIGNMENT 4

typedef ElfW(Phdr) segment_header;
typedef ElfW(Nhdr) note_header;

/* Returns 0 if the notes have no build ID. */
static uint64_t hash_build_note(const char *notes, size_t size)
{
    for (size_t offset = 0; offset + sizeof(note_header) <= size;) {
        const note_header *note = (const note_header *)(notes + offset);
        offset += sizeof(*note) + ALIGN_UP(note->n_namesz, NOTE_ALIGNMENT);
        if (note->n_type == NT_GNU_BUILD_ID)
            return hash_bytes(notes + offset, note->n_descsz);
        offset += ALIGN_UP(note->n_descsz, NOTE_ALIGNMENT);
    }
    return 0;
}

static bool holds_this_code(const struct dl_phdr_info *module)
{
    uintptr_t address = (uintptr_t)build_identity - module->dlpi_addr;
    for (unsigned i = 0; i < module->dlpi_phnum; i++) {
        const segment_header *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static int visit_module(struct dl_phdr_info *module, size_t size UNUSED, void *data)
{
    uint64_t *identity = data;
    if (!holds_this_code(module))
        return 0;
    for (unsigned i = 0; !*identity && i < module->dlpi_phnum; i++) {
        const segment_header *segment = &module->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
        const char *contents = (const char *)(module->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            *identity = hash_build_note(contents, segment->p_memsz);
    }
    return 1;
}

uint64_t build_identity(void)
{
    uint64_t identity = 0;
    dl_iterate_phdr(visit_module, &identity);
    return identity;
}
