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


#ifndef SCORIA_DEFERRED_H
#define SCORIA_DEFERRED_H

#include "scoria.h"

// The built-in features of an asset.
#define SCORIA_MAX_FEATURES 1024

// The cameras of one render.
#define SCORIA_MAX_CAMERAS 256

// The lights of a pipeline.
#define SCORIA_MAX_LIGHTS 32768

// The passes that features add to one camera, and their temporary targets.
#define SCORIA_MAX_PASSES 1024

// The features that need no code.
enum ScoriaFeatureType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Draws the chosen objects to what its event offers: to depth around Pre-Z, to the GBuffer from there until the
    // lighting, and to the camera's colour after it.
    SCORIA_FEATURE_TYPE_RENDER_OBJECTS = 0,
    // Shows the hidden parts of the chosen objects in a colour. Only what is not chosen can hide them.
    SCORIA_FEATURE_TYPE_OCCLUSION_HIGHLIGHT = 1,
    // Draws a line round the silhouette of the chosen objects, hidden or not.
    SCORIA_FEATURE_TYPE_OUTLINE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaFeatureType ScoriaFeatureType;
#else
typedef uint32_t ScoriaFeatureType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The places in a camera's frame where passes run, in order.
enum ScoriaRenderPassEvent
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Before the sun's shadow casters.
    SCORIA_RENDER_PASS_EVENT_BEFORE_SHADOWS = 0,
    // After the sun's shadow casters.
    SCORIA_RENDER_PASS_EVENT_AFTER_SHADOWS = 1,
    // Before Pre-Z.
    SCORIA_RENDER_PASS_EVENT_BEFORE_PRE_PASSES = 2,
    // After Pre-Z.
    SCORIA_RENDER_PASS_EVENT_AFTER_PRE_PASSES = 3,
    // Before the GBuffer.
    SCORIA_RENDER_PASS_EVENT_BEFORE_OPAQUES = 4,
    // After the GBuffer.
    SCORIA_RENDER_PASS_EVENT_AFTER_OPAQUES = 5,
    // Before the lighting, and the opaque objects that light themselves.
    SCORIA_RENDER_PASS_EVENT_BEFORE_LIGHTING = 6,
    // After the lighting, and the opaque objects that light themselves.
    SCORIA_RENDER_PASS_EVENT_AFTER_LIGHTING = 7,
    // Before the background.
    SCORIA_RENDER_PASS_EVENT_BEFORE_SKYBOX = 8,
    // After the background.
    SCORIA_RENDER_PASS_EVENT_AFTER_SKYBOX = 9,
    // Before the transparent objects.
    SCORIA_RENDER_PASS_EVENT_BEFORE_TRANSPARENTS = 10,
    // After the transparent objects.
    SCORIA_RENDER_PASS_EVENT_AFTER_TRANSPARENTS = 11,
    // Before exposure, bloom and tone mapping.
    SCORIA_RENDER_PASS_EVENT_BEFORE_POST_PROCESSING = 12,
    // After exposure, bloom and tone mapping.
    SCORIA_RENDER_PASS_EVENT_AFTER_POST_PROCESSING = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaRenderPassEvent ScoriaRenderPassEvent;
#else
typedef uint32_t ScoriaRenderPassEvent;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A range of render queues.
enum ScoriaRenderQueueType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Those up to 2500.
    SCORIA_RENDER_QUEUE_TYPE_OPAQUE = 0,
    // Those after it.
    SCORIA_RENDER_QUEUE_TYPE_TRANSPARENT = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaRenderQueueType ScoriaRenderQueueType;
#else
typedef uint32_t ScoriaRenderQueueType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where the GBuffer keeps its channels. Both take the same shaders.
enum ScoriaGbufferLayout
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Four targets, the last for emission.
    SCORIA_GBUFFER_LAYOUT_FULL = 0,
    // Three targets. Emission goes straight to the camera's colour, so passes cannot read it on its own.
    SCORIA_GBUFFER_LAYOUT_COMPACT = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaGbufferLayout ScoriaGbufferLayout;
