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

static void create_screen(void)
{
    pthread_atfork(NULL, NULL, reset_lock_after_fork);
    screen = target_create_screen();
}

pipe_screen *winsys_screen(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_screen);
    return screen;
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
