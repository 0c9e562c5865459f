// Materials and shaders.
#include "stage.h"

void sweep_materials(void) {
    ScoriaMaterial *materials = array_of(sizeof *materials);
    ScoriaRenderer *renderers = array_of(sizeof *renderers);
    ScoriaTexture *maps = array_of(sizeof *maps);
    const ScoriaId color = scoria_id("_BaseColor"), roughness = scoria_id("_Roughness"), map = scoria_id("_BaseMap");
    const ScoriaId keyword = scoria_id("_ALPHATEST_ON"), model = scoria_id("_ShadingModel");
    const ScoriaId matrix = scoria_id("_Matrix");
    ScoriaValue value;
    for (size_t at = 0; at < input.count / 4; at++) maps[at] = create_texture(4, 4, 0);
    EACH("create", check(scoria_material_create(stage.shader, NULL, &materials[at])));
    EACH("use", renderers[at] = create_renderer(stage.mesh, &materials[at], at));
    EACH("set-float", check(scoria_material_set_float(materials[at], roughness, input.noise[at])));
    EACH("set-int", check(scoria_material_set_int(materials[at], model, at % 4)));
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
    EACH("unset-cull-mode", check(scoria_material_unset_cull_mode(materials[at])));
    EACH("set-queue", check(scoria_material_set_queue(materials[at], 2000 + input.sizes[at] % 4)));
    EACH("release", check(scoria_renderer_destroy(renderers[at])); check(scoria_material_release(materials[at])));
    const ScoriaShader with_matrix = create_shader();
    FOR_SOME(input.count, check(scoria_material_create(with_matrix, NULL, &materials[at])));
    time_frame();
    EACH("set-matrix", check(scoria_material_set_matrix(materials[at], matrix, input.transforms[at])));
}

void sweep_shaders(void) {
    ScoriaShader *shaders = array_of(sizeof *shaders);
    ScoriaMaterial *materials = array_of(sizeof *materials);
    const SweepFile bundle = input.bundle;
    uint32_t compiled;
    EACH("create", shaders[at] = create_shader());
    EACH("release", check(scoria_shader_release(shaders[at])));
    EACH("load", check(scoria_shader_load(stage.context, bundle.bytes, bundle.size, &shaders[at])));
    FOR_SOME(input.count, check(scoria_material_create(shaders[at], NULL, &materials[at])));
    EACH("reload", check(scoria_shader_reload(shaders[at], bundle.bytes, bundle.size)));
    EACH("compile", create_renderer(stage.mesh, &materials[at], at));
    STEP("warm-up", input.count, draw_pass(cull(), "GBuffer", 4, SCORIA_CLEAR_COLOR);
         check(scoria_warm_up(stage.context, (ScoriaCommandBuffer){0}, &compiled)));
}