#else
typedef uint32_t ScoriaGbufferLayout;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How light of any brightness is fitted between 0 and 1.
enum ScoriaToneMapping
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is left as it is.
    SCORIA_TONE_MAPPING_NONE = 0,
    // Khronos PBR Neutral, which keeps the hue and saturation of all but the brightest colours.
    SCORIA_TONE_MAPPING_NEUTRAL = 1,
    // Each channel `x` becomes `x / (1 + x)`.
    SCORIA_TONE_MAPPING_REINHARD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaToneMapping ScoriaToneMapping;
#else
typedef uint32_t ScoriaToneMapping;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a camera is for. The pipeline treats all alike, and features choose among them.
enum ScoriaCameraType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // What the player sees.
    SCORIA_CAMERA_TYPE_GAME = 0,
    // An editor's view of the scene.
    SCORIA_CAMERA_TYPE_EDITOR = 1,
    // A thumbnail, or an inspector's picture.
    SCORIA_CAMERA_TYPE_PREVIEW = 2,
    // A mirror, or a face of a reflection probe.
    SCORIA_CAMERA_TYPE_REFLECTION = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaCameraType ScoriaCameraType;
#else
typedef uint32_t ScoriaCameraType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a camera shows in place of the lit image. Its frame then ends before the lighting.
enum ScoriaDebugView
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The lit image.
    SCORIA_DEBUG_VIEW_NONE = 0,
    // The square root of the depth: 1 at the near plane, and 0 at the far plane.
    SCORIA_DEBUG_VIEW_DEPTH = 1,
    // The base colour.
    SCORIA_DEBUG_VIEW_ALBEDO = 2,
    // The world normal, with -1 to 1 as 0 to 1.
    SCORIA_DEBUG_VIEW_NORMAL = 3,
    // The roughness.
    SCORIA_DEBUG_VIEW_ROUGHNESS = 4,
    // How metallic the surface is.
    SCORIA_DEBUG_VIEW_METALLIC = 5,
    // The ambient occlusion.
    SCORIA_DEBUG_VIEW_OCCLUSION = 6,
    // The emission.
    SCORIA_DEBUG_VIEW_EMISSION = 7,
    // Grey for standard, red for skin, green for hair, blue for eyes and white for unlit.
    SCORIA_DEBUG_VIEW_SHADING_MODEL = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaDebugView ScoriaDebugView;
#else
typedef uint32_t ScoriaDebugView;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of KHR_lights_punctual.
enum ScoriaLightType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Shines from its position in every direction.
    SCORIA_LIGHT_TYPE_POINT = 0,
    // Shines from its position in a cone.
    SCORIA_LIGHT_TYPE_SPOT = 1,
    // Shines along its direction everywhere, like a second sun.
    SCORIA_LIGHT_TYPE_DIRECTIONAL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaLightType ScoriaLightType;
#else
typedef uint32_t ScoriaLightType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A built-in feature. Each type reads the fields up to the masks, and those that name it.
typedef struct ScoriaBuiltInFeature {
    // Set by the initialiser.
    uint32_t size;
    // The default is Render Objects.
    ScoriaFeatureType feature_type;
    // For messages, and for switching it. It is unique, or 0.
    ScoriaId name;
    // One that is off costs nothing. The default is on.
    ScoriaBool enabled;
    // Bit `n` selects the cameras whose type is `n`. The default is all.
    uint32_t camera_types;
    // Bit `n` chooses layer `n`, where the camera shows it. The default is all.
    uint32_t layer_mask;
    // Chooses among those the renderers whose rendering layers share a bit with it. The default is all.
    uint32_t rendering_layer_mask;
    // Render Objects: when it draws, from before the pre-passes on. The default is after the skybox.
    ScoriaRenderPassEvent event;
    // Render Objects: orders the passes of that event.
    int32_t offset;
    // Render Objects: the queues that it draws.
    ScoriaRenderQueueType queue;
    // Render Objects: LightMode tags, up to the first 0. With none, they are those that suit the event and the queue.
    ScoriaId pass_tags[16];
    // Render Objects: the name of a material to draw everything with, from `scoria_deferred_set_material`, or 0.
    ScoriaId override_material;
    // Render Objects: the tag of that material's pass. With 0 it is the first of the tags above.
    ScoriaId override_pass_tag;
    // Render Objects: whether the next two fields replace the passes' own.
    ScoriaBool override_depth;
    // Render Objects: when a fragment passes.
    ScoriaDepthTest depth_test;
    // Render Objects: whether a fragment that passes stores its depth.
    ScoriaBool depth_write;
    // Render Objects: whether the next field replaces the passes' own.
    ScoriaBool override_stencil;
    // Render Objects: the stencil test, its operations and its reference.
    struct ScoriaStencilState stencil;
    // Render Objects: a vertical field of view for a perspective camera, from 1 to 179 degrees, or 0 for the camera's.
    float field_of_view;
    // Render Objects: moves the camera, in its own view space.
    float camera_offset[3];
    // Render Objects: without it, those two hold for the rest of the camera's frame. The default is on.
    // Before the lighting, which takes one view, they must be kept in that way from before the pre-passes.
    ScoriaBool restore_camera;
    // Highlight and outline: blended over the image by its alpha, before bloom and tone mapping. The exposure does not
    // change it.
    float color[4];
    // Highlight: how far behind the visible surface a part must be, in world units. The default is 0.05.
    float bias;
    // Outline: in pixels of the camera's target, from 1 to 64. The default is 4.
    float width;
    // Outline: 2, the default, blurs at half the camera's size, and 4 at a quarter.
    uint32_t downsample;
} ScoriaBuiltInFeature;

