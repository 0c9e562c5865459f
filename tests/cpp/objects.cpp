// Per-object values, user values and instancers.
#include <filesystem>

#include "stage.h"

namespace {

using Float4 = std::array<float, 4>;
constexpr Float4 CYAN = {0, 1, 1, 1}, YELLOW = {1, 1, 0, 1};

struct Tinted {
    Float4 tint;
    float slide;
};

static_assert(!std::is_convertible_v<float (&)[3], scoria::Vector4>, "a colour would lose its alpha");
static_assert(!std::is_convertible_v<const std::vector<float> &, scoria::Output<float>>);
static_assert(!std::is_convertible_v<scoria::Strided<float>, scoria::Output<float>>);
static_assert(!std::is_convertible_v<std::vector<float> &, scoria::Output<float[4]>>);
static_assert(!std::is_convertible_v<std::vector<scoria::RendererRef>, scoria::BlockList>);

scoria::ObjectLayout tinted() {
    return scoria::declare_layout("Tinted", {scoria::PropertyDesc::color("_Tint", {1, 1, 1, 1}), {"_Slide", 0.0f}});
}

scoria::ObjectLayout everything() {
    return scoria::declare_layout("Everything", {{"_Int", -7},
                                                 {"_Float", 0.5f},
                                                 {"_Vector", {1, 2, 3, 4}},
                                                 scoria::PropertyDesc::color("_Color", CYAN),
                                                 {"_Matrix", in_cell(9)}});
}

} // namespace

TEST(a_layout_packs_its_properties_in_order) {
    const scoria::ObjectLayout layout = everything();
    CHECK(layout == everything() && layout.stride() == 112 && layout.signature() != tinted().signature());
    CHECK(layout.property("_Int").offset() == 4 && layout.property("_Matrix").offset() == 44);
    FAILS(INVALID_ARGUMENT, "_Missing", CHECK(!layout.property("_Missing")));
}

TEST(the_include_is_current_only_for_the_layouts_that_it_was_written_for) {
    std::string folder = std::filesystem::temp_directory_path() / "scoria-XXXXXX";
    CHECK(mkdtemp(folder.data()));
    const std::string path = folder + "/layouts.inc";
    CHECK(!scoria::is_include_current(tinted(), path.c_str()));
    scoria::write_include({tinted(), everything()}, path.c_str());
    CHECK(scoria::is_include_current(std::vector{everything(), tinted()}, path.c_str()));
    CHECK(!scoria::is_include_current(tinted(), path.c_str()));
    CHECK(std::filesystem::remove_all(folder) == 2);
}

TEST(each_type_is_set_and_read_by_name_by_id_and_by_handle) {
    const scoria::Renderer renderer = s.put(s.red, 0);
    const auto by_name = [](const char *name) { return name; };
    const auto by_id = [](const char *name) { return scoria::Id(name); };
    const auto by_handle = [](const char *name) { return everything().property(name); };
    const auto round_trip = [&](auto set_key, auto get_key) {
        renderer.unbind();
        const scoria::ObjectBlock block = renderer.bind(everything());
        const auto holds = [&](int32_t integer, float number, Float4 vector, Float4 color, Matrix matrix) {
            return block.get_int(get_key("_Int")) == integer && block.get_float(get_key("_Float")) == number &&
                   block.get_vector(get_key("_Vector")) == vector && block.get_color(get_key("_Color")) == color &&
                   block.get_matrix(get_key("_Matrix")) == matrix;
        };
        CHECK(holds(-7, 0.5f, {1, 2, 3, 4}, CYAN, in_cell(9)));
        block.set_int(set_key("_Int"), 3);
        block.set_float(set_key("_Float"), 8);
        block.set_vector(set_key("_Vector"), {4, 3, 2, 1});
        block.set_color(set_key("_Color"), YELLOW);
        block.set_matrix(set_key("_Matrix"), in_cell(2));
        CHECK(holds(3, 8, {4, 3, 2, 1}, YELLOW, in_cell(2)));
        FAILS(INVALID_ARGUMENT, "is a colour, not a float4", block.set_vector(set_key("_Color"), CYAN));
    };
    round_trip(by_name, by_id);
    round_trip(by_id, by_handle);
    round_trip(by_handle, by_name);
}

