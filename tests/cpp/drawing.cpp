// Sorting, filters, overrides, the visible list and the batching modes.
#include "stage.h"

TEST(the_last_in_each_order_shows_where_depth_is_not_tested) {
    const scoria::Renderer renderers[] = {s.context.create_renderer({s.quad, s.red, in_cell(0, 0.2f)}),
                                          s.context.create_renderer({s.quad, s.green, in_cell(0, 0.8f)}),
                                          s.context.create_renderer({s.quad, s.blue, in_cell(0, 0.5f)})};
    scoria::RenderStateBlock block;
    block.set_depth(SCORIA_DEPTH_TEST_ALWAYS, false);
    scoria::DrawingSettings drawing = {"Paint"};
    drawing.state_block = &block;
    drawing.sorting = SCORIA_SORT_FRONT_TO_BACK;
    SAME_TEXT(s.draw(drawing), "G.......");
    drawing.sorting = SCORIA_SORT_TRANSPARENT;
    SAME_TEXT(s.draw(drawing), "R.......");
    scoria::set_priority({&renderers[1], 2}, 1);
    SAME_TEXT(s.draw(drawing), "B.......");
    renderers[1].set_priority(2);
    SAME_TEXT(s.draw(drawing), "G.......");
}

TEST(a_material_the_blend_and_the_raster_state_are_overridden) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.green, 0), s.put(s.red, 1)};
    const ScoriaBlend add = {SCORIA_BLEND_FACTOR_ONE, SCORIA_BLEND_FACTOR_ONE, SCORIA_BLEND_OP_ADD};
    scoria::RenderStateBlock block;
    scoria::DrawingSettings drawing = {"Paint"};
    drawing.state_block = &block;
    block.set_blend(add, block.alpha_blend);
    SAME_TEXT(s.draw(drawing), "YR......");
    drawing.set_override_material(s.blue, "Paint");
    SAME_TEXT(s.draw(drawing), "BB......");
    block.set_cull(SCORIA_CULL_MODE_FRONT);
    SAME_TEXT(s.draw(drawing), "........");
}

TEST(a_stencil_override_masks_a_later_draw) {
    const scoria::Renderer mask = s.put(s.red, 2);
    const scoria::Renderer cover = s.context.create_renderer({s.new_quad(4), s.green, in_cell(0)});
    cover.set_layer(1);
    const auto visible = s.context.cull(strip_view());
    s.cmd.set_targets(s.color, s.cmd.get_temporary("_Stencil", CELLS, 1, SCORIA_FORMAT_DEPTH_STENCIL));
    s.flush();

    constexpr ScoriaStencilOp KEEP = SCORIA_STENCIL_OP_KEEP;
    scoria::RenderStateBlock block;
    scoria::DrawingSettings drawing = {"Paint"};
    drawing.state_block = &block;
    block.set_stencil({SCORIA_STENCIL_TEST_ALWAYS, SCORIA_STENCIL_OP_REPLACE, KEEP, KEEP}, 7);
    s.context.draw_renderers(visible, drawing, scoria::FilteringSettings::opaque(1));
    block.set_stencil({SCORIA_STENCIL_TEST_NOT_EQUAL, KEEP, KEEP, KEEP}, 7);
    s.context.draw_renderers(visible, drawing, scoria::FilteringSettings::opaque(2));
    SAME_TEXT(s.picture_of(s.color), "GGRG....");
}

TEST(rendering_layers_and_shadow_casting_filter_a_draw) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.green, 1), s.put(s.blue, 2)};
    scoria::set_shadow_casting({renderers, 2}, SCORIA_SHADOW_CASTING_ONLY);
    renderers[0].set_shadow_casting(SCORIA_SHADOW_CASTING_OFF);
    scoria::set_rendering_layers(renderers, 2);
    renderers[1].set_rendering_layers(4);
    scoria::FilteringSettings filter;
    SAME_TEXT(s.draw({"Paint"}, filter), "R.B.....");
    filter.shadow_casters = true;
    SAME_TEXT(s.draw({"Paint"}, filter), ".GB.....");
    filter.rendering_layer_mask = 2;
    SAME_TEXT(s.draw({"Paint"}, filter), "..B.....");
}

TEST(the_visible_renderers_are_counted_and_listed) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.green, 50), s.put(s.blue, 2)};
    renderers[2].set_layer(1);
    const auto visible = s.context.cull(strip_view());
    const scoria::Readback all = s.context.request_visible_renderers(visible);
    const scoria::Readback some = s.context.request_visible_renderers(visible, scoria::FilteringSettings::opaque(2));
    s.context.submit();

    std::vector<scoria::RendererRef> list(all.visible_count());
    CHECK(all.read_visible_renderers(list) == 2);
    CHECK(list == std::vector<scoria::RendererRef>{renderers[0], renderers[2]});
    ScoriaRenderer handles[2] = {};
    CHECK(some.read_visible_renderers(handles) == 1 && handles[0].id == renderers[2].id && handles[1].id == 0);
}

TEST(occlusion_culling_drops_what_a_wall_hides) {
    const scoria::Renderer renderers[] = {s.context.create_renderer({s.new_quad(CELLS), s.red, in_cell(0, 0.2f)}),
                                          s.context.create_renderer({s.quad, s.green, in_cell(3, 0.8f)})};
    const scoria::OcclusionHistory history = s.context.create_occlusion_history();
    const scoria::FilteringSettings all;
    for (size_t in_sight : {2, 1}) {
        const auto visible = s.context.cull(strip_view(), history);
        s.cmd.set_targets(s.color, s.cmd.get_temporary("_Depth", CELLS, 1, SCORIA_FORMAT_DEPTH));
        s.flush();
        s.context.draw_renderers(visible, {"Paint"}, all.of(SCORIA_SUBSET_EARLY));
        s.context.resolve_occlusion(visible);
        s.context.draw_renderers(visible, {"Paint"}, all.of(SCORIA_SUBSET_LATE));
        const scoria::Readback list = s.context.request_visible_renderers(visible, all.of(SCORIA_SUBSET_UNOCCLUDED));
        SAME_TEXT(s.picture_of(s.color), "RRRRRRRR");
        CHECK(list.visible_count() == in_sight);
    }
}

TEST(batching_changes_the_number_of_draw_calls_and_not_the_picture) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.red, 1), s.put(s.red, 2), s.put(s.green, 3)};
    const auto draw_calls = [&] {
        SAME_TEXT(s.draw(), "RRRG....");
        return s.context.statistics().draw_calls;
    };
    CHECK(draw_calls() == 1);
    s.context.set_batching_mode(SCORIA_BATCHING_MODE_PERSISTENT);
    scoria::set_static({renderers, 3}, true);
    CHECK(draw_calls() == 4);
    s.context.set_static_batching(100);
    CHECK(draw_calls() == 2);
    renderers[0].set_static(false);
    CHECK(draw_calls() == 3);
}
