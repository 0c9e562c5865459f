#version 450
// Copies each marked member to its rank among the instances. An invocation takes one word, and Y is the cull.
#include "cull.glsl"

// A bit for each level of the dither pattern that shows a visible member.
uint pixels_of(Cull cull, uint member, uint slot) {
    uint lods = lods_of(objects[slot]), choice;
    if (lods == 0u) {
        return 0xFFFFFFFFu;
    }
    return choose_lod(lods - 1u, cull.view.lod_eye, transforms[slot], choice) ? lod_pixels(choice, member) : 0u;
}

void main() {
    uint word = gl_GlobalInvocationID.x, mask_at = load_cull(gl_WorkGroupID.y).mask_at;
    uint bits = word < member_words ? results[mask_at + word] : 0u;
    if (bits == 0u) {
        return;
    }
    Cull cull = load_cull(gl_WorkGroupID.y);
    for (uint place = rank(mask_at, 32u * word); bits != 0u; bits &= bits - 1u, place++) {
        uint member = 32u * word + findLSB(bits), instance = members[member];
        results[cull.instances_at + place] = instance & cull.kept_bits | cull.override_bits;
        if (cull.fades_at != NONE) {
            results[cull.fades_at + place] = pixels_of(cull, member, instance & OBJECT_MASK);
        }
    }
}
