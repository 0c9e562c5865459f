// A valid call of every exported function, which the sweep then spoils in every way that its types allow.
//
// Fill in optional pointers and turn on optional parts, so that the sweep reaches them. A list within a struct has
// one element. It runs in the checkout's top folder, with an X display.
#include <vulkan/vulkan.h>

#include "sweep.h"

#define CONTEXT stage.context
#define CMD props.own.command_buffer
#define PIPELINE props.own.deferred_pipeline
#define PAIR props.pair, 2, 0
#define RESULTS cull(&stage, strip_view())
#define FILE_NAMED(name) "out/test/misuse/" name

static const uint32_t fill_comp[] =
#include "fill.comp.inc"
    ;

static const Handles *const own = &props.own;
static const ScoriaRect two_cells = {0, 0, 2, 1};
static const ScoriaBounds unit_box = {{0, 0, 0}, {1, 1, 1}};

// Where results go.
static Handles out;
static uint32_t word, words[64];
static uint64_t wide;
static const char *text;

static void initialisers(void) {
#define SWEEP_INITIALISER(name, Struct) SWEEP(name, &(Struct){0}, sizeof(Struct));
    EACH_INITIALISER(SWEEP_INITIALISER)
}

static void contexts(void) {
    ScoriaContextDesc desc = scoria_context_desc();
    desc.device_name = "";
    SWEEP_IN(THEN(try_context_create(&desc, &out.context), scoria_context_destroy(out.context)));
    OK(scoria_context_create(NULL, &out.context));
    SWEEP(context_destroy, out.context);
    SWEEP(id, "_Any");
    SWEEP(id_name, scoria_id("_Color"), &text);
    SWEEP(context_device_name, CONTEXT, &text);
    SWEEP(context_limits, CONTEXT, &(ScoriaLimits){0}, sizeof(ScoriaLimits));
    SWEEP(context_statistics, CONTEXT, &(ScoriaStatistics){0}, sizeof(ScoriaStatistics));
    SWEEP(context_next_message, CONTEXT, &text);
    SWEEP(context_wait_idle, CONTEXT);
    SWEEP(context_set_batching_mode, CONTEXT, SCORIA_BATCHING_MODE_INDIRECT);
    SWEEP(context_set_object_upload, CONTEXT, SCORIA_OBJECT_UPLOAD_AUTOMATIC);
    SWEEP(context_set_static_batching, CONTEXT, 10);
    SWEEP(pipeline_cache_save, CONTEXT, FILE_NAMED("cache"));
    SWEEP(pipeline_cache_load, CONTEXT, FILE_NAMED("cache"), &word);
}

static void profiles(void) {
    static ScoriaScopeStatistics rows[4];
    SWEEP(context_set_profiling, CONTEXT, true);
    OK(scoria_context_wait_idle(CONTEXT));
    SWEEP(context_profile, CONTEXT, 0, rows, COUNT(rows), sizeof *rows, &(size_t){0});
    OK(scoria_context_set_profiling(CONTEXT, false));
}

static ScoriaStatus drop_capture(void) {
    return THEN(scoria_capture_end(CONTEXT, &out.capture), scoria_capture_release(out.capture));
}

static void captures(void) {
    SWEEP_IN(THEN(try_capture_begin(CONTEXT, true), drop_capture()));
    OK(scoria_capture_begin(CONTEXT, false));
    SWEEP_IN(THEN(try_capture_end(CONTEXT, &out.capture), scoria_capture_begin(CONTEXT, false)));
    OK(drop_capture());
    SWEEP(capture_save, props.own.capture, "out/test/misuse/capture");
    static ScoriaRendererExplanation renderer;
    static ScoriaBatchExplanation batch;
    SWEEP(capture_explain_renderer, props.own.capture, 0, 0, props.own.renderer, 0, &renderer, sizeof renderer);
    SWEEP(capture_explain_batch, props.own.capture, 0, &batch, sizeof batch);
}

static void releases(void) {
    const Handles h = new_handles(&stage);
    SWEEP(cmd_release, h.command_buffer);
    SWEEP(mesh_release, h.mesh);
    SWEEP(texture_release, h.texture);
    SWEEP(buffer_release, h.buffer);
    SWEEP(shader_release, h.shader);
    SWEEP(material_release, h.material);
    SWEEP(renderer_destroy, h.renderer);
    SWEEP(instancer_release, h.instancer);
    SWEEP(animation_clip_release, h.animation_clip);
    SWEEP(occlusion_history_release, h.occlusion_history);
    SWEEP(window_destroy, h.window);
    SWEEP(deferred_release, h.deferred_pipeline);
    SWEEP(readback_release, h.readback);
    SWEEP(capture_release, h.capture);
}

