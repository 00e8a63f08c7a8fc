#include "winsys/presenter.h"

#include <sys/mman.h>
#include <unistd.h>

int presenter_map_shared(size_t size, void **memory)
{
    int descriptor = memfd_create("eka-frame", MFD_CLOEXEC);
    if (descriptor < 0)
        return -1;

    if (ftruncate(descriptor, (off_t)size) == 0) {
        *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        if (*memory != MAP_FAILED)
            return descriptor;
    }
    close(descriptor);
    return -1;
}
