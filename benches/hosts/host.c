// The benchmark's host in C, on scoria.h alone. The wrappers are measured against it.
#include "host.h"

#include <scoria.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ScoriaContext context;
    ScoriaMaterial *materials;
    ScoriaRenderer *renderers, *movers;
    size_t material_count, renderer_count, mover_count, target_bytes;
    ScoriaTexture gbuffer[3], depth;
    ScoriaCommandBuffer cmd;
    ScoriaId depth_tag, gbuffer_tag, color_id;
} Host;

static void die(const char *message) {
    fprintf(stderr, "the C host failed: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check(ScoriaStatus status) {
    if (status != SCORIA_STATUS_OK) die(scoria_last_error());
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) die("out of memory");
    return memory;
}

static ScoriaShader create_shader(const Host *host, const HostScene *scene) {
    const HostCode depth = scene->depth_vertex, vertex = scene->gbuffer_vertex, fragment = scene->gbuffer_fragment;
    const ScoriaVariant variants[] = {
        {depth.words, depth.count * 4, NULL, 0, NULL, 0, NULL, 0},
        {vertex.words, vertex.count * 4, fragment.words, fragment.count * 4, NULL, 0, NULL, 0},
    };
    ScoriaPassDesc passes[2];
    for (int at = 0; at < 2; at++) {
        passes[at] = scoria_pass_desc();
        passes[at].variants = &variants[at];
        passes[at].variant_count = 1;
    }
    passes[0].tag = host->depth_tag;
    passes[1].tag = host->gbuffer_tag;
    passes[1].depth_test = SCORIA_DEPTH_TEST_EQUAL;
    passes[1].depth_write = 0;

    ScoriaShader shader;
    ScoriaShaderDesc desc = scoria_shader_desc();
    desc.passes = passes;
    desc.pass_count = 2;
    check(scoria_shader_create(host->context, &desc, &shader));
    return shader;
}

static ScoriaMesh create_mesh(ScoriaContext context, const HostMesh *source) {
    const ScoriaVertexAttribute attributes[] = {
        {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, source->positions, 0},
        {SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, source->normals, 0},
    };
    ScoriaMesh mesh;
    ScoriaMeshDesc desc = scoria_mesh_desc();
    desc.vertex_count = 4;
    desc.attributes = attributes;
    desc.attribute_count = 2;
    desc.indices = source->indices;
    desc.index_count = 12;
    desc.index_type = SCORIA_INDEX_TYPE_U16;
    check(scoria_mesh_create(context, &desc, &mesh));
    return mesh;
}

static void create_materials(Host *host, const HostScene *scene) {
    const ScoriaShader shader = create_shader(host, scene);
    host->material_count = scene->material_count;
    host->materials = allocate(scene->material_count, sizeof(ScoriaMaterial));
    for (size_t at = 0; at < scene->material_count; at++) {
        check(scoria_material_create(shader, NULL, &host->materials[at]));
        check(scoria_material_set_vector(host->materials[at], host->color_id, scene->materials[at].color, 4));
        check(scoria_material_set_vector(host->materials[at], scoria_id("_Surface"), scene->materials[at].surface, 4));
    }
}

static void create_renderers(Host *host, const HostScene *scene) {
    ScoriaMesh *meshes = allocate(scene->mesh_count, sizeof *meshes);
    for (size_t at = 0; at < scene->mesh_count; at++) meshes[at] = create_mesh(host->context, &scene->meshes[at]);

    ScoriaRendererDesc *descs = allocate(scene->object_count, sizeof *descs);
    for (size_t at = 0; at < scene->object_count; at++) {
        descs[at] = scoria_renderer_desc();
        descs[at].mesh = meshes[scene->objects[at].mesh];
        descs[at].materials = &host->materials[scene->objects[at].material];
        memcpy(descs[at].transform, scene->transforms[at], sizeof descs[at].transform);
    }
    host->renderer_count = scene->object_count;
    host->renderers = allocate(scene->object_count, sizeof(ScoriaRenderer));
    host->movers = allocate(scene->object_count, sizeof(ScoriaRenderer));
    check(scoria_renderers_create(host->context, descs, scene->object_count, 0, host->renderers));
    free(descs);
    free(meshes);
}

static ScoriaTexture create_target(ScoriaContext context, uint32_t size, ScoriaFormat format) {
    ScoriaTexture target;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.width = desc.height = size;
    desc.format = format;
    desc.target = 1;
    check(scoria_texture_create(context, &desc, &target));
    return target;
}

