/*
 * Runs scenes on the thread pool. The scenes of all a screen's contexts render one after another, each on all threads,
 * so a scene's number says whether its work is done. Any thread may call these.
 */
#pragma once

#include "drivers/cpu/scene.h"

void scheduler_bin_chunk(scene_chunk *chunk);

/* Takes the scene over. It may wait, so that a program cannot get far ahead of its pictures. */
void scheduler_submit(cpu_scene *scene);

/* Works until the scene of that number is done. Returns false if the time ran out first. */
bool scheduler_wait(cpu_screen *screen, uint64_t scene_number, uint64_t timeout_nanoseconds);
/* Waits until all that an open scene holds is in its bins. Returns false without memory. */
bool scheduler_finish_binning(cpu_scene *scene);
