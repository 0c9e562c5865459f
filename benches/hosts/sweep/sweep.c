// The `api` suite's host in C.
#include "stage.h"

static const struct {
    const char *name;
    void (*run)(void);
} groups[] = {
    {"textures", sweep_textures},
    {"image", sweep_image},
    {"buffers", sweep_buffers},
    {"meshes", sweep_meshes},
    {"lods", sweep_lods},
    {"geometry", sweep_geometry},
    {"materials", sweep_materials},
    {"shaders", sweep_shaders},
    {"renderers", sweep_renderers},
    {"modes", sweep_modes},
    {"views", sweep_views},
    {"objects", sweep_objects},
    {"layouts", sweep_layouts},
    {"instances", sweep_instances},
    {"animation", sweep_animation},
    {"commands", sweep_commands},
    {"targets", sweep_targets},
    {"pipeline", sweep_pipeline},
    {"features", sweep_features},
    {"windows", sweep_windows},
    {"sharing", sweep_sharing},
    {"profiles", sweep_profiles},
    {"captures", sweep_captures},
};

void sweep_run(const SweepInput *given) {
    input = *given;
    memset(&stage, 0, sizeof stage);
    if (strcmp(input.group, "start-up") == 0) sweep_start_up();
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
