// What can be wrong with a value of each type, and what must come of it.
#ifndef FAULTS_H
#define FAULTS_H

#include <float.h>
#include <math.h>

#include "props.h"
#include "slots.h"

typedef enum Outcome { REFUSED, EITHER, ACCEPTED } Outcome;

typedef struct Fault {
    const char *name;
    Outcome outcome;
    ScoriaStatus status; // That of a refusal, or 0 where several could be right.
    const char *causes;
} Fault;

#define BAD_ARGUMENT REFUSED, SCORIA_STATUS_INVALID_ARGUMENT
#define BAD_HANDLE REFUSED, SCORIA_STATUS_INVALID_HANDLE

static const Fault NULL_POINTER = {"null", BAD_ARGUMENT, "null"};
static const Fault NULL_HANDLE = {"null", BAD_HANDLE, "null"};
static const Fault WRONG_KIND = {"wrong-kind", BAD_HANDLE, "is not a"};
static const Fault STALE = {"stale", BAD_HANDLE, "stale"};
static const Fault FOREIGN = {"foreign", BAD_HANDLE, "another context"};
static const Fault ORPHANED = {"orphaned", BAD_HANDLE, "context"};
static const Fault FORGED = {"forged", BAD_HANDLE, ""};
static const Fault NULL_ID = {"null", REFUSED, 0, ""};
static const Fault UNKNOWN_ID = {"unknown", BAD_ARGUMENT, "is not an id"};
static const Fault UNKNOWN_ENUM = {"unknown", BAD_ARGUMENT, "unknown"};
static const Fault NOT_UTF8 = {"not-UTF-8", BAD_ARGUMENT, "UTF-8"};
static const Fault NOT_A_NUMBER = {"NaN", REFUSED, 0, ""};
static const Fault HUGE_COUNT = {"huge", REFUSED, 0, ""};
static const Fault SHORT_STRIDE = {"short", BAD_ARGUMENT, "stride"};
static const Fault BAD_SIZE = {"bad", BAD_ARGUMENT, "size|initialiser"};
static const Fault NEW_FIELD_SET = {"new-field-set", REFUSED, SCORIA_STATUS_UNSUPPORTED, "this version"};
// A struct as the header of another version would have it.
static const Fault OLDER = {"older", ACCEPTED, 0, ""}, NEWER = {"newer", ACCEPTED, 0, ""};
// Whether these mean anything depends on the function.
static const Fault ZERO = {"zero", EITHER, 0, ""}, EXTREME = {"extreme", EITHER, 0, ""};
// The defaults of the fields that a descriptor lacks may or may not make a valid call.
static const Fault SHORTER = {"shorter", EITHER, 0, ""};

// Whether this is the fault that is to be tried now, and a change that lasts until the call returns.
static bool offer(const Fault *fault, const Slot *slot);
static void patch(void *address, size_t size, uint64_t value);

// What stands in for a struct of another size. The library must leave it as it is from `spare_end` on.
static uint64_t spare[256];
static size_t spare_end;

static void offer_value(const Fault *fault, const Slot *slot, size_t size, uint64_t value) {
    if (load(slot->address, size) != load(&value, size) && offer(fault, slot)) patch(slot->address, size, value);
}

static void offer_real(const Fault *fault, const Slot *slot, double value) {
    const float single = (float)value;
    offer_value(fault, slot, slot->type->size, slot->type->size == 4 ? load(&single, 4) : load(&value, 8));
}

static uint64_t handle_in(const Handles *handles, size_t place) {
    return load((const char *)handles + place, 8);
}

// Layouts, for one, are the same in every context.
static bool has_a_context(const Type *handle) {
    return handle_in(&props.own, handle->place) != handle_in(&props.foreign, handle->place);
}

static bool another_names_a_context(const Slots *slots, const Slot *slot) {
    for (const Slot *other = slots->all; other < slots->all + slots->count; other++) {
        if (other != slot && other->type->sort == HANDLE && has_a_context(other->type) && load(other->address, 8)) {
            return true;
        }
    }
    return false;
}

static void offer_handles(const Slots *slots, const Slot *slot) {
    const size_t place = slot->type->place;
    offer_value(&NULL_HANDLE, slot, 8, 0);
    offer_value(&FORGED, slot, 8, handle_in(&props.own, place) | 0xFFFFFF);
    offer_value(&FORGED, slot, 8, UINT64_MAX);
    for (size_t other = 0; other < sizeof(Handles); other += 8) {
        if (other != place) offer_value(&WRONG_KIND, slot, 8, handle_in(&props.own, other));
    }
    if (!has_a_context(slot->type)) return;
    offer_value(&STALE, slot, 8, handle_in(&props.stale, place));
    offer_value(&ORPHANED, slot, 8, handle_in(&props.orphaned, place));
    if (another_names_a_context(slots, slot)) offer_value(&FOREIGN, slot, 8, handle_in(&props.foreign, place));
}

