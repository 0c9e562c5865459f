// Assertions for the C tests. A failed one is printed and counted, and the test goes on. Any thread may use them.
#ifndef CHECK_H
#define CHECK_H

#include <pthread.h>
#include <scoria.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define HERE __FILE__, __LINE__

#define CHECK(condition) check(HERE, (condition), "%s is false", #condition)
#define OK(call) check_status(HERE, (call), SCORIA_STATUS_OK, "")
// The call fails with SCORIA_STATUS_<status>, and the message holds each of the causes, which `|` separates.
#define FAILS(status, causes, call) check_status(HERE, (call), SCORIA_STATUS_##status, (causes))
#define SAME_TEXT(actual, expected) check_text(HERE, (actual), (expected))

static pthread_mutex_t failure_lock = PTHREAD_MUTEX_INITIALIZER;
static int failed_checks, passed_tests, failed_tests;

static inline bool check(const char *file, int line, bool holds, const char *format, ...) {
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        pthread_mutex_lock(&failure_lock);
        failed_checks++;
        fprintf(stderr, "%s:%d: ", file, line);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        pthread_mutex_unlock(&failure_lock);
        va_end(arguments);
    }
    return holds;
}

static inline bool names_causes(const char *message, const char *causes) {
    while (*causes) {
        char cause[128];
        const int length = (int)strcspn(causes, "|");
        snprintf(cause, sizeof cause, "%.*s", length, causes);
        if (!strstr(message, cause)) return false;
        causes += length + (causes[length] == '|');
    }
    return true;
}

static inline bool check_status(const char *file, int line, ScoriaStatus got, ScoriaStatus wanted, const char *causes) {
    const char *message = got == SCORIA_STATUS_OK ? "" : scoria_last_error();
    return check(file, line, got == wanted && names_causes(message, causes), "status %u <%s>, expected %u <%s>",
                 (unsigned)got, message, (unsigned)wanted, causes);
}

static inline bool check_text(const char *file, int line, const char *actual, const char *expected) {
    return check(file, line, strcmp(actual, expected) == 0, "got <%s>, expected <%s>", actual, expected);
}

// Records that a test leaves out a check for want of a feature, in the file that SCORIA_TEST_SKIPS names.
#define SKIP(feature) record_skip(__func__, (feature))

static inline void record_skip(const char *test, const char *feature) {
    const char *path = getenv("SCORIA_TEST_SKIPS");
    FILE *file = path ? fopen(path, "a") : NULL;
    // The line is buffered, so it is appended in one write.
    if (path) CHECK(file && fprintf(file, "%s: %s\n", test, feature) > 0 && fclose(file) == 0);
}

// Ends a test, which passed where no check has failed since the one before it.
static inline void conclude(const char *name) {
    if (failed_checks) fprintf(stderr, "FAILED: %s\n", name);
    ++*(failed_checks ? &failed_tests : &passed_tests);
    failed_checks = 0;
}

// Prints the totals, and gives the program's exit code.
static inline int summary(void) {
    printf("%d passed, %d failed\n", passed_tests, failed_tests);
    return failed_tests || !passed_tests ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
