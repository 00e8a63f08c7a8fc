#include "winsys/drm/library.h"

#include <pthread.h>

struct drm_library drm;

static bool is_loaded;

static void load_library(void)
{
    is_loaded = library_load("libdrm.so.2", DRM_SYMBOLS(LIBRARY_NAME), &drm);
}

bool drm_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    return is_loaded;
}
