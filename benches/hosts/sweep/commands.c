// Recorded commands.
#include "stage.h"

// Each step's commands are executed and submitted by the first of its frames.
void sweep_commands(void) {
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
    ScoriaDrawDesc procedural = scoria_draw_desc();
    ScoriaMaterial material;
    ScoriaBuffer buffers[2];
    const char *name;
    for (int at = 0; at < 2; at++) {
        check(scoria_buffer_create(stage.context, NULL, NULL, 16 * input.count, &buffers[at]));
    }
    check(scoria_material_create(create_shader(), NULL, &material));
    check(scoria_material_set_buffer(material, scoria_id("_Counter"), buffers[0]));
    procedural.material = material;
    procedural.pass_tag = pass;
    check(scoria_cmd_dispatch(cmd, material, kernel, 1, 1, 1));
    check(scoria_cmd_set_global_float(cmd, level, 0));
    check(scoria_cmd_set_targets(cmd, &to.texture, 1, &stage.depth));
    check(scoria_cmd_draw_fullscreen(cmd, material, pass));
    time_frame();

    EACH("look-up-name", names[at] = numbered("_Name", at));
    EACH("spell-name", check(scoria_id_name(names[at], &name)));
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
    check(scoria_cmd_set_targets(cmd, &to.texture, 1, &stage.depth));
    EACH("draw-procedural", check(scoria_cmd_draw_procedural(cmd, SCORIA_TOPOLOGY_TRIANGLES, 3, &procedural)));
    EACH("set-global-int", check(scoria_cmd_set_global_int(cmd, names[at], at)));
    EACH("set-global-matrix", check(scoria_cmd_set_global_matrix(cmd, names[at], input.transforms[at])));
    EACH("set-global-texture", check(scoria_cmd_set_global_texture(cmd, names[at], from.texture, NULL)));
    EACH("set-global-buffer", check(scoria_cmd_set_global_buffer(cmd, names[at], buffers[1])));
    EACH("unset-global", check(scoria_cmd_unset_global(cmd, names[at])));
    EACH("dispatch", check(scoria_cmd_dispatch(cmd, material, kernel, 1, 1, 1)));
    EACH("dispatch-indirect", check(scoria_cmd_dispatch_indirect(cmd, material, kernel, buffers[1], 16 * at)));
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

static ScoriaTexture get_cleared(ScoriaId name, const ScoriaTemporaryDesc *desc) {
    ScoriaTexture target;
    check(scoria_cmd_get_temporary_with(stage.cmd, name, desc, &target));
    check(scoria_cmd_set_targets(stage.cmd, &target, 1, NULL));
    check(scoria_cmd_clear(stage.cmd, SCORIA_CLEAR_COLOR, NULL, 0, 0));
    return target;
}

// Its things are targets with mips.
void sweep_targets(void) {
    const ScoriaCommandBuffer cmd = stage.cmd;
    const ScoriaId pass = scoria_id("Level"), name = scoria_id("_Scratch");
    const ScoriaRect corner = {0, 0, 4, 4};
    ScoriaSlice *all = array_of(sizeof *all);
    ScoriaId *names = array_of(sizeof *names);
    ScoriaTexture scratch;
    ScoriaMaterial material;
    ScoriaTextureDesc desc = scoria_texture_desc();
    ScoriaTemporaryDesc scaled = scoria_temporary_desc(), smooth = scaled, kept = scaled;
    desc.width = desc.height = smooth.width = smooth.height = kept.width = kept.height = TARGET_SIZE;
    desc.target = kept.keep = 1;
    desc.mips = smooth.samples = 4;
    scaled.scale = 0.5f;
    FOR_SOME(input.count, all[at].mip = all[at].layer = 0; names[at] = numbered("_Kept", at);
             check(scoria_texture_create(stage.context, &desc, &all[at].texture)));
    check(scoria_material_create(create_shader(), NULL, &material));
    check(scoria_cmd_set_global_float(cmd, scoria_id("_Level"), 1));
    check(scoria_temporary_handle(stage.context, name, &scratch));
    time_frame();

    EACH("clear-part-of-mip", const ScoriaSlice mip = {all[at].texture, 1, 0};
         check(scoria_cmd_set_target_slices(cmd, &mip, 1, NULL, 0)); check(scoria_cmd_set_scissor(cmd, &corner));
         check(scoria_cmd_clear(cmd, SCORIA_CLEAR_COLOR, NULL, 0, 0)));
    EACH("blit-with", check(scoria_cmd_blit_with(cmd, stage.gbuffer[0], &all[at], material, pass)));
    EACH("generate-mips", check(scoria_cmd_generate_mips(cmd, all[at].texture)));
    EACH("resolve", check(scoria_cmd_resolve(cmd, get_cleared(name, &smooth), &all[at]));
         check(scoria_cmd_release_temporary(cmd, scratch)));
    EACH("scaled-temporary", check(scoria_cmd_set_camera_size(cmd, 2 * input.sizes[at], 16));
         check(scoria_cmd_release_temporary(cmd, get_cleared(name, &scaled))));
    EACH("kept-temporary", check(scoria_cmd_release_temporary(cmd, get_cleared(names[at], &kept))));
    EACH("kept-temporary-again", check(scoria_cmd_release_temporary(cmd, get_cleared(names[at], &kept))));
}
