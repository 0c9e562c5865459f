#version 450
layout(set = 2, binding = 0) uniform texture2DArray _Map;
layout(set = 2, binding = 1) uniform sampler sampler_Map;
layout(set = 2, binding = 2) uniform samplerCube _Sky;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colors[2];
vec4 read(samplerCube cube) { return texture(cube, uv.xyx); }
void main() {
    colors[0] = texture(sampler2DArray(_Map, sampler_Map), uv.xyx);
    colors[1] = read(_Sky);
}
