// No failure is lost, with exceptions on or off.
#include <thread>

#include "stage.h"

static void use_a_null_material() { scoria::MaterialRef().set_queue(0); }

// This handle fails at its end, with the message of the failure before it.
static ScoriaStatus stick(ScoriaMesh) { return SCORIA_STATUS_DEVICE_LOST; }
static void drop_a_stuck_owner() { const scoria::Owner<scoria::MeshRef, stick> owner(ScoriaMesh{1}); }

TEST(an_attempt_gives_its_first_failure_and_runs_to_its_end) {
    scoria::Texture texture;
    bool reached_the_end = false;
    FAILS(INVALID_ARGUMENT, "_Missing", {
        s.red.set_float("_Missing", 1);
        texture = s.context.create_texture(scoria::TextureDesc(0, 0, SCORIA_FORMAT_R8));
        reached_the_end = true;
    });
    CHECK(!texture && reached_the_end);
    CHECK(!scoria::attempt([&] { s.red.set_float("_Slide", 1); }));
    const scoria::Renderer renderer = s.put(s.red, 0);
    SAME_TEXT(s.draw(), ".R......");
}

TEST(an_attempt_sees_neither_inner_attempts_nor_other_threads) {
    const auto fail_in_own_attempt = [] { FAILS(INVALID_HANDLE, "material", use_a_null_material()); };
    FAILS(INVALID_ARGUMENT, "_Outer", {
        fail_in_own_attempt();
        std::thread(fail_in_own_attempt).join();
        s.red.set_int("_Outer", 0);
    });
}

TEST(a_failed_bulk_creation_owns_nothing) {
    const scoria::RendererDesc descs[] = {{s.quad, s.red, in_cell(0)}, {scoria::MeshRef(), s.red, in_cell(1)}};
    FAILS(INVALID_HANDLE, "mesh", CHECK(s.context.create_renderers(descs).size() == 0));
    SAME_TEXT(s.draw(), "........");
}

TEST(a_failure_in_a_destructor_is_reported) {
    const std::string message = scoria::attempt(use_a_null_material)->what();
    FAILS(DEVICE_LOST, message.c_str(), drop_a_stuck_owner());
    SAME_TEXT(in_child(drop_a_stuck_owner), "scoria: " + message + "\n<returned>");
}

#ifdef __cpp_exceptions

TEST(a_failure_outside_an_attempt_throws) {
    std::optional<scoria::Error> caught;
    try {
        (void)scoria::attempt([] { throw 0; }); // One that is left this way must not go on catching failures.
    } catch (int) {
    }
    try {
        s.red.set_int("_Color", 1);
    } catch (const scoria::Error &error) {
        caught = error;
    }
    check_error(__FILE__, __LINE__, caught, SCORIA_STATUS_INVALID_ARGUMENT, "_Color");
}

#else

TEST(a_failure_outside_an_attempt_aborts_with_its_message) {
    const std::string message = scoria::attempt(use_a_null_material)->what();
    SAME_TEXT(in_child(use_a_null_material), "scoria: " + message + "\n<aborted>");
}

#endif
