#version 450
// Box-filters one tile of a mip, from the left of the scratch image to its right. A source texel's weight is the share
// of the new texel that it covers, so every source texel counts equally, whether the sides are odd or even.

layout(local_size_x = 128) in;

layout(binding = 0, rgba32f) uniform image2D scratch;

layout(push_constant) uniform Job {
    ivec2 source_size; // Of the whole mip before.
    ivec2 tile_corner; // In the new mip.
    ivec2 tile_size;
    int filtered_column;
};

void main() {
    int index = int(gl_GlobalInvocationID.x);
    ivec2 in_tile = ivec2(index % tile_size.x, index / tile_size.x);
    if (in_tile.y < tile_size.y) {
        ivec2 texel = tile_corner + in_tile, new_size = max(source_size / 2, 1);
        vec4 mean = vec4(0.0);
        for (int tap = 0; tap < 9; tap++) {
            // In these units a new texel is `source_size` long, and a source texel `new_size`.
            ivec2 offset = ivec2(tap % 3, tap / 3), start = (2 * texel + offset) * new_size;
            ivec2 overlap = min(start + new_size, (texel + 1) * source_size) - max(start, texel * source_size);
            if (overlap.x > 0 && overlap.y > 0) {
                vec2 share = vec2(overlap) / vec2(source_size);
                mean += share.x * share.y * imageLoad(scratch, 2 * in_tile + offset);
            }
        }
        imageStore(scratch, in_tile + ivec2(filtered_column, 0), mean);
    }
}
