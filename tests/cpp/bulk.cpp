// Bulk calls over the host's own containers and types, and what the frame path costs.
#include "stage.h"

namespace {

thread_local size_t allocations = 0;

// Laid out as GLM's and DirectXMath's matrices are.
struct Columns {
    using value_type = float;
    struct {
        float x, y, z, w;
    } columns[4];
};
struct alignas(16) Registers {
    float m[4][4];
};

template <typename T> constexpr bool is_matrix = std::is_convertible_v<T, scoria::MatrixRef>;
template <typename T> constexpr bool is_vector = std::is_convertible_v<T, scoria::Vector>;
template <typename T> constexpr bool are_matrices = std::is_convertible_v<T, scoria::Strided<float[16]>>;

static_assert(is_matrix<Columns> && is_matrix<Registers> && is_matrix<float (&)[4][4]> && is_matrix<const float *>);
static_assert(!is_matrix<float (&)[12]> && !is_matrix<std::array<int, 16>> && !is_matrix<double (&)[8]>);
static_assert(is_vector<float (&)[3]> && !is_vector<std::array<int, 4>> && !is_vector<scoria::Span<float>>);
static_assert(!is_vector<float> && !is_vector<const float *> && !is_vector<std::vector<float>>);
static_assert(are_matrices<std::vector<Columns>> && !are_matrices<std::vector<float>>);
static_assert(!std::is_convertible_v<std::vector<scoria::Mesh>, scoria::RendererList>);
static_assert(!std::is_constructible_v<scoria::Variant, Code, Code>, "it would point to temporaries");

scoria::Renderers put_row(const Stage &s, size_t count) {
    std::vector<scoria::RendererDesc> descs;
    for (size_t at = 0; at < count; at++) descs.emplace_back(s.quad, s.red, in_cell(float(at)));
    return s.context.create_renderers(descs);
}

} // namespace

// Out of line, so that the compiler sees no `free` of what `new` gave.
[[gnu::noinline]] void *operator new(size_t size) {
    allocations++;
    return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void *memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept { std::free(memory); }

TEST(ranges_of_any_matrix_type_move_renderers) {
    const scoria::Renderers row = put_row(s, 2);
    const auto columns = [](float x) { return Columns{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, 0, 0.5f, 1}}}; };
    scoria::set_transforms(row, std::vector{columns(2), columns(4)});
    SAME_TEXT(s.draw(), "..R.R...");

    const float rows[2][12] = {{1, 0, 0, 7, 0, 1, 0, 0, 0, 0, 1, 0.5f}, {1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0.5f}};
    scoria::set_transforms_3x4(row, rows);
    SAME_TEXT(s.draw(), ".....R.R");

    const Matrix flat[] = {in_cell(3), in_cell(0)};
    scoria::set_transforms({&row[1], 1}, {flat[0].data(), 1});
    row[0].set_transform(columns(1));
    SAME_TEXT(s.draw(), ".R.R....");
}

TEST(fields_of_the_hosts_structs_are_read_in_place) {
    struct Entity {
        double mass;
        Matrix transform;
        scoria::Renderer renderer;
    };
    std::vector<Entity> entities;
    const auto move = [&] {
        scoria::set_transforms(scoria::field(entities, &Entity::renderer), scoria::field(entities, &Entity::transform));
    };
    move();
    entities.push_back({1, in_cell(6), s.put(s.red, 0)});
    entities.push_back({2, in_cell(3), s.put(s.blue, 1)});
    move();
    SAME_TEXT(s.draw(), "...B..R.");

    const scoria::Strided<float[16]> matrices = scoria::field(entities, &Entity::transform);
    CHECK(matrices.first == entities[0].transform.data() && matrices.stride == sizeof(Entity));
}

TEST(each_property_is_set_for_many_or_for_one) {
    const scoria::Renderers row = put_row(s, 4);
    const scoria::RendererList last_two = {&row[2], 2};
    scoria::set_material(last_two, 0, s.green);
    row[0].set_material(0, s.blue);
    SAME_TEXT(s.draw(), "BRGG....");
    scoria::set_enabled(last_two, false);
    row[3].set_enabled(true);
    SAME_TEXT(s.draw(), "BR.G....");
    scoria::set_layer(last_two, 1);
    SAME_TEXT(s.draw({"Paint"}, scoria::FilteringSettings::opaque(2)), "...G....");
    scoria::set_bounds(row, ScoriaBounds{{0, 50, 0}, {1, 1, 1}});
    row[1].set_bounds(std::nullopt);
    SAME_TEXT(s.draw(), ".R......");
    scoria::set_mesh({&row[1], 1}, s.new_quad(2), s.green);
    SAME_TEXT(s.draw(), ".GG.....");
}

TEST(lists_of_two_lengths_are_refused) {
    const scoria::Renderers row = put_row(s, 2);
    const Matrix one[] = {in_cell(5)};
    FAILS(INVALID_ARGUMENT, "2 renderers were given 1 matrices", scoria::set_transforms(row, one));
    SAME_TEXT(s.draw(), "RR......");
}

TEST(a_steady_frame_that_moves_100000_renderers_allocates_nothing) {
    s = Stage(scoria::ContextDesc()); // The validation layer allocates.
    const scoria::Renderers row = put_row(s, 100000);
    std::vector<Matrix> matrices(row.size(), in_cell(-5));
    matrices.back() = in_cell(7);
    size_t made = 0;
    for (int frame = 0; frame < 4; frame++) {
        const size_t before = allocations;
        scoria::set_transforms(row, matrices);
        s.red.set_vector("_Color", {1, 1, 0, 1});
        const auto visible = s.context.cull(strip_view());
        s.cmd.set_targets({s.color}, s.cmd.get_temporary("_Too long for a short string", 8, 1, SCORIA_FORMAT_DEPTH));
        s.cmd.set_global_matrix("_Any", matrices[0]);
        const scoria::NamedValue tint("_Color", {0, 1, 1, 1});
        scoria::DrawDesc single(s.red, "Paint", in_cell(0));
        single.set_values(tint);
        s.cmd.begin_scope("Too long for a short string");
        s.cmd.draw_mesh(s.quad, 0, single);
        s.cmd.end_scope();
        s.flush();
        s.context.draw_renderers(visible, {"Missing", "Paint"}, scoria::FilteringSettings::opaque());
        made = allocations - before; // A driver may use operator new too, so the count stops before the submit.
        SAME_TEXT(s.picture_of(s.color), "C......Y");
    }
    CHECK(made == 0 && allocations > 0);
}
