// Skinned meshes, live bones, clips and their playback.
#include "object_stage.h"

static float joint_x(ScoriaRenderer renderer, uint32_t joint) {
    Matrix matrix = {{0}};
    OK(scoria_renderer_joint(renderer, joint, matrix.m));
    return matrix.m[12];
}

static void live_bones_pose_each_renderer(Stage *s) {
    const ScoriaRenderer pair[] = {put_skinned(s, 0), put_skinned(s, 4)};
    const struct {
        Matrix matrix;
        float length;
    } bones[] = {{moved(1), 0}, {moved(2), 0}, {moved(3), 0}, {moved(3), 0}};
    OK(scoria_renderers_set_bones(pair, 2, 0, bones->matrix.m, 2, sizeof *bones));
    DRAWS(s, ".WW....W");
    CHECK(joint_x(pair[0], 1) == 2);
    OK(scoria_renderers_reset_pose(pair, 2, 0));
    DRAWS(s, "W...W...");
}

static void a_clip_loops_or_holds_and_outlives_its_handle(Stage *s) {
    const ScoriaRenderer pair[] = {put_skinned(s, 0), put_skinned(s, 3)};
    const ScoriaAnimationClip clip = new_clip(s, slide_desc());
    ScoriaPlayback playbacks[] = {playing(clip), playing(clip)};
    playbacks[1].looping = false;
    playbacks[1].offset = 1;
    OK(scoria_renderers_play(pair, 2, 0, playbacks, 0));
    OK(scoria_animation_clip_release(clip));
    OK(scoria_begin_frame(s->context, 2));
    DRAWS(s, "..W...W.");
    OK(scoria_begin_frame(s->context, 5));
    DRAWS(s, ".W.....W");
    CHECK(statistics(s).upload_bytes == 0);
}

static void a_fade_blends_the_picture_and_the_joints(Stage *s) {
    const ScoriaRenderer renderer = put_skinned(s, 0);
    const Matrix far[] = {moved(6), moved(6)}, inverses[] = {moved(1), moved(1)};
    ScoriaAnimationClipDesc desc = slide_desc();
    desc.inverse_bind_poses = inverses->m;
    ScoriaPlayback playback = playing(new_clip(s, desc));
    playback.fade = 2;
    OK(scoria_renderers_set_bones(&renderer, 1, 0, far->m, 2, 0));
    OK(scoria_renderers_play(&renderer, 1, 0, &playback, 0));
    OK(scoria_begin_frame(s->context, 1));
    DRAWS(s, "....W..."); // Halfway from 6 to 1 + 1.
    CHECK(joint_x(renderer, 0) == 3);
}

static void bad_skins_are_refused(Stage *s) {
    const ScoriaMeshDesc good = skinned_desc();
    ScoriaMeshDesc bad;
    ScoriaMesh out;
#define CALL scoria_mesh_create(s->context, &bad, &out)
    FAILS_WITH(bad.weights_per_vertex = 0, INVALID_ARGUMENT, "0 weights");
    FAILS_WITH(bad.weights_per_vertex = 3, INVALID_ARGUMENT, "3 weights");
    FAILS_WITH(bad.weights_per_vertex = UINT32_MAX, INVALID_ARGUMENT, "not 1, 2 or 4");
    FAILS_WITH(bad.joints = NULL, INVALID_ARGUMENT, "joints is null");
    FAILS_WITH(bad.weights = NULL, INVALID_ARGUMENT, "weights is null");
    FAILS_WITH(bad.weights = FLOATS(1, NAN, 1, 1), INVALID_ARGUMENT, "vertex 1|weights");
    FAILS_WITH(bad.weights = FLOATS(1, 1, -1, 1), INVALID_ARGUMENT, "vertex 2|weights");
    FAILS_WITH(bad.weights = FLOATS(1, 1, 1, 0), INVALID_ARGUMENT, "vertex 3|weights");
#undef CALL
}

static void bad_bones_are_refused_and_pose_nothing(Stage *s) {
    const ScoriaRenderer pair[] = {put_skinned(s, 0), put(s, s->red, 4)};
    Matrix bones[] = {moved(1), moved(1), moved(1), moved(1)};
    FAILS(INVALID_ARGUMENT, "renderer 1|no skin", scoria_renderers_set_bones(pair, 2, 0, bones->m, 2, 0));
    FAILS(INVALID_ARGUMENT, "needs 2 bones", scoria_renderers_set_bones(pair, 1, 0, bones->m, 1, 0));
    FAILS(INVALID_ARGUMENT, "no bones", scoria_renderers_set_bones(pair, 1, 0, bones->m, 0, 0));
    FAILS(LIMIT_EXCEEDED, "bones", scoria_renderers_set_bones(pair, 1, 0, bones->m, UINT32_MAX, 0));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_renderers_set_bones(pair, 1 << 30, 0, bones->m, 2, 0));
    FAILS(INVALID_ARGUMENT, "renderers is null", scoria_renderers_set_bones(NULL, 1, 0, bones->m, 2, 0));
    FAILS(INVALID_ARGUMENT, "matrices is null", scoria_renderers_set_bones(pair, 1, 0, NULL, 2, 0));
    FAILS(INVALID_ARGUMENT, "stride", scoria_renderers_set_bones(pair, 1, 0, bones->m, 2, 48));
    bones[1] = moved(NAN);
    FAILS(INVALID_ARGUMENT, "bone matrix 1|NaN", scoria_renderers_set_bones(pair, 1, 0, bones->m, 2, 0));
    FAILS(INVALID_ARGUMENT, "renderers is null", scoria_renderers_reset_pose(NULL, 1, 0));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_renderers_reset_pose(pair, 1 << 30, 0));
    FAILS(INVALID_ARGUMENT, "no pose", scoria_renderer_joint(pair[0], 0, bones->m));
    DRAWS(s, "W...R...");

    OK(scoria_renderers_set_bones(pair, 1, 0, bones[2].m, 2, 0));
    FAILS(INVALID_ARGUMENT, "2 joints", scoria_renderer_joint(pair[0], 2, bones->m));
}

