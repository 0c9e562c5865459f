// Sorting, filtering, overrides, the visible list and the batching modes.
#include "stage.h"

#define REFUSES(causes, call) FAILS(INVALID_ARGUMENT, causes, call)

static const char *draw_with(Stage *s, const ScoriaDrawingSettings *drawing) {
    clear_strip(s);
    OK(scoria_draw_renderers(s->context, cull(s, strip_view()), drawing, NULL));
    return picture_of(s, s->color);
}

static void the_last_in_each_order_shows_where_depth_is_not_tested(Stage *s) {
    const ScoriaMaterial materials[] = {s->green, s->blue, s->red};
    const float depths[] = {0.2f, 0.8f, 0.5f};
    ScoriaRenderer renderers[3];
    for (int i = 0; i < 3; i++) {
        ScoriaRendererDesc desc = renderer_desc(s->quad, &materials[i], 0);
        desc.transform[14] = depths[i];
        desc.priority = i == 1;
        renderers[i] = new_renderer(s, desc);
    }
    const ScoriaId tag = ID(Paint);
    ScoriaRenderStateBlock block = scoria_render_state_block();
    block.override_depth = true;
    block.depth_test = SCORIA_DEPTH_TEST_ALWAYS;
    ScoriaDrawingSettings drawing = drawing_with(&tag, 1);
    drawing.state_block = &block;
    const uint32_t flags[] = {SCORIA_SORT_CREATION, SCORIA_SORT_BACK_TO_FRONT, SCORIA_SORT_FRONT_TO_BACK,
                              SCORIA_SORT_OPAQUE,   SCORIA_SORT_PRIORITY,      SCORIA_SORT_TRANSPARENT};
    for (size_t i = 0; i < COUNT(flags); i++) {
        drawing.sorting = flags[i];
        CHECK(draw_with(s, &drawing)[0] == "RGBBBB"[i]);
    }
    OK(scoria_renderers_set_priority(&renderers[2], 1, 0, 2));
    SAME_TEXT(draw_with(s, &drawing), "R.......");
    CHECK(SCORIA_SORT_OPAQUE == (SCORIA_SORT_QUEUE | SCORIA_SORT_STATE));
    CHECK(SCORIA_SORT_TRANSPARENT == (SCORIA_SORT_QUEUE | SCORIA_SORT_PRIORITY | SCORIA_SORT_BACK_TO_FRONT));

    drawing.sorting = SCORIA_SORT_FRONT_TO_BACK | SCORIA_SORT_BACK_TO_FRONT;
    REFUSES("both front to back", scoria_draw_renderers(s->context, cull(s, strip_view()), &drawing, NULL));
    drawing.sorting = 64;
    REFUSES("unknown bits", scoria_draw_renderers(s->context, cull(s, strip_view()), &drawing, NULL));
}

static void rendering_layers_and_shadow_casting_filter_draws_and_the_visible_list(Stage *s) {
    ScoriaRendererDesc desc = renderer_desc(s->quad, &s->blue, 2);
    desc.rendering_layers = 6;
    desc.shadows = SCORIA_SHADOW_CASTING_OFF;
    ScoriaRenderer renderers[3];
    renderers[0] = put(s, s->red, 0);
    renderers[1] = put(s, s->green, 1);
    renderers[2] = new_renderer(s, desc);
    OK(scoria_renderers_set_rendering_layers(&renderers[0], 1, 0, 3));
    OK(scoria_renderers_set_shadow_casting(&renderers[1], 1, 0, SCORIA_SHADOW_CASTING_ONLY));
    REFUSES("shadows", scoria_renderers_set_shadow_casting(renderers, 1, 0, 3));
    ScoriaFilteringSettings filter = scoria_filtering_settings();
    filter.shadow_casters = true;
    SAME_TEXT(draw_view(s, strip_view(), &filter), "RG......");
    filter.rendering_layer_mask = 2;
    SAME_TEXT(draw_view(s, strip_view(), &filter), "R.......");

    ScoriaReadback readback;
    ScoriaRenderer visible[3] = {{0}};
    size_t count = 0;
    OK(scoria_request_visible_renderers(s->context, cull(s, strip_view()), NULL, &readback));
    DRAWS(s, "R.B.....");
    OK(scoria_readback_read_visible_renderers(readback, NULL, 0, &count));
    CHECK(count == 2);
    OK(scoria_readback_read_visible_renderers(readback, visible, 1, &count));
    CHECK(count == 2 && visible[0].id == renderers[0].id && visible[1].id == 0);
    OK(scoria_readback_read_visible_renderers(readback, visible, 3, &count));
    CHECK(visible[1].id == renderers[2].id && visible[2].id == 0);
    REFUSES("null", scoria_readback_read_visible_renderers(readback, NULL, 1, &count));
    OK(scoria_readback_release(readback));
}

