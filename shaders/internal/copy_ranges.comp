#version 450
// Copies the changed ranges of four arrays, in pieces of up to four words. No two overlap.

layout(local_size_x = 128) in;

// The place holds its array in two bits, its first word's in 28, and the number of words after that in two.
struct Piece { uint place; uint words[4]; };

layout(binding = 0, std430) writeonly buffer Data { uint data[]; };
layout(binding = 1, std430) writeonly buffer Objects { uint objects[]; };
layout(binding = 2, std430) writeonly buffer Members { uint members[]; };
layout(binding = 3, std430) writeonly buffer Memberships { uint memberships[]; };
layout(binding = 4, std430) readonly buffer Log {
    uvec3 groups; // The arguments of this dispatch.
    uint piece_count;
    layout(offset = 64) Piece pieces[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < piece_count) {
        uint place = pieces[index].place, array = place >> 30, first = place << 2 >> 4;
        for (uint word = 0u; word <= place % 4u; word++) {
            if (array == 0u) {
                data[first + word] = pieces[index].words[word];
            } else if (array == 1u) {
                objects[first + word] = pieces[index].words[word];
            } else if (array == 2u) {
                members[first + word] = pieces[index].words[word];
            } else {
                memberships[first + word] = pieces[index].words[word];
            }
        }
    }
}
