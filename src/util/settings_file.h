/* The XML files of settings, which docs/settings.md describes. */
#pragma once

/*
 * Calls `apply` for each setting that the file gives this program, those for all programs first. `place` names the file
 * and the line. A missing file gives none. So does a malformed one, with a message.
 */
void settings_file_read(const char *path, void (*apply)(const char *name, const char *value, const char *place));
