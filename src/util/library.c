#include "util/library.h"

#include <dlfcn.h>

#include "util/log.h"

bool library_load(const char *file, const char *names, void *pointers)
{
    void *library = dlopen(file, RTLD_LAZY);
    if (!library) {
        log_message("%s", dlerror());
        return false;
    }

    char *slot = pointers;
    for (const char *name = names; *name; name += strlen(name) + 1) {
        void *address = dlsym(library, name);
        if (!address) {
            log_message("%s lacks %s", file, name);
            return false;
        }
        memcpy(slot, &address, sizeof(address));
        slot += sizeof(address);
    }
    return true;
}
