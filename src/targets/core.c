#include "targets/core.h"

#include "winsys/winsys.h"

eka_function eka_get_proc_address(const char *name)
{
    return winsys_get_proc_address(name);
}
