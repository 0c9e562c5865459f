// The `api` suite's steps in C. csharp/Sweep/ takes the same ones, and the suite fails where the two differ.
#include "stage.h"

static void read_back(ScoriaReadback readback, void *out) {
    ScoriaReadbackInfo info;
    check(scoria_readback_poll(readback, &info, sizeof info));
    check(scoria_readback_read(readback, out, info.data_size));
    check(scoria_readback_release(readback));
}

static void textures(void) {
    ScoriaTexture *textures = array_of(sizeof *textures);
    ScoriaReadback *readbacks = array_of(sizeof *readbacks);
    uint32_t texels[64 * 64];
    const uint32_t *sizes = input.sizes;
    EACH("create", textures[at] = create_texture(sizes[at], sizes[at], 0));
    EACH("update", check(scoria_texture_update(textures[at], input.noise + 1, 4 * sizes[at] * sizes[at])));
    EACH("request", check(scoria_request_texture_readback(stage.context, textures[at], 0, 0, &readbacks[at])));
    EACH("read", read_back(readbacks[at], texels));
    ONE("replace-one", check(scoria_texture_release(textures[at])); textures[at] = create_texture(64, 64, 0));
    EACH("release", check(scoria_texture_release(textures[at])));
    EACH("create-with-mips", textures[at] = create_texture(sizes[at], sizes[at], 1));
    EACH("create-target", textures[at] = create_target(sizes[at], SCORIA_FORMAT_RGBA8));
}

// Its things are rows of 1,024 texels.
static void image(void) {
    const size_t rows = input.count;
    void *texels = array_of(4096);
    ScoriaTexture texture;
    ScoriaReadback readback;
    STEP("create", rows, texture = create_texture(1024, rows, 0));
    STEP("update", rows, check(scoria_texture_update(texture, input.noise + 1, rows * 4096)));
    STEP("request", rows, check(scoria_request_texture_readback(stage.context, texture, 0, 0, &readback)));
    STEP("read", rows, read_back(readback, texels));
    STEP("release", rows, check(scoria_texture_release(texture)));
    STEP("create-with-mips", rows, texture = create_texture(1024, rows, 1));
}

static void buffers(void) {
    ScoriaBuffer *buffers = array_of(sizeof *buffers), large;
    ScoriaReadback *readbacks = array_of(sizeof *readbacks);
    float words[64 * 16];
    EACH("create", check(scoria_buffer_create(stage.context, NULL, NULL, 64 * input.sizes[at], &buffers[at])));
    EACH("update", check(scoria_buffer_update(buffers[at], 0, input.noise, 64 * input.sizes[at])));
    EACH("request", check(scoria_request_buffer_readback(stage.context, buffers[at], &readbacks[at])));
    EACH("read", read_back(readbacks[at], words));
    EACH("release", check(scoria_buffer_release(buffers[at])));
    check(scoria_buffer_create(stage.context, NULL, NULL, 64 * input.count, &large));
    EACH("update-range", check(scoria_buffer_update(large, 64 * at, input.noise, 32)));
}

static void update_vertices(ScoriaMesh mesh, uint32_t first, uint32_t count) {
    const ScoriaVertexAttribute positions = {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, input.noise + 3, 0};
    check(scoria_mesh_update_vertices(mesh, first, count, &positions, 1));
}

static void update_indices(ScoriaMesh mesh, uint32_t count) {
    check(scoria_mesh_update_indices(mesh, 0, count, input.indices, SCORIA_INDEX_TYPE_U32));
}

static void meshes(void) {
    ScoriaMesh *meshes = array_of(sizeof *meshes);
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    const size_t half = input.count / 2;
    EACH("create", meshes[at] = create_mesh(input.sizes[at], NULL));
    EACH("use", renderers[at] = create_renderer(meshes[at], &stage.material, at));
    ONE("change-nothing", (void)0);
    EACH("update-vertices", update_vertices(meshes[at], 0, 3 * input.sizes[at]));
    EACH("update-indices", update_indices(meshes[at], 3 * input.sizes[at]));
    ONE("update-one", update_vertices(meshes[at], 0, 3));
    ONE("add-one", create_renderer(create_mesh(64, NULL), &stage.material, at));
    EACH("stop-using", check(scoria_renderer_destroy(renderers[at])));
    SOME("release", half, check(scoria_mesh_release(meshes[at])));
    SOME("fill-gaps", half, meshes[at] = create_mesh(65 - input.sizes[at], NULL));
}