static void frames(void) {
    const ScoriaView view = strip_view();
    const ScoriaId tag = ID(Paint);
    const ScoriaFilteringSettings filter = scoria_filtering_settings();
    ScoriaRenderStateBlock block = scoria_render_state_block();
    block.override_depth = block.override_stencil = block.override_blend = true;
    block.override_cull = block.override_bias = true;
    ScoriaDrawingSettings drawing = drawing_with(&tag, 1);
    drawing.override_material = stage.blue;
    drawing.override_pass_tag = tag;
    drawing.state_block = &block;
    SWEEP(view_normalize, &view, &(ScoriaView){0}, sizeof view);
    SWEEP(begin_frame, CONTEXT, 1);
    SWEEP(cull, CONTEXT, &view, &out.culling_results);
    SWEEP(cull_shadows, CONTEXT, &view, RESULTS, &out.culling_results);
    SWEEP(set_culling_mask, CONTEXT, RESULTS, 1);
    SWEEP(draw_renderers, CONTEXT, RESULTS, &drawing, &filter);
    SWEEP(execute, CONTEXT, CMD);
    SWEEP(submit, CONTEXT);
    SWEEP(discard, CONTEXT);
    SWEEP(warm_up, CONTEXT, CMD, &word);
    SWEEP(occlusion_history_create, CONTEXT, &out.occlusion_history);
    SWEEP_IN(THEN(try_cull_with_history(CONTEXT, &view, own->occlusion_history, &out.culling_results),
                  scoria_resolve_occlusion(CONTEXT, out.culling_results)));
    SWEEP(resolve_occlusion, CONTEXT, RESULTS);
}

// A device that lacks a feature refuses the valid call too, but must still refuse each fault as such.
static ScoriaStatus unless_unsupported(ScoriaStatus status) {
    return status == SCORIA_STATUS_UNSUPPORTED ? SCORIA_STATUS_OK : status;
}

static void readbacks(void) {
    const ScoriaFilteringSettings filter = scoria_filtering_settings();
    SWEEP(request_texture_readback, CONTEXT, own->texture, 0, 0, &out.readback);
    SWEEP(request_buffer_readback, CONTEXT, own->buffer, &out.readback);
    if (scoria_request_fragment_count(CONTEXT, &out.readback) == SCORIA_STATUS_UNSUPPORTED) {
        SKIP("pipelineStatisticsQuery");
        SWEEP_IN(unless_unsupported(try_request_fragment_count(CONTEXT, &out.readback)));
    } else {
        OK(scoria_discard(CONTEXT));
        SWEEP_IN(THEN(try_request_fragment_count(CONTEXT, &out.readback), draw_paint(&stage, RESULTS, NULL)));
    }
    SWEEP(request_visible_renderers, CONTEXT, RESULTS, &filter, &out.readback);
    SWEEP(readback_read_visible_renderers, out.readback, (ScoriaRenderer[8]){{0}}, 8, &(size_t){0});
    SWEEP(readback_poll, own->readback, &(ScoriaReadbackInfo){0}, sizeof(ScoriaReadbackInfo));
    SWEEP(readback_read, own->readback, words, 4 * CELLS);
}

static ScoriaStatus end_a_scope(void) {
    OK(scoria_cmd_begin_scope(CMD, ID(Scope)));
    const ScoriaStatus status = try_cmd_end_scope(CMD);
    if (status) OK(scoria_cmd_end_scope(CMD));
    return status;
}

