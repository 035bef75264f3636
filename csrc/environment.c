#include "environment.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OWN_PREFIX "FASTFILL_"

static char error[256];

void ff_environment_reject(const char *name, const char *expected) {
    if (!*error && strncmp(name, OWN_PREFIX, strlen(OWN_PREFIX)) == 0)
        snprintf(error, sizeof error, "%s must be %s, not \"%.64s\"", name, expected, getenv(name));
}

const char *ff_environment_error(void) { return *error ? error : NULL; }

bool ff_environment_word(const char *name, char word[FF_WORD_BYTES]) {
    const char *text = getenv(name);
    if (!text) return false;
    while (isspace((unsigned char)*text)) text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) length--;
    if (length >= FF_WORD_BYTES) {
        ff_environment_reject(name, "shorter");
        return false;
    }
    for (size_t i = 0; i < length; i++) word[i] = (char)tolower((unsigned char)text[i]);
    word[length] = '\0';
    return length > 0;
}

/* The text after the leading digits, or NULL if there are none or they overflow. */
static const char *read_number(const char *text, size_t *number) {
    if (!isdigit((unsigned char)*text)) return NULL;
    for (*number = 0; isdigit((unsigned char)*text); text++) {
        if (!ff_multiply(*number, 10, number)) return NULL;
        *number += (size_t)(*text - '0');
    }
    return text + strspn(text, " ");
}

bool ff_environment_count(const char *name, size_t *count) {
    char word[FF_WORD_BYTES];
    if (!ff_environment_word(name, word)) return false;
    size_t number;
    const char *rest = read_number(word, &number);
    if (rest && number && (!*rest || *rest == ',')) {
        *count = number;
        return true;
    }
    ff_environment_reject(name, "a positive integer");
    return false;
}

/* 0 if `suffix` is not a unit. */
static size_t unit_bytes(const char *suffix) {
    static const char letters[] = "kmg";
    if (!*suffix) return 1;
    const char *letter = strchr(letters, *suffix++);
    if (!letter || (*suffix && strcmp(suffix, "b") && strcmp(suffix, "ib"))) return 0;
    return FF_KIB << 10 * (letter - letters);
}

bool ff_environment_bytes(const char *name, size_t *bytes) {
    char word[FF_WORD_BYTES];
    if (!ff_environment_word(name, word)) return false;
    size_t number;
    const char *rest = read_number(word, &number);
    if (rest && unit_bytes(rest) && ff_multiply(number, unit_bytes(rest), &number)) {
        *bytes = number;
        return true;
    }
    ff_environment_reject(name, "a byte count such as 0, 1000000 or 512M");
    return false;
}

bool ff_environment_flag(const char *name, bool *flag) {
    static const char *const off_then_on[] = {"false", "true", "no", "yes", "off", "on"};
    char word[FF_WORD_BYTES];
    if (!ff_environment_word(name, word)) return false;
    for (size_t i = 0; i < sizeof off_then_on / sizeof *off_then_on; i++) {
        if (strcmp(word, off_then_on[i]) != 0) continue;
        *flag = i % 2;
        return true;
    }
    size_t number;
    const char *rest = read_number(word, &number);
    if (rest && !*rest) {
        *flag = number != 0;
        return true;
    }
    ff_environment_reject(name, "0 or 1");
    return false;
}
