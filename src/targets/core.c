#include "targets/core.h"

#include "winsys/drm/backend.h"
#include "winsys/winsys.h"

eka_function eka_get_proc_address(const char *name)
{
    return winsys_get_proc_address(name);
}

const struct gbm_backend *eka_get_gbm_backend(void)
{
    return &drm_gbm_backend;
}