static void globals(void) {
    const ScoriaView view = strip_view();
    const ScoriaSampler sampler = scoria_sampler();
    SWEEP(cmd_acquire, CONTEXT, "named", &out.command_buffer);
    SWEEP(cmd_reset, CMD);
    SWEEP(cmd_set_global_int, CMD, ID(_Any), 1);
    SWEEP(cmd_set_global_float, CMD, ID(_Any), 1);
    SWEEP(cmd_set_global_color, CMD, ID(_Any), FLOATS(1, 2, 3, 4));
    SWEEP(cmd_set_global_vector, CMD, ID(_Any), FLOATS(1, 2, 3, 4), 4);
    SWEEP(cmd_set_global_matrix, CMD, ID(_Any), view.view);
    SWEEP(cmd_set_global_texture, CMD, ID(_Any), own->texture, &sampler);
    SWEEP(cmd_set_global_buffer, CMD, ID(_Any), own->buffer);
    SWEEP(cmd_unset_global, CMD, ID(_Any));
    SWEEP(cmd_set_global_keyword, CMD, ID(_ANY), true);
    SWEEP_IN(THEN(try_cmd_set_view(CMD, &view), scoria_cmd_draw_fullscreen(CMD, new_probe(&stage, NULL), ID(Values))));
    SWEEP_IN(THEN(try_cmd_set_view_matrices(CMD, view.view, view.projection),
                  scoria_cmd_draw_fullscreen(CMD, new_probe(&stage, NULL), ID(Values))));
    SWEEP_IN(THEN(try_cmd_begin_scope(CMD, ID(Scope)), scoria_cmd_end_scope(CMD)));
    SWEEP_IN(end_a_scope());
}

// Makes the submit use the state that a command has set.
static ScoriaStatus clear_all(void) {
    return scoria_cmd_clear(CMD, SCORIA_CLEAR_COLOR, NULL, 0, 0);
}

static ScoriaStatus draw_quad(void) {
    ScoriaDrawDesc desc = scoria_draw_desc();
    desc.material = stage.red;
    desc.pass_tag = ID(Paint);
    return THEN(clear_all(), scoria_cmd_draw_mesh(CMD, stage.quad, 0, &desc));
}

static ScoriaStatus clear_temporary(void) {
    return THEN(scoria_cmd_set_targets(CMD, &out.texture, 1, NULL), clear_all());
}

static ScoriaTexture new_temporary(void) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, "_Temporary%d", count++);
    OK(scoria_cmd_get_temporary(CMD, scoria_id(name), 1, 1, SCORIA_FORMAT_R8, &out.texture));
    return out.texture;
}

static ScoriaTemporaryDesc temporary_desc(uint32_t side, float scale) {
    ScoriaTemporaryDesc desc = scoria_temporary_desc();
    desc.width = desc.height = side;
    desc.scale = scale;
    return desc;
}

static void targets(void) {
    const ScoriaTexture colors[] = {props.scratch, stage.color};
    const ScoriaSlice slices[] = {{props.scratch, 0, 0}, {stage.color, 0, 0}}, depth = {stage.depth, 0, 0};
    const ScoriaTemporaryDesc fixed = temporary_desc(4, 0), scaled = temporary_desc(0, 1);
    SWEEP(temporary_handle, CONTEXT, ID(_Brief), &out.texture);
    SWEEP_IN(THEN(try_cmd_get_temporary(CMD, ID(_Brief), 4, 4, SCORIA_FORMAT_R8, &out.texture), clear_temporary()));
    SWEEP_IN(THEN(try_cmd_set_camera_size(CMD, 4, 4),
                  THEN(scoria_cmd_get_temporary_with(CMD, ID(_Brief), &scaled, &out.texture), clear_temporary())));
    SWEEP_IN(THEN(try_cmd_get_temporary_with(CMD, ID(_Brief), &fixed, &out.texture), clear_temporary()));
    SWEEP_IN(THEN(try_cmd_get_temporary_with(CMD, ID(_Brief), &scaled, &out.texture), clear_temporary()));
    SWEEP(cmd_release_temporary, CMD, new_temporary());
    SWEEP_IN(THEN(try_cmd_set_targets(CMD, colors, 2, &stage.depth), clear_all()));
    SWEEP_IN(THEN(try_cmd_set_target_slices(CMD, slices, 2, &depth, false), clear_all()));
    SWEEP_IN(THEN(try_cmd_set_viewport(CMD, &two_cells), draw_quad()));
    SWEEP_IN(THEN(try_cmd_set_scissor(CMD, &two_cells), draw_quad()));
    SWEEP(cmd_clear, CMD, SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH, FLOATS(1, 1, 1, 1), 0, 0);
}

static ScoriaMaterial new_filler(void) {
    const ScoriaVariant variant = {.compute = fill_comp, .compute_size = sizeof fill_comp};
    const ScoriaPassDesc pass = pass_desc(ID(Fill), &variant, 1);
    const ScoriaShaderDesc desc = shader_desc("fill", &pass, 1);
    SWEEP(shader_create, CONTEXT, &desc, &out.shader);
    const ScoriaMaterial material = new_material(out.shader, "filler");
    OK(scoria_material_set_buffer(material, ID(_Palette), new_buffer(&stage, NULL, 64)));
    return material;
}