// The settings of a pipeline.
typedef struct ScoriaPipelineAsset {
    // Set by the initialiser.
    uint32_t size;
    // Whether opaque objects draw their depth first. The default is yes.
    ScoriaBool pre_z;
    // Whether opaque objects that others hide are left out of Pre-Z and the GBuffer. It needs Pre-Z; the default is
    // no.
    ScoriaBool occlusion_culling;
    // That of each render's submit. The context's own stays as it is.
    ScoriaBatchingMode batching_mode;
    // Four targets, the default, or three.
    ScoriaGbufferLayout gbuffer_layout;
    // The side of each shadow cascade, from 64 to 8,192 texels. The default is 1,024.
    uint32_t shadow_size;
    // Up to 4, the default. With 0 there are no shadows.
    uint32_t shadow_cascades;
    // How far from the camera shadows reach, in world units; by default 100. In a parallel projection the last cascade
    // reaches on.
    float shadow_distance;
    // What a camera's size is multiplied by until the final blit, from 0.1 to 2. The default is 1.
    float render_scale;
    // The exposed brightness above which light blooms. The default is 1.
    float bloom_threshold;
    // The share of that light that is spread, from 0 to 10. The default is 0.5; with 0 there are no bloom passes.
    float bloom_intensity;
    // The default is neutral.
    ScoriaToneMapping tone_mapping;
    // The layers whose opaque objects the pipeline draws; by default all. Features can draw the others.
    uint32_t opaque_layer_mask;
    // The same for transparent objects.
    uint32_t transparent_layer_mask;
    // 0.
    uint32_t reserved;
    // At most SCORIA_MAX_FEATURES.
    uint32_t feature_count;
    // Their passes come before those of the host's features, where event and offset tie.
    const struct ScoriaBuiltInFeature *features;
    // The rising shares of the shadow distance at which each cascade but the last ends. With zeros, the default, the
    // pipeline chooses.
    float shadow_splits[3];
    // How thick a caster must be to shade what is right behind it, from 0.25 to 8 texels. The default is 0.5.
    float shadow_depth_bias;
    // How far a point moves off its surface before its shadow is looked up, from 0 to 8 texels. The default is 1.
    float shadow_normal_bias;
    // The width of the filter that softens a shadow's edge, from 0 to 8 texels. The default is 1.
    float shadow_softness;
} ScoriaPipelineAsset;

// An asset, features and lights, which render cameras.
typedef struct ScoriaDeferredPipeline {
    // 0 is null.
    uint64_t id;
} ScoriaDeferredPipeline;

