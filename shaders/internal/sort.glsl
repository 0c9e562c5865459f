// An exact, stable sort by depth of a list that one draw takes: test, scan, gather, merge, divide, scan, draw.
//
// It has the bindings of a cull, with the submit's lists in place of the members. From `list_at` on, those hold each
// item's instance and kind, and then each kind's index count, first index, base vertex and a spare word. The results
// hold a command and an instance for each item, the masks and the counts, and from `visibility_at` on the rest.
#include "cull.glsl"

#define COMMAND_COUNT results[visibility_at]
#define SEEN_COUNT results[visibility_at + 1u]

uint instance_of(uint item) {
    return members[list_at + 2u * item];
}

uvec3 geometry_of(uint item) {
    uint at = list_at + 2u * member_count + 4u * members[list_at + 2u * item + 1u];
    return uvec3(members[at], members[at + 1u], members[at + 2u]);
}

// The keys, and after them their items, while each stretch of this many is in order. Two arrays take turns.
uint keys_at(uint sorted) {
    return visibility_at + 2u + 2u * member_count * (uint(findLSB(sorted)) % 2u);
}

uint items_at(uint sorted) {
    return keys_at(sorted) + member_count;
}
