// What each object has of its own: values, instances and poses.
#include "stage.h"

void sweep_objects(void) {
    const size_t count = input.count;
    const ScoriaPropertyType color = SCORIA_PROPERTY_TYPE_COLOR;
    const ScoriaPropertyDesc property = {"_Tint", color, 0, {1, 1, 1, 1}};
    const ScoriaId id = scoria_id("_Tint");
    ScoriaRenderer *all = create_renderers(stage.mesh);
    ScoriaObjectBlock *blocks = array_of(sizeof *blocks);
    float *colors = array_of(4 * sizeof *colors);
    ScoriaObjectLayout layout;
    ScoriaObjectProperty tint;
    check(scoria_object_layout_declare("Painted", &property, 1, &layout));
    check(scoria_object_layout_property(layout, "_Tint", &tint));
    time_frame();
    EACH("bind", check(scoria_renderers_bind(&all[at], 1, 0, layout, &blocks[at])));
    EACH("set", check(scoria_object_block_set(blocks[at], tint, color, input.noise + at)));
    EACH("get", check(scoria_object_block_get(blocks[at], tint, color, colors + 4 * at)));
    EACH("set-by-id", check(scoria_object_block_set_by_id(blocks[at], id, color, input.noise + at + 1)));
    EACH("get-by-id", check(scoria_object_block_get_by_id(blocks[at], id, color, colors + 4 * at)));
    EACH("set-by-name", check(scoria_object_block_set_by_name(blocks[at], "_Tint", color, input.noise + at)));
    EACH("get-by-name", check(scoria_object_block_get_by_name(blocks[at], "_Tint", color, colors + 4 * at)));
    STEP("set-bulk", count, check(scoria_object_blocks_set(blocks, count, 0, tint, color, input.noise, 0)));
    STEP("get-bulk", count, check(scoria_object_blocks_get(blocks, count, 0, tint, color, colors, 0)));
    ONE("set-one", check(scoria_object_block_set(blocks[at], tint, color, input.noise + 1)));
    EACH("unbind", check(scoria_renderers_unbind(&all[at], 1, 0)));
    STEP("bind-bulk", count, check(scoria_renderers_bind(all, count, 0, layout, blocks)));
    check(scoria_context_set_object_upload(stage.context, SCORIA_OBJECT_UPLOAD_COPIES));
    SOME("set-by-copies", count / 10, check(scoria_object_block_set(blocks[at], tint, color, input.noise + at)));
}

// Each is new to the process, which keeps every layout.
static ScoriaObjectLayout declare_layout(void) {
    static unsigned declared;
    const ScoriaPropertyDesc property = {"_Tint", SCORIA_PROPERTY_TYPE_COLOR, 0, {1, 1, 1, 1}};
    ScoriaObjectLayout layout;
    char identifier[32];
    sprintf(identifier, "FromC%u", declared++);
    check(scoria_object_layout_declare(identifier, &property, 1, &layout));
    return layout;
}

static void describe_layout(ScoriaObjectLayout layout) {
    ScoriaObjectProperty tint;
    uint32_t number;
    check(scoria_object_layout_signature(layout, &number));
    check(scoria_object_layout_stride(layout, &number));
    check(scoria_object_layout_property(layout, "_Tint", &tint));
    check(scoria_object_property_offset(tint, &number));
}

void sweep_layouts(void) {
    const size_t count = input.count;
    ScoriaObjectLayout *all = array_of(sizeof *all);
    ScoriaRenderer *renderers = create_renderers(stage.mesh);
    ScoriaObjectBlock block;
    ScoriaBool is_current;
    time_frame();
    EACH("declare", all[at] = declare_layout());
    EACH("describe", describe_layout(all[at]));
    EACH("bind", check(scoria_renderers_bind(&renderers[at], 1, 0, all[at], &block)));
    STEP("write-include", count, check(scoria_object_include_write(all, count, input.path)));
    STEP("check-include", count, check(scoria_object_include_is_current(all, count, input.path, &is_current)));
}

static void submit_instances(ScoriaInstancer instancer, ScoriaMesh mesh, size_t first, size_t count) {
    ScoriaInstances instances = scoria_instances();
    instances.mesh = mesh;
    instances.materials = &stage.material;
    instances.material_count = 1;
    instances.count = count;
    instances.matrices = input.transforms[first];
    check(scoria_instancer_submit(instancer, &instances));
}

void sweep_instances(void) {
    const size_t count = input.count;
    const ScoriaInstancerDesc desc = scoria_instancer_desc();
    const ScoriaMesh kinds[] = {stage.mesh, create_mesh(2, NULL)};
    ScoriaInstancer instancer;
    check(scoria_instancer_create(stage.context, &desc, &instancer));
#define FILL(name, ...) \
    STEP(name, count, check(scoria_instancer_begin(instancer)); __VA_ARGS__; check(scoria_instancer_flush(instancer)))
    FILL("submit-bulk", submit_instances(instancer, kinds[0], 0, count));
    FILL("submit-bulk-again", submit_instances(instancer, kinds[0], 1, count));
    FILL("submit", FOR_SOME(count, submit_instances(instancer, kinds[at % 2], at, 1)));
    FILL("submit-again", FOR_SOME(count, submit_instances(instancer, kinds[input.sizes[at] % 2], at, 1)));
    STEP("release", count, check(scoria_instancer_release(instancer)));
}

static ScoriaAnimationClip create_clip(size_t at) {
    ScoriaAnimationClip clip;
    ScoriaAnimationClipDesc desc = scoria_animation_clip_desc();
    desc.bone_count = BONES;
    desc.frame_count = 1 + input.sizes[at];
    desc.duration = 1;
    desc.joints = input.transforms[at];
    check(scoria_animation_clip_create(stage.context, &desc, &clip));
    return clip;
}

static void play(ScoriaRenderer renderer, ScoriaAnimationClip clip, float fade) {
    ScoriaPlayback playback = scoria_playback();
    playback.clip = clip;
    playback.fade = fade;
    check(scoria_renderers_play(&renderer, 1, 0, &playback, 0));
}

void sweep_animation(void) {
    const size_t count = input.count, kinds = count / 20;
    const uint16_t joints[] = {0, 3, BONES - 1};
    ScoriaRenderer *all = create_renderers(create_mesh(1, joints));
    ScoriaAnimationClip *clips = array_of(sizeof *clips);
    ScoriaMesh *skins = array_of(sizeof *skins);
    float joint[16];
    time_frame();
    SOME("create-clip", kinds, clips[turn] = create_clip(at));
    EACH("play", play(all[at], clips[at % kinds], 0));
    EACH("fade", play(all[at], clips[at / 20], 0.5f));
    EACH("get-joint", check(scoria_renderer_joint(all[at], 3, joint)));
    EACH("set-bones", check(scoria_renderers_set_bones(&all[at], 1, 0, input.transforms[at], BONES, 0)));
    STEP("set-bones-bulk", count, check(scoria_renderers_set_bones(all, count, 0, input.transforms[0], BONES, 0)));
    EACH("reset-pose", check(scoria_renderers_reset_pose(&all[at], 1, 0)));
    FOR_SOME(count, skins[at] = create_mesh(1, joints));
    EACH("play-own-mesh", check(scoria_renderers_set_mesh(&all[at], 1, 0, skins[at], &stage.material, 1));
         play(all[at], clips[at % kinds], 0));
    EACH("release-own-mesh", check(scoria_renderer_destroy(all[at])); check(scoria_mesh_release(skins[at])));
    SOME("release-clip", kinds, check(scoria_animation_clip_release(clips[turn])));
}