// One picture to render.
typedef struct ScoriaCamera {
    // Set by the initialiser.
    uint32_t size;
    // Lower orders render first, and ties keep their place in the list.
    int32_t order;
    // Where it is, and its projection.
    const struct ScoriaView *view;
    // What it draws to: a texture, a back buffer or a temporary target. An 8-bit one should be sRGB.
    struct ScoriaSlice target;
    // The part of the target that it fills. All zeros, the default, is all of it; a temporary target needs a size.
    struct ScoriaRect viewport;
    // For features to filter on.
    ScoriaCameraType camera_type;
    // Bit `n` shows layer `n`, and its shadows. The default is all.
    uint32_t layer_mask;
    // An overlay has no background, and is blended over what the target holds.
    ScoriaBool overlay;
    // Whether the background is the sky, where the pipeline has one. The default is yes.
    ScoriaBool skybox;
    // The background otherwise, with its alpha multiplied in; black by default. It is post-processed with the rest.
    float background[4];
    // Whether the sun casts shadows in it. The default is yes.
    ScoriaBool shadows;
    // Whether it has exposure, bloom and tone mapping. The default is yes.
    ScoriaBool post_processing;
    // What post-processing first multiplies its light by. The default is 1.
    float exposure;
    // What it shows in place of the lit image.
    ScoriaDebugView debug_view;
} ScoriaCamera;

// The light that reaches everywhere.
typedef struct ScoriaEnvironment {
    // Set by the initialiser.
    uint32_t size;
    // The way that the sun shines, of any length. The default is down, at a slant.
    float sun_direction[3];
    // The sun's illuminance. Pi, the default, lights a white surface to about 1; black turns off it and its shadows.
    float sun_color[3];
    // The light from all around, where there is no sky. A white surface shows this colour. The default is 0.2.
    float ambient_color[3];
    // What the sky is multiplied by, where there is one. The default is 1.
    float sky_tint[3];
} ScoriaEnvironment;

// A light that casts no shadow, as in KHR_lights_punctual.
typedef struct ScoriaLight {
    // Set by the initialiser.
    uint32_t size;
    // The default is a point.
    ScoriaLightType light_type;
    // In the world.
    float position[3];
    // The way that it shines, of any length. The default is down.
    float direction[3];
    // Its colour times its intensity: the illuminance at a distance of 1. The default is 1.
    float color[3];
    // The distance at which it has faded out; 10 by default. Shorter ranges cost less.
    float range;
    // The angle from a spot's axis at which it starts to fade, in radians. The default is 0.
    float inner_angle;
    // The angle at which it has faded out, up to a right angle. The default is half that.
    float outer_angle;
} ScoriaLight;

// What a feature's callback gets. It lasts for the call.
typedef struct ScoriaPassContext {
    // Its size in this version.
    uint32_t size;
    // The camera's place in the list that is being rendered.
    uint32_t camera_index;
    // That element of the list.
    const struct ScoriaCamera *camera;
    // The context that is rendering.
    struct ScoriaContext context;
    // The pipeline that is rendering.
    struct ScoriaDeferredPipeline pipeline;
    // `_CameraColor`: the camera's light, as RGBA half floats. After post-processing it is tone-mapped, and linear.
    struct ScoriaTexture color;
    // `_CameraDepth`: the camera's depth and stencil.
    struct ScoriaTexture depth;
    // `_GBuffer0`: albedo.
    struct ScoriaTexture gbuffer0;
    // `_GBuffer1`: the normal and the shading model.
    struct ScoriaTexture gbuffer1;
    // `_GBuffer2`: roughness, metallic and occlusion.
    struct ScoriaTexture gbuffer2;
    // `_GBuffer3`: emission. The compact layout has none.
    struct ScoriaTexture gbuffer3;
    // What the camera sees. It is null while passes are being added.
    struct ScoriaCullingResults results;
    // The width of those targets. It is 0 while passes are being added.
    uint32_t width;
    // Their height, likewise.
    uint32_t height;
} ScoriaPassContext;

// A pass for one camera. Its inputs and targets go by the names that shaders know them by: those in
// `ScoriaPassContext`, `_ShadowMap`, and those from `scoria_deferred_create_temporary`.
typedef struct ScoriaRenderPass {
    // Set by the initialiser.
    uint32_t size;
    // For messages and profilers. With 0 it is the feature's.
    ScoriaId name;
    // Handed to `execute`, to tell the feature's passes apart.
    size_t key;
    // When it runs. The default is after the transparent objects.
    ScoriaRenderPassEvent event;
    // Orders the passes of one event, lowest first. Ties keep the order in which they were enqueued.
    int32_t offset;
    // What it samples, up to the first 0. The camera's colour, if it is a target too, is read from a copy; depth is
    // then read-only.
    ScoriaId inputs[16];
    // Its colour targets, up to the first 0. The default is `_CameraColor`.
    ScoriaId colors[8];
    // Its depth target, or 0. The default is `_CameraDepth`.
    ScoriaId depth;
    // SCORIA_CLEAR_ flags, for what is cleared first: depth to the far plane, and stencil to 0.
    uint32_t clear;
    // What colour targets are cleared to.
    float clear_color[4];
} ScoriaRenderPass;

