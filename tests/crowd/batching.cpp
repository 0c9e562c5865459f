// What the whole crowd costs, and the include that its shader reads its colours with.
#include "check.h"
#include "crowd.h"
#include "figures/figures.h"
#include "shaders.h"

TEST(the_committed_include_is_current) {
    const char *committed = "samples/cpp/crowd/shaders/layouts.inc";
    if (scoria::is_include_current(character_layout(), committed)) return;
    const std::string fresh = out / "layouts.inc";
    scoria::write_include(character_layout(), fresh.c_str());
    require(false, "copy " + fresh + " to " + committed);
}

TEST(each_pass_is_one_draw_call_while_colours_change_and_clips_fade) {
    const scoria::CommandBuffer cmd = context.acquire_command_buffer("test");
    Crowd crowd(context, create_character_shader(context), build_figures());
    const scoria::View whole(look_at({0, 60, 1}, {}), orthographic(100, 100, 100));
    scoria::Sampler comparing;
    comparing.compare = true;

    const auto draw = [&](float time, const std::string &pass) {
        context.begin_frame(time);
        crowd.update(time);
        cmd.reset();
        const scoria::TextureRef shadows = cmd.get_temporary("_NoShadows", 1, 1, SCORIA_FORMAT_DEPTH);
        cmd.set_targets({}, shadows);
        cmd.clear(SCORIA_CLEAR_DEPTH);
        cmd.set_global_texture("_ShadowMap", shadows, comparing);
        const scoria::TextureRef depth = cmd.get_temporary("_Depth", 16, 16, SCORIA_FORMAT_DEPTH);
        if (pass == "ShadowCaster") cmd.set_targets({}, depth);
        else cmd.set_targets(cmd.get_temporary("_Color", 16, 16, SCORIA_FORMAT_RGBA8), depth);
        context.execute(cmd);
        const scoria::CullingResults visible = context.cull(whole);
        context.draw_renderers(visible, {pass});
        const scoria::Readback seen = context.request_visible_renderers(visible);
        context.submit();
        const ScoriaStatistics counts = context.statistics();
        require(seen.visible_count() == 2000, std::to_string(seen.visible_count()) + " characters are in view");
        require(counts.draw_calls == 1, pass + " took " + std::to_string(counts.draw_calls) + " draw calls");
        return counts.upload_bytes;
    };

    // A frame sends nearly every colour's three channels, and at most each record. A fade sends a pose too.
    draw(0, "ShadowCaster");
    const uint64_t colours = draw(0.01f, "Forward"), with_fades = draw(5, "Outline");
    require(colours >= 2000 * 11 && colours <= 2000 * 32, "the colours took " + std::to_string(colours) + " bytes");
    require(with_fades > colours + 1000 * 32, "the fades took " + std::to_string(with_fades - colours) + " bytes");
}
