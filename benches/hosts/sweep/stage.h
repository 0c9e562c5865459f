// What all groups of the sweep share: a context with a small scene, its frame, and the timing of a step.
#pragma once

#include "sweep.h"

#include <scoria_deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The library shows only `sweep_run`.
#pragma GCC visibility push(hidden)

enum { TARGET_SIZE = 32, BONES = 8 };

typedef struct {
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
} Stage;

extern SweepInput input;
extern Stage stage;

void die(const char *message);

// An array with an item for each of the group's things, which lasts until the group ends. It is written to,
// so that no step pays for its page faults.
void *array_of(size_t size);

ScoriaTexture create_texture(uint32_t width, uint32_t height, ScoriaBool generate_mips);
ScoriaTexture create_target(uint32_t size, ScoriaFormat format);

// With `joints`, each vertex follows one bone.
ScoriaMesh create_mesh(uint32_t triangles, const uint16_t *joints);

ScoriaRendererDesc describe(ScoriaMesh mesh, const ScoriaMaterial *material, size_t at);
ScoriaRenderer create_renderer(ScoriaMesh mesh, const ScoriaMaterial *material, size_t at);
ScoriaRenderer *create_renderers(ScoriaMesh mesh);
ScoriaCullingResults cull(void);
void draw_pass(ScoriaCullingResults results, const char *pass, size_t colors, uint32_t clear);
ScoriaCamera camera_with(const ScoriaView *view);

// Draws a frame, and returns its time without the wait that follows it.
double time_frame(void);

void finish_step(const char *name, size_t items, double start);

// Reports a step that no frame follows, and returns when the next one starts.
double report(const char *name, size_t items, double start);

// A full-screen pass that shows the global `_Level`, and a kernel that writes to the buffer `_Counter`.
ScoriaShader create_shader(void);

ScoriaId numbered(const char *prefix, size_t number);
void draw_mesh(size_t at, const ScoriaNamedValue *value, ScoriaId pass);
void read_back(ScoriaReadback readback, void *out);
void create_scene(void);

static inline void check(ScoriaStatus status) {
    if (status != SCORIA_STATUS_OK) die(scoria_last_error());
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

// The groups. csharp/Sweep/ takes the same steps in files of the same names, and the suite fails where the two differ.
void sweep_textures(void), sweep_image(void), sweep_buffers(void);
void sweep_meshes(void), sweep_lods(void), sweep_geometry(void);
void sweep_materials(void), sweep_shaders(void);
void sweep_renderers(void), sweep_modes(void), sweep_views(void);
void sweep_objects(void), sweep_layouts(void), sweep_instances(void), sweep_animation(void);
void sweep_commands(void), sweep_targets(void);
void sweep_pipeline(void), sweep_features(void), sweep_start_up(void);
void sweep_windows(void), sweep_sharing(void);
void sweep_profiles(void), sweep_captures(void);

#pragma GCC visibility pop