static void draws(void) {
    const ScoriaMaterial probe = new_probe(&stage, NULL), filler = new_filler();
    const Matrix matrix = in_cell(0);
    const ScoriaNamedValue value = {ID(_Matrix), {SCORIA_VALUE_TYPE_MATRIX, 0, {0}}};
    ScoriaDrawDesc desc = scoria_draw_desc();
    desc.material = probe;
    desc.pass_tag = ID(Values);
    desc.transform = matrix.m;
    desc.values = &value;
    desc.value_count = 1;
    SWEEP(cmd_draw_procedural, CMD, SCORIA_TOPOLOGY_TRIANGLES, 3, &desc);
    desc.arguments = own->buffer;
    SWEEP(cmd_draw_mesh, CMD, stage.quad, 0, &desc);
    SWEEP(cmd_draw_fullscreen, CMD, probe, ID(Values));
    SWEEP(cmd_dispatch, CMD, filler, ID(Fill), 1, 1, 1);
    SWEEP(cmd_dispatch_indirect, CMD, filler, ID(Fill), own->buffer, 4);
}

static void transfers(void) {
    const ScoriaSlice source = {own->texture, 0, 0}, destination = {props.scratch, 0, 0};
    const ScoriaMaterial probe = new_probe(&stage, NULL);
    const ScoriaBuffer other = new_buffer(&stage, NULL, 64);
    ScoriaTextureDesc desc = texture_desc("samples", SCORIA_FORMAT_RGBA8, CELLS, 1);
    desc.target = true;
    desc.samples = 4;
    const ScoriaTexture multisampled = new_texture(&stage, desc);
    desc.samples = 1;
    desc.mips = 2;
    const ScoriaTexture mipped = new_texture(&stage, desc);
    SWEEP(cmd_resolve, CMD, multisampled, &destination);
    SWEEP(cmd_generate_mips, CMD, mipped);
    SWEEP(cmd_blit, CMD, own->texture, props.scratch, false);
    SWEEP(cmd_blit_with, CMD, own->texture, &destination, probe, ID(Values));
    SWEEP(cmd_copy_texture, CMD, &source, &two_cells, &destination, 1, 0);
    SWEEP(cmd_update_buffer, CMD, other, 4, words, 4);
    SWEEP(cmd_copy_buffer, CMD, own->buffer, 4, other, 4, 4);
}

static void resources(void) {
    static const uint32_t texels[CELLS];
    const ScoriaSubmesh whole = {0, 6, 0};
    ScoriaMeshDesc mesh = skinned_desc();
    mesh.submeshes = &whole;
    mesh.submesh_count = 1;
    SWEEP(mesh_create, CONTEXT, &mesh, &out.mesh);
    SWEEP(mesh_update_vertices, out.mesh, 0, 4, &quad_positions, 1);
    SWEEP(mesh_update_indices, own->mesh, 0, 6, quad_indices, SCORIA_INDEX_TYPE_U16);

    ScoriaTextureDesc texture = texture_desc("image", SCORIA_FORMAT_RGBA8, CELLS, 1);
    texture.data = texels;
    texture.data_size = sizeof texels;
    SWEEP(texture_create, CONTEXT, &texture, &out.texture);
    SWEEP(texture_update, own->texture, texels, sizeof texels);
    SWEEP(texture_byte_size, own->texture, &(uint64_t){0});
    SWEEP(texture_size, CONTEXT, own->texture, &word, &word);
    SWEEP(buffer_create, CONTEXT, "bytes", texels, sizeof texels, &out.buffer);
    SWEEP(buffer_update, out.buffer, 4, texels, 4);
}

// Draws with a shader that has just been made, so that its state reaches the driver.
static ScoriaStatus draw_with(ScoriaShader shader) {
    return scoria_cmd_draw_fullscreen(CMD, new_material(shader, "new"), ID(Paint));
}

