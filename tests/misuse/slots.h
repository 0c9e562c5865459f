// Finds every value that a call passes: its arguments, their fields, and what those point to.
#ifndef SLOTS_H
#define SLOTS_H

#include <stdlib.h>
#include <string.h>

#include "types.h"

typedef struct Slot {
    const Type *owner; // The function or struct that it is a field of.
    const Field *field;
    const Type *type; // The field's, or that of one of its elements.
    char *address;
    char *next;  // The address of the field after it. An element has none.
    const char *outer; // The name of the outermost field that holds it by value, or its own.
    size_t count; // For a pointer: the length of its list, where an argument gives that, and else 1.
} Slot;

typedef struct Slots {
    Slot all[512];
    size_t count;
} Slots;

static uint64_t load(const void *address, size_t size) {
    uint64_t value = 0;
    memcpy(&value, address, size);
    return value;
}

static char *target_of(const Slot *pointer) {
    return (char *)(uintptr_t)load(pointer->address, sizeof(void *));
}

static bool is_named(const Field *field, const char *ending) {
    const size_t length = field->name ? strlen(field->name) : 0;
    return length >= strlen(ending) && strcmp(field->name + length - strlen(ending), ending) == 0;
}

static bool is_descriptor(const Type *type) {
    return type && type->sort == STRUCT && type->size && strcmp(type->fields->name, "size") == 0;
}

static void find_fields(Slots *slots, const Type *owner, char *address, const char *outer);
static void find_element(Slots *slots, Slot whole, char *address);

static void find(Slots *slots, Slot slot) {
    const Type *element = slot.type->element;
    if (slots->count == sizeof slots->all / sizeof *slots->all) abort();
    slots->all[slots->count++] = slot;
    if (slot.type->sort == STRUCT) find_fields(slots, slot.type, slot.address, slot.next ? slot.outer : NULL);
    if (slot.type->sort == ARRAY) {
        // A list of names ends at its first 0.
        const size_t length = element->sort == NAME ? 1 : slot.type->length;
        for (size_t i = 0; i < length; i++) find_element(slots, slot, slot.address + i * element->size);
    }
    if (slot.type->sort == POINTER && element && target_of(&slot)) {
        find_element(slots, slot, target_of(&slot));
        if (slot.count > 1) find_element(slots, slot, target_of(&slot) + (slot.count - 1) * element->size);
    }
}

static void find_element(Slots *slots, Slot whole, char *address) {
    find(slots, (Slot){whole.owner, whole.field, whole.type->element, address, NULL, whole.outer, 1});
}

// A function's list is followed by its count, or by its stride where it shares the count of an earlier list.
static void find_fields(Slots *slots, const Type *owner, char *address, const char *outer) {
    const bool is_function = !owner->size;
    size_t count = 1;
    for (Field *field = owner->fields; field->name; field++) {
        Slot slot = {owner, field, field->type, address + field->offset, address + field[1].offset, outer, 1};
        if (!outer) slot.outer = field->name;
        if (field->type->sort == POINTER) {
            if (is_function && is_named(field + 1, "count")) slot.count = count = load(slot.next, field[1].type->size);
            if (is_function && is_named(field + 1, "_stride")) slot.count = count;
            if (field->use != FILLED) field->use = target_of(&slot) ? FILLED : ONLY_NULL;
        }
        find(slots, slot);
    }
}

#endif
