// Contexts, command buffers, targets, readbacks and statistics.
#include <sched.h>

#include "probe.h"

static void a_context_is_found_by_its_devices_name(Stage *s) {
    const char *name, *again;
    ScoriaContextDesc desc = context_desc();
    ScoriaContext second;
    OK(scoria_context_device_name(s->context, &name));
    CHECK(strlen(name) > 1);
    desc.device_name = name + 1;
    if (!OK(scoria_context_create(&desc, &second))) return;
    OK(scoria_context_device_name(second, &again));
    SAME_TEXT(again, name);
    OK(scoria_context_destroy(second));
}

static void a_texture_may_be_as_wide_as_the_limit_says(Stage *s) {
    ScoriaLimits limits;
    OK(scoria_context_limits(s->context, &limits, sizeof limits));
    ScoriaTextureDesc desc = texture_desc("wide", SCORIA_FORMAT_R8, limits.texture_size, 1);
    ScoriaTexture texture = new_texture(s, desc);
    desc.width++;
    FAILS(LIMIT_EXCEEDED, "wide|limit", scoria_texture_create(s->context, &desc, &texture));
}

static void a_command_buffer_is_copied_and_can_run_again(Stage *s) {
    ScoriaCommandBuffer clear;
    float color[] = {0, 0, 1, 1};
    OK(scoria_cmd_acquire(s->context, NULL, &clear));
    OK(scoria_cmd_set_targets(clear, &s->color, 1, NULL));
    OK(scoria_cmd_clear(clear, SCORIA_CLEAR_COLOR, color, 0, 0));
    color[0] = 1;
    for (int frame = 0; frame < 3; frame++) {
        DRAWS(s, "........");
        OK(scoria_execute(s->context, clear));
        if (frame == 2) OK(scoria_cmd_release(clear));
        SAME_TEXT(picture_of(s, s->color), "BBBBBBBB");
    }
}

static void a_reset_or_pooled_command_buffer_is_empty(Stage *s) {
    ScoriaCommandBuffer first, second;
    OK(scoria_cmd_acquire(s->context, "first", &first));
    OK(scoria_cmd_clear(first, SCORIA_CLEAR_COLOR, FLOATS(1, 0, 0, 1), 0, 0));
    OK(scoria_cmd_release(first));
    OK(scoria_cmd_acquire(s->context, "second", &second));
    CHECK(second.id != first.id);
    clear_strip(s);
    OK(scoria_execute(s->context, second));
    OK(scoria_cmd_clear(second, SCORIA_CLEAR_COLOR, FLOATS(0, 1, 0, 1), 0, 0));
    OK(scoria_cmd_reset(second));
    OK(scoria_execute(s->context, second));
    SAME_TEXT(picture_of(s, s->color), "........");
}

static void a_temporary_is_a_global_texture_and_starts_from_zero(Stage *s) {
    ScoriaTexture first, second;
    OK(scoria_cmd_get_temporary(s->cmd, ID(_Map), 4, 1, SCORIA_FORMAT_RGBA8, &first));
    OK(scoria_cmd_blit(s->cmd, new_image(s, 4, 1, (const uint32_t[]){RED, 0, GREEN, BLUE}), first, false));
    SAME_TEXT(show(s, new_probe(s, NULL), ID(Texture)), "R.GBBBBB");

    put(s, s->red, 0);
    OK(scoria_cmd_get_temporary(s->cmd, ID(_Map), CELLS, 1, SCORIA_FORMAT_RGBA8, &first));
    OK(scoria_cmd_blit(s->cmd, s->color, first, false));
    OK(scoria_cmd_release_temporary(s->cmd, first));
    OK(scoria_cmd_get_temporary(s->cmd, ID(_Map), CELLS, 1, SCORIA_FORMAT_RGBA8, &second));
    CHECK(first.id == second.id);
    OK(scoria_cmd_set_targets(s->cmd, &second, 1, &s->depth));
    flush(s);
    OK(draw_paint(s, cull(s, strip_view()), NULL));
    SAME_TEXT(picture_of(s, second), "R.......");
}

static void a_blit_flips_only_when_asked(Stage *s) {
    const ScoriaTexture image = new_image(s, 4, 2, (const uint32_t[]){RED, GREEN, 0, 0, 0, 0, BLUE, WHITE});
    ScoriaTexture copy;
    for (ScoriaBool flip = 0; flip < 2; flip++) {
        OK(scoria_cmd_get_temporary(s->cmd, ID(_Copy), 4, 2, SCORIA_FORMAT_RGBA8, &copy));
        OK(scoria_cmd_blit(s->cmd, image, copy, flip));
        SAME_TEXT(picture_of(s, copy), flip ? "..BWRG.." : "RG....BW");
    }
}

static void drawing_settings_list_tags_and_override_depth(Stage *s) {
    const ScoriaId tags[] = {ID(Missing), ID(Paint)};
    ScoriaDrawingSettings drawing = drawing_with(tags, 2);
    ScoriaRenderStateBlock block = scoria_render_state_block();
    block.depth_test = SCORIA_DEPTH_TEST_FARTHER;
    drawing.state_block = &block;
    put(s, s->red, 1);
    for (block.override_depth = 0; block.override_depth < 2; block.override_depth++) {
        clear_strip(s);
        OK(scoria_cmd_clear(s->cmd, SCORIA_CLEAR_DEPTH, NULL, 0.75f, 0));
        flush(s);
        OK(scoria_draw_renderers(s->context, cull(s, strip_view()), &drawing, NULL));
        SAME_TEXT(picture_of(s, s->color), block.override_depth ? ".R......" : "........");
    }
    float depths[CELLS];
    collect(s, request(s, s->depth, 0, 0), depths, sizeof depths);
    CHECK(depths[0] == 0.75f && depths[1] == 0.5f);
}

