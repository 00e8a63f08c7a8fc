#include "util/xml.h"

#include <errno.h>
#include <expat.h>
#include <stdlib.h>

#include "util/library.h"
#include "util/log.h"

#define EXPAT_SYMBOLS(SYMBOL)                                                                                          \
    SYMBOL(XML_ErrorString)                                                                                            \
    SYMBOL(XML_GetCurrentLineNumber)                                                                                   \
    SYMBOL(XML_GetErrorCode)                                                                                           \
    SYMBOL(XML_Parse)                                                                                                  \
    SYMBOL(XML_ParserCreate)                                                                                           \
    SYMBOL(XML_ParserFree)                                                                                             \
    SYMBOL(XML_SetElementHandler)                                                                                      \
    SYMBOL(XML_SetUserData)

typedef struct xml_reader {
    struct {
        EXPAT_SYMBOLS(LIBRARY_POINTER)
    } expat;
    XML_Parser parser;
    const char *origin;
    bool (*visit)(void *data, const xml_element *element);
    void *data;
    unsigned depth;
    bool has_stopped;
} xml_reader;

static unsigned long current_line(const xml_reader *reader)
{
    return reader->expat.XML_GetCurrentLineNumber(reader->parser);
}

static void fail(xml_reader *reader, const char *cause)
{
    if (!reader->has_stopped)
        log_message("%s:%lu: %s", reader->origin, current_line(reader), cause);
    reader->has_stopped = true;
}

static void start_element(void *data, const char *name, const char **attributes)
{
    xml_reader *reader = data;
    char *place;
    if (reader->has_stopped || asprintf(&place, "%s:%lu", reader->origin, current_line(reader)) < 0) {
        fail(reader, "out of memory");
        return;
    }
    xml_element element = {.depth = reader->depth++, .name = name, .attributes = attributes, .place = place};
    reader->has_stopped = !reader->visit(reader->data, &element);
    free(place);
}

static void end_element(void *data, UNUSED const char *name)
{
    ((xml_reader *)data)->depth--;
}

bool xml_read(FILE *stream, const char *origin, bool (*visit)(void *data, const xml_element *element), void *data)
{
    xml_reader reader = {.origin = origin, .visit = visit, .data = data};
    if (!library_load("libexpat.so.1", EXPAT_SYMBOLS(LIBRARY_NAME), &reader.expat))
        return false;
    reader.parser = reader.expat.XML_ParserCreate(NULL);
    if (!reader.parser) {
        log_message("%s: out of memory", origin);
        return false;
    }

    reader.expat.XML_SetUserData(reader.parser, &reader);
    reader.expat.XML_SetElementHandler(reader.parser, start_element, end_element);
    char block[1024];
    for (bool is_last = false; !is_last && !reader.has_stopped;) {
        size_t size = fread(block, 1, sizeof(block), stream);
        is_last = size < sizeof(block);
        if (ferror(stream))
            fail(&reader, strerror(errno));
        else if (reader.expat.XML_Parse(reader.parser, block, (int)size, is_last) != XML_STATUS_OK)
            fail(&reader, reader.expat.XML_ErrorString(reader.expat.XML_GetErrorCode(reader.parser)));
    }
    reader.expat.XML_ParserFree(reader.parser);
    return !reader.has_stopped;
}

const char *xml_attribute(const xml_element *element, const char *name)
{
    for (const char **pair = element->attributes; pair[0]; pair += 2) {
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    }
    return NULL;
}
