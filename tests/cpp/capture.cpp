// Statistics by scope, captures, and their explanations.
#include <unistd.h>

#include <filesystem>

#include "stage.h"

// Draws the layers of the mask, in a scope.
static void draw_in_scope(const Stage &s, const char *name, uint32_t layer_mask) {
    scoria::FilteringSettings filtering;
    filtering.layer_mask = layer_mask;
    s.cmd.begin_scope(name);
    s.clear();
    s.flush();
    s.context.draw_renderers(s.context.cull(strip_view()), {"Paint"}, filtering);
    s.cmd.end_scope();
    s.flush();
}

TEST(a_profile_has_a_row_for_the_submit_and_one_for_each_scope) {
    const scoria::Renderer seen = s.put(s.red, 0), beyond = s.put(s.red, 20);
    FAILS(INVALID_ARGUMENT, "profiling", s.context.profile());
    s.context.set_profiling(true);
    CHECK(s.context.profile().empty());

    draw_in_scope(s, "Everything", ~0u);
    draw_in_scope(s, "Nothing", 0);
    s.context.submit();
    s.context.wait_idle();
    const std::vector<ScoriaScopeStatistics> rows = s.context.profile(s.context.statistics().submit);
    std::string table;
    for (const ScoriaScopeStatistics &row : rows) {
        table += scoria::Id(row.name).name() + (":" + std::to_string(row.drawn) + "/" + std::to_string(row.objects));
        table += " ";
    }
    SAME_TEXT(table, ":1/2 Everything:1/2 Nothing:0/0 ");

    ScoriaScopeStatistics whole;
    CHECK(s.context.profile(&whole, 1) == 3 && whole.triangles == 2 && whole.frustum_culled == 1);
    FAILS(INVALID_ARGUMENT, "is not an id", scoria::Id(ScoriaId{1u << 30}).name());
}

TEST(a_capture_explains_renderers_and_batches) {
    s.green.set_keyword("_INVERT", true);
    const scoria::Renderer red = s.put(s.red, 0), green = s.put(s.green, 1), beyond = s.put(s.red, 20);
    s.context.begin_capture(false);
    draw_in_scope(s, "Everything", ~0u);
    draw_in_scope(s, "Nothing", 0);
    s.context.submit();
    const scoria::Capture capture = s.context.end_capture();

    CHECK(capture.explain_renderer(beyond).verdict == SCORIA_VERDICT_OUTSIDE_FRUSTUM);
    CHECK(capture.explain_renderer(red, {"Nothing"}).verdict == SCORIA_VERDICT_LAYER_MASK);
    CHECK(capture.explain_renderer(red, {{}, 1}).verdict == SCORIA_VERDICT_LAYER_MASK);
    CHECK(capture.explain_renderer(red).batch + capture.explain_renderer(green, {"Everything"}).batch == 1);
    const ScoriaBatchExplanation second = capture.explain_batch(1);
    CHECK(second.cause == SCORIA_BATCH_BREAK_KEYWORD);
    SAME_TEXT(second.subject, "_INVERT");
    FAILS(INVALID_ARGUMENT, "submesh", capture.explain_renderer(red, {}, 1));
}

TEST(a_capture_leaves_the_picture_alone_and_saves_its_files) {
    const scoria::Renderer red = s.put(s.red, 2);
    s.context.begin_capture();
    SAME_TEXT(s.draw(), "..R.....");
    const auto folder = std::filesystem::temp_directory_path() / ("capture-" + std::to_string(getpid()));
    s.context.end_capture().save(folder.c_str());
    for (const char *file : {"frame.json", "frame.html", "images/00000.png"}) CHECK(file_size(folder / file) > 0);
    remove_all(folder);
}
