// The functions of per-object values and skinning refuse a handle that is null, of another kind, stale or foreign.
#include "object_stage.h"

typedef struct Handles {
    ScoriaRenderer renderer;
    ScoriaObjectBlock block;
    ScoriaInstancer instancer;
    ScoriaAnimationClip clip;
    ScoriaMesh mesh;
    ScoriaMaterial material;
} Handles;

#define REFUSES(call) FAILS(INVALID_HANDLE, cause, call)

static Handles new_handles(Stage *s) {
    const ScoriaRenderer renderer = put_skinned(s, 0);
    return (Handles){renderer, bound(renderer, tinted()), new_instancer(s, tinted()), new_clip(s, slide_desc()),
                     s->quad,  s->red};
}

static void context_calls_refuse(ScoriaContext context, const char *cause) {
    const ScoriaInstancerDesc instancer = scoria_instancer_desc();
    const ScoriaClipDesc clip = slide_desc();
    Handles out;
    REFUSES(scoria_context_set_object_upload(context, SCORIA_OBJECT_UPLOAD_COPIES));
    REFUSES(scoria_instancer_create(context, &instancer, &out.instancer));
    REFUSES(scoria_clip_create(context, &clip, &out.clip));
}

// The last of each list is the bad one.
static void lists_refuse(const ScoriaRenderer *renderers, const ScoriaObjectBlock *blocks, size_t count,
                         const Handles *good, const char *cause) {
    const ScoriaObjectProperty slide = property_of(tinted(), "_Slide");
    const ScoriaPlayback playbacks[] = {playing(good->clip), playing(good->clip)};
    const Matrix bones[] = {moved(1), moved(1), moved(1), moved(1)};
    float slides[] = {1, 1};
    ScoriaObjectBlock out[2];
    REFUSES(scoria_renderers_bind(renderers, count, 0, tinted(), out));
    REFUSES(scoria_renderers_unbind(renderers, count, 0));
    REFUSES(scoria_renderers_set_user_values(renderers, count, 0, (const uint32_t[]){1, 1}, 0));
    REFUSES(scoria_renderers_set_bones(renderers, count, 0, bones->m, 2, 0));
    REFUSES(scoria_renderers_play(renderers, count, 0, playbacks, 0));
    REFUSES(scoria_renderers_reset_pose(renderers, count, 0));
    REFUSES(scoria_object_blocks_set(blocks, count, 0, slide, FLOAT, slides, 0));
    REFUSES(scoria_object_blocks_get(blocks, count, 0, slide, FLOAT, slides, 0));
}

// As the handle that says which context a call is for.
static void subjects_are_refused(const Handles *bad, const Handles *good, const char *cause) {
    const ScoriaObjectProperty slide = property_of(tinted(), "_Slide");
    Matrix floats = moved(1);
    const ScoriaInstances instances = one_instance(good->mesh, &good->material, &floats);
    uint32_t word;
    lists_refuse(&bad->renderer, &bad->block, 1, good, cause);
    REFUSES(scoria_renderer_user_value(bad->renderer, &word));
    REFUSES(scoria_renderer_joint(bad->renderer, 0, floats.m));
    REFUSES(scoria_object_block_set(bad->block, slide, FLOAT, floats.m));
    REFUSES(scoria_object_block_set_by_id(bad->block, ID(_Slide), FLOAT, floats.m));
    REFUSES(scoria_object_block_set_by_name(bad->block, "_Slide", FLOAT, floats.m));
    REFUSES(scoria_object_block_get(bad->block, slide, FLOAT, floats.m));
    REFUSES(scoria_object_block_get_by_id(bad->block, ID(_Slide), FLOAT, floats.m));
    REFUSES(scoria_object_block_get_by_name(bad->block, "_Slide", FLOAT, floats.m));
    REFUSES(scoria_instancer_begin(bad->instancer));
    REFUSES(scoria_instancer_submit(bad->instancer, &instances));
    REFUSES(scoria_instancer_flush(bad->instancer));
    REFUSES(scoria_instancer_release(bad->instancer));
    REFUSES(scoria_clip_release(bad->clip));
}

// Beside a good handle, whose renderer stays as it was.
static void arguments_are_refused(const Handles *bad, const Handles *good, Stage *s, const char *cause) {
    const ScoriaRenderer renderers[] = {good->renderer, bad->renderer};
    const ScoriaObjectBlock blocks[] = {good->block, bad->block};
    const ScoriaPlayback playback = playing(bad->clip);
    const Matrix matrix = in_cell(5);
    const ScoriaInstances instances[] = {one_instance(bad->mesh, &good->material, &matrix),
                                         one_instance(good->mesh, &bad->material, &matrix)};
    lists_refuse(renderers, blocks, 2, good, cause);
    REFUSES(scoria_renderers_play(&good->renderer, 1, 0, &playback, 0));
    REFUSES(scoria_instancer_submit(good->instancer, &instances[0]));
    REFUSES(scoria_instancer_submit(good->instancer, &instances[1]));
    OK(scoria_instancer_flush(good->instancer));
    DRAWS(s, "W.......");
}

