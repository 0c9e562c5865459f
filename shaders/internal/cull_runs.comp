#version 450
// Counts each run's marked commands, and gives each of its ranges what must be added to a command's rank to find its
// place. An invocation takes the run that starts with one range, and Y is the draw list.
#include "cull.glsl"

void main() {
    DrawList list = load_list(gl_WorkGroupID.y);
    uint head = gl_GlobalInvocationID.x;
    if (head >= list.range_count || load_range(list, head).first_command == NONE) {
        return;
    }
    uint first_command = load_range(list, head).first_command, count = 0u;
    for (uint number = head; number != NONE; number = load_range(list, number).next) {
        Range range = load_range(list, number);
        uint before = command_rank(list.mask_at, range.first);
        results[list.results_at + list.range_count + number] = first_command + count - before;
        count += command_rank(list.mask_at, range.end) - before;
    }
    results[list.results_at + head] = count;
}
