// Spatial groups: the objects in the order of a space-filling curve, with a bounding box round each 64 of them and
// another round each 16 groups. The includer defines GROUPS_BINDING and `capacity`, the object slots that there is room
// for. `Grouping::words` in src/scene/renderers/spatial_groups.rs gives the buffer's size.
//
// An object that leaves its group's box becomes loose: it is appended to the entries, and every cull tests it. Its old
// entry stays, since testing an object twice is harmless. So the groups decide only what a cull costs, never its
// result.

#define GROUP_SIZE 64u
#define NODE_GROUPS 16u
// The links of an object that is in no group, and of one that is loose.
#define UNGROUPED 0xFFFFFFFFu
#define LOOSE 0xFFFFFFFEu
// A box that reaches this far holds everything, and is always in view.
#define UNBOUNDED 1e18
#define SAMPLES 128u

struct Box { vec3 least; vec3 most; };

layout(binding = GROUPS_BINDING, std430) buffer Groups {
    // The arguments of the dispatches that regroup. They are empty unless that is due.
    uvec4 slot_workgroups;
    uvec4 scan_workgroups;
    uvec4 fit_workgroups;
    uint entry_count; // The loose ones follow the last group.
    uint group_count;
    uint changes; // The objects that have moved or changed size in this submit.
    uint wasted_tests; // Of loose objects at rest, since the last regrouping.
    uint sample_count;
    uint cell_bits;
    uint cell_axes; // Two bits for each bit of a cell's number, which say the axis that it divides.
    layout(offset = 128) float quantiles[3u * SAMPLES];
    // The boxes of the groups and then of the nodes, each slot's group, the entries, and a count for each cell.
    uint group_words[];
};

#define NODE_BOXES (capacity / GROUP_SIZE)
#define LINK(slot) group_words[capacity / 8u + (slot)]
#define ENTRY(index) group_words[capacity / 8u + capacity + (index)]
#define CELL(cell) group_words[capacity / 8u + 3u * capacity + (cell)]

Box load_box(uint index) {
    uint at = 6u * index;
    return Box(uintBitsToFloat(uvec3(group_words[at], group_words[at + 1u], group_words[at + 2u])),
               uintBitsToFloat(uvec3(group_words[at + 3u], group_words[at + 4u], group_words[at + 5u])));
}
