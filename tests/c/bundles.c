// Loading shaders from bundles, and reloading them. It runs in the checkout's top folder.
#include "stage.h"

static unsigned char bundle[1 << 16];
static size_t bundle_size;

// The bundle's Paint pass is yellow, and slides one cell to the right, until its material says otherwise.
static void a_bundle_draws_with_its_defaults(Stage *s) {
    ScoriaShader shader;
    OK(scoria_shader_load(s->context, bundle, bundle_size, &shader));
    put(s, new_material(shader, "plain"), 0);
    put(s, new_paint(shader, "cyan", 0, 1, 1), 3);
    OK(scoria_shader_release(shader));
    DRAWS(s, ".Y..C...");
}

static void a_reload_keeps_values_and_keywords(Stage *s) {
    put(s, s->red, 0);
    put(s, s->green, 2);
    put(s, new_material(s->paint, "plain"), 4);
    OK(scoria_material_set_keyword(s->green, ID(_INVERT), true));
    DRAWS(s, "R.M.W...");
    OK(scoria_shader_reload(s->paint, bundle, bundle_size));
    DRAWS(s, ".R.M.Y..");
}

static void bad_bundles_are_refused_and_change_nothing(Stage *s) {
    ScoriaShader shader;
    put(s, s->red, 0);
    FAILS(INVALID_SHADER, "truncated", scoria_shader_load(s->context, bundle, bundle_size - 1, &shader));
    CHECK(shader.id == 0);
    FAILS(INVALID_SHADER, "truncated", scoria_shader_load(s->context, NULL, 0, &shader));
    FAILS(INVALID_SHADER, "not a shader bundle", scoria_shader_load(s->context, paint_vert, 64, &shader));
    FAILS(INVALID_HANDLE, "null", scoria_shader_reload(shader, bundle, bundle_size));
    bundle[100] ^= 1;
    FAILS(INVALID_SHADER, "\"paint\"|damaged", scoria_shader_reload(s->paint, bundle, bundle_size));
    bundle[100] ^= 1;
    DRAWS(s, "R.......");
}

int main(void) {
    FILE *file = fopen("tests/shaders/version_1/paint.bundle", "rb");
    if (!CHECK(file != NULL)) return EXIT_FAILURE;
    bundle_size = fread(bundle, 1, sizeof bundle, file);
    fclose(file);
    RUN(a_bundle_draws_with_its_defaults);
    RUN(a_reload_keeps_values_and_keywords);
    RUN(bad_bundles_are_refused_and_change_nothing);
    return summary();
}
