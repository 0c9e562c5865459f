// Owners end their handle once, at the right time, and in any order.
#include "stage.h"

namespace {

template <typename... Owners>
constexpr bool are_move_only = ((std::is_nothrow_move_constructible_v<Owners> &&
                                 std::is_nothrow_move_assignable_v<Owners> &&
                                 !std::is_constructible_v<Owners, Owners &> && !std::is_copy_assignable_v<Owners>) &&
                                ...);

static_assert(are_move_only<scoria::Context, scoria::Mesh, scoria::Texture, scoria::Buffer, scoria::Shader,
                            scoria::Material, scoria::Renderer, scoria::Renderers, scoria::CommandBuffer,
                            scoria::Readback, scoria::Window, scoria::QueueLock>);
static_assert(sizeof(scoria::Renderer) == sizeof(ScoriaRenderer));
static_assert(!std::is_convertible_v<scoria::MeshRef, scoria::Mesh> && !std::is_assignable_v<scoria::Mesh, ScoriaMesh>);

// Gives a ref to what an owner held until its end.
template <typename Base, auto end> Base outlive(scoria::Owner<Base, end> &&from) {
    const scoria::Owner<Base, end> owner = std::move(from);
    return owner;
}

} // namespace

TEST(every_kind_of_owner_ends_its_handle) {
    FAILS(INVALID_HANDLE, "mesh", outlive(s.new_quad()).update_indices(0, std::array<uint16_t, 3>{}));
    FAILS(INVALID_HANDLE, "texture", s.cmd.set_targets(outlive(s.new_target(SCORIA_FORMAT_R8))));
    FAILS(INVALID_HANDLE, "buffer", outlive(s.context.create_buffer("b", "abc")).update(0, "def"));
    FAILS(INVALID_HANDLE, "shader", (void)outlive(s.context.standard_shader()).create_material("m"));
    FAILS(INVALID_HANDLE, "material", outlive(s.paint.create_material("m")).set_queue(1));
    FAILS(INVALID_HANDLE, "renderer", outlive(s.put(s.red, 0)).set_layer(1));
    FAILS(INVALID_HANDLE, "command buffer", outlive(s.context.acquire_command_buffer("c")).reset());
    FAILS(INVALID_HANDLE, "readback", outlive(s.context.request_readback(s.color)).poll());
    FAILS(INVALID_HANDLE, "context", outlive(scoria::create_context()).submit());
}

TEST(a_move_hands_the_renderer_on_and_ends_the_one_it_replaces) {
    scoria::Renderer first = s.put(s.red, 0), second = s.put(s.green, 1), &same = second;
    const scoria::RendererRef name = first;
    scoria::Renderer third = std::move(first);
    CHECK(!first && third == name && third != second);
    second = std::move(same);
    SAME_TEXT(s.draw(), "RG......");
    second = std::move(third);
    SAME_TEXT(s.draw(), "R.......");
    second.release();
    second.release();
    SAME_TEXT(s.draw(), "........");
}

TEST(a_detached_handle_lives_until_it_is_taken_over) {
    const ScoriaRenderer handle = s.put(s.red, 0).detach();
    SAME_TEXT(s.draw(), "R.......");
    scoria::Renderer(handle).set_layer(0);
    SAME_TEXT(s.draw(), "........");
}

TEST(renderers_made_together_go_together) {
    const auto pair_at = [&](float cell) {
        const scoria::RendererDesc descs[] = {{s.quad, s.red, in_cell(cell)}, {s.quad, s.blue, in_cell(cell + 1)}};
        return s.context.create_renderers(descs);
    };
    scoria::Renderers left = pair_at(0), right = pair_at(6), &same = left;
    const std::vector<scoria::RendererRef> loose = pair_at(3).detach();
    left = std::move(same);
    SAME_TEXT(s.draw(), "RB.RB.RB");
    right = scoria::Renderers(std::move(left));
    CHECK(left.size() == 0);
    SAME_TEXT(s.draw(), "RB.RB...");
    scoria::destroy_renderers(loose);
    right.release();
    SAME_TEXT(s.draw(), "........");

    left = pair_at(0);
    scoria::destroy_renderers({&left[1], 1});
    FAILS(INVALID_HANDLE, "renderer", left = {});
}

TEST(a_renderer_keeps_drawing_after_the_owners_of_its_parts_have_gone) {
    const scoria::Renderer renderer = s.put(s.green, 4);
    s.quad = {};
    s.green = {};
    s.paint = {};
    SAME_TEXT(s.draw(), "....G...");
}

TEST(owners_may_outlive_their_context) {
    CHECK(!scoria::attempt([] {
        Stage other;
        const scoria::RendererDesc descs[] = {{other.quad, other.red, in_cell(0)}};
        const scoria::Renderers many = other.context.create_renderers(descs);
        const scoria::Renderer one = other.put(other.red, 1);
        const scoria::Readback readback = other.context.request_readback(other.color);
        other.context = {};
        other.quad.release();
    }));
}
