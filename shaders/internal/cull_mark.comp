#version 450
// Marks the commands that draw anything. The masks and counts of this job are those of the buckets.
#include "cull.glsl"

void main() {
    uint index = invocation_index();
    mark(index < bucket_count && results[index * 5u + 1u] != 0u);
}