static void offer_unsigned(const Slot *slot) {
    const size_t size = slot->type->size;
    if (is_descriptor(slot->owner) && slot->field == slot->owner->fields) {
        const uint32_t sizes[] = {0, (uint32_t)slot->owner->size - 1, 0xCDCDCDCD};
        for (size_t i = 0; i < COUNT(sizes); i++) offer_value(&BAD_SIZE, slot, size, sizes[i]);
        for (const Field *field = slot->owner->fields; field->name; field++) {
            if (field->type->size == 8) offer_value(&BAD_SIZE, slot, size, field->offset + 4);
        }
    } else if (is_named(slot->field, "stride")) {
        offer_value(&SHORT_STRIDE, slot, size, 1);
        offer_value(&EXTREME, slot, size, UINT64_MAX);
    } else {
        offer_value(&ZERO, slot, size, 0);
        offer_value(&HUGE_COUNT, slot, size, UINT64_MAX);
        offer_value(&HUGE_COUNT, slot, size, size == 4 ? 1u << 31 : UINT32_MAX);
        if (size == 8) offer_value(&HUGE_COUNT, slot, size, 1ull << 62);
    }
}

static void offer_longer_descriptor(const Fault *fault, const Slot *slot, uint64_t added) {
    const uint32_t known = (uint32_t)slot->type->element->size, size = known + sizeof added;
    if (!offer(fault, slot)) return;
    memcpy(spare, target_of(slot), known);
    memcpy(spare, &size, sizeof size);
    memcpy((char *)spare + known, &added, sizeof added);
    patch(slot->address, sizeof(void *), (uintptr_t)spare);
}

// Garbage follows the fields that it has.
static void offer_shorter_descriptor(const Slot *slot, uint32_t size) {
    if (!offer(&SHORTER, slot)) return;
    memset(spare, 0xCD, sizeof spare);
    memcpy(spare, target_of(slot), size);
    memcpy(spare, &size, sizeof size);
    patch(slot->address, sizeof(void *), (uintptr_t)spare);
}

static void offer_result_size(const Fault *fault, const Slot *slot, size_t size) {
    if (!offer(fault, slot)) return;
    memset(spare, 0xCD, sizeof spare);
    spare_end = size;
    patch(slot->address, sizeof(void *), (uintptr_t)spare);
    patch(slot->next, sizeof size, size);
}

static void offer_faults(const Slots *slots, const Slot *slot) {
    const Type *element = slot->type->element;
    switch (slot->type->sort) {
    case HANDLE:
        offer_handles(slots, slot);
        break;
    case NAME:
        offer_value(&NULL_ID, slot, 4, 0);
        offer_value(&UNKNOWN_ID, slot, 4, UINT32_MAX);
        break;
    case ENUM:
        offer_value(&UNKNOWN_ENUM, slot, 4, slot->type->length);
        offer_value(&UNKNOWN_ENUM, slot, 4, UINT32_MAX);
        break;
    case SIGNED:
        offer_value(&EXTREME, slot, 4, INT32_MAX);
        offer_value(&EXTREME, slot, 4, 1u << 31);
        break;
    case UNSIGNED:
        offer_unsigned(slot);
        break;
    case REAL:
        offer_real(&NOT_A_NUMBER, slot, NAN);
        offer_real(&EXTREME, slot, -INFINITY);
        offer_real(&EXTREME, slot, slot->type->size == 4 ? FLT_MAX : DBL_MAX);
        break;
    case TEXT:
        offer_value(&NULL_POINTER, slot, sizeof(void *), 0);
        offer_value(&NOT_UTF8, slot, sizeof(void *), (uintptr_t) "\xFF");
        break;
    case POINTER:
        offer_value(&NULL_POINTER, slot, sizeof(void *), 0);
        if (is_descriptor(element) && target_of(slot) && slot->count == 1) {
            offer_longer_descriptor(&NEWER, slot, 0);
            offer_longer_descriptor(&NEW_FIELD_SET, slot, 1);
            for (const Field *field = element->fields + 1; field->name; field++) {
                offer_shorter_descriptor(slot, (uint32_t)field->offset);
            }
        }
        break;
    case OUT:
        offer_value(&NULL_POINTER, slot, sizeof(void *), 0);
        if (element->sort == STRUCT && slot->field[1].name && strcmp(slot->field[1].name, "size") == 0) {
            offer_result_size(&OLDER, slot, element->size - 4);
            offer_result_size(&NEWER, slot, element->size + 8);
        }
        break;
    default:
        break;
    }
}

#endif