// Each group has a mesh of its own, and then one that they all share.
static ScoriaMesh create_lod_group(ScoriaMesh finest) {
    const ScoriaLodLevel levels[] = {{finest, 0.01f, 0}, {stage.mesh, 0.001f, 0}};
    ScoriaMesh group;
    ScoriaLodGroupDesc desc = scoria_lod_group_desc();
    desc.levels = levels;
    desc.level_count = 2;
    check(scoria_lod_group_create(stage.context, &desc, &group));
    return group;
}

static void lods(void) {
    ScoriaMesh *meshes = array_of(sizeof *meshes), *groups = array_of(sizeof *groups);
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    FOR_SOME(input.count, meshes[at] = create_mesh(2, NULL));
    time_frame();
    EACH("create", groups[at] = create_lod_group(meshes[at]));
    EACH("use", renderers[at] = create_renderer(groups[at], &stage.material, at));
    EACH("update-level", update_vertices(meshes[at], 0, 6));
    ONE("update-one", update_vertices(meshes[at], 0, 3));
    EACH("release", check(scoria_renderer_destroy(renderers[at])); check(scoria_mesh_release(groups[at])));
}

// Its things are the triangles of one mesh.
static void geometry(void) {
    const uint32_t triangles = input.count;
    ScoriaMesh mesh;
    STEP("create", triangles, mesh = create_mesh(triangles, NULL));
    STEP("update-vertices", triangles, update_vertices(mesh, 0, 3 * triangles));
    STEP("update-indices", triangles, update_indices(mesh, 3 * triangles));
    SOME("update-ranges", triangles / 10, update_vertices(mesh, 3 * at, 3));
    ONE("update-one", update_vertices(mesh, 3 * at, 3));
    STEP("release", triangles, check(scoria_mesh_release(mesh)));
}

static void materials(void) {
    ScoriaMaterial *materials = array_of(sizeof *materials);
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    ScoriaTexture *maps = array_of(sizeof *maps);
    const ScoriaId color = scoria_id("_BaseColor"), roughness = scoria_id("_Roughness"), map = scoria_id("_BaseMap");
    const ScoriaId keyword = scoria_id("_ALPHATEST_ON");
    ScoriaValue value;
    for (size_t at = 0; at < input.count / 4; at++) maps[at] = create_texture(4, 4, 0);
    EACH("create", check(scoria_material_create(stage.shader, NULL, &materials[at])));
    EACH("use", renderers[at] = create_renderer(stage.mesh, &materials[at], at));
    EACH("set-float", check(scoria_material_set_float(materials[at], roughness, input.noise[at])));
    EACH("set-vector", check(scoria_material_set_vector(materials[at], color, input.noise + at, 4)));
    EACH("set-by-name", check(scoria_material_set_float(materials[at], scoria_id("_Metallic"), input.noise[at])));
    EACH("get", check(scoria_material_get_value(materials[at], color, &value)));
    ONE("set-one-float", check(scoria_material_set_float(materials[at], roughness, 2)));
    EACH("set-texture", check(scoria_material_set_texture(materials[at], map, maps[at / 4], NULL)));
    ONE("change-nothing", (void)0);
    ONE("set-one-texture", check(scoria_material_set_texture(materials[at], map, create_texture(4, 4, 0), NULL)));
    SOME("replace-texture", input.count / 4, check(scoria_texture_release(maps[turn]));
         maps[turn] = create_texture(4, 4, 0);
         for (size_t user = 4 * turn; user < 4 * turn + 4; user++) {
             check(scoria_material_set_texture(materials[user], map, maps[turn], NULL));
         });
    EACH("unset", check(scoria_material_unset(materials[at], map)));
    SOME("release-texture", input.count / 4, check(scoria_texture_release(maps[turn])));
    EACH("set-keyword", check(scoria_material_set_keyword(materials[at], keyword, at % 2)));
    EACH("set-cull-mode", check(scoria_material_set_cull_mode(materials[at], SCORIA_CULL_MODE_NONE)));
    EACH("set-queue", check(scoria_material_set_queue(materials[at], 2000 + input.sizes[at] % 4)));
    EACH("release", check(scoria_renderer_destroy(renderers[at])); check(scoria_material_release(materials[at])));
}

