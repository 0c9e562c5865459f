#version 450
layout(set = 0, binding = 1, std140) uniform Globals { float _Level; vec3 _Tints[2]; };
layout(set = 2, binding = 0) uniform sampler2DShadow _Shadow;
layout(set = 2, binding = 1) readonly buffer _Data { float numbers[]; };
layout(location = 1) flat in uint instance;
layout(location = 0, component = 1) out float green;
void main() {
    if (numbers[instance] < _Level) discard;
    green = texture(_Shadow, gl_FragCoord.xyz);
}
