#version 450
// Fits a box round each group, and round each node.
#include "regroup.glsl"

// A group's box grows on every side by this share of its length, so that objects can move a little and stay in it.
#define MARGIN (1.0 / 32.0)

shared Box boxes[WORKGROUP];

Box joined(Box a, Box b) {
    return Box(min(a.least, b.least), max(a.most, b.most));
}

void store_box(uint index, Box box) {
    for (uint axis = 0u; axis < 3u; axis++) {
        group_words[6u * index + axis] = floatBitsToUint(box.least[axis]);
        group_words[6u * index + 3u + axis] = floatBitsToUint(box.most[axis]);
    }
}

void main() {
    uint group = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
    Box box = Box(vec3(UNBOUNDED), vec3(-UNBOUNDED));
    if (group < group_count) {
        for (uint entry = group * GROUP_SIZE; entry < (group + 1u) * GROUP_SIZE && ENTRY(entry) != FREE; entry++) {
            box = joined(box, world_box(ENTRY(entry)));
        }
        vec3 size = box.most - box.least;
        float margin = MARGIN * max(size.x, max(size.y, size.z));
        box = Box(box.least - margin, box.most + margin);
        store_box(group, box);
    }
    boxes[lane] = box;
    barrier();
    if (group < group_count && group % NODE_GROUPS == 0u) {
        for (uint other = 1u; other < NODE_GROUPS; other++) {
            box = joined(box, boxes[lane + other]);
        }
        store_box(NODE_BOXES + group / NODE_GROUPS, box);
    }
}