// A full-screen pass that shows the global `_Level`, and a kernel that writes to the buffer `_Counter`.
static ScoriaShader create_shader(void) {
    const SweepFile vertex = input.vertex, fragment = input.fragment, compute = input.compute;
    const ScoriaVariant variants[] = {
        {vertex.bytes, vertex.size, fragment.bytes, fragment.size, NULL, 0, NULL, 0},
        {NULL, 0, NULL, 0, NULL, 0, compute.bytes, compute.size},
    };
    ScoriaPassDesc passes[2];
    for (int at = 0; at < 2; at++) {
        passes[at] = scoria_pass_desc();
        passes[at].tag = scoria_id(at == 0 ? "Level" : "Count");
        passes[at].variants = &variants[at];
        passes[at].variant_count = 1;
    }
    ScoriaShader shader;
    ScoriaShaderDesc desc = scoria_shader_desc();
    desc.passes = passes;
    desc.pass_count = 2;
    check(scoria_shader_create(stage.context, &desc, &shader));
    return shader;
}

static void shaders(void) {
    ScoriaShader *shaders = array_of(sizeof *shaders);
    ScoriaMaterial *materials = array_of(sizeof *materials);
    const SweepFile bundle = input.bundle;
    EACH("create", shaders[at] = create_shader());
    EACH("release", check(scoria_shader_release(shaders[at])));
    EACH("load", check(scoria_shader_load(stage.context, bundle.bytes, bundle.size, &shaders[at])));
    FOR_SOME(input.count, check(scoria_material_create(shaders[at], NULL, &materials[at])));
    EACH("reload", check(scoria_shader_reload(shaders[at], bundle.bytes, bundle.size)));
    EACH("compile", create_renderer(stage.mesh, &materials[at], at));
}

static void renderers(void) {
    const size_t count = input.count;
    ScoriaRenderer *all = array_of(sizeof *all), *visible = array_of(2 * sizeof *visible);
    ScoriaRendererDesc *descs = array_of(sizeof *descs);
    const ScoriaMesh mesh = create_mesh(2, NULL);
    const ScoriaBounds bounds = {{0, 0, 0}, {2, 2, 2}};
    const float mirrored[16] = {-0.01f, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0.5f, 1};
    ScoriaMaterial material;
    ScoriaReadback readback;
    size_t found;
    check(scoria_material_create(stage.shader, NULL, &material));
    FOR_SOME(count, descs[at] = describe(stage.mesh, &stage.material, at));
    EACH("create", all[at] = create_renderer(stage.mesh, &stage.material, at));
    EACH("destroy", check(scoria_renderer_destroy(all[at])));
    STEP("create-bulk", count, check(scoria_renderers_create(stage.context, descs, count, 0, all)));
    ONE("replace-one", check(scoria_renderer_destroy(all[at])); all[at] = create_renderer(mesh, &material, at));
    EACH("move", check(scoria_renderer_set_transform(all[at], input.transforms[at + 1])));
    STEP("move-bulk", count, check(scoria_renderers_set_transforms(all, count, 0, input.transforms[0], 0)));
    EACH("set-layer", check(scoria_renderers_set_layer(&all[at], 1, 0, at % 32)));
    EACH("set-rendering-layers", check(scoria_renderers_set_rendering_layers(&all[at], 1, 0, at | 1)));
    EACH("set-priority", check(scoria_renderers_set_priority(&all[at], 1, 0, input.sizes[at])));
    EACH("set-shadows", check(scoria_renderers_set_shadow_casting(&all[at], 1, 0, SCORIA_SHADOW_CASTING_OFF)));
    EACH("set-user-value", check(scoria_renderers_set_user_values(&all[at], 1, 0, &at, 0)));
    EACH("set-bounds", check(scoria_renderers_set_bounds(&all[at], 1, 0, &bounds)));
    EACH("set-material", check(scoria_renderers_set_material(&all[at], 1, 0, 0, material)));
    EACH("set-mesh", check(scoria_renderers_set_mesh(&all[at], 1, 0, mesh, &stage.material, 1)));
    STEP("request-visible", count, check(scoria_request_visible_renderers(stage.context, cull(), NULL, &readback)));
    STEP("read-visible", count, check(scoria_readback_read_visible_renderers(readback, visible, 2 * count, &found)));
    EACH("disable", check(scoria_renderers_set_enabled(&all[at], 1, 0, 0)));
    EACH("mirror", check(scoria_renderer_set_transform(all[at], mirrored)));
    STEP("destroy-bulk", count, check(scoria_renderers_destroy(all, count, 0)));
}