static void a_polled_readback_arrives_with_the_data_of_its_place(Stage *s) {
    put(s, s->red, 6);
    clear_strip(s);
    OK(draw_paint(s, cull(s, strip_view()), NULL));
    const ScoriaReadback readback = request(s, s->color, 0, 0);
    clear_strip(s);
    OK(scoria_submit(s->context));
    ScoriaReadbackInfo info = {0};
    while (OK(scoria_readback_poll(readback, &info, sizeof info)) && !info.ready) sched_yield();
    CHECK(info.width == CELLS && info.height == 1 && info.format == SCORIA_FORMAT_RGBA8 && info.data_size == 4 * CELLS);
    for (int again = 0; again < 2; again++) {
        uint32_t texels[CELLS] = {0};
        OK(scoria_readback_read(readback, texels, sizeof texels));
        CHECK(texels[5] == 0 && texels[6] == RED);
    }
}

static void a_buffer_is_read_back_and_ready_once_idle(Stage *s) {
    const ScoriaBuffer buffer = new_buffer(s, "abcdef", 7);
    ScoriaReadback readback, abandoned;
    ScoriaReadbackInfo info = {0};
    char text[7] = "";
    OK(scoria_request_buffer_readback(s->context, buffer, &abandoned));
    OK(scoria_readback_release(abandoned));
    OK(scoria_request_buffer_readback(s->context, buffer, &readback));
    OK(scoria_buffer_update(buffer, 1, "XYZ", 3));
    OK(scoria_submit(s->context));
    OK(scoria_context_wait_idle(s->context));
    OK(scoria_readback_poll(readback, &info, sizeof info));
    CHECK(info.ready && info.data_size == sizeof text && info.width == 0);
    OK(scoria_readback_read(readback, text, sizeof text));
    SAME_TEXT(text, "aXYZef");
}

static void a_generated_mip_of_one_layer_is_read_back(Stage *s) {
    const uint8_t layers[2][4] = {{1, 1, 1, 1}, {20, 40, 60, 80}};
    ScoriaTextureDesc desc = texture_desc("array", SCORIA_FORMAT_R8, 2, 2);
    desc.kind = SCORIA_TEXTURE_KIND_TEX2D_ARRAY;
    desc.layers = 2;
    desc.generate_mips = true;
    desc.data = layers;
    desc.data_size = sizeof layers;
    uint8_t mean;
    collect(s, request(s, new_texture(s, desc), 1, 1), &mean, 1);
    CHECK(mean == 50);
}

// A driver may count in whole blocks of pixels, so only none and some are told apart.
static void fragments_are_counted_for_the_next_draw(Stage *s) {
    for (int drawn = 0; drawn < 2; drawn++) {
        ScoriaReadback readback;
        uint64_t fragments;
        put(s, s->red, drawn ? 2 : 20);
        clear_strip(s);
        const ScoriaStatus status = scoria_request_fragment_count(s->context, &readback);
        if (status == SCORIA_STATUS_UNSUPPORTED) {
            SKIP("pipelineStatisticsQuery");
            return;
        }
        OK(status);
        OK(draw_paint(s, cull(s, strip_view()), NULL));
        collect(s, readback, &fragments, sizeof fragments);
        CHECK(drawn ? fragments > 0 && fragments < 1000 : fragments == 0);
    }
}

static void statistics_describe_the_last_submit(Stage *s) {
    put(s, s->red, 0);
    put(s, s->red, 1);
    put(s, s->green, 2);
    DRAWS(s, "RRG.....");
    ScoriaStatistics counts = statistics(s);
    CHECK(counts.draw_calls == 1 && counts.batches == 1 && counts.indirect_commands == 2);
    CHECK(counts.set_pass_calls == 1 && counts.render_passes == 1 && counts.upload_bytes > 0);
    OK(scoria_material_set_keyword(s->green, ID(_INVERT), true));
    DRAWS(s, "RRM.....");
    counts = statistics(s);
    CHECK(counts.draw_calls == 2 && counts.set_pass_calls == 2);
}

static void a_temporary_target_can_be_named_before_it_is_got(Stage *s) {
    ScoriaTexture named, got;
    OK(scoria_temporary_handle(s->context, ID(_Early), &named));
    OK(scoria_cmd_get_temporary(s->cmd, ID(_Early), 1, 1, SCORIA_FORMAT_RGBA8, &got));
    CHECK(named.id == got.id);
    FAILS(INVALID_ARGUMENT, "id", scoria_temporary_handle(s->context, 0, &named));
}

int main(void) {
    RUN(a_temporary_target_can_be_named_before_it_is_got);
    RUN(a_context_is_found_by_its_devices_name);
    RUN(a_texture_may_be_as_wide_as_the_limit_says);
    RUN(a_command_buffer_is_copied_and_can_run_again);
    RUN(a_reset_or_pooled_command_buffer_is_empty);
    RUN(a_temporary_is_a_global_texture_and_starts_from_zero);
    RUN(a_blit_flips_only_when_asked);
    RUN(drawing_settings_list_tags_and_override_depth);
    RUN(a_polled_readback_arrives_with_the_data_of_its_place);
    RUN(a_buffer_is_read_back_and_ready_once_idle);
    RUN(a_generated_mip_of_one_layer_is_read_back);
    RUN(fragments_are_counted_for_the_next_draw);
    RUN(statistics_describe_the_last_submit);
    return summary();
}
