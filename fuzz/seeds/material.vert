#version 450
struct Paint { vec4 _Color; mat4 _Frame; float _Size; int _Count; };
layout(set = 1, binding = 0, std140) uniform Materials { Paint paints[16]; };
layout(set = 0, binding = 0, std140) uniform View { mat4 view; mat4 projection; };
layout(location = 0) in vec4 position;
layout(location = 15) in uint instance;
void main() {
    gl_Position = projection * position;
    gl_PointSize = paints[instance]._Size;
}