static void bad_clips_are_refused(Stage *s) {
    const Matrix undefined[] = {moved(0), moved(0), moved(0), moved(NAN)}, flat[] = {moved(0), {{[15] = 1}}};
    const ScoriaAnimationClipDesc good = slide_desc();
    ScoriaAnimationClipDesc bad;
    ScoriaAnimationClip out;
#define CALL scoria_animation_clip_create(s->context, &bad, &out)
    FAILS_WITH(bad.size--, INVALID_ARGUMENT, "size");
    FAILS_WITH(bad.bone_count = 0, INVALID_ARGUMENT, "no bones");
    FAILS_WITH(bad.bone_count = UINT32_MAX, LIMIT_EXCEEDED, "bones");
    FAILS_WITH(bad.frame_count = 0, INVALID_ARGUMENT, "\"slide\"|frames");
    FAILS_WITH(bad.frame_count = UINT32_MAX, LIMIT_EXCEEDED, "\"slide\"|at most");
    FAILS_WITH(bad.duration = 0, INVALID_ARGUMENT, "duration");
    FAILS_WITH(bad.duration = NAN, INVALID_ARGUMENT, "duration");
    FAILS_WITH(bad.joints = NULL, INVALID_ARGUMENT, "joints is null");
    FAILS_WITH(bad.joints = undefined->m, INVALID_ARGUMENT, "joint matrix 3|NaN");
    FAILS_WITH(bad.inverse_bind_poses = undefined[2].m, INVALID_ARGUMENT, "inverse bind pose 1|NaN");
    FAILS_WITH(bad.inverse_bind_poses = flat->m, INVALID_ARGUMENT, "the inverse of inverse bind pose 1");
#undef CALL
    FAILS(INVALID_ARGUMENT, "size", scoria_animation_clip_desc_init(&bad, 0));
}

static void bad_playbacks_are_refused_and_play_nothing(Stage *s) {
    const ScoriaRenderer pair[] = {put_skinned(s, 0), put(s, s->red, 4)};
    ScoriaAnimationClipDesc one_bone = slide_desc();
    one_bone.bone_count = 1;
    const ScoriaPlayback good = playing(new_clip(s, slide_desc())), both[] = {good, good};
    ScoriaPlayback bad;
#define CALL scoria_renderers_play(pair, 1, 0, &bad, 0)
    FAILS_WITH(bad.size--, INVALID_ARGUMENT, "playback 0|size");
    FAILS_WITH(bad.reserved = 1, INVALID_ARGUMENT, "playback 0|reserved");
    FAILS_WITH(bad.start_time = NAN, INVALID_ARGUMENT, "finite");
    FAILS_WITH(bad.offset = INFINITY, INVALID_ARGUMENT, "finite");
    FAILS_WITH(bad.speed = NAN, INVALID_ARGUMENT, "finite");
    FAILS_WITH(bad.fade = -1, INVALID_ARGUMENT, "fade");
    FAILS_WITH(bad.fade = NAN, INVALID_ARGUMENT, "fade");
    FAILS_WITH(bad.clip = new_clip(s, one_bone), INVALID_ARGUMENT, "\"slide\"|needs 2 bones");
#undef CALL
    FAILS(INVALID_ARGUMENT, "renderer 1|no skin", scoria_renderers_play(pair, 2, 0, both, 0));
    FAILS(INVALID_ARGUMENT, "stride", scoria_renderers_play(pair, 2, 0, both, 8));
    FAILS(INVALID_ARGUMENT, "playback|null", scoria_renderers_play(pair, 1, 0, NULL, 0));
    FAILS(INVALID_ARGUMENT, "renderers is null", scoria_renderers_play(NULL, 1, 0, both, 0));
    FAILS(LIMIT_EXCEEDED, "limit", scoria_renderers_play(pair, 1 << 30, 0, both, 0));
    FAILS(INVALID_ARGUMENT, "size", scoria_playback_init(&bad, 0));
    OK(scoria_begin_frame(s->context, 1));
    DRAWS(s, "W...R...");
}

int main(void) {
    RUN(live_bones_pose_each_renderer);
    RUN(a_clip_loops_or_holds_and_outlives_its_handle);
    RUN(a_fade_blends_the_picture_and_the_joints);
    RUN(bad_skins_are_refused);
    RUN(bad_bones_are_refused_and_pose_nothing);
    RUN(bad_clips_are_refused);
    RUN(bad_playbacks_are_refused_and_play_nothing);
    return summary();
}