static void shaders(void) {
    const ScoriaId keyword = ID(_ANY);
    ScoriaVariant variants[] = {
        {screen_vert, sizeof screen_vert, values_frag, sizeof values_frag, &keyword, 1, NULL, 0},
        {screen_vert, sizeof screen_vert, texture_frag, sizeof texture_frag, NULL, 0, NULL, 0}};
    const ScoriaPassDesc pass = pass_desc(ID(Paint), variants, 2);
    const ScoriaNamedValue value = {ID(_Matrix), {SCORIA_VALUE_TYPE_MATRIX, 0, {0}}};
    const ScoriaTextureDefault white = {ID(_Map), SCORIA_DEFAULT_TEXTURE_WHITE};
    ScoriaShaderDesc desc = shader_desc("probes", &pass, 1);
    desc.value_defaults = &value;
    desc.texture_defaults = &white;
    desc.value_default_count = desc.texture_default_count = 1;
    SWEEP_IN(THEN(try_shader_create(CONTEXT, &desc, &out.shader), draw_with(out.shader)));
    SWEEP(shader_create_standard, CONTEXT, &out.shader);

    static char bundle[1 << 16];
    FILE *file = fopen("tests/shaders/version_1/paint.bundle", "rb");
    const size_t size = CHECK(file) ? fread(bundle, 1, sizeof bundle, file) : 0;
    if (file) fclose(file);
    SWEEP(shader_load, CONTEXT, bundle, size, &out.shader);
    SWEEP(shader_reload, out.shader, bundle, size);
}

static void materials(void) {
    const ScoriaMaterial probe = new_probe(&stage, NULL);
    const ScoriaSampler sampler = scoria_sampler();
    const Matrix matrix = in_cell(0);
    SWEEP(material_create, own->shader, "named", &out.material);
    SWEEP(material_set_int, probe, ID(_Int), 1);
    SWEEP(material_set_float, own->material, ID(_Slide), 1);
    SWEEP(material_set_color, own->material, ID(_Color), FLOATS(1, 0, 1, 1));
    SWEEP(material_set_vector, own->material, ID(_Color), FLOATS(1, 0, 1, 1), 4);
    SWEEP(material_set_matrix, probe, ID(_Matrix), matrix.m);
    SWEEP(material_get_value, probe, ID(_Matrix), &(ScoriaValue){0});
    SWEEP_IN(THEN(try_material_set_texture(probe, ID(_Map), own->texture, &sampler),
                  scoria_cmd_draw_fullscreen(CMD, probe, ID(Texture))));
    SWEEP(material_set_buffer, probe, ID(_Palette), own->buffer);
    SWEEP(material_unset, probe, ID(_Palette));
    SWEEP(material_set_keyword, own->material, ID(_INVERT), true);
    SWEEP(material_set_queue, own->material, 1);
    SWEEP(material_set_cull_mode, own->material, SCORIA_CULL_MODE_FRONT);
    SWEEP(material_unset_cull_mode, own->material);
}

// Has the GPU and the CPU cull and sort what a call has put in the scene.
static ScoriaStatus draw_both_ways(void) {
    const ScoriaId tag = ID(Paint);
    ScoriaDrawingSettings sorted = drawing_with(&tag, 1);
    sorted.sorting = SCORIA_SORT_TRANSPARENT;
    return THEN(draw_paint(&stage, RESULTS, NULL), scoria_draw_renderers(CONTEXT, RESULTS, &sorted, NULL));
}

#define SWEEP_DRAWN(name, ...) SWEEP_IN(THEN(try_##name(__VA_ARGS__), draw_both_ways()))

// Makes the pair again after a call has destroyed it.
static const ScoriaRenderer *live_pair(void) {
    if (sweep.round != REFUSALS) renew_the_scene();
    return props.pair;
}

static void renderers(void) {
    ScoriaRendererDesc descs[] = {renderer_desc(stage.quad, &stage.red, 4), renderer_desc(stage.quad, &stage.red, 5)};
    descs[0].bounds = &unit_box;
    descs[0].is_static = true;
    static ScoriaRenderer made[2];
    const Matrix matrices[] = {in_cell(6), in_cell(7)};
    const float rows[2][12] = {{1, 0, 0, 6, 0, 1, 0, 0, 0, 0, 1, 0}, {1, 0, 0, 7, 0, 1, 0, 0, 0, 0, 1, 0}};
    SWEEP_IN(THEN(try_renderer_create(CONTEXT, descs, made),
                  THEN(draw_both_ways(), THEN(settle(), scoria_renderer_destroy(made[0])))));
    SWEEP_IN(THEN(try_renderers_create(CONTEXT, descs, 2, 0, made), scoria_renderers_destroy(made, 2, 0)));
    SWEEP(renderers_destroy, live_pair(), 2, 0);
    SWEEP_DRAWN(renderer_set_transform, props.pair[0], matrices->m);
    SWEEP_DRAWN(renderers_set_transforms, PAIR, matrices->m, 0);
    SWEEP_DRAWN(renderers_set_transforms_3x4, PAIR, rows[0], 0);
    SWEEP_DRAWN(renderers_set_bounds, PAIR, &(ScoriaBounds){{100, 0, 0}, {1, 1, 1}});
    SWEEP_DRAWN(renderers_set_priority, PAIR, 1);
    SWEEP(renderers_set_enabled, PAIR, false);
    SWEEP(renderers_set_layer, PAIR, 1);
    SWEEP(renderers_set_mesh, PAIR, stage.quad, &stage.blue, 1);
    SWEEP(renderers_set_material, PAIR, 0, stage.blue);
    SWEEP(renderers_set_rendering_layers, PAIR, 0);
    SWEEP(renderers_set_shadow_casting, PAIR, SCORIA_SHADOW_CASTING_ONLY);
    SWEEP(renderers_set_static, PAIR, true);
}

