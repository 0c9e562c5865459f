// Bad arguments whose right result their types do not tell. tests/misuse/ tries all that the types do tell.
#include "object_stage.h"

#define REFUSES(causes, call) FAILS(INVALID_ARGUMENT, causes, call)

static void a_bad_element_of_a_list_is_named_by_its_place(Stage *s) {
    ScoriaRendererDesc descs[] = {renderer_desc(s->quad, &s->red, 2), renderer_desc(s->quad, &s->red, 3)};
    const ScoriaRenderer red = put(s, s->red, 0), list[] = {red, put(s, s->green, 1), red}, holed[] = {red, {0}};
    ScoriaRenderer out[2];
    descs[1].size = 0;
    REFUSES("renderer 1|size", scoria_renderers_create(s->context, descs, 2, 0, out));
    FAILS(INVALID_HANDLE, "renderer 1|null", scoria_renderers_set_enabled(holed, 2, 0, false));
    FAILS(INVALID_HANDLE, "renderer 2", scoria_renderers_destroy(list, 3, 0));
    DRAWS(s, "RG......");
    OK(scoria_renderers_destroy(list, 2, 0));
    DRAWS(s, "........");
}

static void a_stride_that_is_too_short_or_overflows_is_refused(Stage *s) {
    const ScoriaRenderer red = put(s, s->red, 0);
    const Matrix matrix = in_cell(7);
    REFUSES("cannot fit in memory", scoria_renderers_destroy(&red, 2, SIZE_MAX));
    REFUSES("matrices|stride is 48", scoria_renderers_set_transforms(&red, 1, 0, matrix.m, 48));
    DRAWS(s, "R.......");
}

static void a_block_goes_stale_with_its_binding(Stage *s) {
    const ScoriaPropertyDesc slide = {"_Slide", FLOAT, 0, {0}};
    const ScoriaRenderer renderer = put(s, s->red, 0);
    const ScoriaObjectBlock first = bound(renderer, tinted()), second = bound(renderer, declare("Slid", &slide, 1));
    FAILS(INVALID_HANDLE, "stale", scoria_object_block_set_by_name(first, "_Slide", FLOAT, FLOATS(1)));
    OK(scoria_object_block_set_by_name(second, "_Slide", FLOAT, FLOATS(1)));
    OK(scoria_renderers_unbind(&renderer, 1, 0));
    FAILS(INVALID_HANDLE, "stale", scoria_object_block_set_by_name(second, "_Slide", FLOAT, FLOATS(1)));
    bound(renderer, tinted());
    FAILS(INVALID_HANDLE, "stale", scoria_object_block_set_by_name(first, "_Slide", FLOAT, FLOATS(1)));
}

static void a_temporary_target_of_another_context_is_refused(Stage *s) {
    Stage other = open_stage();
    ScoriaTexture temporary;
    OK(scoria_temporary_handle(other.context, ID(_Any), &temporary));
    FAILS(INVALID_HANDLE, "another context", scoria_cmd_set_targets(s->cmd, &temporary, 1, NULL));
    close_stage(&other);
}

static void a_newer_headers_descriptor_works_until_a_new_field_is_set(Stage *s) {
    struct {
        ScoriaRendererDesc known;
        uint64_t added;
    } newer[2];
    ScoriaRenderer renderers[2];
    memset(newer, 0xFF, sizeof newer);
    for (int i = 0; i < 2; i++) {
        OK(scoria_renderer_desc_init(&newer[i].known, sizeof *newer));
        CHECK(newer[i].known.size == sizeof *newer && newer[i].added == 0);
        newer[i].known.mesh = s->quad;
        newer[i].known.materials = &s->red;
        newer[i].known.transform[12] = (float)i;
    }
    newer[1].added = 1;
    FAILS(UNSUPPORTED, "this version", scoria_renderers_create(s->context, &newer->known, 2, 0, renderers));
    DRAWS(s, "........");
    newer[1].added = 0;
    OK(scoria_renderers_create(s->context, &newer->known, 2, 0, renderers));
    DRAWS(s, "RR......");
}

static void an_older_headers_descriptor_takes_the_defaults_for_the_rest(Stage *s) {
    // Had it ended before `layer`, the next one would start where this version has `layer` and `enabled`.
    enum { OLDER_SIZE = offsetof(ScoriaRendererDesc, layer) };
    const ScoriaRendererDesc descs[] = {renderer_desc(s->quad, &s->red, 1), renderer_desc(s->quad, &s->green, 3)};
    uint32_t older[3][OLDER_SIZE / 4];
    ScoriaRenderer renderers[2];
    memset(older, 0, sizeof older);
    for (int i = 0; i < 2; i++) {
        memcpy(older[i], &descs[i], OLDER_SIZE);
        older[i][0] = OLDER_SIZE;
    }
    OK(scoria_renderers_create(s->context, (const void *)older, 2, 0, renderers));
    DRAWS(s, ".R.G....");

    ScoriaRendererDesc disabled = renderer_desc(s->quad, &s->blue, 6);
    disabled.enabled = false;
    disabled.size = offsetof(ScoriaRendererDesc, materials) + 4;
    REFUSES("size", scoria_renderers_create(s->context, &disabled, 1, 0, renderers));
    disabled.size = offsetof(ScoriaRendererDesc, enabled);
    OK(scoria_renderers_create(s->context, &disabled, 1, 0, renderers));
    DRAWS(s, ".R.G..B.");
}

static void an_unknown_device_is_refused_with_the_known_ones(Stage *s) {
    ScoriaContextDesc desc = context_desc();
    ScoriaContext context = s->context;
    const char *known;
    OK(scoria_context_device_name(s->context, &known));
    desc.device_name = "Abacus 3000";
    FAILS(UNSUPPORTED, "Abacus 3000", scoria_context_create(&desc, &context));
    CHECK(context.id == 0 && strstr(scoria_last_error(), known));
    desc = context_desc();
    desc.frames_in_flight = 0;
    REFUSES("frames_in_flight", scoria_context_create(&desc, &context));
}

int main(void) {
    RUN(a_bad_element_of_a_list_is_named_by_its_place);
    RUN(a_stride_that_is_too_short_or_overflows_is_refused);
    RUN(a_block_goes_stale_with_its_binding);
    RUN(a_temporary_target_of_another_context_is_refused);
    RUN(an_older_headers_descriptor_takes_the_defaults_for_the_rest);
    RUN(a_newer_headers_descriptor_works_until_a_new_field_is_set);
    RUN(an_unknown_device_is_refused_with_the_known_ones);
    return summary();
}
