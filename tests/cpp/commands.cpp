// Targets, single draws, compute, copies and scopes, each judged by its pixels or bytes.
#include "stage.h"

namespace {

// A material whose Screen pass repeats these colours.
scoria::Material new_stripes(const Stage &s, const std::vector<uint32_t> &colors) {
    scoria::Material material = s.new_screen(BUFFER_FRAG);
    material.set_buffer("_Palette", s.context.create_buffer("stripes", colors));
    return material;
}

// Submits, and gives the words of a buffer as a picture.
std::string words_of(const Stage &s, ScoriaBuffer buffer) {
    s.flush();
    const scoria::Readback readback = s.context.request_readback(buffer);
    s.context.submit();
    return letters(readback.read<uint32_t>());
}

} // namespace

TEST(a_mesh_is_drawn_with_the_matrix_and_values_that_it_had_when_recorded) {
    scoria::NamedValue values[] = {{"_Color", {1, 1, 0, 1}}, {"_Slide", 1.0f}};
    scoria::DrawDesc first(s.red, "Paint", in_cell(2)), desc = std::exchange(first, {s.red, "Paint", in_cell(7)});
    s.clear();
    s.cmd.set_view(strip_view());
    s.cmd.draw_mesh(s.quad, 0, {s.green, "Paint"});
    s.cmd.draw_mesh(s.quad, 0, desc);
    desc.set_values(values);
    s.cmd.draw_mesh(s.quad, 0, desc);
    values[0] = {"_Color", std::array{0.0f, 1.0f, 1.0f, 1.0f}};
    const Matrix other = in_cell(5);
    desc.transform = other.data();
    s.cmd.draw_mesh(s.quad, 0, desc);
    SAME_TEXT(s.picture_of(s.color), "G.RY..C.");
}

TEST(a_draw_takes_values_of_every_type) {
    const scoria::Material material = s.new_screen(VALUES_FRAG);
    const scoria::Texture target = s.new_target(SCORIA_FORMAT_RGBA32F);
    const scoria::NamedValue values[] = {
        {"_Int", -1}, {"_Float", 2.0f}, {"_Pair", {3, 4}}, {"_Triple", {5, 6, 7}}, {"_Matrix", in_cell(8, 9)}};
    scoria::DrawDesc desc(material, "Screen");
    desc.set_values(values);
    s.cmd.set_targets(target);
    s.cmd.set_view(strip_view());
    s.cmd.draw_procedural(SCORIA_TOPOLOGY_TRIANGLES, 3, desc);
    s.flush();
    const scoria::Readback readback = s.context.request_readback(target);
    s.context.submit();

    std::vector<float> got = readback.read<float>();
    got.resize(12);
    CHECK(got == std::vector<float>{-1, 2, 3, 4, 5, 6, 7, 0, 8, 0, 9, 1});
}

TEST(a_draws_colour_fills_a_float3) {
    const scoria::Material material = s.new_screen(VALUES_FRAG);
    const scoria::Texture target = s.new_target(SCORIA_FORMAT_RGBA32F);
    const auto color = scoria::NamedValue::color("_Triple", {5, 6, 7, 8});
    scoria::DrawDesc desc(material, "Screen");
    desc.set_values(color);
    s.cmd.set_targets(target);
    s.cmd.set_view(strip_view());
    s.cmd.draw_procedural(SCORIA_TOPOLOGY_TRIANGLES, 3, desc);
    s.flush();
    const scoria::Readback readback = s.context.request_readback(target);
    s.context.submit();

    const std::vector<float> got = readback.read<float>();
    CHECK(got[4] == 5 && got[5] == 6 && got[6] == 7);
}

TEST(an_indirect_draw_finds_its_counts_in_a_buffer) {
    const scoria::Material stripes = new_stripes(s, {RED, BLUE});
    const scoria::Buffer counts = s.context.create_buffer("counts", std::array<uint32_t, 8>{3, 0, 0, 0, 3, 1, 0, 0});
    scoria::DrawDesc desc(stripes, "Screen");
    desc.arguments = counts;
    for (const char *expected : {"........", "RBRBRBRB"}) {
        s.clear();
        s.cmd.draw_procedural(SCORIA_TOPOLOGY_TRIANGLES, 0, desc);
        SAME_TEXT(s.picture_of(s.color), expected);
        desc.arguments_offset += 16;
    }
}

