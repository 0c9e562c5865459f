// The view of a kernel that serves one view at a time.

layout(binding = 3, std140) uniform ViewBlock {
    layout(offset = 128) mat4 view_projection;
    layout(offset = 432) vec4 lod_eye;
    vec4 view_origin;
    mat4 relative_to_clip;
};

View bound_view() {
    return View(relative_to_clip, view_origin, lod_eye);
}