// The ways of drawing that cull on the CPU or merge renderers. Their frames may cost something for each renderer.
static void modes(void) {
    const size_t count = input.count;
    ScoriaRenderer *all = create_renderers(stage.mesh);
    time_frame();
    STEP("sort", count, stage.sorting = SCORIA_SORT_TRANSPARENT);
    STEP("sort-one-more", count, create_renderer(stage.mesh, &stage.material, count));
    stage.sorting = SCORIA_SORT_DEFAULT;
    STEP("persistent", count, check(scoria_context_set_batching_mode(stage.context, SCORIA_BATCHING_MODE_PERSISTENT)));
    EACH("persistent-set-layer", check(scoria_renderers_set_layer(&all[at], 1, 0, at % 32)));
    STEP("none", count, check(scoria_context_set_batching_mode(stage.context, SCORIA_BATCHING_MODE_NONE)));
    check(scoria_context_set_static_batching(stage.context, 0.25f));
    EACH("set-static", check(scoria_renderers_set_layer(&all[at], 1, 0, 0));
         check(scoria_renderers_set_static(&all[at], 1, 0, 1)));
    STEP("move-one-static", count, check(scoria_renderer_set_transform(all[0], input.transforms[1])));
    EACH("destroy-static", check(scoria_renderer_destroy(all[at])));
}