// A feature of the host's. A callback that returns anything but SCORIA_STATUS_OK ends the render with that status,
// and with the message of its last failed call. None may unwind or jump out.
typedef struct ScoriaRendererFeature {
    // Set by the initialiser.
    uint32_t size;
    // Unique in the pipeline.
    ScoriaId name;
    // Bit `n` selects the cameras whose type is `n`. The default is all.
    uint32_t camera_types;
    // The default is on.
    ScoriaBool enabled;
    // Handed to the callbacks.
    void *user;
    // Called for each frame and camera, to call `scoria_deferred_enqueue_pass` any number of times.
    ScoriaStatus (*add_passes)(void *user, const struct ScoriaPassContext *frame);
    // Records the pass with this key, by `scoria_execute` and `scoria_draw_renderers`, and does not submit. The pass's
    // targets are set, and the camera's view is current.
    ScoriaStatus (*execute)(void *user, size_t key, const struct ScoriaPassContext *frame);
    // Called once, when the feature is removed or its pipeline or context ends. It may be null.
    void (*dispose)(void *user);
    // In place of `add_passes`, for a host that takes no callbacks: the one pass of every frame. It is copied.
    const struct ScoriaRenderPass *pass;
    // In place of `execute`: what that pass executes, as it is at each render. Keep the handle until then.
    struct ScoriaCommandBuffer commands;
} ScoriaRendererFeature;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Fills in the defaults.
ScoriaStatus scoria_built_in_feature_init(struct ScoriaBuiltInFeature *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_pipeline_asset_init(struct ScoriaPipelineAsset *out, size_t size);

// Creates a pipeline with the default environment, and no sky or lights; `asset` may be null. End the handle with
// `scoria_deferred_release`.
ScoriaStatus scoria_deferred_create(struct ScoriaContext context,
                                    const struct ScoriaPipelineAsset *asset,
                                    struct ScoriaDeferredPipeline *out);

// Ends the handle and disposes of the host's features, once any render that has begun is over.
ScoriaStatus scoria_deferred_release(struct ScoriaDeferredPipeline pipeline);

// Replaces the settings and the built-in features. The host's features, the materials and the lights stay.
// Fails where a value is out of its range, or a feature's name is taken.
ScoriaStatus scoria_deferred_set_asset(struct ScoriaDeferredPipeline pipeline, const struct ScoriaPipelineAsset *asset);

// The same, from the bytes of a TOML file of at most 1 MiB. An unknown key or a bad value gives a message that starts
// with `name` and the line.
ScoriaStatus scoria_deferred_load_asset(struct ScoriaDeferredPipeline pipeline,
                                        const char *name,
                                        const void *bytes,
                                        size_t size);

// Gives the material that assets know by this name, or with a null one lets go of it. The pipeline keeps it
// alive until then.
ScoriaStatus scoria_deferred_set_material(struct ScoriaDeferredPipeline pipeline,
                                          ScoriaId name,
                                          struct ScoriaMaterial material);

// Fills in the defaults.
ScoriaStatus scoria_camera_init(struct ScoriaCamera *out, size_t size);

// Records up to SCORIA_MAX_CAMERAS after the commands given so far, and submits them all. Features are called on this
// thread. Where a camera, a feature or the submit fails, none of those commands run, and the next
// render starts afresh.
ScoriaStatus scoria_deferred_render(struct ScoriaDeferredPipeline pipeline,
                                    const struct ScoriaCamera *cameras,
                                    size_t count,
                                    size_t stride);

// Compiles what rendering these cameras could need, as `scoria_warm_up` does, and runs nothing. `compiled` gets the
// number of pipelines.
ScoriaStatus scoria_deferred_warm_up(struct ScoriaDeferredPipeline pipeline,
                                     const struct ScoriaCamera *cameras,
                                     size_t count,
                                     size_t stride,
                                     uint32_t *compiled);

// Fills in the defaults.
ScoriaStatus scoria_environment_init(struct ScoriaEnvironment *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_light_init(struct ScoriaLight *out, size_t size);

// Sets the sun and the ambient light. Fails where a colour is negative, or the direction is zero.
ScoriaStatus scoria_deferred_set_environment(struct ScoriaDeferredPipeline pipeline,
                                             const struct ScoriaEnvironment *environment);

// Sets the cube that is the background and the ambient light, or with a null one removes it. The next render filters
// it, so call this again when its contents have changed, and not every frame. The pipeline keeps the cube alive.
ScoriaStatus scoria_deferred_set_sky(struct ScoriaDeferredPipeline pipeline, struct ScoriaTexture cube);

// Replaces all lights, with at most SCORIA_MAX_LIGHTS. Fails where a value that a light's type reads is out of its
// range.
ScoriaStatus scoria_deferred_set_lights(struct ScoriaDeferredPipeline pipeline,
                                        const struct ScoriaLight *lights,
                                        size_t count,
                                        size_t stride);

// Fills in the defaults.
ScoriaStatus scoria_renderer_feature_init(struct ScoriaRendererFeature *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_render_pass_init(struct ScoriaRenderPass *out, size_t size);

// Adds a feature of the host's. Where that fails, as for a name that is taken, `dispose` is not called.
ScoriaStatus scoria_deferred_add_feature(struct ScoriaDeferredPipeline pipeline,
                                         const struct ScoriaRendererFeature *feature);

// Disposes of a feature of the host's. Fails where it has none of that name.
ScoriaStatus scoria_deferred_remove_feature(struct ScoriaDeferredPipeline pipeline, ScoriaId name);

// Switches a feature. One of the asset's stays so until an asset is next set. Fails where none has that name.
ScoriaStatus scoria_deferred_set_feature_enabled(struct ScoriaDeferredPipeline pipeline,
                                                 ScoriaId name,
                                                 ScoriaBool enabled);

// Adds a pass for the camera, from `add_passes`, up to SCORIA_MAX_PASSES. The render fails where the pass names
// something before it exists, and says which event to use.
ScoriaStatus scoria_deferred_enqueue_pass(struct ScoriaDeferredPipeline pipeline, const struct ScoriaRenderPass *pass);

// Declares a target for the camera's passes, of any feature, from `add_passes`. It lasts from the first that names it
// to the last. The handle stands for the name, as that of any temporary target does.
ScoriaStatus scoria_deferred_create_temporary(struct ScoriaDeferredPipeline pipeline,
                                              ScoriaId name,
                                              const struct ScoriaTemporaryDesc *desc,
                                              struct ScoriaTexture *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

/**
 * Returns a `ScoriaBuiltInFeature` that holds the defaults of `scoria_built_in_feature_init`. Any thread; cannot fail.
 */
static inline ScoriaBuiltInFeature scoria_built_in_feature(void) {
    ScoriaBuiltInFeature value;
    scoria_built_in_feature_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaPipelineAsset` that holds the defaults of `scoria_pipeline_asset_init`. Any thread; cannot fail.
 */
static inline ScoriaPipelineAsset scoria_pipeline_asset(void) {
    ScoriaPipelineAsset value;
    scoria_pipeline_asset_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaCamera` that holds the defaults of `scoria_camera_init`. Any thread; cannot fail.
 */
static inline ScoriaCamera scoria_camera(void) {
    ScoriaCamera value;
    scoria_camera_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaEnvironment` that holds the defaults of `scoria_environment_init`. Any thread; cannot fail.
 */
static inline ScoriaEnvironment scoria_environment(void) {
    ScoriaEnvironment value;
    scoria_environment_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaLight` that holds the defaults of `scoria_light_init`. Any thread; cannot fail.
 */
static inline ScoriaLight scoria_light(void) {
    ScoriaLight value;
    scoria_light_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaRendererFeature` that holds the defaults of `scoria_renderer_feature_init`. Any thread; cannot fail.
 */
static inline ScoriaRendererFeature scoria_renderer_feature(void) {
    ScoriaRendererFeature value;
    scoria_renderer_feature_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaRenderPass` that holds the defaults of `scoria_render_pass_init`. Any thread; cannot fail.
 */
static inline ScoriaRenderPass scoria_render_pass(void) {
    ScoriaRenderPass value;
    scoria_render_pass_init(&value, sizeof value);
    return value;
}

#endif  /* SCORIA_DEFERRED_H */
