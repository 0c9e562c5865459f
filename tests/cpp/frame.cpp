// Frames, commands, materials and resources, each judged by its pixels.
#include "stage.h"

TEST(pre_z_and_the_gbuffer_pass_show_the_nearest_surface) {
    const scoria::Shader standard = s.context.standard_shader();
    const scoria::Material front = standard.create_material("front"), back = standard.create_material("back");
    front.set_vector("_BaseColor", {1, 1, 0, 1});
    back.set_vector("_BaseColor", {0, 0, 1, 1});
    const scoria::Renderer hiding = s.context.create_renderer({s.quad, front, in_cell(2, 0.25f)});
    const scoria::Renderer hidden = s.context.create_renderer({s.new_quad(3), back, in_cell(1, 0.75f)});
    const auto temporary = [&](scoria::Id name, ScoriaFormat format) {
        return s.cmd.get_temporary(name, CELLS, 1, format);
    };

    s.context.begin_frame(0);
    const auto visible = s.context.cull(strip_view());
    const auto depth = temporary("_Depth", SCORIA_FORMAT_DEPTH), albedo = temporary("_0", SCORIA_FORMAT_RGBA8_SRGB);
    s.cmd.set_targets({}, depth);
    s.flush();
    s.context.draw_renderers(visible, {"DepthOnly"}, scoria::FilteringSettings::opaque());
    s.cmd.set_targets({albedo, temporary("_1", SCORIA_FORMAT_RGB10A2), temporary("_2", SCORIA_FORMAT_RGBA8),
                       temporary("_3", SCORIA_FORMAT_R11G11B10F)},
                      depth);
    s.flush();
    s.context.draw_renderers(visible, {"GBuffer"}, scoria::FilteringSettings::opaque());
    const scoria::Readback depths = s.context.request_readback(depth);
    s.cmd.blit(albedo, s.color);

    SAME_TEXT(s.picture_of(s.color), ".BYB....");
    CHECK(depths.read<float>() == std::vector<float>{0, 0.25f, 0.75f, 0.25f, 0, 0, 0, 0});
    CHECK(s.context.statistics().render_passes == 2);
}

TEST(settings_choose_passes_queues_and_layers) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.green, 1), s.put(s.blue, 2)};
    s.green.set_queue(3000);
    renderers[2].set_layer(4);
    SAME_TEXT(s.draw({"Missing"}), "........");
    SAME_TEXT(s.draw({"Missing", "Paint"}), "RGB.....");
    SAME_TEXT(s.draw({"Paint"}, scoria::FilteringSettings::opaque()), "R.B.....");
    SAME_TEXT(s.draw({"Paint"}, scoria::FilteringSettings::transparent()), ".G......");
    SAME_TEXT(s.draw({"Paint"}, {0, 5000, 1 << 4}), "..B.....");

    const std::vector<scoria::Id> tags = {"Missing", "Paint"};
    scoria::DrawingSettings drawing = {"Missing"}, copy = {"Paint"};
    drawing = std::exchange(copy, {"Missing"});
    SAME_TEXT(s.draw(drawing), "RGB.....");
    copy.set_pass_tags(tags);
    SAME_TEXT(s.draw(copy), "RGB.....");
}

TEST(keywords_and_cull_modes_change_what_is_drawn) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.green, 1)};
    s.red.set_keyword("_INVERT", true);
    s.green.set_cull_mode(SCORIA_CULL_MODE_FRONT);
    SAME_TEXT(s.draw(), "C.......");
    s.green.unset_cull_mode();
    s.cmd.set_global_keyword("_INVERT", true);
    SAME_TEXT(s.draw(), "CM......");
}

TEST(values_of_every_type_reach_the_shader) {
    const scoria::Material material = s.new_screen(VALUES_FRAG);
    const scoria::Texture target = s.new_target(SCORIA_FORMAT_RGBA32F);
    material.set_int("_Int", -1);
    material.set_float("_Float", 2);
    material.set_vector("_Pair", {3, 4});
    material.set_vector("_Triple", std::array{0.0f, 0.0f, 0.0f});
    material.set_color("_Triple", {5, 6, 7, 99});
    material.set_matrix("_Matrix", in_cell(8, 9));
    s.cmd.set_global_int("_GlobalInt", 10);
    s.cmd.set_global_float(std::string("_GlobalFloat"), 11);
    s.cmd.set_global_vector("_GlobalPair", {12, 13});
    s.cmd.set_global_matrix("_GlobalMatrix", in_cell(14, 15).data());
    s.cmd.set_targets(target);
    s.cmd.draw_fullscreen(material, "Screen");
    s.context.begin_frame(16);
    s.context.cull(strip_view());
    s.flush();
    const scoria::Readback readback = s.context.request_readback(target);
    s.context.submit();

    float got[CELLS * 4];
    readback.read(got);
    const float expected[] = {-1, 2, 3, 4, 5, 6, 7, 0, 8, 0, 9, 1, 10, 11, 12, 13, 14, 0, 15, 1, 16};
    CHECK(std::memcmp(got, expected, sizeof expected) == 0);
    CHECK(material.value("_Pair").value_type == SCORIA_VALUE_TYPE_FLOAT2 && material.value("_Pair").floats[1] == 4);
}

