// LOD groups. The strip is one unit high, so a quad's screen size is the LOD bias.
#include "stage.h"

TEST(a_lod_group_shows_the_level_that_its_camera_chose) {
    const ScoriaLodLevel levels[] = {{s.quad, 0.5f, 0}, {s.quad, 0.25f, 1}};
    const scoria::Mesh group = s.context.create_lod_group(levels);
    const scoria::MaterialRef materials[] = {s.red, s.green};
    const scoria::Renderer renderer = s.context.create_renderer({group, materials, in_cell(1)});

    const auto picture = [&](float lod_bias, bool is_shadow) {
        scoria::View view = strip_view();
        view.lod_bias = lod_bias;
        s.clear();
        s.flush();
        const scoria::CullingResults camera = s.context.cull(view);
        s.context.draw_renderers(is_shadow ? s.context.cull_shadows(strip_view(), camera) : camera, {"Paint"});
        return s.picture_of(s.color);
    };
    for (const bool is_shadow : {false, true}) {
        SAME_TEXT(picture(1, is_shadow), ".R......");
        SAME_TEXT(picture(0.3f, is_shadow), ".G......");
        SAME_TEXT(picture(0.2f, is_shadow), "........");
    }

    const ScoriaLodLevel rising[] = {levels[0], {s.quad, 0.75f, 0}};
    FAILS(INVALID_ARGUMENT, "screen size", (void)s.context.create_lod_group(rising));
}
