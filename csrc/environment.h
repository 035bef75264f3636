/* Reading settings from environment variables. One that is unset or blank changes nothing. A
 * malformed one changes nothing either, and is remembered as the error if the variable is ours:
 * other programs may accept values that we do not. Call these only during start-up. */
#ifndef FF_ENVIRONMENT_H
#define FF_ENVIRONMENT_H

#include "common.h"

/* Each returns whether it set its result. */

/* A positive number. Of a list, as OpenMP allows, the first. */
FF_INTERNAL bool ff_environment_count(const char *name, size_t *count);

/* A number, with an optional binary suffix: 512M, 2GiB. */
FF_INTERNAL bool ff_environment_bytes(const char *name, size_t *bytes);

FF_INTERNAL bool ff_environment_flag(const char *name, bool *flag);

#define FF_WORD_BYTES 64

/* The value in lower case, without surrounding space. */
FF_INTERNAL bool ff_environment_word(const char *name, char word[FF_WORD_BYTES]);

FF_INTERNAL void ff_environment_reject(const char *name, const char *expected);

/* A message about the first malformed variable, or NULL. */
FF_INTERNAL const char *ff_environment_error(void);

#endif
