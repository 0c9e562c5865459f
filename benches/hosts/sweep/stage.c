#include "stage.h"

SweepInput input;
Stage stage;

void die(const char *message) {
    fprintf(stderr, "the C host failed in %s: %s\n", input.group, message);
    exit(EXIT_FAILURE);
}

void *array_of(size_t size) {
    void *array = stage.arrays[stage.array_count++] = malloc(input.count * size);
    if (!array) die("out of memory");
    return memset(array, 0xFF, input.count * size);
}

ScoriaTexture create_texture(uint32_t width, uint32_t height, ScoriaBool generate_mips) {
    ScoriaTexture texture;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.width = width;
    desc.height = height;
    desc.generate_mips = generate_mips;
    desc.data = input.noise;
    desc.data_size = (size_t)width * height * 4;
    check(scoria_texture_create(stage.context, &desc, &texture));
    return texture;
}

ScoriaTexture create_target(uint32_t size, ScoriaFormat format) {
    ScoriaTexture texture;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.width = desc.height = size;
    desc.format = format;
    desc.target = 1;
    check(scoria_texture_create(stage.context, &desc, &texture));
    return texture;
}

ScoriaMesh create_mesh(uint32_t triangles, const uint16_t *joints) {
    const ScoriaVertexAttribute attributes[] = {
        {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, input.noise, 0},
        {SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, input.noise, 0},
    };
    ScoriaMesh mesh;
    ScoriaMeshDesc desc = scoria_mesh_desc();
    desc.vertex_count = desc.index_count = 3 * triangles;
    desc.attributes = attributes;
    desc.attribute_count = 2;
    desc.indices = input.indices;
    desc.index_type = SCORIA_INDEX_TYPE_U32;
    desc.weights_per_vertex = joints != NULL;
    desc.joints = joints;
    desc.weights = joints ? input.noise : NULL;
    check(scoria_mesh_create(stage.context, &desc, &mesh));
    return mesh;
}

ScoriaRendererDesc describe(ScoriaMesh mesh, const ScoriaMaterial *material, size_t at) {
    ScoriaRendererDesc desc = scoria_renderer_desc();
    desc.mesh = mesh;
    desc.materials = material;
    for (int cell = 0; cell < 16; cell++) desc.transform[cell] = input.transforms[at][cell];
    return desc;
}

ScoriaRenderer create_renderer(ScoriaMesh mesh, const ScoriaMaterial *material, size_t at) {
    ScoriaRenderer renderer;
    const ScoriaRendererDesc desc = describe(mesh, material, at);
    check(scoria_renderer_create(stage.context, &desc, &renderer));
    return renderer;
}

ScoriaRenderer *create_renderers(ScoriaMesh mesh) {
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    for (size_t at = 0; at < input.count; at++) renderers[at] = create_renderer(mesh, &stage.material, at);
    return renderers;
}

ScoriaCullingResults cull(void) {
    ScoriaCullingResults results;
    const ScoriaView view = scoria_view();
    check(scoria_cull(stage.context, &view, &results));
    return results;
}

void draw_pass(ScoriaCullingResults results, const char *pass, size_t colors, uint32_t clear) {
    const ScoriaId tag = scoria_id(pass);
    ScoriaDrawingSettings drawing = scoria_drawing_settings();
    drawing.pass_tags = &tag;
    drawing.pass_tag_count = 1;
    drawing.sorting = stage.sorting;
    check(scoria_cmd_reset(stage.targets));
    check(scoria_cmd_set_targets(stage.targets, stage.gbuffer, colors, &stage.depth));
    check(scoria_cmd_clear(stage.targets, clear, NULL, 0, 0));
    check(scoria_execute(stage.context, stage.targets));
    check(scoria_draw_renderers(stage.context, results, &drawing, NULL));
}

ScoriaCamera camera_with(const ScoriaView *view) {
    ScoriaCamera camera = scoria_camera();
    camera.view = view;
    camera.target.texture = stage.gbuffer[0];
    return camera;
}

static void draw_frame(void) {
    check(scoria_begin_frame(stage.context, 0));
    if (stage.pipeline.id) {
        const ScoriaView view = scoria_view();
        ScoriaCamera cameras[32];
        for (size_t at = 0; at < stage.camera_count; at++) cameras[at] = camera_with(&view);
        check(scoria_deferred_render(stage.pipeline, cameras, stage.camera_count, 0));
        return;
    }
    const ScoriaCullingResults results = cull();
    draw_pass(results, "DepthOnly", 0, SCORIA_CLEAR_DEPTH);
    draw_pass(results, "GBuffer", 4, SCORIA_CLEAR_COLOR);
    check(scoria_execute(stage.context, stage.cmd));
    check(scoria_cmd_reset(stage.cmd));
    check(scoria_submit(stage.context));
}

double time_frame(void) {
    const double start = input.now();
    draw_frame();
    const double ms = input.now() - start;
    check(scoria_context_wait_idle(stage.context));
    return ms;
}

void finish_step(const char *name, size_t items, double start) {
    SweepStep step = {name, items, input.now() - start, 0, 0, 0};
    ScoriaStatistics counts;
    step.frames_ms = time_frame();
    check(scoria_context_statistics(stage.context, &counts, sizeof counts));
    step.frames_ms += time_frame();
    step.draw_calls = counts.draw_calls;
    step.bytes = counts.upload_bytes + counts.uniform_bytes;
    input.report(input.steps, &step);
}

double report(const char *name, size_t items, double start) {
    const SweepStep step = {name, items, input.now() - start, 0, 0, 0};
    input.report(input.steps, &step);
    return input.now();
}

ScoriaShader create_shader(void) {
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

ScoriaId numbered(const char *prefix, size_t number) {
    char name[32];
    snprintf(name, sizeof name, "%s%zu", prefix, number);
    return scoria_id(name);
}

void draw_mesh(size_t at, const ScoriaNamedValue *value, ScoriaId pass) {
    ScoriaDrawDesc desc = scoria_draw_desc();
    desc.pass_tag = pass;
    desc.material = stage.material;
    desc.transform = input.transforms[at];
    desc.values = value;
    desc.value_count = value != NULL;
    check(scoria_cmd_draw_mesh(stage.cmd, stage.mesh, 0, &desc));
}

void read_back(ScoriaReadback readback, void *out) {
    ScoriaReadbackInfo info;
    check(scoria_readback_poll(readback, &info, sizeof info));
    check(scoria_readback_read(readback, out, info.data_size));
    check(scoria_readback_release(readback));
}

void create_scene(void) {
    const ScoriaFormat formats[] = {
        SCORIA_FORMAT_RGBA8_SRGB, SCORIA_FORMAT_RGB10A2, SCORIA_FORMAT_RGBA8, SCORIA_FORMAT_R11G11B10F,
    };
    for (int at = 0; at < 4; at++) stage.gbuffer[at] = create_target(TARGET_SIZE, formats[at]);
    stage.depth = create_target(TARGET_SIZE, SCORIA_FORMAT_DEPTH);
    check(scoria_cmd_acquire(stage.context, NULL, &stage.targets));
    check(scoria_cmd_acquire(stage.context, NULL, &stage.cmd));
    check(scoria_shader_create_standard(stage.context, &stage.shader));
    check(scoria_material_create(stage.shader, NULL, &stage.material));
    stage.mesh = create_mesh(1, NULL);
    create_renderer(stage.mesh, &stage.material, 0);
}
