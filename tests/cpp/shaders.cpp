// Shader bundles, warm-up and the pipeline cache.
#include <filesystem>
#include <fstream>

#include "stage.h"

namespace {

// Its Paint pass is yellow, and slides one cell to the right, until its material says otherwise.
std::vector<char> paint_bundle() {
    const auto tests = std::filesystem::path(__FILE__).parent_path().parent_path();
    std::ifstream file(tests / "shaders/version_1/paint.bundle", std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace

TEST(a_bundle_is_loaded_and_reloaded) {
    const std::vector<char> bundle = paint_bundle();
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.context.load_shader(bundle).create_material(""), 4)};
    FAILS(INVALID_SHADER, "truncated", s.paint.reload({bundle.data(), bundle.size() - 1}));
    SAME_TEXT(s.draw(), "R....Y..");
    s.paint.reload(bundle);
    SAME_TEXT(s.draw(), ".R...Y..");
}

TEST(after_a_warm_up_a_frame_compiles_nothing) {
    const scoria::Renderer renderer = s.put(s.red, 0);
    const scoria::Material screen = s.new_screen(BUFFER_FRAG);
    screen.set_buffer("_Palette", s.context.create_buffer("green", std::array{GREEN}));

    s.clear();
    s.flush();
    s.context.draw_renderers(s.context.cull(strip_view()), {"Paint"});
    CHECK(s.context.warm_up() == 2); // With _INVERT and without.
    s.cmd.set_targets(s.color);
    s.cmd.draw_fullscreen(screen, "Screen");
    CHECK(s.context.warm_up(s.cmd) == 1);
    s.cmd.reset();

    SAME_TEXT(s.draw(), "R.......");
    CHECK(s.context.statistics().compiled_pipelines == 0);
    SAME_TEXT(s.draw_screen(screen), "GGGGGGGG");
    CHECK(s.context.statistics().compiled_pipelines == 0);
}

TEST(the_pipeline_cache_is_saved_and_loaded) {
    std::string folder = std::filesystem::temp_directory_path() / "scoria-XXXXXX";
    CHECK(mkdtemp(folder.data()));
    const std::string path = folder + "/pipelines.bin";
    CHECK(!s.context.load_pipeline_cache(path.c_str()));
    s.context.save_pipeline_cache(path.c_str());
    CHECK(s.context.load_pipeline_cache(path.c_str()));
    CHECK(std::filesystem::remove_all(folder) == 2);
    FAILS(IO, "pipelines.bin", s.context.save_pipeline_cache(path.c_str()));
}
