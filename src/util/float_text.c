#include "util/float_text.h"

#include <fenv.h>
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

/* On x86-64 the C library takes its rounding from the x87 unit, which Eka's floating-point mode leaves to the host. */
typedef struct host_rounding {
    bool is_directed;
    fenv_t environment;
} host_rounding;

static host_rounding round_to_nearest(void)
{
    host_rounding host = {.is_directed = fegetround() != FE_TONEAREST};
    if (host.is_directed) {
        fegetenv(&host.environment);
        fesetround(FE_TONEAREST);
    }
    return host;
}

static void restore_rounding(const host_rounding *host)
{
    if (host->is_directed)
        fesetenv(&host->environment);
}

float float_from_text(const char *text, char **end)
{
    host_rounding host = round_to_nearest();
    float value = strtof_l(text, end, c_locale());
    restore_rounding(&host);
    return value;
}

double double_from_text(const char *text, char **end)
{
    host_rounding host = round_to_nearest();
    double value = strtod_l(text, end, c_locale());
    restore_rounding(&host);
    return value;
}

static const char *shortest_text(char *text, double value, bool is_single)
{
    host_rounding host = round_to_nearest();
    locale_t hosts = uselocale(c_locale());
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, FLOAT_TEXT_SIZE, "%.*g", digits, value);
        if ((is_single ? float_from_text(text, NULL) : double_from_text(text, NULL)) == value)
            break;
    }
    uselocale(hosts);
    restore_rounding(&host);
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