static ScoriaStatus draw_mesh_in_scene(ScoriaMesh mesh) {
    return THEN(scoria_renderers_set_mesh(&own->renderer, 1, 0, mesh, &stage.red, 1), draw_both_ways());
}

static void lod_groups(void) {
    const ScoriaLodLevel level = {own->mesh, 0.1f, 0};
    ScoriaLodGroupDesc desc = scoria_lod_group_desc();
    desc.name = "levels";
    desc.cross_fade = 0.5f;
    desc.levels = &level;
    desc.level_count = 1;
    SWEEP_IN(THEN(try_lod_group_create(CONTEXT, &desc, &out.mesh), draw_mesh_in_scene(out.mesh)));
    OK(scoria_renderers_set_mesh(&own->renderer, 1, 0, own->mesh, &stage.red, 1));
}

static void object_values(void) {
    const ScoriaPropertyDesc property = {"_Matrix", MATRIX, 0, {0}};
    const ScoriaObjectLayout layout = own->object_layout;
    const ScoriaObjectProperty slide = own->object_property;
    const float slides[] = {3, 3};
    SWEEP(object_layout_declare, "Swept", &property, 1, &out.object_layout);
    SWEEP(object_layout_signature, layout, &word);
    SWEEP(object_layout_stride, layout, &word);
    SWEEP(object_layout_property, layout, "_Slide", &out.object_property);
    SWEEP(object_property_offset, slide, &word);
    SWEEP(object_include_write, &layout, 1, FILE_NAMED("layouts.inc"));
    SWEEP(object_include_is_current, &layout, 1, FILE_NAMED("layouts.inc"), &word);
    SWEEP(renderers_bind, PAIR, out.object_layout, (ScoriaObjectBlock[2]){{0}});
    SWEEP(renderers_unbind, PAIR);
    OK(scoria_renderers_unbind(PAIR));
    SWEEP(renderers_set_user_values, PAIR, words, 0);
    SWEEP(renderer_user_value, props.pair[0], &word);
    SWEEP(object_block_set, props.blocks[0], slide, FLOAT, slides);
    SWEEP(object_block_set_by_id, props.blocks[0], ID(_Slide), FLOAT, slides);
    SWEEP(object_block_set_by_name, props.blocks[0], "_Slide", FLOAT, slides);
    SWEEP(object_block_get, props.blocks[0], slide, FLOAT, words);
    SWEEP(object_block_get_by_id, props.blocks[0], ID(_Slide), FLOAT, words);
    SWEEP(object_block_get_by_name, props.blocks[0], "_Slide", FLOAT, words);
    SWEEP(object_blocks_set, props.blocks, 2, 0, slide, FLOAT, slides, 0);
    SWEEP(object_blocks_get, props.blocks, 2, 0, slide, FLOAT, words, 0);
}

static void instancers(void) {
    ScoriaInstancerDesc desc = scoria_instancer_desc();
    desc.name = "sparks";
    desc.layout = own->object_layout;
    const Matrix matrices[] = {in_cell(50), in_cell(51)};
    const Tinted values[2] = {{{1, 1, 1, 1}, 0}};
    ScoriaInstances instances = one_instance(stage.quad, &props.tinted, matrices);
    instances.count = 2;
    instances.values = values;
    instances.value_size = sizeof *values;
    SWEEP(instancer_create, CONTEXT, &desc, &out.instancer);
    SWEEP(instancer_begin, own->instancer);
    SWEEP_IN(THEN(scoria_instancer_begin(own->instancer),
                  THEN(try_instancer_submit(own->instancer, &instances), scoria_instancer_flush(own->instancer))));
    SWEEP(instancer_flush, own->instancer);
}