static void objects(void) {
    const size_t count = input.count;
    const ScoriaPropertyType color = SCORIA_PROPERTY_TYPE_COLOR;
    const ScoriaPropertyDesc property = {"_Tint", color, 0, {1, 1, 1, 1}};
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
    STEP("set-bulk", count, check(scoria_object_blocks_set(blocks, count, 0, tint, color, input.noise, 0)));
    STEP("get-bulk", count, check(scoria_object_blocks_get(blocks, count, 0, tint, color, colors, 0)));
    ONE("set-one", check(scoria_object_block_set(blocks[at], tint, color, input.noise + 1)));
    EACH("unbind", check(scoria_renderers_unbind(&all[at], 1, 0)));
    STEP("bind-bulk", count, check(scoria_renderers_bind(all, count, 0, layout, blocks)));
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

static void instances(void) {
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

static void animation(void) {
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

static void draw_mesh(size_t at, const ScoriaNamedValue *value, ScoriaId pass) {
    ScoriaDrawDesc desc = scoria_draw_desc();
    desc.pass_tag = pass;
    desc.material = stage.material;
    desc.transform = input.transforms[at];
    desc.values = value;
    desc.value_count = value != NULL;
    check(scoria_cmd_draw_mesh(stage.cmd, stage.mesh, 0, &desc));
}

// Each step's commands are executed and submitted by the first of its frames.
static void commands(void) {
    const size_t tenth = input.count / 10;
    const ScoriaCommandBuffer cmd = stage.cmd;
    const ScoriaId gbuffer = scoria_id("GBuffer"), pass = scoria_id("Level"), kernel = scoria_id("Count");
    const ScoriaId level = scoria_id("_Level");
    const ScoriaView view = scoria_view();
    const ScoriaRect half = {0, 0, TARGET_SIZE / 2, TARGET_SIZE};
    const ScoriaSlice from = {stage.gbuffer[2], 0, 0}, to = {create_target(TARGET_SIZE, SCORIA_FORMAT_RGBA8), 0, 0};
    ScoriaNamedValue value = {scoria_id("_Roughness"), {SCORIA_VALUE_TYPE_FLOAT, 0, {0}}};
    ScoriaId *names = array_of(sizeof *names);
    ScoriaCommandBuffer *held = array_of(sizeof *held);
    ScoriaTexture *temporaries = array_of(sizeof *temporaries);
    ScoriaMaterial material;
    ScoriaBuffer buffers[2];
    char name[32];
    for (int at = 0; at < 2; at++) {
        check(scoria_buffer_create(stage.context, NULL, NULL, 16 * input.count, &buffers[at]));
    }
    check(scoria_material_create(create_shader(), NULL, &material));
    check(scoria_material_set_buffer(material, scoria_id("_Counter"), buffers[0]));
    check(scoria_cmd_dispatch(cmd, material, kernel, 1, 1, 1));
    check(scoria_cmd_set_global_float(cmd, level, 0));
    check(scoria_cmd_set_targets(cmd, &to.texture, 1, &stage.depth));
    check(scoria_cmd_draw_fullscreen(cmd, material, pass));
    time_frame();

    EACH("look-up-name", sprintf(name, "_Name%u", at); names[at] = scoria_id(name));
    EACH("acquire", check(scoria_cmd_acquire(stage.context, "held", &held[at])));
    EACH("execute", check(scoria_cmd_set_global_float(held[at], level, 1));
         check(scoria_execute(stage.context, held[at])));
    EACH("release", check(scoria_cmd_release(held[at])));
    EACH("draw-mesh", draw_mesh(at, NULL, gbuffer));
    EACH("draw-with-values", value.value.floats[0] = input.noise[at]; draw_mesh(at, &value, gbuffer));
    EACH("scope-and-draw", check(scoria_cmd_begin_scope(cmd, names[at])); draw_mesh(at, NULL, gbuffer);
         check(scoria_cmd_end_scope(cmd)));
    EACH("view-and-draw", check(scoria_cmd_set_view(cmd, &view)); check(scoria_cmd_set_viewport(cmd, &half));
         draw_mesh(at, NULL, gbuffer));
    EACH("keyword-and-draw", check(scoria_cmd_set_global_keyword(cmd, names[at % 64], at % 3 == 0));
         draw_mesh(at, NULL, gbuffer));
    EACH("set-global", check(scoria_cmd_set_global_vector(cmd, names[at], input.noise + at, 4)));
    check(scoria_cmd_set_targets(cmd, &to.texture, 1, &stage.depth));
    EACH("global-and-draw", check(scoria_cmd_set_global_float(cmd, level, input.noise[at]));
         check(scoria_cmd_draw_fullscreen(cmd, material, pass)));
    EACH("unset-global", check(scoria_cmd_unset_global(cmd, names[at])));
    EACH("dispatch", check(scoria_cmd_dispatch(cmd, material, kernel, 1, 1, 1)));
    EACH("update-buffer", check(scoria_cmd_update_buffer(cmd, buffers[0], 16 * at, input.noise, 16)));
    EACH("copy-buffer", check(scoria_cmd_copy_buffer(cmd, buffers[0], 16 * at, buffers[1], 16 * at, 16)));
    SOME("copy-texture", tenth, check(scoria_cmd_copy_texture(cmd, &from, NULL, &to, 0, 0)));
    SOME("blit", tenth, check(scoria_cmd_blit(cmd, from.texture, to.texture, 0)));
    SOME("temporary", tenth,
         check(scoria_cmd_get_temporary(cmd, names[at], input.sizes[at], 8, SCORIA_FORMAT_RGBA8, &temporaries[at]));
         check(scoria_cmd_set_targets(cmd, &temporaries[at], 1, NULL));
         check(scoria_cmd_clear(cmd, SCORIA_CLEAR_COLOR, NULL, 0, 0)));
    SOME("cull-and-draw", tenth / 10, draw_pass(cull(), "DepthOnly", 0, SCORIA_CLEAR_DEPTH));
}

// Its things are lights, and a thousandth as many cameras and features.
static void pipeline(void) {
    const size_t count = input.count, few = count / 1000;
    ScoriaLight *lights = array_of(sizeof *lights);
    ScoriaBuiltInFeature *features = array_of(sizeof *features);
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    const ScoriaEnvironment environment = scoria_environment();
    char name[32];
    for (size_t at = 0; at < count; at++) {
        lights[at] = scoria_light();
        lights[at].light_type = at % 2 ? SCORIA_LIGHT_TYPE_SPOT : SCORIA_LIGHT_TYPE_POINT;
        lights[at].range = 0.001f * input.sizes[at];
        memcpy(lights[at].position, &input.transforms[at][12], sizeof lights[at].position);
    }
    for (size_t at = 0; at < few; at++) {
        sprintf(name, "feature %zu", at);
        features[at] = scoria_built_in_feature();
        features[at].feature_type = SCORIA_FEATURE_TYPE_OCCLUSION_HIGHLIGHT;
        features[at].name = scoria_id(name);
    }
    asset.shadow_size = 64;
    asset.features = features;
    stage.camera_count = 1;
    ONE("create", check(scoria_deferred_create(stage.context, &asset, &stage.pipeline)));
    ONE("set-environment", check(scoria_deferred_set_environment(stage.pipeline, &environment)));
    STEP("cameras", few, stage.camera_count = few);
    stage.camera_count = 1;
    STEP("set-lights", count, check(scoria_deferred_set_lights(stage.pipeline, lights, count, 0)));
    STEP("set-lights-again", count, check(scoria_deferred_set_lights(stage.pipeline, lights, count, 0)));
    check(scoria_deferred_set_lights(stage.pipeline, lights, 0, 0));
    asset.feature_count = few;
    STEP("set-features", few, check(scoria_deferred_set_asset(stage.pipeline, &asset)));
}

// Reports a step that no frame follows, and returns when the next one starts.
static double report(const char *name, size_t items, double start) {
    const SweepStep step = {name, items, input.now() - start, 0, 0, 0};
    input.report(input.steps, &step);
    return input.now();
}

// From nothing to the ready pipeline's first finished frame. Its things are renderers.
static void start_up(void) {
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    ScoriaBool was_loaded;
    double start = input.now();
    check(scoria_context_create(NULL, &stage.context));
    check(scoria_pipeline_cache_load(stage.context, input.cache_path, &was_loaded));
    start = report("context", 1, start);
    create_scene();
    create_renderers(stage.mesh);
    start = report("scene", 1, start);
    asset.shadow_size = 64;
    check(scoria_deferred_create(stage.context, &asset, &stage.pipeline));
    start = report("pipeline", 1, start);
    stage.camera_count = 1;
    time_frame();
    report("first-frame", 1, start);
    check(scoria_pipeline_cache_save(stage.context, input.cache_path));
    check(scoria_context_destroy(stage.context));
}

static const struct {
    const char *name;
    void (*run)(void);
} groups[] = {
    {"textures", textures},   {"image", image},         {"buffers", buffers},     {"meshes", meshes},
    {"geometry", geometry},   {"materials", materials}, {"shaders", shaders},     {"renderers", renderers},
    {"modes", modes},         {"objects", objects},     {"instances", instances}, {"animation", animation},
    {"commands", commands},   {"pipeline", pipeline},   {"lods", lods},
};

void sweep_run(const SweepInput *given) {
    input = *given;
    memset(&stage, 0, sizeof stage);
    if (strcmp(input.group, "start-up") == 0) start_up();
    for (size_t at = 0; at < sizeof groups / sizeof *groups; at++) {
        if (strcmp(input.group, groups[at].name) != 0) continue;
        check(scoria_context_create(NULL, &stage.context));
        create_scene();
        time_frame();
        groups[at].run();
        const double start = input.now();
        check(scoria_context_destroy(stage.context));
        report("destroy-context", input.count, start);
    }
    while (stage.array_count > 0) free(stage.arrays[--stage.array_count]);
}
