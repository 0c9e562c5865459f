// Scoria's ready deferred pipeline. The library has it unless it was built without the Cargo feature `deferred`.
// MIT OR Apache-2.0. Generated from src/ffi/deferred/ by `cargo xtask generate`; do not edit.
//
// A FRAME
//
//   scoria_deferred_create(context, NULL, &pipeline);
//   scoria_deferred_set_lights(pipeline, lights, light_count, 0);
//
//   ScoriaCamera camera = scoria_camera();
//   camera.view = &view;
//   camera.target.texture = back_buffer;
//   scoria_begin_frame(context, time);
//   scoria_deferred_render(pipeline, &camera, 1, 0);
//
//   Each camera gets shadows, Pre-Z, the GBuffer, lighting, the skybox, transparent objects, post-processing and a
//   final blit. Renderer features put passes between those. docs/features.md is the manual.
//
// THREADS
//
//   The rules of scoria.h hold here too. Calls on one pipeline take turns. A feature's callbacks run on the thread
//   whose call causes them. They cannot destroy a context, and of the calls on a pipeline they can make only
//   scoria_deferred_enqueue_pass, scoria_deferred_create_temporary and scoria_deferred_release.