static void animation(void) {
    const Matrix bones[] = {moved(1), moved(1), moved(1), moved(1)};
    ScoriaPlayback playbacks[] = {playing(own->animation_clip), playing(own->animation_clip)};
    playbacks[0].fade = 1;
    ScoriaAnimationClipDesc clip = slide_desc();
    clip.inverse_bind_poses = bones->m;
    SWEEP(animation_clip_create, CONTEXT, &clip, &out.animation_clip);
    SWEEP_DRAWN(renderers_set_bones, PAIR, bones->m, 2, 0);
    SWEEP_IN(THEN(try_renderers_play(PAIR, playbacks, 0),
                  THEN(scoria_renderer_joint(props.pair[0], 0, (float[16]){0}), draw_both_ways())));
    SWEEP(renderers_reset_pose, PAIR);
    OK(scoria_renderers_set_bones(&own->renderer, 1, 0, bones->m, 2, 0));
    SWEEP(renderer_joint, own->renderer, 1, (float[16]){0});
}

static ScoriaStatus present(ScoriaWindow window) {
    return THEN(scoria_window_back_buffer(window, &(ScoriaBackBuffer){{0}, 0, 0}), scoria_window_present(window));
}

static void windows(void) {
    const ScoriaWindowDesc desc = window_desc();
    SWEEP_IN(THEN(try_window_create(CONTEXT, &desc, &out.window), scoria_window_destroy(out.window)));
    SWEEP_IN(THEN(try_window_resize(own->window, CELLS, 1), present(own->window)));
    SWEEP(window_set_vsync, own->window, false);
    SWEEP(window_back_buffer, own->window, &(ScoriaBackBuffer){{0}, 0, 0});
    SWEEP(window_present, own->window);
}

static void own_vulkan(void) {
    ScoriaVulkanDevice device;
    ScoriaVulkanImage image;
    ScoriaContextDesc guest = scoria_context_desc();
    guest.host_device = &device;
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
    VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
    SWEEP(vulkan_requirements, &(ScoriaVulkanRequirements){0}, sizeof(ScoriaVulkanRequirements));
    SWEEP(context_vulkan_device, CONTEXT, &device, sizeof device);
    SWEEP(vulkan_enable_features, &device, &features);
    SWEEP_IN(THEN(try_context_create(&guest, &out.context), scoria_context_destroy(out.context)));
    SWEEP(context_vulkan_timeline, CONTEXT, &wide, &wide);
    SWEEP(queue_lock, CONTEXT);
    SWEEP(queue_unlock, CONTEXT);

    const ScoriaTexture shared = new_target(&stage, "shared", SCORIA_FORMAT_RGBA8, CELLS);
    SWEEP(texture_export, shared, &image, sizeof image);
    SWEEP(texture_set_layouts, shared, image.entry_layout, image.exit_layout);
    image.name = "imported";
    SWEEP(texture_import, CONTEXT, &image, &out.texture);

    const VkSemaphoreTypeCreateInfo timeline = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                                .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &timeline};
    VkSemaphore semaphore;
    CHECK(vkCreateSemaphore(device.device, &info, NULL, &semaphore) == VK_SUCCESS);
    SWEEP(signal_semaphore, CONTEXT, (uintptr_t)semaphore, 1);
    SWEEP(wait_semaphore, CONTEXT, (uintptr_t)semaphore, 1);
    OK(scoria_context_wait_idle(CONTEXT));
    vkDestroySemaphore(device.device, semaphore, NULL);
}

static ScoriaCamera strip_camera(void) {
    static ScoriaView view;
    view = strip_view();
    ScoriaCamera camera = scoria_camera();
    camera.view = &view;
    camera.target.texture = props.scratch;
    camera.viewport = two_cells;
    return camera;
}

static ScoriaStatus render(void) {
    const ScoriaCamera camera = strip_camera();
    return scoria_deferred_render(PIPELINE, &camera, 1, 0);
}

#define SWEEP_RENDERED(name, ...) SWEEP_IN(THEN(try_##name(__VA_ARGS__), render()))