TEST(a_texture_comes_from_the_material_or_else_the_globals) {
    std::vector<uint32_t> texels = {RED, GREEN};
    scoria::TextureDesc desc(2, 1, SCORIA_FORMAT_RGBA8);
    desc.set_data(texels);
    const scoria::Texture texture = s.context.create_texture(desc);
    scoria::Sampler repeating, clamped;
    repeating.min_filter = repeating.mag_filter = clamped.min_filter = clamped.mag_filter = SCORIA_FILTER_NEAREST;
    clamped.wrap_u = SCORIA_WRAP_CLAMP;
    const scoria::Material material = s.new_screen(TEXTURE_FRAG);

    s.cmd.set_global_texture("_Map", texture, repeating);
    material.set_texture("_Map", texture, clamped);
    SAME_TEXT(s.draw_screen(material), "RRGGGGGG");
    material.unset("_Map");
    texture.update(std::array{BLUE, RED});
    SAME_TEXT(s.draw_screen(material), "BBRRBBRR");
    s.cmd.unset_global("_Map");
    FAILS(INVALID_COMMAND, "_Map", s.draw_screen(material));

    const ScoriaTextureDefault white = {scoria::Id("_Map"), SCORIA_DEFAULT_TEXTURE_WHITE};
    SAME_TEXT(s.draw_screen(s.new_screen(TEXTURE_FRAG, white)), "WWWWWWWW");
}

TEST(buffers_are_read_updated_and_read_back) {
    const scoria::Buffer own = s.context.create_buffer("own", std::array{RED, GREEN});
    const scoria::Buffer global = s.context.create_buffer("global", {nullptr, 16});
    const scoria::Material material = s.new_screen(BUFFER_FRAG);
    global.update(4, std::array{BLUE});
    s.cmd.set_global_buffer("_Palette", global);
    SAME_TEXT(s.draw_screen(material), ".B...B..");
    material.set_buffer("_Palette", own);
    const scoria::Readback readback = s.context.request_readback(global);
    SAME_TEXT(s.draw_screen(material), "RGRGRGRG");
    s.context.wait_idle();
    CHECK(readback.poll().ready);
    SAME_TEXT(letters(readback.read<uint32_t>()), ".B..");
}

TEST(a_mesh_takes_interleaved_vertices_submeshes_and_updates) {
    struct Vertex {
        uint32_t color;
        float position[2];
    };
    std::vector<Vertex> vertices = {{RED, {0, 0}}, {RED, {1.5f, 0}}, {RED, {0, 2}}};
    const auto attributes = [&] {
        using scoria::attribute, scoria::field;
        return std::array{
            attribute(SCORIA_SEMANTIC_COLOR, SCORIA_VERTEX_FORMAT_UNORM8X4, field(vertices, &Vertex::color)),
            attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT2, field(vertices, &Vertex::position))};
    }();
    const std::vector<uint32_t> indices = {0, 0, 0, 0, 1, 2};
    const ScoriaSubmesh submeshes[] = {{0, 3, 0}, {3, 3, 0}};
    scoria::MeshDesc desc;
    desc.set_vertices(vertices.size(), attributes);
    desc.set_indices(indices);
    desc.set_submeshes(submeshes);
    const scoria::Mesh mesh = s.context.create_mesh(desc);
    const scoria::Renderer renderer = s.put(s.red, 3);
    renderer.set_mesh(mesh, {s.green, s.red});
    SAME_TEXT(s.draw(), "...R....");

    mesh.update_indices(0, std::array<uint32_t, 6>{0, 1, 2, 0, 0, 0});
    for (Vertex &vertex : vertices) vertex.color = GREEN;
    mesh.update_vertices(0, 3, attributes);
    SAME_TEXT(s.draw(), "...G....");
}

TEST(a_released_temporary_is_gone) {
    const scoria::TextureRef temporary = s.cmd.get_temporary("_Short", CELLS, 1, SCORIA_FORMAT_RGBA8);
    s.cmd.set_targets(s.context.temporary("_Short"));
    s.cmd.clear(SCORIA_CLEAR_COLOR, {0, 1, 1, 1});
    s.cmd.blit(temporary, s.color);
    s.cmd.release_temporary(temporary);
    SAME_TEXT(s.picture_of(s.color), "CCCCCCCC");

    s.cmd.release_temporary(s.cmd.get_temporary("_Short", CELLS, 1, SCORIA_FORMAT_RGBA8));
    FAILS(INVALID_COMMAND, "_Short", s.picture_of(temporary));
}

TEST(the_context_answers_questions) {
    CHECK(scoria::version() == SCORIA_VERSION);
    CHECK(std::strlen(s.context.device_name()) > 0);
    CHECK(s.context.limits().color_targets >= 4);
    CHECK(s.context.next_message() == nullptr);

    const scoria::Renderer renderer = s.put(s.red, 0);
    scoria::Readback fragments;
    const auto error = scoria::attempt([&] { fragments = s.context.request_fragment_count(); });
    if (error && error->status() == SCORIA_STATUS_UNSUPPORTED) return SKIP("pipelineStatisticsQuery");
    CHECK(!error);
    SAME_TEXT(s.draw(), "R.......");
    CHECK(fragments.read<uint64_t>().at(0) > 0);
}

TEST(discarded_commands_do_not_run) {
    const scoria::Renderer renderer = s.put(s.red, 1);
    SAME_TEXT(s.draw(), ".R......");
    s.clear();
    s.flush();
    s.context.discard();
    SAME_TEXT(s.picture_of(s.color), ".R......");
    CHECK(s.context.texture_size(s.color) == std::pair(CELLS, 1u));
}

TEST(a_normalized_view_has_y_down_and_depth_reversed) {
    const scoria::View view = strip_view().normalized();
    const Matrix expected = {2.0f / CELLS, 0, 0, 0, 0, -2, 0, 0, 0, 0, -1, 0, -1, 1, 1, 1};
    CHECK(std::equal(expected.begin(), expected.end(), view.projection));
    CHECK(view.clip_space == SCORIA_CLIP_SPACE_VULKAN);
}