static void a_material_and_each_switch_of_a_state_block_override(Stage *s) {
    put(s, s->red, 0);
    put(s, s->green, 0);
    const ScoriaId tag = ID(Paint);
    ScoriaRenderStateBlock block = scoria_render_state_block();
    block.color_blend.dst = SCORIA_BLEND_FACTOR_ONE;
    block.cull = SCORIA_CULL_MODE_FRONT;
    block.stencil.front.test = SCORIA_STENCIL_TEST_EQUAL;
    ScoriaDrawingSettings drawing = drawing_with(&tag, 1);
    drawing.state_block = &block;
    SAME_TEXT(draw_with(s, &drawing), "G.......");
    block.override_blend = true;
    SAME_TEXT(draw_with(s, &drawing), "Y.......");
    drawing.override_material = s->blue;
    REFUSES("not an id", scoria_draw_renderers(s->context, cull(s, strip_view()), &drawing, NULL));
    drawing.override_pass_tag = tag;
    SAME_TEXT(draw_with(s, &drawing), "B.......");
    block.override_cull = true;
    SAME_TEXT(draw_with(s, &drawing), "........");
    block.override_stencil = true;
    clear_strip(s);
    OK(scoria_draw_renderers(s->context, cull(s, strip_view()), &drawing, NULL));
    FAILS(INVALID_COMMAND, "stencil", scoria_submit(s->context));
}

static void each_batching_mode_draws_the_same_picture_in_its_own_number_of_calls(Stage *s) {
    ScoriaRendererDesc desc = renderer_desc(s->quad, &s->red, 0);
    desc.is_static = true;
    new_renderer(s, desc);
    const ScoriaRenderer second = put(s, s->red, 1);
    OK(scoria_renderers_set_static(&second, 1, 0, true));
    put(s, s->green, 2);
    const ScoriaBatchingMode modes[] = {SCORIA_BATCHING_MODE_INDIRECT, SCORIA_BATCHING_MODE_NONE,
                                        SCORIA_BATCHING_MODE_PERSISTENT};
    for (size_t i = 0; i < COUNT(modes); i++) {
        OK(scoria_context_set_batching_mode(s->context, modes[i]));
        DRAWS(s, "RRG.....");
        CHECK(statistics(s).draw_calls == (i == 0 ? 1 : 3));
    }
    OK(scoria_context_set_static_batching(s->context, 100));
    DRAWS(s, "RRG.....");
    CHECK(statistics(s).draw_calls == 2 && statistics(s).static_chunks == 1 && statistics(s).static_bytes > 0);
    OK(scoria_context_set_static_batching(s->context, 0));
    DRAWS(s, "RRG.....");
    CHECK(statistics(s).static_chunks == 0);
    REFUSES("mode", scoria_context_set_batching_mode(s->context, 3));
    REFUSES("chunk size", scoria_context_set_static_batching(s->context, -1));
}

int main(void) {
    RUN(the_last_in_each_order_shows_where_depth_is_not_tested);
    RUN(rendering_layers_and_shadow_casting_filter_draws_and_the_visible_list);
    RUN(a_material_and_each_switch_of_a_state_block_override);
    RUN(each_batching_mode_draws_the_same_picture_in_its_own_number_of_calls);
    return summary();
}
