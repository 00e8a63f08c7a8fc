/*
 * Usage: bench WORKLOAD SECONDS [PICTURE.ppm [WIDTH HEIGHT]]
 *
 * Draws one frame, and then more for that many seconds. It prints the renderer, its version, the CLOCK_MONOTONIC time
 * at which the first frame was read back, and the median time of the other frames. The workload "idle" sleeps instead,
 * and prints the CPU time that the process used meanwhile. The picture is of the last frame, so that what is checked is
 * what was timed. scripts/bench runs it.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/bench/bench.h"

#define MIN_FRAMES 3
#define MAX_FRAMES 10000
/* The kernel counts another thread's time only at its next tick, so the end of a frame would look like idling. */
#define SETTLING_SECONDS 0.02

bench_target target;

static const workload *const workloads[] = {
    &blend_workload,         &texture_workload,       &loop_workload,
    &triangles_workload,     &pbr_workload,           &draws_workload,
    &immediate_workload,     &lists_workload,         &compile_workload,
    &startup_workload,       &trilinear_workload,     &pbr_msaa_workload,
    &shadow_workload,        &compute_workload,       &upload_workload,
    &readback_workload,      &compile_small_workload, &compile_200_workload,
    &compile_2000_workload,  &product_naive_workload, &product_cooperative_workload,
    &triangles_10x_workload, &draws_10x_workload,     &idle_workload,
};

static const workload *find_workload(const char *name)
{
    for (size_t i = 0; i < sizeof(workloads) / sizeof(const workload *); i++) {
        if (strcmp(workloads[i]->name, name) == 0)
            return workloads[i];
    }
    fail("there is no such workload");
}

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_now(void)
{
    return seconds_of(CLOCK_MONOTONIC);
}

static void open_target(int width, int height)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        fail("there is no EGL display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        fail("there is no context");

    target = (bench_target){.width = width, .height = height};
    target.framebuffer = create_framebuffer(0);
    glViewport(0, 0, width, height);
    glClearColor(0.1f, 0.1f, 0.15f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* A frame is done when a pixel of it has been read. */
static void draw_frame(const workload *work, int width, int height)
{
    uint8_t pixel[4];
    work->draw();
    glFinish();
    glReadPixels(width / 2, height / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
}

static int compare_times(const void *first, const void *second)
{
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static double time_frames(const workload *work, double duration, int width, int height)
{
    static double times[MAX_FRAMES];
    size_t count = 0;
    double now = seconds_now();
    for (double end = now + duration; count < MIN_FRAMES || (now < end && count < MAX_FRAMES); count++) {
        double start = now;
        draw_frame(work, width, height);
        now = seconds_now();
        times[count] = now - start;
    }
    qsort(times, count, sizeof(*times), compare_times);
    return times[count / 2];
}

static void sleep_for(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

static double measure_idling(const workload *work, double duration, int width, int height)
{
    draw_frame(work, width, height);
    sleep_for(SETTLING_SECONDS);
    double start = seconds_of(CLOCK_PROCESS_CPUTIME_ID);
    sleep_for(duration);
    return seconds_of(CLOCK_PROCESS_CPUTIME_ID) - start;
}

static void save_picture(const char *path, int width, int height)
{
    size_t stride = (size_t)width * 3;
    uint8_t *pixels = allocate(stride * height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);

    FILE *file = fopen(path, "wb");
    if (!file)
        fail("cannot create the picture's file");
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (int y = height - 1; y >= 0; y--)
        fwrite(pixels + y * stride, 1, stride, file);
    if (fclose(file) != 0)
        fail("cannot write the picture");
    free(pixels);
}

int main(int count, char **arguments)
{
    if (count != 3 && count != 4 && count != 6)
        fail("usage: bench WORKLOAD SECONDS [PICTURE.ppm [WIDTH HEIGHT]]");
    const workload *work = find_workload(arguments[1]);
    double duration = strtod(arguments[2], NULL);
    int width = count == 6 ? (int)strtol(arguments[4], NULL, 10) : 1280;
    int height = count == 6 ? (int)strtol(arguments[5], NULL, 10) : 720;

    open_target(width, height);
    work->prepare();
    draw_frame(work, width, height);
    printf("first_frame_at %.6f\n", seconds_now());
    printf("renderer %s\n", (const char *)glGetString(GL_RENDERER));
    printf("version %s\n", (const char *)glGetString(GL_VERSION));
    if (work == &idle_workload)
        printf("idle_cpu_seconds %.9f\n", measure_idling(work, duration, width, height));
    else if (duration > 0)
        printf("frame_seconds %.9f\n", time_frames(work, duration, width, height));
    if (work == &readback_workload)
        show_what_was_read();
    if (count > 3)
        save_picture(arguments[3], width, height);
    if (glGetError() != GL_NO_ERROR)
        fail("a GL call failed");
    return EXIT_SUCCESS;
}
