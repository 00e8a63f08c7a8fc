/* Reads a device model's XML. */
#include <stdarg.h>
#include <stdlib.h>

#include "drivers/model/model.h"
#include "pipe/cap_table.h"
#include "util/log.h"
#include "util/xml.h"

typedef struct model_reader {
    /* The one in hand. */
    const xml_element *element;
    const pipe_caps *driver_caps;
    device_model *model;
    /* A bit for each <stage>, and for each that says how many storage buffers or images it has. */
    uint32_t mentioned_stages;
    uint32_t stages_with_stores;
    bool failed;
} model_reader;

/* Only the first fault is told, since later ones may follow from it. */
PRINTF_LIKE(2, 3) static void complain(model_reader *reader, const char *format, ...)
{
    if (reader->failed)
        return;
    reader->failed = true;

    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    log_message("%s: %s", reader->element->place, cause);
}

static bool parse_count(const char *text, uint32_t *count)
{
    unsigned long long value = strtoull(text, NULL, 10);
    *count = MIN(value, UINT32_MAX);
    return *text && !text[strspn(text, "0123456789")];
}

static bool parse_version(const char *text, uint32_t *version)
{
    bool is_number = text[0] >= '1' && text[0] <= '9' && text[1] == '.' && text[2] >= '0' && text[2] <= '9' && !text[3];
    *version = is_number ? (text[0] - '0') * 10 + (text[2] - '0') : 0;
    return is_number || strcmp(text, "none") == 0;
}

static void read_limit(model_reader *reader, const cap_info *cap, const char *text, void *value,
                       const void *driver_value)
{
    uint32_t limit =
        cap->kind == CAP_FLOAT ? (uint32_t) * (const float *)driver_value : *(const uint32_t *)driver_value;
    uint32_t number;
    if (!parse_count(text, &number))
        complain(reader, "%s takes a whole number, not \"%s\"", cap->name, text);
    else if (number > limit)
        complain(reader, "%s is %s, and the driver has only %u", cap->name, text, limit);
    else if (number < cap->minimum)
        complain(reader, "%s is %s, and OpenGL needs at least %u", cap->name, text, cap->minimum);
    else if (cap->kind == CAP_FLOAT)
        *(float *)value = (float)number;
    else
        *(uint32_t *)value = number;
}

static void read_true_value(model_reader *reader, const char *text, pipe_true_value *value)
{
    for (pipe_true_value candidate = 0; pipe_true_value_names[candidate]; candidate++) {
        if (strcmp(text, pipe_true_value_names[candidate]) == 0) {
            *value = candidate;
            return;
        }
    }
    complain(reader, "true_value takes one, all-ones or float-one, not \"%s\"", text);
}

static void read_cap(model_reader *reader, const cap_info *cap, const char *text, void *value, const void *driver_value)
{
    uint32_t version;
    switch (cap->kind) {
    case CAP_BOOLEAN:
        *(bool *)value = strcmp(text, "yes") == 0;
        if (!*(bool *)value && strcmp(text, "no") != 0)
            complain(reader, "%s takes yes or no, not \"%s\"", cap->name, text);
        break;
    case CAP_VERSION:
        /* A model may name a version that the driver does not reach yet. */
        if (!parse_version(text, &version))
            complain(reader, "%s takes a version such as 2.0, or none, not \"%s\"", cap->name, text);
        *(uint32_t *)value = MIN(version, *(const uint32_t *)driver_value);
        break;
    case CAP_TRUE_VALUE:
        read_true_value(reader, text, value);
        break;
    case CAP_COUNT:
    case CAP_FLOAT:
        read_limit(reader, cap, text, value, driver_value);
        break;
    }
}

static void read_caps(model_reader *reader, const cap_info *table, void *caps, const void *driver_caps)
{
    for (const char **attributes = reader->element->attributes; attributes[0]; attributes += 2) {
        const cap_info *cap = table;
        while (cap->name && strcmp(cap->name, attributes[0]) != 0)
            cap++;
        if (cap->name)
            read_cap(reader, cap, attributes[1], (char *)caps + cap->offset, (const char *)driver_caps + cap->offset);
        else if (table != pipe_stage_cap_table || strcmp(attributes[0], "name") != 0)
            complain(reader, "there is no cap \"%s\" here; `eka info` lists the caps", attributes[0]);
    }
}