TEST(the_view_the_viewport_and_the_scissor_are_set_and_unset) {
    scoria::View shifted = strip_view();
    shifted.view[12] = 3;
    s.context.cull(strip_view());
    s.clear();
    s.cmd.set_view(shifted);
    s.cmd.draw_mesh(s.quad, 0, {s.red, "Paint", in_cell(1)});
    s.cmd.unset_view();
    s.cmd.draw_mesh(s.quad, 0, {s.green, "Paint", in_cell(1)});
    SAME_TEXT(s.picture_of(s.color), ".G..R...");

    s.clear();
    s.cmd.set_viewport({2, 0, 4, 1});
    s.cmd.clear(SCORIA_CLEAR_COLOR, {1, 0, 0, 1});
    s.cmd.unset_viewport();
    s.cmd.set_scissor({5, 0, 2, 1});
    s.cmd.clear(SCORIA_CLEAR_COLOR, {0, 0, 1, 1});
    s.cmd.unset_scissor();
    s.cmd.set_view(strip_view());
    s.cmd.draw_mesh(s.quad, 0, {s.green, "Paint", in_cell(0)});
    SAME_TEXT(s.picture_of(s.color), "G.RRRBB.");
}

TEST(new_matrices_keep_the_winding_of_the_current_view) {
    scoria::View mirrored = strip_view();
    mirrored.view[0] = -1, mirrored.view[12] = CELLS, mirrored.front_face = SCORIA_WINDING_CLOCKWISE;
    s.context.cull(mirrored);
    s.clear();
    mirrored.view[12] = 4;
    s.cmd.set_view_matrices(mirrored.view, mirrored.projection);
    s.cmd.draw_mesh(s.quad, 0, {s.red, "Paint", in_cell(1)});
    SAME_TEXT(s.picture_of(s.color), "..R.....");
}

TEST(a_culling_mask_narrows_the_draws_of_its_results) {
    const scoria::Renderer red = s.put(s.red, 1);
    for (const uint32_t mask : {1u, 2u}) {
        s.clear();
        s.flush();
        const auto results = s.context.cull(strip_view());
        s.context.set_culling_mask(results, mask);
        s.context.draw_renderers(results, {"Paint"});
        SAME_TEXT(s.picture_of(s.color), mask == 1 ? ".R......" : "........");
    }
}

TEST(a_global_colour_is_refused_for_a_float2) {
    s.cmd.set_global_color("_GlobalPair", {1, 2, 3, 4});
    s.cmd.set_targets(s.color);
    s.cmd.draw_fullscreen(s.new_screen(VALUES_FRAG), "Screen");
    s.context.cull(strip_view());
    s.flush();
    FAILS(INVALID_COMMAND, "is a float2, but a colour was given", s.context.submit());
}

TEST(a_texture_gives_the_bytes_of_its_texels) { CHECK(s.new_target(SCORIA_FORMAT_RGBA32F).byte_size() == 16 * CELLS); }

TEST(a_multisampled_target_is_resolved) {
    scoria::TemporaryDesc color(CELLS, 1, SCORIA_FORMAT_RGBA8), depth(CELLS, 1, SCORIA_FORMAT_DEPTH);
    color.samples = depth.samples = 4;
    const scoria::TextureRef smooth = s.cmd.get_temporary("_Smooth", color);
    s.cmd.set_targets(smooth, s.cmd.get_temporary("_Depth", depth));
    s.cmd.set_view(strip_view());
    s.cmd.draw_mesh(s.new_quad(1.5f), 0, {s.red, "Paint", in_cell(2)});
    s.cmd.resolve(smooth, s.color);
    SAME_TEXT(s.picture_of(s.color), "..R?....");
}

TEST(a_scaled_target_follows_the_camera) {
    const scoria::Material stripes = new_stripes(s, {RED, GREEN, BLUE});
    s.cmd.set_camera_size(2 * CELLS, 2);
    const auto half = s.cmd.get_temporary("_Half", scoria::TemporaryDesc::scaled(0.5f, SCORIA_FORMAT_RGBA8));
    s.cmd.set_targets(half);
    s.cmd.draw_fullscreen(stripes, "Screen");
    s.cmd.blit(half, s.color);
    SAME_TEXT(s.picture_of(s.color), "RGBRGBRG");
}

