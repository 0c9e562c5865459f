// Profiles and captures.
#include "stage.h"

// Its things are scopes, each with a draw.
void sweep_profiles(void) {
    const size_t count = input.count;
    const ScoriaId gbuffer = scoria_id("GBuffer");
    ScoriaId *names = array_of(sizeof *names);
    ScoriaScopeStatistics *rows = array_of(2 * sizeof *rows);
    ScoriaStatistics last;
    size_t found;
    FOR_SOME(count, names[at] = numbered("scope ", at));
    create_renderers(stage.mesh);
    draw_mesh(0, NULL, gbuffer);
    time_frame();
    ONE("start", check(scoria_context_set_profiling(stage.context, 1)));
    EACH("scope-and-draw", check(scoria_cmd_begin_scope(stage.cmd, names[at])); draw_mesh(at, NULL, gbuffer);
         check(scoria_cmd_end_scope(stage.cmd)));
    check(scoria_context_statistics(stage.context, &last, sizeof last));
    STEP("read", count,
         check(scoria_context_profile(stage.context, last.submit - 1, rows, 2 * count, sizeof *rows, &found)));
    if (found <= count) die("the profile lacks the scopes");
    STEP("stop", count, check(scoria_context_set_profiling(stage.context, 0)));
}

// Its things are renderers, and a hundredth as many single draws.
void sweep_captures(void) {
    const size_t count = input.count, draws = count / 100;
    const ScoriaId gbuffer = scoria_id("GBuffer");
    const ScoriaRenderer *all = create_renderers(stage.mesh);
    ScoriaCapture capture;
    ScoriaRendererExplanation renderer;
    ScoriaBatchExplanation batch;
    draw_mesh(0, NULL, gbuffer);
    time_frame();
    STEP("begin", count, check(scoria_capture_begin(stage.context, 1)));
    SOME("draw", draws, draw_mesh(at, NULL, gbuffer));
    STEP("end", count, check(scoria_capture_end(stage.context, &capture)));
    EACH("explain-renderer",
         check(scoria_capture_explain_renderer(capture, 0, 0, all[at], 0, &renderer, sizeof renderer)));
    SOME("explain-batch", draws, check(scoria_capture_explain_batch(capture, at % draws, &batch, sizeof batch)));
    STEP("save", count, check(scoria_capture_save(capture, input.path)));
    STEP("release", count, check(scoria_capture_release(capture)));
    STEP("begin-without-images", count, check(scoria_capture_begin(stage.context, 0)));
    SOME("draw-without-images", 10 * draws, draw_mesh(at, NULL, gbuffer));
}