static void pipelines(void) {
    const ScoriaCamera camera = strip_camera();
    const ScoriaEnvironment environment = scoria_environment();
    ScoriaLight light = scoria_light();
    light.light_type = SCORIA_LIGHT_TYPE_SPOT;
    ScoriaTextureDesc cube = texture_desc("sky", SCORIA_FORMAT_RGBA8, 1, 1);
    cube.kind = SCORIA_TEXTURE_KIND_CUBE;
    const ScoriaTexture sky = new_texture(&stage, cube);
    ScoriaBuiltInFeature feature = scoria_built_in_feature();
    feature.name = ID(Objects);
    feature.pass_tags[0] = ID(Paint);
    feature.override_depth = feature.override_stencil = true;
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    asset.shadow_size = 64;
    asset.shadow_cascades = 1;
    asset.features = &feature;
    asset.feature_count = 1;
    SWEEP_RENDERED(deferred_set_asset, PIPELINE, &asset);
    SWEEP(deferred_set_feature_enabled, PIPELINE, ID(Objects), false);
    SWEEP(deferred_render, PIPELINE, &camera, 1, 0);
    SWEEP(deferred_warm_up, PIPELINE, &camera, 1, 0, &word);
    SWEEP_RENDERED(deferred_set_environment, PIPELINE, &environment);
    SWEEP_RENDERED(deferred_set_lights, PIPELINE, &light, 1, 0);
    SWEEP(deferred_set_material, PIPELINE, ID(Red), stage.red);
    SWEEP_IN(THEN(try_deferred_create(CONTEXT, &asset, &out.deferred_pipeline),
                  scoria_deferred_release(out.deferred_pipeline)));
    OK(scoria_deferred_create(CONTEXT, NULL, &out.deferred_pipeline));
    SWEEP(deferred_set_sky, out.deferred_pipeline, sky);
    SWEEP(deferred_load_asset, out.deferred_pipeline, "asset.toml", "pre_z = true", 12);
}

static ScoriaStatus enqueue_a_pass(void *pass, const ScoriaPassContext *frame) {
    return try_deferred_enqueue_pass(frame->pipeline, pass);
}

static ScoriaStatus create_a_temporary(void *pass, const ScoriaPassContext *frame) {
    const ScoriaTemporaryDesc desc = temporary_desc(4, 0);
    return THEN(try_deferred_create_temporary(frame->pipeline, ID(_Brief), &desc, &out.texture),
                scoria_deferred_enqueue_pass(frame->pipeline, pass));
}

static ScoriaStatus record_nothing(void *user, size_t key, const ScoriaPassContext *frame) {
    return (void)user, (void)key, (void)frame, SCORIA_STATUS_OK;
}

static ScoriaStatus render_and_remove(ScoriaId feature) {
    const ScoriaStatus status = render();
    OK(scoria_deferred_remove_feature(PIPELINE, feature));
    return status;
}

static void features(void) {
    ScoriaRenderPass pass = scoria_render_pass();
    pass.name = ID(Pass);
    pass.inputs[0] = ID(_GBuffer0);
    pass.clear = SCORIA_CLEAR_COLOR;
    ScoriaRendererFeature feature = scoria_renderer_feature();
    feature.name = ID(Swept);
    feature.pass = &pass;
    feature.commands = stage.cmd;
    SWEEP_IN(THEN(try_deferred_add_feature(PIPELINE, &feature), render_and_remove(feature.name)));

    feature = scoria_renderer_feature();
    feature.name = ID(Swept);
    feature.user = &pass;
    feature.add_passes = enqueue_a_pass;
    feature.execute = record_nothing;
    SWEEP_IN(THEN(try_deferred_add_feature(PIPELINE, &feature), scoria_deferred_remove_feature(PIPELINE, ID(Swept))));
    OK(scoria_deferred_add_feature(PIPELINE, &feature));
    SWEEP_IN(render());
    SWEEP(deferred_remove_feature, PIPELINE, feature.name);

    pass.inputs[0] = pass.depth = 0;
    pass.colors[0] = ID(_Brief);
    feature.add_passes = create_a_temporary;
    OK(scoria_deferred_add_feature(PIPELINE, &feature));
    SWEEP_IN(render());
    OK(scoria_deferred_remove_feature(PIPELINE, feature.name));
}

#define PART(calls) (calls(), conclude(#calls))

int main(void) {
    cap_memory_and_time();
    PART(open_props);
    PART(initialisers);
    PART(contexts);
    PART(profiles);
    PART(captures);
    PART(releases);
    PART(frames);
    PART(readbacks);
    PART(globals);
    PART(targets);
    PART(draws);
    PART(transfers);
    PART(resources);
    PART(shaders);
    PART(materials);
    PART(renderers);
    PART(lod_groups);
    PART(object_values);
    PART(instancers);
    PART(animation);
    PART(windows);
    PART(own_vulkan);
    PART(pipelines);
    PART(features);
    PART(close_props);
    PART(expect_nothing_was_missed);
    return summary();
}
