/* eka_gbm.so: Eka as a back end of libgbm. */
#include "targets/core.h"
#include "winsys/drm/gbm_abi.h"

EXPORT const struct gbm_backend *gbmint_get_backend(UNUSED const void *loader)
{
    return eka_get_gbm_backend();
}
