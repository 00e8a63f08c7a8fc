#include "util/settings_file.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "util/log.h"
#include "util/xml.h"

#define FORMAT_VERSION "1"

/* One reading of a file, for one kind of section. */
typedef struct section_reader {
    const char *section;
    void (*apply)(const char *name, const char *value, const char *place);
} section_reader;

static bool check_element(UNUSED void *data, const xml_element *element)
{
    const char *format = xml_attribute(element, "format");
    bool is_program = strcmp(element->name, "program") == 0;
    const char *fault = NULL;
    if (element->depth == 0) {
        if (strcmp(element->name, "settings") != 0 || !format || strcmp(format, FORMAT_VERSION) != 0)
            fault = "the file must begin with <settings format=\"" FORMAT_VERSION "\">";
    } else if (element->depth > 1 || (!is_program && strcmp(element->name, "all") != 0)) {
        fault = "<settings> holds only <all> and <program>, and those hold only attributes";
    } else if (is_program && !xml_attribute(element, "name")) {
        fault = "<program> needs a name";
    }
    if (fault)
        log_message("%s: %s", element->place, fault);
    return !fault;
}

static bool apply_section(void *data, const xml_element *element)
{
    const section_reader *reader = data;
    const char *pattern = strcmp(element->name, "program") == 0 ? xml_attribute(element, "name") : NULL;
    if (strcmp(element->name, reader->section) != 0 ||
        (pattern && fnmatch(pattern, program_invocation_short_name, 0) != 0))
        return true;
    for (const char **pair = element->attributes; pair[0]; pair += 2) {
        if (pair[1] != pattern)
            reader->apply(pair[0], pair[1], element->place);
    }
    return true;
}

void settings_file_read(const char *path, void (*apply)(const char *name, const char *value, const char *place))
{
    static const char *const sections[] = {"all", "program"};
    FILE *stream = fopen(path, "re");
    if (!stream) {
        if (errno != ENOENT && errno != ENOTDIR)
            log_message("ignoring %s: %s", path, strerror(errno));
        return;
    }

    bool is_sound = xml_read(stream, path, check_element, NULL);
    if (!is_sound)
        log_message("ignoring all of %s", path);
    for (size_t i = 0; is_sound && i < ARRAY_SIZE(sections); i++) {
        rewind(stream);
        xml_read(stream, path, apply_section, &(section_reader){sections[i], apply});
    }
    fclose(stream);
}