// Layouts and properties belong to no context, and never go stale.
static void declarations_are_refused(uint64_t id, const Handles *good, Stage *s, const char *cause) {
    const ScoriaObjectLayout layout = {id};
    ScoriaObjectProperty property = {id};
    ScoriaInstancerDesc desc = scoria_instancer_desc();
    desc.layout = layout;
    Handles out;
    uint32_t word;
    float slide = 1;
    REFUSES(scoria_object_property_offset(property, &word));
    REFUSES(scoria_object_block_set(good->block, property, FLOAT, &slide));
    REFUSES(scoria_object_block_get(good->block, property, FLOAT, &slide));
    REFUSES(scoria_object_blocks_set(&good->block, 1, 0, property, FLOAT, &slide, 0));
    REFUSES(scoria_object_blocks_get(&good->block, 1, 0, property, FLOAT, &slide, 0));
    REFUSES(scoria_object_layout_signature(layout, &word));
    REFUSES(scoria_object_layout_stride(layout, &word));
    REFUSES(scoria_object_layout_property(layout, "_Tint", &property));
    REFUSES(scoria_object_include_write(&layout, 1, ""));
    REFUSES(scoria_object_include_is_current(&layout, 1, "", &word));
    REFUSES(scoria_renderers_bind(&good->renderer, 1, 0, layout, &out.block));
    if (id != 0) REFUSES(scoria_instancer_create(s->context, &desc, &out.instancer));
}

static void null_handles_are_refused(Stage *s) {
    const Handles null = {0}, good = new_handles(s);
    context_calls_refuse((ScoriaContext){0}, "null");
    declarations_are_refused(0, &good, s, "null");
    subjects_are_refused(&null, &good, "null");
    arguments_are_refused(&null, &good, s, "null");
}

static void handles_of_another_kind_are_refused(Stage *s) {
    const Handles good = new_handles(s);
    const Handles wrong = {{good.block.id},     {good.renderer.id}, {good.clip.id},
                           {good.instancer.id}, {good.clip.id},     {good.block.id}};
    context_calls_refuse((ScoriaContext){good.instancer.id}, "is not a context handle");
    declarations_are_refused(good.block.id, &good, s, "is not a");
    subjects_are_refused(&wrong, &good, "is not a");
    arguments_are_refused(&wrong, &good, s, "is not a");
}

static void released_handles_stay_stale_when_their_slots_are_reused(Stage *s) {
    const ScoriaMeshDesc quad = quad_desc();
    Handles old = new_handles(s);
    old.material = s->green;
    OK(scoria_mesh_create(s->context, &quad, &old.mesh));
    OK(scoria_renderer_destroy(old.renderer));
    OK(scoria_instancer_release(old.instancer));
    OK(scoria_clip_release(old.clip));
    OK(scoria_mesh_release(old.mesh));
    OK(scoria_material_release(old.material));
    DRAWS(s, "........");
    const Handles good = new_handles(s);
    subjects_are_refused(&old, &good, "stale");
    arguments_are_refused(&old, &good, s, "stale");
}

static void a_block_goes_stale_with_its_binding(Stage *s) {
    const char *cause = "stale";
    const ScoriaPropertyDesc slide = {"_Slide", FLOAT, 0, {0}};
    const ScoriaRenderer renderer = put(s, s->red, 0);
    const ScoriaObjectBlock first = bound(renderer, tinted()), second = bound(renderer, declare("Slid", &slide, 1));
    REFUSES(scoria_object_block_set_by_name(first, "_Slide", FLOAT, FLOATS(1)));
    OK(scoria_object_block_set_by_name(second, "_Slide", FLOAT, FLOATS(1)));
    OK(scoria_renderers_unbind(&renderer, 1, 0));
    REFUSES(scoria_object_block_set_by_name(second, "_Slide", FLOAT, FLOATS(1)));
    bound(renderer, tinted());
    REFUSES(scoria_object_block_set_by_name(first, "_Slide", FLOAT, FLOATS(1)));
}

static void handles_of_another_context_are_refused_and_end_with_it(Stage *s) {
    Stage other = open_stage();
    const Handles foreign = new_handles(&other), good = new_handles(s);
    arguments_are_refused(&foreign, &good, s, "another context");
    close_stage(&other);
    context_calls_refuse(other.context, "destroyed");
    subjects_are_refused(&foreign, &good, "destroyed");
}

int main(void) {
    RUN(null_handles_are_refused);
    RUN(handles_of_another_kind_are_refused);
    RUN(released_handles_stay_stale_when_their_slots_are_reused);
    RUN(a_block_goes_stale_with_its_binding);
    RUN(handles_of_another_context_are_refused_and_end_with_it);
    return summary();
}
