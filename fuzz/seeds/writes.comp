#version 450
layout(local_size_x = 8, local_size_y_id = 0) in;
layout(constant_id = 1) const int LENGTH = 2;
layout(set = 2, binding = 0, rgba8) writeonly uniform image2D _Image;
layout(set = 2, binding = 1) buffer _Counts { uint counts[LENGTH + 1]; };
void main() { imageStore(_Image, ivec2(0), vec4(atomicAdd(counts[0], 1))); }
