// Every function may be called from any thread: at once on one context, on two contexts, and during destruction.
#include <sched.h>
#include <scoria_deferred.h>

#include "object_stage.h"

enum { FRAMES = 40, SHARED = 200 };

// A thread that repeats a step until it is stopped, or until the step gives false.
typedef struct Worker {
    bool (*step)(struct Worker *);
    Stage stage;
    ScoriaRenderer pair[2];
    ScoriaObjectBlock blocks[2];
    ScoriaDeferredPipeline pipeline;
    pthread_t thread;
    int steps, released;
    bool stop;
    char error[256]; // Why a step gave false.
} Worker;

static pthread_mutex_t progress_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

static void *work(void *argument) {
    Worker *worker = argument;
    for (bool stop = false; !stop; sched_yield()) {
        const bool goes_on = worker->step(worker);
        if (!goes_on) snprintf(worker->error, sizeof worker->error, "%s", scoria_last_error());
        pthread_mutex_lock(&progress_lock);
        worker->steps++;
        stop = worker->stop |= !goes_on;
        pthread_cond_broadcast(&progress);
        pthread_mutex_unlock(&progress_lock);
    }
    return NULL;
}

static void start(Worker *worker, const Stage *stage) {
    worker->stage = *stage;
    if (pthread_create(&worker->thread, NULL, work, worker)) abort();
}

// Waits until a worker has ended one more step.
static void await_step(Worker *worker) {
    pthread_mutex_lock(&progress_lock);
    for (const int seen = worker->steps; worker->steps == seen && !worker->stop;) {
        pthread_cond_wait(&progress, &progress_lock);
    }
    pthread_mutex_unlock(&progress_lock);
}

static void finish(Worker *worker) {
    pthread_mutex_lock(&progress_lock);
    worker->stop = true;
    pthread_mutex_unlock(&progress_lock);
    pthread_join(worker->thread, NULL);
}

// The steps. Each goes on while its calls succeed.

static bool succeeds(ScoriaStatus status) {
    return status == SCORIA_STATUS_OK;
}

// Moves two neighbours in one call, to cells 0 and 1, 2 and 3, or 4 and 5.
static bool move_pair(Worker *w) {
    const int cell = w->steps % 3 * 2;
    const Matrix matrices[] = {in_cell(cell), in_cell(cell + 1)};
    return succeeds(scoria_renderers_set_transforms(w->pair, 2, 0, matrices->m, 0));
}

static bool record(Worker *w) {
    ScoriaCommandBuffer cmd;
    return succeeds(scoria_cmd_acquire(w->stage.context, "worker", &cmd)) &&
           succeeds(scoria_cmd_set_global_int(cmd, ID(_Step), w->steps)) &&
           succeeds(scoria_cmd_set_global_texture(cmd, ID(_Seen), w->stage.color, NULL)) &&
           (w->steps % 16 || succeeds(scoria_execute(w->stage.context, cmd))) && succeeds(scoria_cmd_release(cmd));
}

// Adds a renderer out of view, and takes it away again.
static bool create_and_destroy(Worker *w) {
    ScoriaMaterial material = {0};
    const ScoriaRendererDesc desc = renderer_desc(w->stage.quad, &material, 50);
    ScoriaRenderer renderer;
    return succeeds(scoria_material_create(w->stage.paint, "brief", &material)) &&
           succeeds(scoria_renderer_create(w->stage.context, &desc, &renderer)) &&
           succeeds(scoria_material_release(material)) && succeeds(scoria_renderer_destroy(renderer));
}

// Makes two neighbours yellow or cyan in one call.
static bool tint_pair(Worker *w) {
    const float red = (float)(w->steps % 2), tints[2][4] = {{red, 1, 1 - red, 1}, {red, 1, 1 - red, 1}};
    return succeeds(scoria_object_blocks_set(w->blocks, 2, 0, property_of(tinted(), "_Tint"), COLOR, tints, 0));
}

static bool render_with_the_pipeline(Worker *w) {
    const ScoriaView view = strip_view();
    ScoriaCamera camera = scoria_camera();
    camera.view = &view;
    camera.target.texture = w->stage.color;
    camera.shadows = camera.post_processing = false;
    return succeeds(scoria_deferred_render(w->pipeline, &camera, 1, 0));
}

static struct {
    ScoriaTexture texture;
    ScoriaMaterial material;
    ScoriaRenderer renderer;
    ScoriaCommandBuffer cmd;
} shared[SHARED];

// A call on a handle that another thread may have released gives 1 or 0.
static int worked(ScoriaStatus status) {
    if (!succeeds(status)) FAILS(INVALID_HANDLE, "stale", status);
    return succeeds(status);
}

static bool use_and_release_what_is_shared(Worker *w) {
    const int i = w->steps;
    if (i == SHARED) return false;
    worked(scoria_cmd_set_global_texture(shared[i].cmd, ID(_Seen), shared[i].texture, NULL));
    worked(scoria_execute(w->stage.context, shared[i].cmd));
    worked(scoria_texture_update(shared[i].texture, &(uint32_t){BLUE}, 4));
    worked(scoria_renderers_set_material(&shared[i].renderer, 1, 0, 0, shared[i].material));
    w->released += worked(scoria_texture_release(shared[i].texture)) + worked(scoria_cmd_release(shared[i].cmd));
    w->released += worked(scoria_material_release(shared[i].material));
    w->released += worked(scoria_renderer_destroy(shared[i].renderer));
    return true;
}

