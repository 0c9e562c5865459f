#version 450
struct Pair { vec2 first, second; };
layout(set = 2, binding = 0) uniform sampler2D _Map;
layout(location = 0) out Pair pairs[2];
layout(location = 4) out Block { float height; mat3 frame; } block;
void main() { block.height = textureLod(_Map, vec2(0), 0).r; }
