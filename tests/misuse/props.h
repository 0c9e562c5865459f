// What the valid calls work on, and a handle of each kind in every state that it can be in.
#ifndef PROPS_H
#define PROPS_H

#include <X11/Xlib.h>

#include "object_stage.h"
#include "probe.h"
#include "types.h"

// The two renderers of `props.pair`. A refused call that changed them, or their mesh or material, would show here.
#define USUAL_FRAME "WG......"

static Stage stage;

static struct {
    Handles own, stale, foreign, orphaned;
    Stage other;
    Display *display;
    ScoriaTexture scratch, scratch_depth;
    ScoriaMaterial tinted;
    // Skinned, and bound to the layout Tinted.
    ScoriaRenderer pair[2];
    ScoriaObjectBlock blocks[2];
} props;

static ScoriaWindowDesc window_desc(void) {
    ScoriaWindowDesc desc = scoria_window_desc();
    desc.system = SCORIA_WINDOW_SYSTEM_XLIB;
    desc.name = "main";
    desc.display = props.display;
    desc.window = XCreateSimpleWindow(props.display, DefaultRootWindow(props.display), 0, 0, CELLS, 1, 0, 0, 0);
    XMapWindow(props.display, desc.window);
    XSync(props.display, False);
    return desc;
}

// Nothing of these is in view.
static Handles new_handles(Stage *s) {
    const ScoriaMeshDesc mesh = skinned_desc();
    const ScoriaWindowDesc window = window_desc();
    Handles h = {.context = s->context};
    OK(scoria_cmd_acquire(s->context, "spare", &h.command_buffer));
    OK(scoria_mesh_create(s->context, &mesh, &h.mesh));
    h.texture = new_image(s, CELLS, 1, (const uint32_t[CELLS]){RED});
    h.buffer = new_buffer(s, NULL, 64);
    h.shader = new_paint_shader(s);
    h.material = new_paint(h.shader, "spare", 0, 1, 0);
    h.renderer = new_renderer(s, renderer_desc(h.mesh, &h.material, 50));
    h.object_layout = tinted();
    h.object_property = property_of(h.object_layout, "_Slide");
    h.object_block = bound(h.renderer, h.object_layout);
    h.instancer = new_instancer(s, h.object_layout);
    h.animation_clip = new_clip(s, slide_desc());
    OK(scoria_occlusion_history_create(s->context, &h.occlusion_history));
    OK(scoria_window_create(s->context, &window, &h.window));
    OK(scoria_deferred_create(s->context, NULL, &h.deferred_pipeline));
    h.readback = request(s, h.texture, 0, 0);
    OK(scoria_capture_begin(s->context, false));
    draw_frame(s);
    OK(scoria_capture_end(s->context, &h.capture));
    h.culling_results = cull(s, strip_view());
    for (size_t place = 0; place < sizeof h / 8; place++) {
        check(HERE, ((uint64_t *)&h)[place], "member %zu of Handles is null; make it here, release it below", place);
    }
    return h;
}

static void release_handles(const Handles *h) {
    OK(scoria_cmd_release(h->command_buffer));
    OK(scoria_mesh_release(h->mesh));
    OK(scoria_texture_release(h->texture));
    OK(scoria_buffer_release(h->buffer));
    OK(scoria_shader_release(h->shader));
    OK(scoria_material_release(h->material));
    OK(scoria_renderer_destroy(h->renderer));
    OK(scoria_instancer_release(h->instancer));
    OK(scoria_animation_clip_release(h->animation_clip));
    OK(scoria_occlusion_history_release(h->occlusion_history));
    OK(scoria_window_destroy(h->window));
    OK(scoria_deferred_release(h->deferred_pipeline));
    OK(scoria_readback_release(h->readback));
    OK(scoria_capture_release(h->capture));
}

// Undoes what a valid call did to the picture.
static void renew_the_scene(void) {
    // Some calls have destroyed the pair, and at the start there is none.
    scoria_renderers_destroy(props.pair, 2, 0);
    OK(scoria_material_release(props.own.material));
    props.own.material = new_paint(props.own.shader, "green", 0, 1, 0);
    props.pair[0] = new_renderer(&stage, renderer_desc(props.own.mesh, &props.tinted, 0));
    props.pair[1] = new_renderer(&stage, renderer_desc(props.own.mesh, &props.own.material, 1));
    OK(scoria_renderers_bind(props.pair, 2, 0, tinted(), props.blocks));
}

static void open_props(void) {
    if (!CHECK((props.display = XOpenDisplay(NULL)))) exit(EXIT_FAILURE);
    Stage gone = open_stage();
    props.orphaned = new_handles(&gone);
    close_stage(&gone);
    props.other = open_stage();
    props.foreign = new_handles(&props.other);
    stage = open_stage();
    props.stale = new_handles(&stage);
    release_handles(&props.stale);
    props.stale.context = gone.context;
    // These take the places of the stale ones.
    props.own = new_handles(&stage);
    props.scratch = new_target(&stage, "scratch", SCORIA_FORMAT_RGBA8, CELLS);
    props.scratch_depth = new_target(&stage, "scratch depth", SCORIA_FORMAT_DEPTH_STENCIL, CELLS);
    props.tinted = new_tinted(&stage);
    renew_the_scene();
}

static void close_props(void) {
    close_stage(&props.other);
    close_stage(&stage);
    XCloseDisplay(props.display);
}

// Gives the commands that follow somewhere to draw, and a view.
static void set_scratch_targets(void) {
    OK(scoria_cmd_set_targets(stage.cmd, &props.scratch, 1, &props.scratch_depth));
    flush(&stage);
    cull(&stage, strip_view());
}

static ScoriaStatus submit_recorded(void) {
    OK(scoria_execute(stage.context, props.own.command_buffer));
    OK(scoria_cmd_reset(props.own.command_buffer));
    return scoria_submit(stage.context);
}

#endif
