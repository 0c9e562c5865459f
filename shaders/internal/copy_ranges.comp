#version 450
// Copies the changed ranges of the object data, in pieces of up to four words. No two overlap.

layout(local_size_x = 128) in;

// The place is the first word's, times 4, plus the number of words after it.
struct Piece { uint place; uint words[4]; };

layout(binding = 0, std430) writeonly buffer Data { uint data[]; };
layout(binding = 1, std430) readonly buffer Log {
    uvec3 groups; // The arguments of this dispatch.
    uint piece_count;
    layout(offset = 64) Piece pieces[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < piece_count) {
        uint place = pieces[index].place;
        for (uint word = 0u; word <= place % 4u; word++) {
            data[place / 4u + word] = pieces[index].words[word];
        }
    }
}
