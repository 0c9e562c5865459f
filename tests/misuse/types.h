// The C API as data: each type, and each function as a struct of its arguments. xtask writes declarations.inc.
#ifndef TYPES_H
#define TYPES_H

#include <scoria_deferred.h>
#include <stdbool.h>

typedef enum Sort { ANYTHING, HANDLE, NAME, ENUM, SIGNED, UNSIGNED, REAL, TEXT, POINTER, OUT, ARRAY, STRUCT } Sort;

// How the valid calls have filled a pointer in.
typedef enum Use { UNSEEN, ONLY_NULL, FILLED } Use;

typedef struct Field {
    const char *name;
    size_t offset;
    struct Type *type;
    Use use;
} Field;

typedef struct Type {
    const char *name;
    Sort sort;
    size_t size;
    size_t length;        // An array's elements, or an enum's values.
    size_t place;         // Where `Handles` has one of this kind.
    struct Type *element; // That of an array, or what a pointer points to.
    Field *fields;        // A struct's, up to one with no name.
    bool swept;           // For a function.
} Type;

// `try_NAME` calls these before and after `scoria_NAME`, unless the first gives false.
#define NOT_CALLED SCORIA_STATUS_INVALID_ARGUMENT
static bool spoil(Type *function, void *arguments);
static ScoriaStatus mend(ScoriaStatus status);

#include "declarations.inc"

#endif