static void *create(const HostScene *scene) {
    Host *host = allocate(1, sizeof *host);
    check(scoria_context_create(NULL, &host->context));
    check(scoria_cmd_acquire(host->context, "frame", &host->cmd));
    host->depth_tag = scoria_id("DepthOnly");
    host->gbuffer_tag = scoria_id("GBuffer");
    host->color_id = scoria_id("_Color");
    create_materials(host, scene);
    create_renderers(host, scene);

    host->target_bytes = (size_t)scene->size * scene->size * 4;
    host->gbuffer[0] = create_target(host->context, scene->size, SCORIA_FORMAT_RGBA8_SRGB);
    host->gbuffer[1] = create_target(host->context, scene->size, SCORIA_FORMAT_RGB10A2);
    host->gbuffer[2] = create_target(host->context, scene->size, SCORIA_FORMAT_RGBA8);
    host->depth = create_target(host->context, scene->size, SCORIA_FORMAT_DEPTH);
    return host;
}

static void name_movers(void *state, const uint32_t *objects, size_t count) {
    Host *host = state;
    host->mover_count = count;
    for (size_t at = 0; at < count; at++) host->movers[at] = host->renderers[objects[at]];
}

static void draw_pass(const Host *host, ScoriaCullingResults visible, ScoriaId tag, size_t colors, uint32_t clear) {
    check(scoria_cmd_reset(host->cmd));
    check(scoria_cmd_set_targets(host->cmd, host->gbuffer, colors, &host->depth));
    check(scoria_cmd_clear(host->cmd, clear, NULL, 0.0f, 0));
    check(scoria_execute(host->context, host->cmd));

    ScoriaDrawingSettings drawing = scoria_drawing_settings();
    ScoriaFilteringSettings filtering = scoria_filtering_settings();
    drawing.pass_tags = &tag;
    drawing.pass_tag_count = 1;
    filtering.layer_mask = 1;
    check(scoria_draw_renderers(host->context, visible, &drawing, &filtering));
}

static void submit(void *state, const HostFrame *frame) {
    const Host *host = state;
    check(scoria_renderers_set_transforms_3x4(host->movers, host->mover_count, 0, *frame->transforms, 0));
    check(scoria_begin_frame(host->context, 0.0));

    ScoriaCullingResults visible;
    ScoriaView view = scoria_view();
    memcpy(view.view, frame->view, sizeof view.view);
    memcpy(view.projection, frame->projection, sizeof view.projection);
    view.reversed_z = 1;
    check(scoria_cull(host->context, &view, &visible));
    draw_pass(host, visible, host->depth_tag, 0, SCORIA_CLEAR_DEPTH);
    draw_pass(host, visible, host->gbuffer_tag, 3, SCORIA_CLEAR_COLOR);
    check(scoria_submit(host->context));
}

static void wait_idle(void *state) { check(scoria_context_wait_idle(((const Host *)state)->context)); }

static void read_targets(void *state, uint8_t *out) {
    const Host *host = state;
    for (size_t at = 0; at < 3; at++) {
        ScoriaReadback readback;
        check(scoria_request_texture_readback(host->context, host->gbuffer[at], 0, 0, &readback));
        check(scoria_submit(host->context));
        check(scoria_readback_read(readback, out + at * host->target_bytes, host->target_bytes));
        check(scoria_readback_release(readback));
    }
}

static void set_each(void *state, HostSetter setter, const HostChange *changes) {
    const Host *host = state;
    const ScoriaRenderer *renderers = host->renderers;
    const size_t count = host->renderer_count;
    switch (setter) {
    case HOST_SET_TRANSFORM:
        for (size_t at = 0; at < count; at++) {
            check(scoria_renderer_set_transform(renderers[at], changes[at].transform));
        }
        break;
    case HOST_SET_ENABLED:
        for (size_t at = 0; at < count; at++) {
            check(scoria_renderers_set_enabled(&renderers[at], 1, 0, changes[at].enabled));
        }
        break;
    case HOST_SET_LAYER:
        for (size_t at = 0; at < count; at++) {
            check(scoria_renderers_set_layer(&renderers[at], 1, 0, changes[at].layer));
        }
        break;
    case HOST_SET_COLOR:
        for (size_t at = 0, next = 0; at < count; at++) {
            check(scoria_material_set_vector(host->materials[next], host->color_id, changes[at].color, 4));
            if (++next == host->material_count) next = 0;
        }
        break;
    }
}

static void destroy(void *state) {
    Host *host = state;
    check(scoria_context_destroy(host->context));
    free(host->materials);
    free(host->renderers);
    free(host->movers);
    free(host);
}

HostFunctions host_functions(void) {
    return (HostFunctions){create, name_movers, submit, wait_idle, read_targets, set_each, destroy};
}
