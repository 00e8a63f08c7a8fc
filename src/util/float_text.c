#include "util/float_text.h"

#include <float.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static locale_t shared_c_locale;

static void create_c_locale(void)
{
    /* The C library has this one built in, so it allocates nothing. */
    shared_c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static locale_t c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_c_locale);
    return shared_c_locale;
}

float float_from_text(const char *text, char **end)
{
    return strtof_l(text, end, c_locale());
}

double double_from_text(const char *text, char **end)
{
    return strtod_l(text, end, c_locale());
}

static const char *shortest_text(char *text, double value, bool is_single)
{
    locale_t hosts = uselocale(c_locale());
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, FLOAT_TEXT_SIZE, "%.*g", digits, value);
        if ((is_single ? float_from_text(text, NULL) : double_from_text(text, NULL)) == value)
            break;
    }
    uselocale(hosts);
    size_t length = strspn(text, "-0123456789");
    if (!text[length])
        memcpy(text + length, ".0", sizeof(".0"));
    return text;
}

const char *float_to_text(char text[FLOAT_TEXT_SIZE], float value)
{
    return shortest_text(text, value, true);
}

const char *double_to_text(char text[FLOAT_TEXT_SIZE], double value)
{
    return shortest_text(text, value, false);
}
