#version 450
// Decides for each object slot whether it is visible. Going by slot reads the transforms in order, and each once.
#include "cull.glsl"

void main() {
    uint slot = invocation_index();
    if (slot < object_count) {
        Object object = objects[slot];
        bool visible = is_selected(object, uvec3(layer_mask, rendering_layer_mask, required_flags))
                       && (sieve_at == NO_SIEVE || (sieve[sieve_at + slot / 32u] >> slot % 32u & 1u) != 0u)
                       && is_in_frustum(transforms[slot], bounds[object.bounds]);
        uint choice = 0u;
        if (visible && lods_of(object) != 0u) {
            visible = choose_lod(lods_of(object) - 1u, transforms[slot], choice);
        }
        results[visibility_at + slot] = visible ? object.flags & ~CHOICE_MASK | choice + 1u : 0u;
    }
}