static void read_stage(model_reader *reader)
{
    const char *name = xml_attribute(reader->element, "name");
    shader_stage stage = 0;
    while (name && stage < STAGE_COUNT && strcmp(shader_stage_name(stage), name) != 0)
        stage++;
    if (!name || stage == STAGE_COUNT) {
        complain(reader, "<stage> needs a name, such as \"vertex\" or \"fragment\"");
        return;
    }

    pipe_stage_caps *caps = &reader->model->caps.stages[stage];
    const pipe_stage_caps *driver_caps = &reader->driver_caps->stages[stage];
    read_caps(reader, pipe_stage_cap_table, caps, driver_caps);
    reader->mentioned_stages |= BIT(stage);
    if (xml_attribute(reader->element, "max_storage_buffers") || xml_attribute(reader->element, "max_images"))
        reader->stages_with_stores |= BIT(stage);
    if (caps->supported && !driver_caps->supported)
        complain(reader, "the driver has no %s stage", name);
    else if (!caps->supported && (stage == STAGE_VERTEX || stage == STAGE_FRAGMENT))
        complain(reader, "every device needs a %s stage", name);
    else if (!caps->supported)
        *caps = (pipe_stage_caps){0};
}

static void read_device(model_reader *reader)
{
    const char *format = xml_attribute(reader->element, "format");
    const char *name = xml_attribute(reader->element, "name");
    const char *summary = xml_attribute(reader->element, "summary");
    uint32_t version;
    if (!format || !parse_count(format, &version) || version == 0)
        complain(reader, "<device> needs format=\"%d\"", MODEL_FORMAT_VERSION);
    else if (version > MODEL_FORMAT_VERSION)
        complain(reader, "the file has format %u, and this Eka reads up to %d", version, MODEL_FORMAT_VERSION);
    else if (!name || !*name)
        complain(reader, "<device> needs a name");

    device_model *model = reader->model;
    snprintf(model->name, sizeof(model->name), "%s", name ? name : "");
    snprintf(model->summary, sizeof(model->summary), "%s", summary ? summary : "");
}

static bool read_element(void *data, const xml_element *element)
{
    model_reader *reader = data;
    reader->element = element;
    if (element->depth == 0 && strcmp(element->name, "device") == 0)
        read_device(reader);
    else if (element->depth == 1 && strcmp(element->name, "caps") == 0)
        read_caps(reader, pipe_cap_table, &reader->model->caps, reader->driver_caps);
    else if (element->depth == 1 && strcmp(element->name, "stage") == 0)
        read_stage(reader);
    else
        complain(reader, "<%s> does not belong here: a <device> holds <caps> and <stage>", element->name);
    return !reader->failed;
}

static bool reaches(const pipe_caps *caps, uint32_t gl_version, uint32_t es_version)
{
    return caps->max_gl_version >= gl_version || caps->max_es_version >= es_version;
}

/* What a model does not mention, it has only if one of its versions needs it. */
static void drop_unmentioned(const model_reader *reader)
{
    pipe_caps *caps = &reader->model->caps;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        bool is_tessellation = stage == STAGE_TESS_CONTROL || stage == STAGE_TESS_EVALUATION;
        bool is_needed = is_tessellation ? reaches(caps, 40, 32) : stage != STAGE_COMPUTE || reaches(caps, 43, 31);
        if (!is_needed && !(reader->mentioned_stages & BIT(stage)))
            caps->stages[stage] = (pipe_stage_caps){0};
        if (!reaches(caps, 42, 31) && !(reader->stages_with_stores & BIT(stage)))
            caps->stages[stage].max_storage_buffers = caps->stages[stage].max_images = 0;
    }
}

bool model_parse(FILE *stream, const char *origin, const pipe_caps *driver_caps, device_model *model)
{
    *model = (device_model){.caps = *driver_caps};
    /* No version needs these, so a model has them only if it says so. */
    model->caps.explicit_float16 = model->caps.explicit_int16 = model->caps.explicit_int8 = false;
    model->caps.texture_handles = false;
    model_reader reader = {.driver_caps = driver_caps, .model = model};
    if (!xml_read(stream, origin, read_element, &reader))
        return false;
    pipe_caps_limit_versions(&model->caps);
    drop_unmentioned(&reader);
    return true;
}