TEST(each_type_is_set_and_read_in_bulk_through_fields) {
    struct Values {
        int32_t integer;
        float number, vector[4];
        Float4 color;
        Matrix matrix;
    };
    const Values given[] = {{1, 2, {3, 4, 5, 6}, CYAN, in_cell(7)}, {8, 9, {10, 11, 12, 13}, YELLOW, in_cell(14)}};
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.red, 1)};
    const scoria::ObjectLayout layout = everything();
    const std::vector<scoria::ObjectBlock> blocks = scoria::bind(renderers, layout);
    scoria::set_ints(blocks, layout.property("_Int"), scoria::field(given, &Values::integer));
    scoria::set_floats(blocks, layout.property("_Float"), scoria::field(given, &Values::number));
    scoria::set_vectors(blocks, layout.property("_Vector"), scoria::field(given, &Values::vector));
    scoria::set_colors(blocks, layout.property("_Color"), scoria::field(given, &Values::color));
    scoria::set_matrices(blocks, layout.property("_Matrix"), scoria::field(given, &Values::matrix));
    CHECK(blocks[1].get_int("_Int") == 8 && blocks[0].get_matrix("_Matrix") == in_cell(7));

    Values found[2] = {};
    scoria::get_ints(blocks, layout.property("_Int"), scoria::output_field(found, &Values::integer));
    scoria::get_floats(blocks, layout.property("_Float"), scoria::output_field(found, &Values::number));
    scoria::get_vectors(blocks, layout.property("_Vector"), scoria::output_field(found, &Values::vector));
    scoria::get_colors(blocks, layout.property("_Color"), scoria::output_field(found, &Values::color));
    scoria::get_matrices(blocks, layout.property("_Matrix"), scoria::output_field(found, &Values::matrix));
    CHECK(std::memcmp(found, given, sizeof given) == 0);

    std::vector<Float4> one(1);
    FAILS(INVALID_ARGUMENT, "2 blocks were given 1 values", scoria::set_colors(blocks, layout.property("_Color"), one));
    FAILS(INVALID_ARGUMENT, "2 blocks were given 1 places", scoria::get_colors(blocks, layout.property("_Color"), one));
    scoria::get_colors({&blocks[1], 1}, layout.property("_Color"), one);
    CHECK(one[0] == YELLOW);
}

TEST(values_reach_the_shader_in_one_draw_call) {
    const scoria::Material material = s.new_tinted();
    const scoria::Renderer renderers[] = {s.put(material, 0), s.put(material, 1)};
    s.context.set_object_upload(SCORIA_OBJECT_UPLOAD_COPIES);
    const std::vector<scoria::ObjectBlock> blocks = scoria::bind(renderers, tinted());
    scoria::set_colors(blocks, tinted().property("_Tint"), std::array{CYAN, YELLOW});
    blocks[1].set_float("_Slide", 3);
    SAME_TEXT(s.draw(), "C...Y...");
    CHECK(s.context.statistics().draw_calls == 1);
    scoria::unbind(renderers);
    SAME_TEXT(s.draw(), "WW......");
}

TEST(user_values_come_back_after_unbinding) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.red, 1)};
    scoria::set_user_values(renderers, std::array{700u, 800u});
    renderers[0].set_user_value(900);
    FAILS(INVALID_ARGUMENT, "2 renderers were given 1 values", scoria::set_user_values(renderers, std::array{1u}));
    renderers[1].bind(tinted());
    CHECK(renderers[1].user_value() != 800);
    renderers[1].unbind();
    CHECK(renderers[0].user_value() == 900 && renderers[1].user_value() == 800);
}

TEST(an_instancer_draws_what_was_submitted_singly_and_in_bulk) {
    struct Spark {
        double age;
        Matrix transform;
        Tinted values;
    };
    const Spark sparks[] = {{0, in_cell(2), {YELLOW, 0}}, {0, in_cell(2), {CYAN, 1}}};
    const auto matrices = scoria::field(sparks, &Spark::transform);
    const scoria::Material material = s.new_tinted();
    scoria::Instancer instancer = s.context.create_instancer({"sparks", tinted()});
    instancer.submit(s.quad, material, in_cell(0));
    instancer.submit(s.quad, material, in_cell(1), Tinted{{1, 0, 1, 1}, 6});
    instancer.submit_many(s.quad, material, matrices, scoria::field(sparks, &Spark::values));
    instancer.flush();
    SAME_TEXT(s.draw(), "W.YC...M");

    instancer.begin();
    const std::vector<Tinted> one = {{CYAN, 0}};
    FAILS(INVALID_ARGUMENT, "2 instances were given 1 values", instancer.submit_many(s.quad, material, matrices, one));
    FAILS(INVALID_ARGUMENT, "20 bytes, not 16", instancer.submit(s.quad, material, in_cell(0), CYAN));
    instancer.submit_many(s.quad, material, std::vector{in_cell(4)}, one);
    instancer.submit_many(s.quad, s.green, std::array{in_cell(5), in_cell(6)});
    instancer.flush();
    SAME_TEXT(s.draw(), "....CGG.");
    instancer.release();
    SAME_TEXT(s.draw(), "........");
}
