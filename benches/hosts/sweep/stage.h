// What all groups of the sweep share: a context with a small scene, its frame, and the timing of a step.
#pragma once

#include "sweep.h"

#include <scoria_deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TARGET_SIZE = 32, BONES = 8 };

static SweepInput input;
static struct {
    ScoriaContext context;
    ScoriaShader shader;
    ScoriaMesh mesh;
    ScoriaMaterial material;
    ScoriaTexture gbuffer[4], depth;
    ScoriaCommandBuffer targets;
    ScoriaCommandBuffer cmd; // What a step records here follows the next frame's GBuffer pass.
    uint32_t sorting;
    ScoriaDeferredPipeline pipeline; // Where there is one, it draws the frames.
    size_t camera_count;
    void *arrays[16];
    size_t array_count;
} stage;

static void die(const char *message) {
    fprintf(stderr, "the C host failed in %s: %s\n", input.group, message);
    exit(EXIT_FAILURE);
}

static void check(ScoriaStatus status) {
    if (status != SCORIA_STATUS_OK) die(scoria_last_error());
}

// An array with an item for each of the group's things, which lasts until the group ends. It is written to,
// so that no step pays for its page faults.
static void *array_of(size_t size) {
    void *array = stage.arrays[stage.array_count++] = malloc(input.count * size);
    if (!array) die("out of memory");
    return memset(array, 0xFF, input.count * size);
}

static ScoriaTexture create_texture(uint32_t width, uint32_t height, ScoriaBool generate_mips) {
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

static ScoriaTexture create_target(uint32_t size, ScoriaFormat format) {
    ScoriaTexture texture;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.width = desc.height = size;
    desc.format = format;
    desc.target = 1;
    check(scoria_texture_create(stage.context, &desc, &texture));
    return texture;
}

// With `joints`, each vertex follows one bone.
static ScoriaMesh create_mesh(uint32_t triangles, const uint16_t *joints) {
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

static ScoriaRendererDesc describe(ScoriaMesh mesh, const ScoriaMaterial *material, size_t at) {
    ScoriaRendererDesc desc = scoria_renderer_desc();
    desc.mesh = mesh;
    desc.materials = material;
    for (int cell = 0; cell < 16; cell++) desc.transform[cell] = input.transforms[at][cell];
    return desc;
}

static ScoriaRenderer create_renderer(ScoriaMesh mesh, const ScoriaMaterial *material, size_t at) {
    ScoriaRenderer renderer;
    const ScoriaRendererDesc desc = describe(mesh, material, at);
    check(scoria_renderer_create(stage.context, &desc, &renderer));
    return renderer;
}

static ScoriaRenderer *create_renderers(ScoriaMesh mesh) {
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    for (size_t at = 0; at < input.count; at++) renderers[at] = create_renderer(mesh, &stage.material, at);
    return renderers;
}

static ScoriaCullingResults cull(void) {
    ScoriaCullingResults results;
    const ScoriaView view = scoria_view();
    check(scoria_cull(stage.context, &view, &results));
    return results;
}

static void draw_pass(ScoriaCullingResults results, const char *pass, size_t colors, uint32_t clear) {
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

static void draw_frame(void) {
    check(scoria_begin_frame(stage.context, 0));
    if (stage.pipeline.id) {
        const ScoriaView view = scoria_view();
        ScoriaCamera cameras[32];
        for (size_t at = 0; at < stage.camera_count; at++) {
            cameras[at] = scoria_camera();
            cameras[at].view = &view;
            cameras[at].target.texture = stage.gbuffer[0];
        }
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

// Draws a frame, and returns its time without the wait that follows it.
static double time_frame(void) {
    const double start = input.now();
    draw_frame();
    const double ms = input.now() - start;
    check(scoria_context_wait_idle(stage.context));
    return ms;
}

static void finish_step(const char *name, size_t items, double start) {
    SweepStep step = {name, items, input.now() - start, 0, 0, 0};
    ScoriaStatistics counts;
    step.frames_ms = time_frame();
    check(scoria_context_statistics(stage.context, &counts, sizeof counts));
    step.frames_ms += time_frame();
    step.draw_calls = counts.draw_calls;
    step.bytes = counts.upload_bytes + counts.uniform_bytes;
    input.report(input.steps, &step);
}

// Runs statements with `at` set to the first `count` numbers of the shuffled order.
#define FOR_SOME(count, ...)                          \
    for (size_t turn = 0; turn < (count); turn++) {   \
        const uint32_t at = input.order[turn];        \
        (void)at;                                     \
        __VA_ARGS__;                                  \
    }

// Times statements that handle this many things, and the frames after them.
#define STEP(name, items, ...)            \
    do {                                  \
        const double start = input.now(); \
        __VA_ARGS__;                      \
        finish_step(name, items, start);  \
    } while (0)

// The same for statements that handle one thing, which are run for some of them, for each, or for one.
#define SOME(name, count, ...) STEP(name, count, FOR_SOME(count, __VA_ARGS__))
#define EACH(name, ...) SOME(name, input.count, __VA_ARGS__)
#define ONE(name, ...) SOME(name, 1, __VA_ARGS__)

static void create_scene(void) {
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
