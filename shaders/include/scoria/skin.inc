// Skinning, for vertex shaders in GLSL and in HLSL. Include scoria_skin.glsl or scoria_skin.hlsl, not this file.
//
// Live bones are a clip of one frame, so both forms take one path. src/scene/animation/poses.rs writes a pose as five
// vectors:
//   0 and 1  the track that plays
//   2        the inverse of the fade's length, or 0
//   3 and 4  the track that fades out
// and a track as two:
//   address of the first frame, number of the last frame, vectors in a frame * 2 + whether it loops, phase at its start
//   whole seconds and fraction of its start, cycles per second, the fraction of that as 32 bits

// Adds a vertex's bones, as one frame has them, to `sum`. Weights come largest first.
void scoria_add_frame(uint frame, uint4 joints, float4 weights, inout ScoriaRows sum) {
    for (int i = 0; i < 4; i++) {
        if (weights[i] > 0.0) {
            uint bone = frame + joints[i] * 3u;
            sum.x += scoria_as_float(scoria_data[bone]) * weights[i];
            sum.y += scoria_as_float(scoria_data[bone + 1u]) * weights[i];
            sum.z += scoria_as_float(scoria_data[bone + 2u]) * weights[i];
        }
    }
}

void scoria_add_track(uint track, uint4 joints, float4 weights, inout ScoriaRows sum) {
    uint4 clip = scoria_data[track];
    uint4 timing = scoria_data[track + 1u];
    uint seconds = scoria_view.whole_seconds - timing.x;
    float rate = scoria_as_float(timing.z);
    float phase = scoria_as_float(clip.w) + (scoria_view.second_fraction - scoria_as_float(timing.y)) * rate;
    if ((clip.z & 1u) != 0u) {
        // The product wraps, which drops the whole cycles exactly.
        phase += float(seconds * timing.w) / 4294967296.0;
        phase -= floor(phase);
    } else {
        phase = clamp(phase + float(int(seconds)) * rate, 0.0, 1.0);
    }
    float place = phase * float(clip.y);
    uint frame = min(uint(place), clip.y);
    float onward = frame < clip.y ? place - float(frame) : 0.0;
    uint size = clip.z >> 1;
    scoria_add_frame(clip.x + frame * size, joints, weights * (1.0 - onward), sum);
    scoria_add_frame(clip.x + (frame + 1u) * size, joints, weights * onward, sum);
}

// Poses a vertex, in object space. It does nothing where the mesh has no skin, or the renderer no pose.
void scoria_skin(uint instance, float4 joints, float4 weights, inout float3 position, inout float3 normal,
                 inout float4 tangent) {
    if (scoria_mesh_has_skin) {
        uint pose = scoria_link(instance).y >> 1;
        if (pose == 0u) return;
        uint4 timing = scoria_data[pose + 1u];
        float elapsed = float(int(scoria_view.whole_seconds - timing.x))
                        + (scoria_view.second_fraction - scoria_as_float(timing.y));
        float fade_rate = scoria_as_float(scoria_data[pose + 2u].x);
        float share = fade_rate > 0.0 ? clamp(elapsed * fade_rate, 0.0, 1.0) : 1.0;

        float4 zero = float4(0.0, 0.0, 0.0, 0.0);
        ScoriaRows rows = {zero, zero, zero};
        uint4 bones = uint4(joints * 65535.0 + 0.5);
        scoria_add_track(pose, bones, weights * share, rows);
        if (share < 1.0) scoria_add_track(pose + 3u, bones, weights * (1.0 - share), rows);

        float handedness = scoria_determinant(rows) < 0.0 ? -1.0 : 1.0;
        position = scoria_apply(rows, float4(position, 1.0));
        normal = scoria_direction(scoria_apply(scoria_cofactors(rows), float4(normal, 0.0))) * handedness;
        tangent = float4(scoria_direction(scoria_apply(rows, float4(tangent.xyz, 0.0))), tangent.w * handedness);
    }
}

// The same position, for a pass that needs no more.
void scoria_skin(uint instance, float4 joints, float4 weights, inout float3 position) {
    float3 normal = float3(0.0, 0.0, 1.0);
    float4 tangent = float4(1.0, 0.0, 0.0, 1.0);
    scoria_skin(instance, joints, weights, position, normal, tangent);
}