TEST(mips_and_layers_are_drawn_to_filtered_and_copied) {
    scoria::TemporaryDesc desc(2 * CELLS, 1, SCORIA_FORMAT_RGBA8);
    desc.kind = SCORIA_TEXTURE_KIND_TEX2D_ARRAY;
    desc.layers = 3;
    desc.mips = 2;
    const scoria::TextureRef array = s.cmd.get_temporary("_Array", desc);
    s.cmd.set_target_slices(array.slice(0, 2));
    s.cmd.draw_fullscreen(new_stripes(s, {RED, RED, GREEN, GREEN}), "Screen");
    s.cmd.generate_mips(array);
    s.cmd.set_target_slices(array.slice(1));
    s.cmd.draw_fullscreen(new_stripes(s, {RED, BLUE, BLUE}), "Screen");
    s.cmd.copy_texture(array.slice(1, 2), s.color);
    s.cmd.copy_texture({array, 1}, {1, 0, 2, 1}, s.color, 4, 0);
    SAME_TEXT(s.picture_of(s.color), "RGRGBBRG");
}

TEST(depth_is_attached_read_only) {
    const auto draw = [&](bool read_only) {
        s.clear();
        s.cmd.set_target_slices({s.color}, s.depth, read_only);
        s.cmd.set_view(strip_view());
        s.cmd.draw_mesh(s.quad, 0, {s.red, "Paint", in_cell(1)});
        return s.picture_of(s.color);
    };
    FAILS(INVALID_COMMAND, "read-only", draw(true));
    SAME_TEXT(draw(false), ".R......");
}

TEST(a_blit_runs_a_pass) {
    const scoria::Texture result = s.new_target(SCORIA_FORMAT_RGBA8);
    SAME_TEXT(s.draw_screen(new_stripes(s, {RED, GREEN, BLUE})), "RGBRGBRG");
    s.cmd.blit(s.color, result, s.new_screen(NEGATIVE_FRAG), "Screen");
    SAME_TEXT(s.picture_of(result), "CMYCMYCM");
}

TEST(compute_is_dispatched_directly_and_indirectly) {
    const auto variant = scoria::Variant::for_compute(FILL_COMP);
    const scoria::PassDesc pass("Fill", variant);
    const scoria::Material fill = s.context.create_shader(scoria::ShaderDesc("fill", pass)).create_material("fill");
    const scoria::Buffer words = s.context.create_buffer("words", {nullptr, 4 * CELLS});
    fill.set_buffer("_Palette", words);
    fill.set_vector("_Color", {1, 0, 0, 1});
    s.cmd.dispatch(fill, "Fill", 2);
    SAME_TEXT(words_of(s, words), "RR......");
    fill.set_vector("_Color", {0, 1, 0, 1});
    s.cmd.dispatch(fill, "Fill", 1, 2, 1);
    SAME_TEXT(words_of(s, words), "GRG.....");
    fill.set_vector("_Color", {0, 0, 1, 1});
    s.cmd.dispatch_indirect(fill, "Fill", s.context.create_buffer("groups", std::array<uint32_t, 4>{0, 1, 1, 2}), 4);
    SAME_TEXT(words_of(s, words), "BRG.B...");
}

TEST(buffers_are_updated_and_copied_in_the_order_of_the_commands) {
    const scoria::Buffer from = s.context.create_buffer("from", {nullptr, 12});
    const scoria::Buffer to = s.context.create_buffer("to", {nullptr, 4 * CELLS});
    s.cmd.update_buffer(from, 4, std::array{RED, GREEN});
    s.cmd.copy_buffer(from, 4, to, 8, 8);
    s.cmd.update_buffer(from, 0, std::array{BLUE, BLUE});
    s.cmd.copy_buffer(from, 0, to, 20, 12);
    SAME_TEXT(words_of(s, to), "..RG.BBG");
}

TEST(scopes_nest_and_name_the_command_at_fault) {
    s.cmd.begin_scope("Outer");
    {
        const scoria::Scope inner = s.cmd.scope("Inner");
        s.clear();
    }
    s.cmd.end_scope();
    SAME_TEXT(s.picture_of(s.color), "........");

    {
        const scoria::Scope scope = s.cmd.scope("Lighting");
        s.cmd.clear(SCORIA_CLEAR_COLOR);
    }
    FAILS(INVALID_COMMAND, "scope \"Lighting\"", s.picture_of(s.color));
    FAILS(INVALID_ARGUMENT, "not an id", CHECK(!s.cmd.scope(scoria::Id())));
    SAME_TEXT(s.picture_of(s.color), "........");
}
