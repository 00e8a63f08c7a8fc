#include "winsys/winsys.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pipe_screen *screen;

bool winsys_lock(void)
{
    pthread_mutex_lock(&lock);
    return true;
}

void winsys_unlock(UNUSED const bool *held)
{
    pthread_mutex_unlock(&lock);
}

/* Whichever thread held the lock does not exist in the child. */
static void reset_lock_after_fork(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(NULL, NULL, reset_lock_after_fork);
}

static void create_screen(void)
{
    screen = target_create_screen();
}

pipe_screen *winsys_screen(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_screen);
    return screen;
}

pipe_screen *winsys_screen_for(const drm_device *device)
{
    static pipe_screen *screens[DRM_MAX_DEVICES];

    int gpu = device ? target_find_gpu(device) : -1;
    if (gpu < 0)
        return winsys_screen();

    WINSYS_LOCK_SCOPE();
    const drm_device *devices;
    drm_list_devices(&devices);
    pipe_screen **own = &screens[device - devices];
    if (!*own)
        *own = target_create_gpu_screen(gpu);
    return *own;
}

static gl_function find_function(const named_function *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->function;
}

gl_function winsys_get_proc_address(const char *name)
{
    if (!name)
        return NULL;
    if (strncmp(name, "egl", 3) == 0)
        return find_function(egl_functions, name);
    if (strncmp(name, "glX", 3) == 0)
        return find_function(glx_functions, name);
    if (strncmp(name, "OSMesa", 6) == 0)
        return find_function(osmesa_functions, name);
    return gl_get_proc_address(name);
}