static bool submit_and_wait(Worker *w) {
    return succeeds(scoria_begin_frame(w->stage.context, w->steps)) && succeeds(scoria_submit(w->stage.context)) &&
           succeeds(scoria_context_wait_idle(w->stage.context));
}

static bool fail_in_its_own_way(Worker *w) {
    return FAILS(INVALID_ARGUMENT, "_Theirs", scoria_material_set_int(w->stage.red, ID(_Theirs), 0));
}

static bool live_in_its_own_context(Worker *w) {
    Stage own = open_stage();
    put(&own, own.blue, 7);
    for (int frame = 0; frame < FRAMES / 4; frame++) DRAWS(&own, ".......B");
    FAILS(INVALID_HANDLE, "another context", scoria_execute(own.context, w->stage.cmd));
    close_stage(&own);
    return true;
}

// The tests

static void frames_are_whole_while_others_record_move_and_create(Stage *s) {
    Worker workers[] = {{.step = move_pair, .pair = {put(s, s->red, 0), put(s, s->green, 1)}},
                        {.step = record},
                        {.step = record},
                        {.step = create_and_destroy}};
    for (size_t i = 0; i < COUNT(workers); i++) start(&workers[i], s);
    for (int frame = 0; frame < FRAMES; frame++) {
        await_step(&workers[frame % COUNT(workers)]);
        OK(scoria_begin_frame(s->context, frame));
        const char *picture = draw_frame(s);
        const size_t cell = strcspn(picture, "R");
        if (CHECK(cell == 0 || cell == 2 || cell == 4)) {
            char expected[] = "........";
            memcpy(expected + cell, "RG", 2);
            SAME_TEXT(picture, expected);
        }
    }
    for (size_t i = 0; i < COUNT(workers); i++) {
        finish(&workers[i]);
        SAME_TEXT(workers[i].error, "");
    }
}

static void a_bulk_write_of_values_is_whole_in_every_frame(Stage *s) {
    const ScoriaMaterial material = new_tinted(s);
    Worker workers[] = {{.step = tint_pair, .blocks = {bound(put(s, material, 0), tinted()),
                                                       bound(put(s, material, 1), tinted())}},
                        {.step = create_and_destroy}};
    for (size_t i = 0; i < COUNT(workers); i++) start(&workers[i], s);
    for (int frame = 0; frame < FRAMES; frame++) {
        await_step(&workers[0]);
        const char *picture = draw_frame(s);
        SAME_TEXT(picture, picture[0] == 'Y' ? "YY......" : "CC......");
    }
    for (size_t i = 0; i < COUNT(workers); i++) {
        finish(&workers[i]);
        SAME_TEXT(workers[i].error, "");
    }
}

static void a_handle_that_threads_race_for_is_released_once(Stage *s) {
    Worker workers[3] = {{0}};
    int released = 0;
    put(s, s->red, 0);
    for (int i = 0; i < SHARED; i++) {
        shared[i].texture = new_image(s, 1, 1, &(uint32_t){RED});
        shared[i].material = new_material(s->paint, "shared");
        shared[i].renderer = put(s, s->green, 50);
        OK(scoria_cmd_acquire(s->context, "shared", &shared[i].cmd));
    }
    for (size_t i = 0; i < COUNT(workers); i++) {
        workers[i].step = use_and_release_what_is_shared;
        start(&workers[i], s);
    }
    for (int frame = 0; frame < FRAMES; frame++) DRAWS(s, "R.......");
    for (size_t i = 0; i < COUNT(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        released += workers[i].released;
    }
    CHECK(released == 4 * SHARED);
}

static void each_thread_has_its_own_last_error(Stage *s) {
    Worker other = {.step = fail_in_its_own_way};
    FAILS(INVALID_ARGUMENT, "_Ours", scoria_material_set_int(s->red, ID(_Ours), 0));
    start(&other, s);
    finish(&other);
    CHECK(other.steps > 0 && strstr(scoria_last_error(), "_Ours"));
}

static void two_contexts_draw_at_once(Stage *s) {
    Worker other = {.step = live_in_its_own_context};
    put(s, s->red, 0);
    start(&other, s);
    for (int frame = 0; frame < FRAMES; frame++) DRAWS(s, "R.......");
    finish(&other);
}

static void a_context_is_destroyed_while_others_call_it(Stage *s) {
    for (int round = 0; round < 3; round++) {
        // Only one thread submits, or it would cut a render's frame in two.
        Worker workers[] = {{.step = round == 0 ? render_with_the_pipeline : submit_and_wait},
                            {.step = create_and_destroy},
                            {.step = record},
                            {.step = move_pair, .pair = {put(s, s->red, 0), put(s, s->green, 1)}}};
        OK(scoria_deferred_create(s->context, NULL, &workers[0].pipeline));
        DRAWS(s, "RG......");
        for (size_t i = 0; i < COUNT(workers); i++) start(&workers[i], s);
        for (size_t i = 0; i < COUNT(workers); i++) await_step(&workers[i]);
        close_stage(s);
        for (size_t i = 0; i < COUNT(workers); i++) {
            pthread_join(workers[i].thread, NULL);
            CHECK(strstr(workers[i].error, "its context was destroyed"));
        }
        *s = open_stage();
    }
}

int main(void) {
    RUN(frames_are_whole_while_others_record_move_and_create);
    RUN(a_bulk_write_of_values_is_whole_in_every_frame);
    RUN(a_handle_that_threads_race_for_is_released_once);
    RUN(each_thread_has_its_own_last_error);
    RUN(two_contexts_draw_at_once);
    RUN(a_context_is_destroyed_while_others_call_it);
    return summary();
}
