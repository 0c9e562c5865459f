// Scoria: a thin Vulkan backend with a retained scene, GPU culling, and a frame that the host scripts.
// MIT OR Apache-2.0. Generated from src/ffi/ by `cargo xtask generate`; do not edit.
//
// THE SCENE
//
//   Create meshes, textures and materials, and a renderer for each thing in the world. They stay until you change
//   them, and only changes are uploaded. A frame costs what changed and how many pipeline states there are, not how
//   many objects exist.
//
// A FRAME
//
//   scoria_begin_frame(context, time);
//   scoria_cull(context, &view, &results);
//
//   scoria_cmd_reset(cmd);
//   scoria_cmd_get_temporary(cmd, scoria_id("_Depth"), width, height, SCORIA_FORMAT_DEPTH, &depth);
//   scoria_cmd_set_targets(cmd, NULL, 0, &depth);
//   scoria_cmd_clear(cmd, SCORIA_CLEAR_DEPTH, NULL, 0.0f, 0);
//   scoria_execute(context, cmd);
//   scoria_draw_renderers(context, results, &depth_only, &opaque);
//
//   scoria_cmd_reset(cmd);
//   scoria_cmd_set_targets(cmd, gbuffer, 4, &depth);
//   scoria_cmd_clear(cmd, SCORIA_CLEAR_COLOR, NULL, 0.0f, 0);
//   scoria_execute(context, cmd);
//   scoria_draw_renderers(context, results, &gbuffer_pass, &opaque);
//
//   scoria_submit(context);
//
//   Nothing reaches the GPU until scoria_submit, which checks everything, merges targets and derives the barriers.
//   Commands run in the order given. The scene is one snapshot for the whole submit, so Pre-Z and GBuffer cannot
//   disagree; what must differ between two draws is a global. samples/c/minimal.c is a whole program.
//
// PER-OBJECT VALUES AND ANIMATION
//
//   scoria_object_layout_declare("Tinted", properties, 1, &layout);
//   scoria_object_layout_property(layout, "_Tint", &tint);
//   scoria_renderers_bind(renderers, count, 0, layout, blocks);
//   scoria_object_blocks_set(blocks, count, 0, tint, SCORIA_PROPERTY_TYPE_COLOR, colors, 0);
//
//   Neither such values nor a skinned renderer's pose ever break a batch. docs/objects.md shows the shaders' side.
//
// STATISTICS AND CAPTURES
//
//   scoria_context_set_profiling(context, 1);
//   scoria_context_profile(context, 0, rows, 64, sizeof *rows, &count);   // Each frame; it never waits.
//
//   scoria_capture_begin(context, 1);
//   ... a frame ...
//   scoria_capture_end(context, &capture);
//   scoria_capture_explain_renderer(capture, scoria_id("GBuffer"), 0, renderer, 0, &why, sizeof why);
//   scoria_capture_save(capture, "capture");
//
//   A capture also says why a batch broke. docs/troubleshooting.md goes from a symptom to the question to ask.
//
// WINDOWS
//
//   ScoriaBackBuffer back;
//   if (scoria_window_back_buffer(window, &back) == SCORIA_STATUS_OK) {
//       ... draw or blit to back.texture, and submit ...
//       scoria_window_present(window);
//   }
//
//   Scoria follows the window's size, and replaces the swapchain itself. Both calls give SCORIA_STATUS_NOT_PRESENTABLE
//   while the window is minimised.
//
// YOUR OWN VULKAN
//
//   A context can work on your device, draw to your images, and wait on and signal your semaphores. It never destroys
//   what it did not create. This file does not include vulkan.h: a dispatchable handle is a void*, any other a
//   uint64_t, and an enum or a set of flags a uint32_t. samples/cpp/embed is a whole program.
//
// ERRORS
//
//   A function that can fail returns a ScoriaStatus, and scoria_last_error() then names the object and the cause. A
//   call that fails has changed nothing, and the context keeps working. Every function refuses a null pointer that it
//   needs, an unknown enum value, and a handle that is null, released, of another kind or from another context; the
//   comments below name only a function's other failures. What cannot be checked is yours to keep: a pointer that is
//   not null points to as much valid memory as its arguments say, shader code is valid, and native and
//   Vulkan handles are what you say they are.
//
// OUT OF MEMORY, AND A LOST DEVICE
//
//   SCORIA_STATUS_OUT_OF_MEMORY is a failure like any other: the scene is as it was, and the call may be made again. A
//   submit has then run nothing and dropped its commands, so record the frame again. Meshes and renderers take their
//   GPU memory in the submit. To make room, release something and call scoria_context_wait_idle. This covers all
//   memory that comes through Vulkan; where the process's own heap runs out, it aborts.
//
//   Once a call has given SCORIA_STATUS_DEVICE_LOST, so does every later one that begins a frame, submits, presents,
//   waits, reads back, or creates a mesh, texture or buffer. Nothing hangs, and releasing and destroying still work.
//   Destroy the context and its windows, and create the scene again in a new one. A driver may notice a loss late, so
//   do not trust the last readbacks before it.
//
// OWNERSHIP
//
//   Whatever a pointer argument points to is copied during the call, and stays yours. A handle from a create call is
//   yours until you release it or destroy its context. Releasing ends only the handle, and is safe at any time:
//   renderers, materials and commands keep alive what they use, and the first submit or wait after the GPU is
//   done with something frees its memory.
//
// THREADS
//
//   Every function may be called from any thread. Scene calls and scoria_submit take one lock for each context.
//   Recording, culling, executing and drawing do not wait for it.
//
// DESCRIPTORS
//
//   A struct that starts with `size` comes from its initialiser, which fills in the defaults:
//
//     ScoriaMeshDesc desc = scoria_mesh_desc();
//
//   Those are inline, at the end of this file. Other languages call scoria_mesh_desc_init(&desc, sizeof desc).
//
//   A descriptor only grows at its end, and `size` says how much of it the host knows. One from an older header takes
//   the defaults for the fields that it lacks. One from a newer header works while the fields that it adds are zero.
//
// BULK CALLS
//
//   A list is a pointer to its first element, a count, and the stride in bytes from one element to the next, so it
//   can be a field in an array of your own structs. A stride of 0 means tightly packed. A bulk call applies to all of
//   its list or to none, and its error gives the place of the element at fault.
//
// CONVENTIONS
//
//   A matrix is 16 floats with the translation at 12 to 14, as in GLM, glam and System.Numerics. Colours are linear.
//   Images are top row first. World space has no handedness: a view states its clip space and its winding. Depth
//   targets always hold 1 at the near plane and 0 at the far plane, and depth tests are named by meaning.


#ifndef SCORIA_H
#define SCORIA_H

#include <stddef.h>
#include <stdint.h>

// The version of this header: major * 1,000,000 + minor * 1,000 + patch.
#define SCORIA_VERSION 1001

// Sorts queues up to 2500 as SCORIA_SORT_OPAQUE does, and later ones as SCORIA_SORT_TRANSPARENT does.
#define SCORIA_SORT_DEFAULT 0

// Sorts by the material's queue, lowest first. This and the next four flags are in order of significance.
#define SCORIA_SORT_QUEUE 1

// Sorts by the renderer's priority, lowest first.
#define SCORIA_SORT_PRIORITY 2

// Sorts by the depth of the centre of the renderer's box, nearest first.
#define SCORIA_SORT_FRONT_TO_BACK 4

// The same, farthest first.
#define SCORIA_SORT_BACK_TO_FRONT 8

// Sorts so as to make the fewest draws. With neither priority nor depth, this costs the CPU nothing per object.
#define SCORIA_SORT_STATE 16

// Ties go by the renderers' creation with or without this flag. Alone, it asks for that order only.
#define SCORIA_SORT_CREATION 32

// By queue and state.
#define SCORIA_SORT_OPAQUE 17

// By queue and priority, and then back to front.
#define SCORIA_SORT_TRANSPARENT 11

// For `scoria_cmd_clear`: every colour target.
#define SCORIA_CLEAR_COLOR 1

// For `scoria_cmd_clear`: depth.
#define SCORIA_CLEAR_DEPTH 2

// For `scoria_cmd_clear`: stencil.
#define SCORIA_CLEAR_STENCIL 4



// How a call ended.
enum ScoriaStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The call succeeded.
    SCORIA_STATUS_OK = 0,
    // An argument was null, out of range, not finite or of the wrong type.
    SCORIA_STATUS_INVALID_ARGUMENT = 1,
    // A handle was null, released, of another kind or from another context.
    SCORIA_STATUS_INVALID_HANDLE = 2,
    // SPIR-V or a bundle was damaged, or broke the shader contract.
    SCORIA_STATUS_INVALID_SHADER = 3,
    // A submit was rejected; the message names the command at fault.
    SCORIA_STATUS_INVALID_COMMAND = 4,
    // The call would pass a stated limit.
    SCORIA_STATUS_LIMIT_EXCEEDED = 5,
    // No device fits, or the device lacks a format or feature.
    SCORIA_STATUS_UNSUPPORTED = 6,
    // Host or device memory ran out.
    SCORIA_STATUS_OUT_OF_MEMORY = 7,
    // The device was lost. Destroy the context and create another.
    SCORIA_STATUS_DEVICE_LOST = 8,
    // The Vulkan validation layer left messages that were never read.
    SCORIA_STATUS_VALIDATION = 9,
    // A fault in Scoria or in the driver.
    SCORIA_STATUS_INTERNAL = 10,
    // The window is minimised or hidden. Skip its frame and try again later; everything else keeps working.
    SCORIA_STATUS_NOT_PRESENTABLE = 11,
    // The window's surface is gone for good. Destroy the window; everything else keeps working.
    SCORIA_STATUS_SURFACE_LOST = 12,
    // A file could not be read or written.
    SCORIA_STATUS_IO = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaStatus ScoriaStatus;
#else
typedef uint32_t ScoriaStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The clip space that a projection matrix was made for.
enum ScoriaClipSpace
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Y up, depth from -1 to 1: GLM's default, and Unity's `Camera.projectionMatrix`.
    SCORIA_CLIP_SPACE_OPENGL = 0,
    // Y up, depth from 0 to 1: DirectXMath, System.Numerics, Metal and WebGPU.
    SCORIA_CLIP_SPACE_DIRECT3D = 1,
    // Y down, depth from 0 to 1.
    SCORIA_CLIP_SPACE_VULKAN = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaClipSpace ScoriaClipSpace;
#else
typedef uint32_t ScoriaClipSpace;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The order in which a triangle's corners appear in the upright image.
enum ScoriaWinding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Anticlockwise, as in OpenGL and glTF.
    SCORIA_WINDING_COUNTER_CLOCKWISE = 0,
    // Clockwise, as in Direct3D and Unity.
    SCORIA_WINDING_CLOCKWISE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaWinding ScoriaWinding;
#else
typedef uint32_t ScoriaWinding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// When a fragment passes the depth test, by where it lies against the stored depth.
enum ScoriaDepthTest
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Never.
    SCORIA_DEPTH_TEST_NEVER = 0,
    // Where it is farther.
    SCORIA_DEPTH_TEST_FARTHER = 1,
    // Where it is at the same depth.
    SCORIA_DEPTH_TEST_EQUAL = 2,
    // Where it is farther, or at the same depth.
    SCORIA_DEPTH_TEST_FARTHER_OR_EQUAL = 3,
    // Where it is nearer.
    SCORIA_DEPTH_TEST_NEARER = 4,
    // Where it is at another depth.
    SCORIA_DEPTH_TEST_NOT_EQUAL = 5,
    // Where it is nearer, or at the same depth.
    SCORIA_DEPTH_TEST_NEARER_OR_EQUAL = 6,
    // Always. Without depth write, such a pass needs no depth target.
    SCORIA_DEPTH_TEST_ALWAYS = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaDepthTest ScoriaDepthTest;
#else
typedef uint32_t ScoriaDepthTest;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How the stencil reference must compare with the stored value.
enum ScoriaStencilTest
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Never passes.
    SCORIA_STENCIL_TEST_NEVER = 0,
    // The reference is less.
    SCORIA_STENCIL_TEST_LESS = 1,
    // They are equal.
    SCORIA_STENCIL_TEST_EQUAL = 2,
    // The reference is less or equal.
    SCORIA_STENCIL_TEST_LESS_OR_EQUAL = 3,
    // The reference is greater.
    SCORIA_STENCIL_TEST_GREATER = 4,
    // They differ.
    SCORIA_STENCIL_TEST_NOT_EQUAL = 5,
    // The reference is greater or equal.
    SCORIA_STENCIL_TEST_GREATER_OR_EQUAL = 6,
    // Always passes.
    SCORIA_STENCIL_TEST_ALWAYS = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaStencilTest ScoriaStencilTest;
#else
typedef uint32_t ScoriaStencilTest;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What becomes of the stored stencil value.
enum ScoriaStencilOp
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It stays.
    SCORIA_STENCIL_OP_KEEP = 0,
    // It becomes 0.
    SCORIA_STENCIL_OP_ZERO = 1,
    // It becomes the reference.
    SCORIA_STENCIL_OP_REPLACE = 2,
    // It goes up by one, and stops at 255.
    SCORIA_STENCIL_OP_INCREMENT_CLAMP = 3,
    // It goes down by one, and stops at 0.
    SCORIA_STENCIL_OP_DECREMENT_CLAMP = 4,
    // Its bits are inverted.
    SCORIA_STENCIL_OP_INVERT = 5,
    // It goes up by one, and wraps.
    SCORIA_STENCIL_OP_INCREMENT_WRAP = 6,
    // It goes down by one, and wraps.
    SCORIA_STENCIL_OP_DECREMENT_WRAP = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaStencilOp ScoriaStencilOp;
#else
typedef uint32_t ScoriaStencilOp;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What one side of a blend is multiplied by. The source is the fragment; the destination is the target.
enum ScoriaBlendFactor
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // 0.
    SCORIA_BLEND_FACTOR_ZERO = 0,
    // 1.
    SCORIA_BLEND_FACTOR_ONE = 1,
    // The source's colour.
    SCORIA_BLEND_FACTOR_SRC_COLOR = 2,
    // 1 minus the source's colour.
    SCORIA_BLEND_FACTOR_ONE_MINUS_SRC_COLOR = 3,
    // The destination's colour.
    SCORIA_BLEND_FACTOR_DST_COLOR = 4,
    // 1 minus the destination's colour.
    SCORIA_BLEND_FACTOR_ONE_MINUS_DST_COLOR = 5,
    // The source's alpha.
    SCORIA_BLEND_FACTOR_SRC_ALPHA = 6,
    // 1 minus the source's alpha.
    SCORIA_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA = 7,
    // The destination's alpha.
    SCORIA_BLEND_FACTOR_DST_ALPHA = 8,
    // 1 minus the destination's alpha.
    SCORIA_BLEND_FACTOR_ONE_MINUS_DST_ALPHA = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaBlendFactor ScoriaBlendFactor;
#else
typedef uint32_t ScoriaBlendFactor;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How the two sides of a blend combine.
enum ScoriaBlendOp
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Source plus destination.
    SCORIA_BLEND_OP_ADD = 0,
    // Source minus destination.
    SCORIA_BLEND_OP_SUBTRACT = 1,
    // Destination minus source.
    SCORIA_BLEND_OP_REVERSE_SUBTRACT = 2,
    // The lesser; the factors are ignored.
    SCORIA_BLEND_OP_MIN = 3,
    // The greater; the factors are ignored.
    SCORIA_BLEND_OP_MAX = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaBlendOp ScoriaBlendOp;
#else
typedef uint32_t ScoriaBlendOp;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which faces are not drawn.
enum ScoriaCullMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Both sides are drawn.
    SCORIA_CULL_MODE_NONE = 0,
    // Only back faces are drawn.
    SCORIA_CULL_MODE_FRONT = 1,
    // Only front faces are drawn.
    SCORIA_CULL_MODE_BACK = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaCullMode ScoriaCullMode;
#else
typedef uint32_t ScoriaCullMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A part of what a cull found in its frustum. Where nothing is known of occlusion, `Late` is empty and the others
// are whole: for results with no history, for draws that the CPU culls or that are sorted exactly, and for passes that
// use stencil or can pass behind a surface.
enum ScoriaSubset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // All of it, hidden or not.
    SCORIA_SUBSET_FRUSTUM = 0,
    // What the history has seen. Draw its depth before resolving occlusion.
    SCORIA_SUBSET_EARLY = 1,
    // What the resolve found in sight, and is not early.
    SCORIA_SUBSET_LATE = 2,
    // All that the resolve found in sight.
    SCORIA_SUBSET_UNOCCLUDED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaSubset ScoriaSubset;
#else
typedef uint32_t ScoriaSubset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How neighbouring texels, or mips, are combined.
enum ScoriaFilter
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The nearest one is taken.
    SCORIA_FILTER_NEAREST = 0,
    // They are interpolated.
    SCORIA_FILTER_LINEAR = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaFilter ScoriaFilter;
#else
typedef uint32_t ScoriaFilter;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What coordinates outside 0 to 1 read.
enum ScoriaWrap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The texture repeats.
    SCORIA_WRAP_REPEAT = 0,
    // The texture repeats, every other copy mirrored.
    SCORIA_WRAP_MIRROR = 1,
    // The edge texel.
    SCORIA_WRAP_CLAMP = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaWrap ScoriaWrap;
#else
typedef uint32_t ScoriaWrap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The format of a texture or target. Shaders read and write every one as floats.
enum ScoriaFormat
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // One 8-bit normalised channel.
    SCORIA_FORMAT_R8 = 0,
    // Two 8-bit normalised channels.
    SCORIA_FORMAT_RG8 = 1,
    // Four 8-bit normalised channels.
    SCORIA_FORMAT_RGBA8 = 2,
    // Four 8-bit channels, the colour stored as sRGB and seen by shaders as linear.
    SCORIA_FORMAT_RGBA8_SRGB = 3,
    // Four 8-bit normalised channels, blue first.
    SCORIA_FORMAT_BGRA8 = 4,
    // Four 8-bit channels, blue first, the colour stored as sRGB.
    SCORIA_FORMAT_BGRA8_SRGB = 5,
    // One 32-bit word: 10 normalised bits each of red (lowest), green and blue, and 2 of alpha.
    SCORIA_FORMAT_RGB10A2 = 6,
    // One 32-bit word of unsigned floats: 11 bits each of red (lowest) and green, and 10 of blue.
    SCORIA_FORMAT_R11G11B10F = 7,
    // One half float.
    SCORIA_FORMAT_R16F = 8,
    // Two half floats.
    SCORIA_FORMAT_RG16F = 9,
    // Four half floats.
    SCORIA_FORMAT_RGBA16F = 10,
    // One float.
    SCORIA_FORMAT_R32F = 11,
    // Two floats.
    SCORIA_FORMAT_RG32F = 12,
    // Four floats.
    SCORIA_FORMAT_RGBA32F = 13,
    // Float depth: 1 at the near plane, 0 at the far plane.
    SCORIA_FORMAT_DEPTH = 14,
    // Depth of at least 24 bits, and 8 bits of stencil. It is sampled and read back as float depth.
    SCORIA_FORMAT_DEPTH_STENCIL = 15,
    // BC1: RGB and 1-bit alpha.
    SCORIA_FORMAT_BC1 = 16,
    // BC1 in sRGB.
    SCORIA_FORMAT_BC1_SRGB = 17,
    // BC2: RGB and 4-bit alpha.
    SCORIA_FORMAT_BC2 = 18,
    // BC2 in sRGB.
    SCORIA_FORMAT_BC2_SRGB = 19,
    // BC3: RGBA.
    SCORIA_FORMAT_BC3 = 20,
    // BC3 in sRGB.
    SCORIA_FORMAT_BC3_SRGB = 21,
    // BC4: one channel.
    SCORIA_FORMAT_BC4 = 22,
    // BC5: two channels.
    SCORIA_FORMAT_BC5 = 23,
    // BC6H: unsigned float RGB.
    SCORIA_FORMAT_BC6H = 24,
    // BC7: RGBA.
    SCORIA_FORMAT_BC7 = 25,
    // BC7 in sRGB.
    SCORIA_FORMAT_BC7_SRGB = 26,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaFormat ScoriaFormat;
#else
typedef uint32_t ScoriaFormat;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The shape of a texture.
enum ScoriaTextureKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // One 2D image: a `sampler2D`.
    SCORIA_TEXTURE_KIND_TEX2D = 0,
    // Six square faces, in the order +X, -X, +Y, -Y, +Z, -Z: a `samplerCube`.
    SCORIA_TEXTURE_KIND_CUBE = 1,
    // Layers of 2D images: a `sampler2DArray`.
    SCORIA_TEXTURE_KIND_TEX2D_ARRAY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaTextureKind ScoriaTextureKind;
#else
typedef uint32_t ScoriaTextureKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a value.
enum ScoriaValueType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An `int`, a `uint` or a `bool`.
    SCORIA_VALUE_TYPE_INT = 0,
    // A `float`.
    SCORIA_VALUE_TYPE_FLOAT = 1,
    // A `vec2`.
    SCORIA_VALUE_TYPE_FLOAT2 = 2,
    // A `vec3`.
    SCORIA_VALUE_TYPE_FLOAT3 = 3,
    // A `vec4`.
    SCORIA_VALUE_TYPE_FLOAT4 = 4,
    // A `mat4`.
    SCORIA_VALUE_TYPE_MATRIX = 5,
    // A linear RGBA colour, which is given for a `vec4`, or without its alpha for a `vec3`. No property has this type.
    SCORIA_VALUE_TYPE_COLOR = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaValueType ScoriaValueType;
#else
typedef uint32_t ScoriaValueType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a list of vertices makes.
enum ScoriaTopology
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Each three make a triangle.
    SCORIA_TOPOLOGY_TRIANGLES = 0,
    // Each two make a line, one pixel wide.
    SCORIA_TOPOLOGY_LINES = 1,
    // Each is a point. Its pass must write a point size of 1.
    SCORIA_TOPOLOGY_POINTS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaTopology ScoriaTopology;
#else
typedef uint32_t ScoriaTopology;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an attribute means. Its value is the shader location where it arrives.
enum ScoriaSemantic
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Every mesh has one.
    SCORIA_SEMANTIC_POSITION = 0,
    // Reads as zero where the mesh has none. The standard shader then takes each face's own.
    SCORIA_SEMANTIC_NORMAL = 1,
    // W is the bitangent's sign. Reads as (1, 0, 0, 1) where the mesh has none. The standard shader then follows
    // the UVs.
    SCORIA_SEMANTIC_TANGENT = 2,
    // Linear. Reads as white where the mesh has none.
    SCORIA_SEMANTIC_COLOR = 3,
    // (0, 0) is a texture's top left. Each UV set reads as zero where the mesh has none.
    SCORIA_SEMANTIC_UV0 = 4,
    // The second UV set.
    SCORIA_SEMANTIC_UV1 = 5,
    // The third UV set.
    SCORIA_SEMANTIC_UV2 = 6,
    // The fourth UV set.
    SCORIA_SEMANTIC_UV3 = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaSemantic ScoriaSemantic;
#else
typedef uint32_t ScoriaSemantic;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an attribute is stored. Shaders read every one as floats; missing components read as 0, and W as 1.
enum ScoriaVertexFormat
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // One float.
    SCORIA_VERTEX_FORMAT_FLOAT = 0,
    // Two floats.
    SCORIA_VERTEX_FORMAT_FLOAT2 = 1,
    // Three floats.
    SCORIA_VERTEX_FORMAT_FLOAT3 = 2,
    // Four floats.
    SCORIA_VERTEX_FORMAT_FLOAT4 = 3,
    // Two half floats.
    SCORIA_VERTEX_FORMAT_HALF2 = 4,
    // Four half floats.
    SCORIA_VERTEX_FORMAT_HALF4 = 5,
    // Four bytes, read as 0 to 1.
    SCORIA_VERTEX_FORMAT_UNORM8X4 = 6,
    // Four signed bytes, read as -1 to 1.
    SCORIA_VERTEX_FORMAT_SNORM8X4 = 7,
    // Two 16-bit integers, read as 0 to 1.
    SCORIA_VERTEX_FORMAT_UNORM16X2 = 8,
    // Four 16-bit integers, read as 0 to 1.
    SCORIA_VERTEX_FORMAT_UNORM16X4 = 9,
    // Two signed 16-bit integers, read as -1 to 1.
    SCORIA_VERTEX_FORMAT_SNORM16X2 = 10,
    // Four signed 16-bit integers, read as -1 to 1.
    SCORIA_VERTEX_FORMAT_SNORM16X4 = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaVertexFormat ScoriaVertexFormat;
#else
typedef uint32_t ScoriaVertexFormat;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The width of a mesh's indices.
enum ScoriaIndexType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // `uint16_t`.
    SCORIA_INDEX_TYPE_U16 = 0,
    // `uint32_t`.
    SCORIA_INDEX_TYPE_U32 = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaIndexType ScoriaIndexType;
#else
typedef uint32_t ScoriaIndexType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A built-in texture of one texel.
enum ScoriaDefaultTexture
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // (1, 1, 1, 1).
    SCORIA_DEFAULT_TEXTURE_WHITE = 0,
    // (0, 0, 0, 1).
    SCORIA_DEFAULT_TEXTURE_BLACK = 1,
    // (0.5, 0.5, 1, 1): a flat normal map.
    SCORIA_DEFAULT_TEXTURE_NORMAL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaDefaultTexture ScoriaDefaultTexture;
#else
typedef uint32_t ScoriaDefaultTexture;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a renderer is drawn where shadow casters are asked for.
enum ScoriaShadowCasting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is seen, and casts no shadow.
    SCORIA_SHADOW_CASTING_OFF = 0,
    // It is seen, and casts a shadow.
    SCORIA_SHADOW_CASTING_ON = 1,
    // It casts a shadow, and is left out of every other draw.
    SCORIA_SHADOW_CASTING_ONLY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaShadowCasting ScoriaShadowCasting;
#else
typedef uint32_t ScoriaShadowCasting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How renderers become draw calls. Every mode gives the same image, with the same shaders.
enum ScoriaBatchingMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // One multi-draw for each run of renderers with one state. The GPU culls, unless the draw is sorted exactly.
    SCORIA_BATCHING_MODE_INDIRECT = 0,
    // The CPU culls, and makes a draw for each submesh. Materials stay on the GPU, as with Unity's SRP Batcher.
    SCORIA_BATCHING_MODE_PERSISTENT = 1,
    // The same, and each draw uploads its material.
    SCORIA_BATCHING_MODE_NONE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaBatchingMode ScoriaBatchingMode;
#else
typedef uint32_t ScoriaBatchingMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a per-object property.
enum ScoriaPropertyType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A 32-bit signed integer.
    SCORIA_PROPERTY_TYPE_INT = 0,
    // A float.
    SCORIA_PROPERTY_TYPE_FLOAT = 1,
    // Four floats.
    SCORIA_PROPERTY_TYPE_FLOAT4 = 2,
    // Four floats: linear red, green, blue and alpha.
    SCORIA_PROPERTY_TYPE_COLOR = 3,
    // 16 floats, with the translation at 12 to 14.
    SCORIA_PROPERTY_TYPE_MATRIX = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaPropertyType ScoriaPropertyType;
#else
typedef uint32_t ScoriaPropertyType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How changes to per-object values and bones reach the GPU. The result is the same.
enum ScoriaObjectUpload
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Whichever is faster for the submit: copies for long ranges, and compute for short or few ones.
    SCORIA_OBJECT_UPLOAD_AUTOMATIC = 0,
    // One dispatch, which scatters all ranges.
    SCORIA_OBJECT_UPLOAD_COMPUTE = 1,
    // A buffer copy for each range.
    SCORIA_OBJECT_UPLOAD_COPIES = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaObjectUpload ScoriaObjectUpload;
#else
typedef uint32_t ScoriaObjectUpload;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Says what a window's two handles are.
enum ScoriaWindowSystem
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // `display` is an HINSTANCE, and `window` an HWND.
    SCORIA_WINDOW_SYSTEM_WIN32 = 0,
    // `display` is a Display*, and `window` a Window.
    SCORIA_WINDOW_SYSTEM_XLIB = 1,
    // `display` is an xcb_connection_t*, and `window` an xcb_window_t.
    SCORIA_WINDOW_SYSTEM_XCB = 2,
    // `display` is a wl_display*, and `window` a wl_surface*.
    SCORIA_WINDOW_SYSTEM_WAYLAND = 3,
    // `window` is a CAMetalLayer*.
    SCORIA_WINDOW_SYSTEM_METAL = 4,
    // `window` is a VkSurfaceKHR on the context's instance. It stays yours.
    SCORIA_WINDOW_SYSTEM_VULKAN = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaWindowSystem ScoriaWindowSystem;
#else
typedef uint32_t ScoriaWindowSystem;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a draw did with a renderer. Where several reasons hold, the first of these is given.
enum ScoriaVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It was drawn.
    SCORIA_VERDICT_DRAWN = 0,
    // It is disabled.
    SCORIA_VERDICT_DISABLED = 1,
    // The filter's layer mask leaves out its layer.
    SCORIA_VERDICT_LAYER_MASK = 2,
    // The filter's rendering-layer mask shares no bit with its own.
    SCORIA_VERDICT_RENDERING_LAYER_MASK = 3,
    // The filter asks for shadow casters, and it is none.
    SCORIA_VERDICT_NOT_SHADOW_CASTER = 4,
    // It only casts shadows, and the filter asks for what is seen.
    SCORIA_VERDICT_SHADOWS_ONLY = 5,
    // Its material's queue is outside the filter's range.
    SCORIA_VERDICT_QUEUE_RANGE = 6,
    // Its shader has no pass with any of the draw's tags.
    SCORIA_VERDICT_NO_PASS = 7,
    // Its box is outside the frustum.
    SCORIA_VERDICT_OUTSIDE_FRUSTUM = 8,
    // It is smaller on screen than its last level of detail.
    SCORIA_VERDICT_BELOW_LAST_LOD = 9,
    // The submesh is of a level of detail that was not chosen.
    SCORIA_VERDICT_OTHER_LOD = 10,
    // The resolve of occlusion found it hidden.
    SCORIA_VERDICT_OCCLUDED = 11,
    // It belongs to the other phase of occlusion culling.
    SCORIA_VERDICT_OTHER_SUBSET = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaVerdict ScoriaVerdict;
#else
typedef uint32_t ScoriaVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What keeps a batch apart from the one before. Where several things do, the first of these is given.
enum ScoriaBatchBreak
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is the first of its command. Batches never span commands.
    SCORIA_BATCH_BREAK_NEW_COMMAND = 0,
    // The order of drawing puts something else between it and a batch that it could join.
    SCORIA_BATCH_BREAK_SORT_ORDER = 1,
    // The materials' queues.
    SCORIA_BATCH_BREAK_QUEUE = 2,
    // Their shaders.
    SCORIA_BATCH_BREAK_SHADER = 3,
    // A keyword selects another variant.
    SCORIA_BATCH_BREAK_KEYWORD = 4,
    // A part of the render state.
    SCORIA_BATCH_BREAK_RENDER_STATE = 5,
    // The meshes' attributes, topology or index type; or the meshes are in two buffers, since one was full.
    SCORIA_BATCH_BREAK_VERTEX_LAYOUT = 6,
    // One side's transforms mirror.
    SCORIA_BATCH_BREAK_MIRRORING = 7,
    // One side's levels of detail cross-fade.
    SCORIA_BATCH_BREAK_CROSS_FADE = 8,
    // A texture, or its sampler.
    SCORIA_BATCH_BREAK_TEXTURE = 9,
    // A buffer.
    SCORIA_BATCH_BREAK_BUFFER = 10,
    // The materials' values are in two uniform pages.
    SCORIA_BATCH_BREAK_MATERIAL_PAGE = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ScoriaBatchBreak ScoriaBatchBreak;
#else
typedef uint32_t ScoriaBatchBreak;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The name of a property, pass tag, keyword or temporary target, from `scoria_id`. 0 is no name.
typedef uint32_t ScoriaId;

// A Vulkan function of any type, like PFN_vkVoidFunction.
typedef void (*ScoriaVulkanFunction)(void);

// The handles of a Vulkan device, and what was enabled on it.
typedef struct ScoriaVulkanDevice {
    // Set by the initialiser.
    uint32_t size;
    // The VkApplicationInfo::apiVersion that the instance was created with. The default is 1.3.
    uint32_t api_version;
    // The host's vkGetInstanceProcAddr. With null, the system's loader is used.
    ScoriaVulkanFunction get_instance_proc_addr;
    // A VkInstance.
    void *instance;
    // A VkPhysicalDevice.
    void *physical_device;
    // A VkDevice.
    void *device;
    // The VkQueue that Scoria submits and presents on. See `scoria_queue_lock`.
    void *queue;
    // A VkPhysicalDeviceFeatures2 with what the device was created with. Its chain holds
    // VkPhysicalDeviceVulkan11Features and the like for 1.2 and 1.3, and on a device with VK_KHR_portability_subset,
    // such as MoltenVK's, VkPhysicalDevicePortabilitySubsetFeaturesKHR. Other structs are passed over.
    const void *enabled_features;
    // The queue's family.
    uint32_t queue_family;
    // Must stay 0.
    uint32_t reserved;
} ScoriaVulkanDevice;

// 0 is false, and anything else is true.
typedef uint32_t ScoriaBool;

// A context to create.
typedef struct ScoriaContextDesc {
    // Set by the initialiser.
    uint32_t size;
    // How many frames the host may be ahead of the GPU, 1 to 8. The default is 2.
    uint32_t frames_in_flight;
    // Part of the device's name, in any case. With null, the best device that fits is used.
    const char *device_name;
    // A device of the host's to work on, which must outlive the context. `device_name` and `validation` then stay
    // unset.
    const struct ScoriaVulkanDevice *host_device;
    // Turns on the Vulkan validation layer. See `scoria_context_next_message`.
    ScoriaBool validation;
    // For tests: uses the strictest alignment and the lowest draw limits, and host memory that is not coherent and
    // lies apart from the device's.
    ScoriaBool strict;
} ScoriaContextDesc;

// A device, a scene, and the commands of the next submit.
typedef struct ScoriaContext {
    // 0 is null.
    uint64_t id;
} ScoriaContext;

// What a context can hold. Passing a limit is a `LimitExceeded` error. docs/limits.md gives their values.
typedef struct ScoriaLimits {
    // Renderers alive at once, those in one bulk call, and the instances of one draw.
    uint32_t renderers;
    // Commands in one submit.
    uint32_t commands;
    // Colour targets set at once.
    uint32_t color_targets;
    // The vertices of a mesh.
    uint32_t mesh_vertices;
    // The indices of a mesh, and the vertices of a procedural draw.
    uint32_t mesh_indices;
    // The width and height of a 2D or array texture.
    uint32_t texture_size;
    // The side of a cube texture.
    uint32_t cube_size;
    // The layers of an array texture.
    uint32_t texture_layers;
    // The bytes of a buffer.
    uint32_t buffer_size;
    // The textures that one shader variant reads.
    uint32_t shader_textures;
    // The buffers that one shader variant reads.
    uint32_t shader_buffers;
    // The textures that one compute variant writes.
    uint32_t shader_storage_textures;
    // The threads in a workgroup. At most 64 lie along Z.
    uint32_t workgroup_threads;
    // The workgroups along each axis of a dispatch.
    uint32_t workgroups;
    // The levels of a LOD group.
    uint32_t lod_levels;
    // The pairs of a texture and a sampler that can be bindless at once; 0 without descriptor indexing. Passing this
    // is no error: the others are bound for their draws.
    uint32_t bindless_textures;
    // Materials alive at once.
    uint32_t materials;
    // The 16 KiB pages that hold the materials. No two shaders share one.
    uint32_t material_pages;
    // The bytes of all per-object records, clips and bone matrices together.
    uint32_t object_bytes;
    // The properties of a per-object layout.
    uint32_t object_properties;
    // The bones of a pose or clip.
    uint32_t bones;
    // The submeshes of a mesh.
    uint32_t submeshes;
    // The bytes of a texture, with all its mips, layers and samples.
    uint32_t texture_bytes;
    // The different sampler values that draws use.
    uint32_t samplers;
    // The bytes of views, globals, per-draw values and buffer updates in one submit.
    uint32_t submit_bytes;
    // The pairs of a view and a filter that the GPU culls for in one submit.
    uint32_t culls;
    // The semaphores that one submit waits for, and those that it signals.
    uint32_t semaphores;
    // The pass tags of one draw of renderers.
    uint32_t pass_tags;
    // The keywords of a shader.
    uint32_t shader_keywords;
    // The variants of all a shader's passes.
    uint32_t shader_variants;
    // The locations from a variant's vertex stage to its fragment stage.
    uint32_t shader_varyings;
} ScoriaLimits;

// A camera, or a light that casts shadows.
typedef struct ScoriaView {
    // Set by the initialiser.
    uint32_t size;
    // World space to view space.
    float view[16];
    // View space to clip space. It may be perspective, orthographic, off-centre or infinite.
    float projection[16];
    // The convention of `projection`. The default is Direct3D's.
    ScoriaClipSpace clip_space;
    // Whether `projection` puts the near plane at the greater depth. The default is no.
    ScoriaBool reversed_z;
    // The winding of front faces; anticlockwise by default. Mirrored renderers need no help.
    ScoriaWinding front_face;
    // Multiplies the screen size of LOD groups, so above 1 their finer levels last longer. The default is 1.
    float lod_bias;
} ScoriaView;

// The renderers that one view sees. It lasts until the next submit, and needs no release.
typedef struct ScoriaCullingResults {
    // 0 is null.
    uint64_t id;
} ScoriaCullingResults;

// A reusable list of commands.
typedef struct ScoriaCommandBuffer {
    // 0 is null.
    uint64_t id;
} ScoriaCommandBuffer;

// Counts for one submit. They are known when it returns, without waiting for the GPU.
typedef struct ScoriaStatistics {
    // Vulkan draw calls. A batch takes one, or more where it passes the device's draws per call.
    uint64_t draw_calls;
    // Runs of meshes and materials drawn with one state, and single draws.
    uint64_t batches;
    // The indirect commands that those batches have room for: one for each submesh, material and winding in use, and
    // spare ones where there are 256 or more of those. The GPU runs only the commands with something in view. A draw
    // that the CPU sorts has one for each run of equal submeshes, and those of a sort on the GPU are not known.
    uint64_t indirect_commands;
    // Changes of graphics pipeline.
    uint64_t set_pass_calls;
    // Render passes, after neighbouring uses of the same targets have been merged.
    uint64_t render_passes;
    // Pipeline barrier calls.
    uint64_t barriers;
    // Scene data sent to the GPU: transforms, objects, per-object values, bones, materials, meshes, textures and
    // buffers. It includes the material that each draw sends in batching mode `None`.
    uint64_t upload_bytes;
    // Views, globals, per-draw data and buffer updates, and the lists of what is sorted or culled on the CPU, which
    // every submit sends afresh.
    uint64_t uniform_bytes;
    // Calls into the Vulkan device, other than those of the memory allocator.
    uint64_t vulkan_calls;
    // The GPU memory that the context's buffers and images hold after the submit.
    uint64_t memory_bytes;
    // Compute dispatches that the host recorded.
    uint64_t dispatches;
    // Pipelines that the submit had to compile, because no warm-up or earlier submit had.
    uint64_t compiled_pipelines;
    // The combined meshes that static batching holds.
    uint64_t static_chunks;
    // Their bytes on the GPU, and those of the CPU's copies of the meshes that they are made from.
    uint64_t static_bytes;
    // The size of the buffer that holds per-object records, clips and bone matrices.
    uint64_t object_data_bytes;
    // The submit's number, by which its profile is found. Numbers start from 1, and grow.
    uint64_t submit;
} ScoriaStatistics;

// The stencil test and operations for one side of a triangle.
typedef struct ScoriaStencilFace {
    // When a fragment passes.
    ScoriaStencilTest test;
    // Applied where both the stencil test and the depth test pass.
    ScoriaStencilOp pass;
    // Applied where the stencil test fails.
    ScoriaStencilOp fail;
    // Applied where the stencil test passes and the depth test fails.
    ScoriaStencilOp depth_fail;
} ScoriaStencilFace;

// The stencil state of a pass. Only the low 8 bits of each number count.
typedef struct ScoriaStencilState {
    // For front faces.
    struct ScoriaStencilFace front;
    // For back faces.
    struct ScoriaStencilFace back;
    // The value that is compared and written.
    uint32_t reference;
    // The bits that are compared.
    uint32_t read_mask;
    // The bits that are written.
    uint32_t write_mask;
} ScoriaStencilState;

// The blend of colour, or of alpha.
typedef struct ScoriaBlend {
    // Multiplies the fragment.
    ScoriaBlendFactor src;
    // Multiplies what the target holds.
    ScoriaBlendFactor dst;
    // Combines the two.
    ScoriaBlendOp op;
} ScoriaBlend;

// State that replaces that of every pass. Each of its five parts has a switch, which is off by default; the other
// defaults are those of a pass.
typedef struct ScoriaRenderStateBlock {
    // Set by the initialiser.
    uint32_t size;
    // Whether the next two fields apply. An Equal test is taken as it is, whether or not there was a Pre-Z pass.
    ScoriaBool override_depth;
    // When a fragment passes.
    ScoriaDepthTest depth_test;
    // Whether a fragment that passes stores its depth.
    ScoriaBool depth_write;
    // Whether the next field applies.
    ScoriaBool override_stencil;
    // The stencil test, its operations and its reference.
    struct ScoriaStencilState stencil;
    // Whether the next three fields apply.
    ScoriaBool override_blend;
    // For red, green and blue of every colour target.
    struct ScoriaBlend color_blend;
    // For alpha of every colour target.
    struct ScoriaBlend alpha_blend;
    // The channels written: 1 is red, 2 green, 4 blue and 8 alpha.
    uint32_t color_mask;
    // Whether the next field applies.
    ScoriaBool override_cull;
    // The faces left out, whatever the material says.
    ScoriaCullMode cull;
    // Whether the next two fields apply.
    ScoriaBool override_bias;
    // Moves depth away from the camera by this many of the smallest steps that the target can show.
    float depth_bias;
    // Moves depth away from the camera by this multiple of the triangle's depth slope.
    float slope_bias;
} ScoriaRenderStateBlock;

// A shader, with values, textures and keywords for it.
typedef struct ScoriaMaterial {
    // 0 is null.
    uint64_t id;
} ScoriaMaterial;

// How renderers are drawn.
typedef struct ScoriaDrawingSettings {
    // Set by the initialiser.
    uint32_t size;
    // 1 to 16.
    uint32_t pass_tag_count;
    // LightMode tags, in order. Each shader draws with the first that it has; with none, its objects are skipped.
    const ScoriaId *pass_tags;
    // SCORIA_SORT_ flags.
    uint32_t sorting;
    // The tag of the override material's pass.
    ScoriaId override_pass_tag;
    // A material to draw everything with, or null. The renderers' own materials still decide which of them are
    // drawn, by their tags and queues.
    struct ScoriaMaterial override_material;
    // May be null.
    const struct ScoriaRenderStateBlock *state_block;
} ScoriaDrawingSettings;

// Which of the visible renderers are drawn. The default is all of them, but for those that only cast shadows.
typedef struct ScoriaFilteringSettings {
    // Set by the initialiser.
    uint32_t size;
    // The lowest render queue that is drawn.
    int32_t min_queue;
    // The highest render queue that is drawn. By Unity's convention, opaque queues end at 2500.
    int32_t max_queue;
    // Bit `n` selects layer `n`.
    uint32_t layer_mask;
    // Selects the renderers whose rendering layers share a bit with it.
    uint32_t rendering_layer_mask;
    // Selects the renderers that cast shadows, in place of those that are seen.
    ScoriaBool shadow_casters;
    // For occlusion culling. The default is all in the frustum.
    ScoriaSubset subset;
} ScoriaFilteringSettings;

// What one view saw when its occlusion was last resolved. If that is out of date it costs time, and never pixels.
typedef struct ScoriaOcclusionHistory {
    // 0 is null.
    uint64_t id;
} ScoriaOcclusionHistory;

// A texture or render target. Commands and readbacks also take the handle of a temporary target or back buffer.
typedef struct ScoriaTexture {
    // 0 is null.
    uint64_t id;
} ScoriaTexture;

// How a texture is sampled. It is a plain value, given with the texture. The default is trilinear and repeats.
typedef struct ScoriaSampler {
    // Set by the initialiser.
    uint32_t size;
    // Used where the texture is minified.
    ScoriaFilter min_filter;
    // Used where it is magnified.
    ScoriaFilter mag_filter;
    // Used between mips.
    ScoriaFilter mip_filter;
    // Without this, only the first mip is read.
    ScoriaBool use_mips;
    // Along U.
    ScoriaWrap wrap_u;
    // Along V.
    ScoriaWrap wrap_v;
    // The most anisotropic samples, 1 to 16. The device may allow fewer.
    uint32_t anisotropy;
    // Whether this is a shadow sampler.
    ScoriaBool compare;
    // A shadow sampler gives 1 where the reference depth passes this test. The default is nearer or equal.
    ScoriaDepthTest compare_test;
} ScoriaSampler;

// Bytes that shaders read, compute passes write, and indirect commands take their arguments from.
typedef struct ScoriaBuffer {
    // 0 is null.
    uint64_t id;
} ScoriaBuffer;

// A temporary target to get. Give it either a width and a height, or a scale.
typedef struct ScoriaTemporaryDesc {
    // Set by the initialiser.
    uint32_t size;
    // In texels.
    uint32_t width;
    // In texels.
    uint32_t height;
    // This multiple of the camera's size, rounded up. It uses the top left of a 2D image with room to spare, so that
    // another size seldom needs new memory.
    float scale;
    // The default is sRGB RGBA8.
    ScoriaFormat format;
    // The default is 2D.
    ScoriaTextureKind kind;
    // The layers of an array. For other kinds it is 1, the default.
    uint32_t layers;
    // The default is 1.
    uint32_t mips;
    // More than 1, the default, makes it multisampled.
    uint32_t samples;
    // Whether compute passes can write it.
    ScoriaBool storage;
    // Whether it has the contents that it last had under this name, as a history buffer must. They last while it is
    // got again within 4 frames and need not grow; otherwise it starts from zero.
    ScoriaBool keep;
} ScoriaTemporaryDesc;

// One mip of one layer or cube face of a texture.
typedef struct ScoriaSlice {
    // The whole.
    struct ScoriaTexture texture;
    // From 0, the largest.
    uint32_t mip;
    // A layer, or a face in the order +X, -X, +Y, -Y, +Z, -Z.
    uint32_t layer;
} ScoriaSlice;

// A rectangle of pixels, measured from the top left.
typedef struct ScoriaRect {
    // Its left edge.
    int32_t x;
    // Its top edge.
    int32_t y;
    // In pixels.
    uint32_t width;
    // In pixels.
    uint32_t height;
} ScoriaRect;

// A value of any type.
typedef struct ScoriaValue {
    // Says which of the other fields count.
    ScoriaValueType value_type;
    // For an int.
    int32_t integer;
    // For the other types: as many as the type has.
    float floats[16];
} ScoriaValue;

// A value for a member of the material struct.
typedef struct ScoriaNamedValue {
    // The member.
    ScoriaId name;
    // Of the member's type.
    struct ScoriaValue value;
} ScoriaNamedValue;

// How a mesh or procedural vertices are drawn.
typedef struct ScoriaDrawDesc {
    // Set by the initialiser.
    uint32_t size;
    // One of the material's passes.
    ScoriaId pass_tag;
    // The material, as it is at the submit.
    struct ScoriaMaterial material;
    // 16 floats, from object space to world space. Null is the identity.
    const float *transform;
    // Values that replace the material's, for this draw alone.
    const struct ScoriaNamedValue *values;
    // The length of `values`.
    uint32_t value_count;
    // The default is 1. All have the one transform, and shaders tell them apart by their instance index.
    uint32_t instances;
    // Unless it is null, the GPU finds the counts here instead: a VkDrawIndirectCommand, or for a mesh a
    // VkDrawIndexedIndirectCommand that stays within the submesh, and counts from its start.
    struct ScoriaBuffer arguments;
    // In bytes, a multiple of 4.
    uint64_t arguments_offset;
} ScoriaDrawDesc;

// Triangles, lines or points, in one or more submeshes.
typedef struct ScoriaMesh {
    // 0 is null.
    uint64_t id;
} ScoriaMesh;

// One attribute in the host's memory. Interleaved attributes point into one array, and share a stride.
typedef struct ScoriaVertexAttribute {
    // What it means.
    ScoriaSemantic semantic;
    // How it is stored.
    ScoriaVertexFormat format;
    // The first vertex's value.
    const void *data;
    // The bytes from one vertex to the next.
    size_t stride;
} ScoriaVertexAttribute;

// A range of a mesh's indices that is drawn with one material.
typedef struct ScoriaSubmesh {
    // Where the range starts.
    uint32_t first_index;
    // Three for each triangle, and two for each line.
    uint32_t index_count;
    // Added to each index.
    uint32_t base_vertex;
} ScoriaSubmesh;

// A mesh to create.
typedef struct ScoriaMeshDesc {
    // Set by the initialiser.
    uint32_t size;
    // The vertices that each attribute holds.
    uint32_t vertex_count;
    // Shown in messages.
    const char *name;
    // A position, and any others.
    const struct ScoriaVertexAttribute *attributes;
    // With none, the vertices are taken in order.
    const void *indices;
    // With none, all indices make one submesh.
    const struct ScoriaSubmesh *submeshes;
    // The length of `attributes`.
    uint32_t attribute_count;
    // The length of `indices`.
    uint32_t index_count;
    // The default is 32 bits.
    ScoriaIndexType index_type;
    // The length of `submeshes`.
    uint32_t submesh_count;
    // The default is triangles.
    ScoriaTopology topology;
    // 1, 2 or 4 for a mesh that bones move. The default, 0, means that it has no skin.
    uint32_t weights_per_vertex;
    // That many for each vertex, tightly packed. One whose weight is 0 is ignored.
    const uint16_t *joints;
    // One for each joint. Those of a vertex are scaled to add up to 1.
    const float *weights;
} ScoriaMeshDesc;

// One level of detail.
typedef struct ScoriaLodLevel {
    // What it draws. It is no LOD group itself.
    struct ScoriaMesh mesh;
    // It shows down to this size: the longest side of the group's box, as a share of the view's height. Below the last
    // level's, nothing is drawn.
    float screen_size;
    // The renderer's material that its first submesh takes; the others take those that follow. With 0 throughout, the
    // levels share their materials.
    uint32_t first_material;
} ScoriaLodLevel;

// A LOD group to create.
typedef struct ScoriaLodGroupDesc {
    // Set by the initialiser.
    uint32_t size;
    // A level starts to dither into the next at this share above its screen size, 0 to 1. With the default, 0, they
    // switch at once.
    float cross_fade;
    // Shown in messages.
    const char *name;
    // The finest first, with ever smaller screen sizes.
    const struct ScoriaLodLevel *levels;
    // The length of `levels`.
    size_t level_count;
} ScoriaLodGroupDesc;

// A texture to create.
typedef struct ScoriaTextureDesc {
    // Set by the initialiser.
    uint32_t size;
    // The default is 2D.
    ScoriaTextureKind kind;
    // Shown in messages.
    const char *name;
    // Mip after mip, each with all its layers or faces, tightly packed, top row first. With null it reads as zero.
    const void *data;
    // The bytes of `data`, exactly.
    size_t data_size;
    // The default is sRGB RGBA8.
    ScoriaFormat format;
    // In texels.
    uint32_t width;
    // In texels.
    uint32_t height;
    // The layers of an array. For other kinds it is 1, the default.
    uint32_t layers;
    // The number of mips. The default, 0, means the full chain where mips are generated, and else one.
    uint32_t mips;
    // Whether `data` holds only the first mip, and the others are filtered from it.
    ScoriaBool generate_mips;
    // Whether it can be drawn and blitted to.
    ScoriaBool target;
    // Whether compute passes can write its first mip.
    ScoriaBool storage;
    // 1, the default, or more for a multisampled 2D target of one mip. That one must be resolved before it is read.
    uint32_t samples;
    // Must stay 0.
    uint32_t reserved;
} ScoriaTextureDesc;

// The code of a pass for one set of keywords. Each module has one entry point, and keeps its names.
typedef struct ScoriaVariant {
    // The vertex shader's SPIR-V.
    const void *vertex;
    // In bytes.
    size_t vertex_size;
    // The fragment shader's SPIR-V, or null for a pass that only writes depth or stencil.
    const void *fragment;
    // In bytes.
    size_t fragment_size;
    // The keywords that must be enabled, on the material or globally.
    const ScoriaId *keywords;
    // The length of `keywords`.
    size_t keyword_count;
    // For a compute pass, its SPIR-V. `vertex` and `fragment` then stay null.
    const void *compute;
    // In bytes.
    size_t compute_size;
} ScoriaVariant;

// One pass of a shader. The default state is that of an opaque surface.
typedef struct ScoriaPassDesc {
    // Set by the initialiser.
    uint32_t size;
    // The tag by which draws select this pass.
    ScoriaId tag;
    // One variant has no keywords. A draw uses the variant with the most keywords that are all enabled.
    const struct ScoriaVariant *variants;
    // The length of `variants`.
    uint32_t variant_count;
    // The default is nearer or equal. A pass that is drawn with no depth target has Always, and no depth write.
    ScoriaDepthTest depth_test;
    // The default is yes.
    ScoriaBool depth_write;
    // The faces left out, unless the material says otherwise. The default is back faces.
    ScoriaCullMode cull;
    // The default is off. Any other needs a depth target with stencil.
    struct ScoriaStencilState stencil;
    // For red, green and blue of every colour target. The default is off.
    struct ScoriaBlend color_blend;
    // For alpha of every colour target. The default is off.
    struct ScoriaBlend alpha_blend;
    // The channels written: 1 is red, 2 green, 4 blue and 8 alpha. The default is all.
    uint32_t color_mask;
    // Moves depth away from the camera by this many of the smallest steps that the target can show.
    float depth_bias;
    // Moves depth away from the camera by this multiple of the triangle's depth slope.
    float slope_bias;
} ScoriaPassDesc;

// What a texture is until it is set. Those without one come from the globals.
typedef struct ScoriaTextureDefault {
    // The texture.
    ScoriaId name;
    // What it reads as.
    ScoriaDefaultTexture texture;
} ScoriaTextureDefault;

// A shader to create.
typedef struct ScoriaShaderDesc {
    // Set by the initialiser.
    uint32_t size;
    // The render queue of new materials. The default is 2000, Unity's Geometry.
    int32_t queue;
    // Shown in messages.
    const char *name;
    // At least one. No two have the same tag.
    const struct ScoriaPassDesc *passes;
    // What members are until they are set; the others are zero. May be null.
    const struct ScoriaNamedValue *value_defaults;
    // May be null.
    const struct ScoriaTextureDefault *texture_defaults;
    // The length of `passes`.
    uint32_t pass_count;
    // The length of `value_defaults`.
    uint32_t value_default_count;
    // The length of `texture_defaults`.
    uint32_t texture_default_count;
    // Must stay 0.
    uint32_t reserved;
} ScoriaShaderDesc;

// Passes of SPIR-V that share one material layout.
typedef struct ScoriaShader {
    // 0 is null.
    uint64_t id;
} ScoriaShader;

// An axis-aligned box in object space.
typedef struct ScoriaBounds {
    // The middle of the box.
    float center[3];
    // Half its size along each axis.
    float extents[3];
} ScoriaBounds;

// A renderer to create.
typedef struct ScoriaRendererDesc {
    // Set by the initialiser.
    uint32_t size;
    // The length of `materials`, which is the mesh's number of submeshes, or a LOD group's of material slots. The
    // default is 1.
    uint32_t material_count;
    // What is drawn.
    struct ScoriaMesh mesh;
    // One for each of those.
    const struct ScoriaMaterial *materials;
    // The box that it is culled by, for shaders that move vertices. With null it is the mesh's.
    const struct ScoriaBounds *bounds;
    // Object space to world space. The default is the identity.
    float transform[16];
    // 0 to 31, for layer masks.
    uint32_t layer;
    // Whether it is drawn at all. The default is yes.
    ScoriaBool enabled;
    // Where draws are sorted by priority, lower ones come first.
    int32_t priority;
    // It is drawn where this shares a bit with the filter's rendering-layer mask. The default is 1.
    uint32_t rendering_layers;
    // Whether it is a shadow caster. The default is on.
    ScoriaShadowCasting shadows;
    // Whether static batching may merge it. It can still be changed, at the cost of building its chunk again.
    ScoriaBool is_static;
} ScoriaRendererDesc;

// One mesh in the scene, with its materials and its transform.
typedef struct ScoriaRenderer {
    // 0 is null.
    uint64_t id;
} ScoriaRenderer;

// A property to declare.
typedef struct ScoriaPropertyDesc {
    // An ASCII identifier, which shaders read it by.
    const char *name;
    // Says which of the other fields count.
    ScoriaPropertyType property_type;
    // The default of an int.
    int32_t integer;
    // The default of the other types: as many as the type has.
    float floats[16];
} ScoriaPropertyDesc;

// The properties of a per-object record. It lasts for the process, suits every context, and needs no release.
typedef struct ScoriaObjectLayout {
    // 0 is null.
    uint64_t id;
} ScoriaObjectLayout;

// One property of one layout, already looked up. It lasts as long as the layout.
typedef struct ScoriaObjectProperty {
    // 0 is null.
    uint64_t id;
} ScoriaObjectProperty;

// One renderer's record. It goes stale when the renderer is unbound, bound to another layout, or destroyed.
typedef struct ScoriaObjectBlock {
    // 0 is null.
    uint64_t id;
} ScoriaObjectBlock;

// An instancer to create.
typedef struct ScoriaInstancerDesc {
    // Set by the initialiser.
    uint32_t size;
    // 0 to 31, for layer masks.
    uint32_t layer;
    // Shown in messages.
    const char *name;
    // That of the instances' values, which shaders read like any per-object values. With null they have none.
    struct ScoriaObjectLayout layout;
    // The instances are drawn where this shares a bit with the filter's rendering-layer mask. The default is 1.
    uint32_t rendering_layers;
    // Whether they are shadow casters. The default is on.
    ScoriaShadowCasting shadows;
} ScoriaInstancerDesc;

// Instances of one mesh.
typedef struct ScoriaInstances {
    // Set by the initialiser.
    uint32_t size;
    // The length of `materials`, which is the mesh's number of submeshes, or a LOD group's of material slots. The
    // default is 1.
    uint32_t material_count;
    // What is drawn.
    struct ScoriaMesh mesh;
    // One for each of those.
    const struct ScoriaMaterial *materials;
    // The number of instances. The default is 1.
    size_t count;
    // 16 floats for each instance.
    const float *matrices;
    // The bytes from one matrix to the next.
    size_t matrix_stride;
    // For each instance, the layout's properties in order, packed at 4 bytes. With null they have the defaults.
    const void *values;
    // The bytes of one instance's values. It is checked against the layout.
    size_t value_size;
    // The bytes from one instance's values to the next.
    size_t value_stride;
} ScoriaInstances;

// Draws a list of instances that the host gives afresh, in place of renderers.
typedef struct ScoriaInstancer {
    // 0 is null.
    uint64_t id;
} ScoriaInstancer;

// A clip to bake.
typedef struct ScoriaAnimationClipDesc {
    // Set by the initialiser.
    uint32_t size;
    // The matrices in each frame.
    uint32_t bone_count;
    // The frames, which are evenly spaced in time.
    uint32_t frame_count;
    // The seconds from the first frame to the last. A clip that loops ends with its first frame again.
    float duration;
    // Shown in messages.
    const char *name;
    // Frame after frame, 16 floats for each bone: its joint's space to object space.
    const float *joints;
    // 16 floats for each bone: the mesh's space to its joint's. With null, `joints` already include them.
    const float *inverse_bind_poses;
} ScoriaAnimationClipDesc;

// The bone matrices of an animation, frame by frame.
typedef struct ScoriaAnimationClip {
    // 0 is null.
    uint64_t id;
} ScoriaAnimationClip;

// How a renderer plays a clip. At time `t` it shows the clip at `offset + (t - start_time) * speed`.
typedef struct ScoriaPlayback {
    // Set by the initialiser.
    uint32_t size;
    // Whether the clip repeats. The default is yes. Otherwise it holds its first pose before it, and its last after.
    ScoriaBool looping;
    // What it plays.
    struct ScoriaAnimationClip clip;
    // On the clock that `scoria_begin_frame` sets.
    double start_time;
    // In seconds of the clip.
    float offset;
    // The default is 1. 0 holds the pose, and below that it plays backwards.
    float speed;
    // The seconds from `start_time` over which the earlier pose fades out.
    float fade;
    // Must stay 0.
    uint32_t reserved;
} ScoriaPlayback;

// Data on its way back from the GPU.
typedef struct ScoriaReadback {
    // 0 is null.
    uint64_t id;
} ScoriaReadback;

// What a readback holds.
typedef struct ScoriaReadbackInfo {
    // Its bytes.
    uint64_t data_size;
    // Whether the data has arrived, so that reading it will not wait.
    ScoriaBool ready;
    // For a texture; else 0.
    uint32_t width;
    // For a texture; else 0.
    uint32_t height;
    // For a texture: the format of its tightly packed rows, top row first.
    ScoriaFormat format;
} ScoriaReadbackInfo;

// A window to draw to.
typedef struct ScoriaWindowDesc {
    // Set by the initialiser.
    uint32_t size;
    // The default is Win32.
    ScoriaWindowSystem system;
    // Shown in messages.
    const char *name;
    // The connection or module that the window belongs to.
    void *display;
    // The window. Cast a pointer through uintptr_t.
    uint64_t window;
    // In pixels. Wayland needs it; other window systems know the size themselves.
    uint32_t width;
    // In pixels, likewise.
    uint32_t height;
    // Whether presenting waits for the display. The default is yes.
    ScoriaBool vsync;
    // Must stay 0.
    uint32_t reserved;
} ScoriaWindowDesc;

// The connection to one of the host's windows.
typedef struct ScoriaWindow {
    // 0 is null.
    uint64_t id;
} ScoriaWindow;

// What to draw a window's frame to.
typedef struct ScoriaBackBuffer {
    // An 8-bit sRGB target, for commands and readbacks. It lasts as long as the window, and needs no release.
    struct ScoriaTexture texture;
    // In pixels.
    uint32_t width;
    // In pixels.
    uint32_t height;
} ScoriaBackBuffer;

// What was sent to the GPU of one kind of data.
typedef struct ScoriaUploadStatistics {
    // In all.
    uint64_t bytes;
    // The separate places that they went to.
    uint64_t ranges;
} ScoriaUploadStatistics;

// The figures of a whole submit, or of one scope with those inside it.
//
// An object is one submesh of one renderer or static chunk. It counts once in each `draw_renderers` whose filter and
// pass tags select it. A LOD group counts with the levels that are chosen for it, or else with its first. A draw of
// the early subset counts only what it draws, and leaves the rest to the late one.
//
// The scene is uploaded before the first scope, so a scope's only uploads are the materials of batching mode `None`.
typedef struct ScoriaScopeStatistics {
    // The number of its submit.
    uint64_t submit;
    // The id of the scope's name; 0 for the whole submit.
    uint32_t name;
    // 0 for the whole submit, 1 for a scope in no other, and so on.
    uint32_t depth;
    // The sum of the next four.
    uint64_t objects;
    // The objects outside the frustum.
    uint64_t frustum_culled;
    // Those inside it that the resolve of occlusion found hidden.
    uint64_t occluded;
    // Those in sight that are smaller than their last level of detail.
    uint64_t lod_culled;
    // Those that were drawn.
    uint64_t drawn;
    // Their triangles, and those of the single draws that take no arguments from a buffer.
    uint64_t triangles;
    // Runs of meshes and materials drawn with one state, and single draws.
    uint64_t batches;
    // Vulkan draw calls.
    uint64_t draw_calls;
    // Changes of graphics pipeline.
    uint64_t set_pass_calls;
    // Pipeline barrier calls.
    uint64_t barriers;
    // Views, globals, per-draw data, buffer updates and lists.
    uint64_t uniform_bytes;
    // The time that the submit spent on it. For a scope that is checking, CPU culling and any encoding.
    uint64_t cpu_nanoseconds;
    // From timestamps; 0 on a queue that has none. Culling counts for the submit alone, and staged copies not at all.
    uint64_t gpu_nanoseconds;
    // The GPU memory of all the context's render targets after the submit, temporary ones included.
    uint64_t target_bytes;
    // That of all its buffers and images.
    uint64_t memory_bytes;
    // The moves of renderers, each a range.
    struct ScoriaUploadStatistics transforms;
    // Their settings and bounds, and the draw order.
    struct ScoriaUploadStatistics renderers;
    // Per-object values, poses, bones and clips.
    struct ScoriaUploadStatistics object_data;
    // Material values.
    struct ScoriaUploadStatistics materials;
    // Vertices and indices.
    struct ScoriaUploadStatistics meshes;
    // Texels. Each texture is a range.
    struct ScoriaUploadStatistics textures;
    // The host's buffers.
    struct ScoriaUploadStatistics buffers;
} ScoriaScopeStatistics;

// All that some submits did, and why.
typedef struct ScoriaCapture {
    // 0 is null.
    uint64_t id;
} ScoriaCapture;

// Why a draw did, or did not, draw a submesh of a renderer. Its pointers last until this thread's next explanation.
typedef struct ScoriaRendererExplanation {
    // The answer.
    ScoriaVerdict verdict;
    // The batch that drew it; else `UINT32_MAX`.
    uint32_t batch;
    // The same in a sentence.
    const char *text;
    // The tags of its shader's passes.
    const ScoriaId *pass_tags;
    // How many those are.
    size_t pass_tag_count;
} ScoriaRendererExplanation;

// Why a batch could not join the one before. Its pointers last until this thread's next explanation.
typedef struct ScoriaBatchExplanation {
    // The answer.
    ScoriaBatchBreak cause;
    // 0.
    uint32_t reserved;
    // The same in a sentence, which also names a material of each.
    const char *text;
    // What differs, such as a keyword, a part of the state, or a texture's name in the shader.
    const char *subject;
    // What that is in the batch before.
    const char *before;
    // What it is in this one.
    const char *after;
} ScoriaBatchExplanation;

// What Scoria needs of the host's instance and device, beside features.
typedef struct ScoriaVulkanRequirements {
    // The least VkApplicationInfo::apiVersion.
    uint32_t api_version;
    // The VkQueueFlags that the queue must have.
    uint32_t queue_flags;
    // Scoria's windows need those of these that the instance offers.
    const char *const *window_instance_extensions;
    // Scoria's windows need these of the device.
    const char *const *window_device_extensions;
    // The length of `window_instance_extensions`.
    uint32_t window_instance_extension_count;
    // The length of `window_device_extensions`.
    uint32_t window_device_extension_count;
} ScoriaVulkanRequirements;

// A Vulkan image with one sample and optimal tiling, and the layouts in which it changes hands.
typedef struct ScoriaVulkanImage {
    // Set by the initialiser.
    uint32_t size;
    // The default is 2D.
    ScoriaTextureKind kind;
    // Shown in messages.
    const char *name;
    // A VkImage.
    uint64_t image;
    // The VkFormat that it was created with: one that ScoriaFormat has, with either D24S8 or D32S8.
    uint32_t format;
    // The VkImageUsageFlags that it was created with. A submit that needs another usage is rejected.
    uint32_t usage;
    // In texels.
    uint32_t width;
    // In texels.
    uint32_t height;
    // The layers of an array. For other kinds it is 1, the default.
    uint32_t layers;
    // The default is 1.
    uint32_t mips;
    // The VkImageLayout in which every submit that uses the image finds it. With UNDEFINED, each one starts from zero.
    // The default is SHADER_READ_ONLY_OPTIMAL.
    uint32_t entry_layout;
    // The VkImageLayout in which every such submit leaves it. The default is the same.
    uint32_t exit_layout;
} ScoriaVulkanImage;















#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, in the form of SCORIA_VERSION.
uint32_t scoria_version(void);

// Why this thread's last failed call failed. The text is ours, and lasts until the thread's next failure.
const char *scoria_last_error(void);

// The id of a name. It is the same in every context, and lasts for the process, so look it up once for hot paths.
// Gives 0, which every function refuses, where `name` is null or not UTF-8.
ScoriaId scoria_id(const char *name);

// The name that an id was made from, which lasts for the process. That of 0 is empty.
ScoriaStatus scoria_id_name(ScoriaId id, const char **out);

// Fills in the defaults.
ScoriaStatus scoria_context_desc_init(struct ScoriaContextDesc *out, size_t size);

// Creates a context; `desc` may be null. End it with `scoria_context_destroy`.
// Fails as unsupported where no device fits, or the host's does not, and says what each one lacks.
ScoriaStatus scoria_context_create(const struct ScoriaContextDesc *desc, struct ScoriaContext *out);

// Waits for the GPU, and frees the context with everything in it; all its handles become stale. Calls that other
// threads have begun finish first. Where validation messages were left unread, the context is still destroyed, and
// the status is SCORIA_STATUS_VALIDATION with the first of them as the error.
ScoriaStatus scoria_context_destroy(struct ScoriaContext context);

// The name of the device in use. The text is ours, and lasts as long as the context.
ScoriaStatus scoria_context_device_name(struct ScoriaContext context, const char **out);

// What this context can hold. `size` is `sizeof *out`.
ScoriaStatus scoria_context_limits(struct ScoriaContext context, struct ScoriaLimits *out, size_t size);

// Takes the validation layer's oldest warning or error, or gives null where there is none. The text is ours, and
// lasts until this thread next takes one.
ScoriaStatus scoria_context_next_message(struct ScoriaContext context, const char **out);

// Waits for everything submitted so far, and frees the memory of what has been released. Nothing requires it.
ScoriaStatus scoria_context_wait_idle(struct ScoriaContext context);

// Fills in the defaults, with identity matrices.
ScoriaStatus scoria_view_init(struct ScoriaView *out, size_t size);

// Writes the same view as shaders get it: in Vulkan's clip space, with reversed depth. `size` is `sizeof *out`.
// Fails where a matrix is not finite or has no inverse.
ScoriaStatus scoria_view_normalize(const struct ScoriaView *view, struct ScoriaView *out, size_t size);

// Starts a frame: sets the time that shaders see, in seconds, and ages the pools. It waits while the host is
// `frames_in_flight` frames ahead of the GPU. A frame may hold many submits. Fails where `time` is not finite.
ScoriaStatus scoria_begin_frame(struct ScoriaContext context, double time);

// Asks for the renderers that `view` sees, and makes it the view of later full-screen draws. The work is done
// during the submit. Fails where a matrix is not finite or has no inverse.
ScoriaStatus scoria_cull(struct ScoriaContext context, const struct ScoriaView *view, struct ScoriaCullingResults *out);

// As `scoria_cull`, for a light's view. The levels of detail and the culling mask are those that the `camera`'s
// results have, so that each object casts the shadow of the shape that is seen.
ScoriaStatus scoria_cull_shadows(struct ScoriaContext context,
                                 const struct ScoriaView *view,
                                 struct ScoriaCullingResults camera,
                                 struct ScoriaCullingResults *out);

// Leaves all other layers out of the later draws and visible lists of these results, whatever their filters say.
// Results start with all layers. Fails where they are stale.
ScoriaStatus scoria_set_culling_mask(struct ScoriaContext context,
                                     struct ScoriaCullingResults results,
                                     uint32_t layer_mask);

// Copies a buffer's commands to the next submit. The buffer is unchanged, and may be executed again.
ScoriaStatus scoria_execute(struct ScoriaContext context, struct ScoriaCommandBuffer cmd);

// Checks the commands given since the last submit, and sends them to the GPU with the scene as it is now. It does
// not wait for them. A rejected submit runs nothing, drops its commands, keeps the scene's changes, and names the
// command at fault.
ScoriaStatus scoria_submit(struct ScoriaContext context);

// Drops the commands given since the last submit, as a rejected submit does. The scene's changes stay.
ScoriaStatus scoria_discard(struct ScoriaContext context);

// The counts of the last submit that succeeded. `size` is `sizeof *out`.
ScoriaStatus scoria_context_statistics(struct ScoriaContext context, struct ScoriaStatistics *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_render_state_block_init(struct ScoriaRenderStateBlock *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_drawing_settings_init(struct ScoriaDrawingSettings *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_filtering_settings_init(struct ScoriaFilteringSettings *out, size_t size);

// Draws the visible renderers that pass the filter to the current targets, and makes the results' view current.
// `filtering` may be null. Fails where the results are those of an earlier submit. The submit fails where the
// override material has no such pass.
//
// A pass with an Equal depth test relies on Pre-Z. Where this submit has not drawn a shader's objects with these
// results and a pass that writes only depth, the Equal pass tests and writes depth itself. An opaque pass then gives
// the same image.
ScoriaStatus scoria_draw_renderers(struct ScoriaContext context,
                                   struct ScoriaCullingResults results,
                                   const struct ScoriaDrawingSettings *drawing,
                                   const struct ScoriaFilteringSettings *filtering);

// Creates the history of one view, which has seen nothing. End the handle with `scoria_occlusion_history_release`.
ScoriaStatus scoria_occlusion_history_create(struct ScoriaContext context, struct ScoriaOcclusionHistory *out);

// Ends the handle. A cull that has used the history keeps it until its submit.
ScoriaStatus scoria_occlusion_history_release(struct ScoriaOcclusionHistory history);

// As `scoria_cull`, for results that have subsets. Fails where the history already serves a cull of this submit.
ScoriaStatus scoria_cull_with_history(struct ScoriaContext context,
                                      const struct ScoriaView *view,
                                      struct ScoriaOcclusionHistory history,
                                      struct ScoriaCullingResults *out);

// Tests all in these results' frustum against the current depth target, within the viewport. That gives their late and
// unoccluded subsets, and updates their history. For results with no history it does nothing. The submit fails unless
// the target is 2D, with one mip and one sample.
ScoriaStatus scoria_resolve_occlusion(struct ScoriaContext context, struct ScoriaCullingResults results);

// Takes an empty command buffer from the context's pool; `name` is shown in messages. Give it back with
// `scoria_cmd_release`. Recording checks handles and arguments, and the submit checks the rest.
ScoriaStatus scoria_cmd_acquire(struct ScoriaContext context, const char *name, struct ScoriaCommandBuffer *out);

// Gives a command buffer back to the pool. Commands that were executed from it still run.
ScoriaStatus scoria_cmd_release(struct ScoriaCommandBuffer cmd);

// Removes every command, and keeps the memory.
ScoriaStatus scoria_cmd_reset(struct ScoriaCommandBuffer cmd);

// Sets a global `int`, `uint` or `bool`. Globals hold for every later draw, in this submit and after it. One that
// was never set reads as zero; one of another type than a shader declares makes the submit fail.
ScoriaStatus scoria_cmd_set_global_int(struct ScoriaCommandBuffer cmd, ScoriaId name, int32_t value);

// Sets a global `float`.
ScoriaStatus scoria_cmd_set_global_float(struct ScoriaCommandBuffer cmd, ScoriaId name, float value);

// Sets a global vector of 2, 3 or 4 floats.
ScoriaStatus scoria_cmd_set_global_vector(struct ScoriaCommandBuffer cmd,
                                          ScoriaId name,
                                          const float *values,
                                          size_t count);

// Sets a global linear colour of 4 floats, which a shader may declare as a float4 or a float3.
ScoriaStatus scoria_cmd_set_global_color(struct ScoriaCommandBuffer cmd, ScoriaId name, const float *color);

// Sets a global matrix of 16 floats.
ScoriaStatus scoria_cmd_set_global_matrix(struct ScoriaCommandBuffer cmd, ScoriaId name, const float *matrix);

// Sets a texture for shaders that have no default of this name, where the material has set none either.
// `sampler` may be null, as for a material.
ScoriaStatus scoria_cmd_set_global_texture(struct ScoriaCommandBuffer cmd,
                                           ScoriaId name,
                                           struct ScoriaTexture texture,
                                           const struct ScoriaSampler *sampler);

// Sets a buffer for shaders whose material has none of this name.
ScoriaStatus scoria_cmd_set_global_buffer(struct ScoriaCommandBuffer cmd, ScoriaId name, struct ScoriaBuffer buffer);

// Forgets a global, and lets go of its texture or buffer.
ScoriaStatus scoria_cmd_unset_global(struct ScoriaCommandBuffer cmd, ScoriaId name);

// Enables a keyword for every material, in this submit and after it, or stops doing so.
ScoriaStatus scoria_cmd_set_global_keyword(struct ScoriaCommandBuffer cmd, ScoriaId keyword, ScoriaBool enabled);

// Makes every later draw and dispatch of this submit use this view, or with null the culled one again. What is culled,
// and its order, stay the same.
ScoriaStatus scoria_cmd_set_view(struct ScoriaCommandBuffer cmd, const struct ScoriaView *view);

// As `scoria_cmd_set_view`, from two matrices of 16 floats. The clip space, `reversed_z` and the winding are those of
// the view that is current when the command runs, or the defaults where there is none.
ScoriaStatus scoria_cmd_set_view_matrices(struct ScoriaCommandBuffer cmd, const float *view, const float *projection);

// Names the commands up to the matching `scoria_cmd_end_scope`, for profilers such as RenderDoc and for error
// messages. Scopes nest, may span command buffers, and end within their submit.
ScoriaStatus scoria_cmd_begin_scope(struct ScoriaCommandBuffer cmd, ScoriaId name);

// Ends the innermost scope.
ScoriaStatus scoria_cmd_end_scope(struct ScoriaCommandBuffer cmd);

// Fills in the defaults.
ScoriaStatus scoria_temporary_desc_init(struct ScoriaTemporaryDesc *out, size_t size);

// Takes a target from the pool until it is released or the submit ends. Shaders find it as a global texture of the
// same name, and drawing to it starts from zero. The handle stands for the name: it is the same every time, suits any
// command buffer of the context, and is not given to `scoria_texture_release`.
ScoriaStatus scoria_cmd_get_temporary(struct ScoriaCommandBuffer cmd,
                                      ScoriaId name,
                                      uint32_t width,
                                      uint32_t height,
                                      ScoriaFormat format,
                                      struct ScoriaTexture *out);

// The same, for a target that is scaled, multisampled, kept, written by compute passes, or more than one image.
ScoriaStatus scoria_cmd_get_temporary_with(struct ScoriaCommandBuffer cmd,
                                           ScoriaId name,
                                           const struct ScoriaTemporaryDesc *desc,
                                           struct ScoriaTexture *out);

// The handle that `scoria_cmd_get_temporary` gives for this name, for commands that are recorded before it.
ScoriaStatus scoria_temporary_handle(struct ScoriaContext context, ScoriaId name, struct ScoriaTexture *out);

// Gives a temporary target back, so that a later one can use its memory.
ScoriaStatus scoria_cmd_release_temporary(struct ScoriaCommandBuffer cmd, struct ScoriaTexture temporary);

// Sets the size that scaled targets follow, in this submit and after it. Shaders find the width, the height and their
// inverses in the global _CameraSize.
ScoriaStatus scoria_cmd_set_camera_size(struct ScoriaCommandBuffer cmd, uint32_t width, uint32_t height);

// Sets what later clears and draws of this submit go to, and resets the viewport and the scissor. All targets have one
// size and one sample count. `depth` may be null.
ScoriaStatus scoria_cmd_set_targets(struct ScoriaCommandBuffer cmd,
                                    const struct ScoriaTexture *colors,
                                    size_t color_count,
                                    const struct ScoriaTexture *depth);

// The same, for any mip, layer or cube face. Depth that is `read_only` can be sampled meanwhile, and then neither it
// nor its stencil may be written.
ScoriaStatus scoria_cmd_set_target_slices(struct ScoriaCommandBuffer cmd,
                                          const struct ScoriaSlice *colors,
                                          size_t color_count,
                                          const struct ScoriaSlice *depth,
                                          ScoriaBool read_only);

// Maps clip space to this part of the current targets, or with null to all of them.
ScoriaStatus scoria_cmd_set_viewport(struct ScoriaCommandBuffer cmd, const struct ScoriaRect *viewport);

// Keeps draws and clears inside this part of the current targets, or with null stops doing so.
ScoriaStatus scoria_cmd_set_scissor(struct ScoriaCommandBuffer cmd, const struct ScoriaRect *scissor);

// Clears the parts of the current targets that the SCORIA_CLEAR_ flags name, within the viewport and the scissor.
// `color` is four linear floats, or null for zero. Depth runs from 1 at the near plane to 0 at the far plane, whatever
// the view's convention: clear to 0.
ScoriaStatus scoria_cmd_clear(struct ScoriaCommandBuffer cmd,
                              uint32_t flags,
                              const float *color,
                              float depth,
                              uint8_t stencil);

// Averages a multisampled target into one of its size and format; depth takes the first sample. Right after the draws
// to it, that is part of their render pass.
ScoriaStatus scoria_cmd_resolve(struct ScoriaCommandBuffer cmd,
                                struct ScoriaTexture source,
                                const struct ScoriaSlice *destination);

// Fills in the defaults.
ScoriaStatus scoria_draw_desc_init(struct ScoriaDrawDesc *out, size_t size);

// Draws one submesh, without culling it, with the view that was last culled, drawn or set.
ScoriaStatus scoria_cmd_draw_mesh(struct ScoriaCommandBuffer cmd,
                                  struct ScoriaMesh mesh,
                                  uint32_t submesh,
                                  const struct ScoriaDrawDesc *desc);

// Draws vertices that the shader makes from their index.
ScoriaStatus scoria_cmd_draw_procedural(struct ScoriaCommandBuffer cmd,
                                        ScoriaTopology topology,
                                        uint32_t vertex_count,
                                        const struct ScoriaDrawDesc *desc);

// Draws one triangle over the viewport, with the view that was last culled, drawn or set. A pass with the default
// depth state neither tests nor writes depth here, unless its fragments give their own.
ScoriaStatus scoria_cmd_draw_fullscreen(struct ScoriaCommandBuffer cmd,
                                        struct ScoriaMaterial material,
                                        ScoriaId pass_tag);

// Runs a compute pass, with this many workgroups along each axis.
ScoriaStatus scoria_cmd_dispatch(struct ScoriaCommandBuffer cmd,
                                 struct ScoriaMaterial material,
                                 ScoriaId pass_tag,
                                 uint32_t x,
                                 uint32_t y,
                                 uint32_t z);

// The same, with three `uint32_t` counts at this offset in a buffer. They must be within the limits.
ScoriaStatus scoria_cmd_dispatch_indirect(struct ScoriaCommandBuffer cmd,
                                          struct ScoriaMaterial material,
                                          ScoriaId pass_tag,
                                          struct ScoriaBuffer arguments,
                                          size_t offset);

// Copies a 2D colour texture over a colour target, scaling and converting it. `flip` turns it upside down. The
// current targets stay as they are.
ScoriaStatus scoria_cmd_blit(struct ScoriaCommandBuffer cmd,
                             struct ScoriaTexture source,
                             struct ScoriaTexture destination,
                             ScoriaBool flip);

// Draws a pass over all of `destination`, with `source` as the global _BlitTexture. The global _BlitScale holds what
// to multiply a UV by, and then the greatest UV, which matter for a scaled source. The current targets stay as they
// are.
ScoriaStatus scoria_cmd_blit_with(struct ScoriaCommandBuffer cmd,
                                  struct ScoriaTexture source,
                                  const struct ScoriaSlice *destination,
                                  struct ScoriaMaterial material,
                                  ScoriaId pass_tag);

// Copies an area, or with null all of the source, to the place (x, y) in another texture of the same format.
ScoriaStatus scoria_cmd_copy_texture(struct ScoriaCommandBuffer cmd,
                                     const struct ScoriaSlice *source,
                                     const struct ScoriaRect *area,
                                     const struct ScoriaSlice *destination,
                                     uint32_t x,
                                     uint32_t y);

// Filters each mip of every layer from the one before it.
ScoriaStatus scoria_cmd_generate_mips(struct ScoriaCommandBuffer cmd, struct ScoriaTexture texture);

// Replaces `size` bytes from `offset` on, at this point of the submit.
ScoriaStatus scoria_cmd_update_buffer(struct ScoriaCommandBuffer cmd,
                                      struct ScoriaBuffer buffer,
                                      size_t offset,
                                      const void *data,
                                      size_t size);

// Copies `size` bytes. The two ranges do not overlap.
ScoriaStatus scoria_cmd_copy_buffer(struct ScoriaCommandBuffer cmd,
                                    struct ScoriaBuffer source,
                                    size_t source_offset,
                                    struct ScoriaBuffer destination,
                                    size_t destination_offset,
                                    size_t size);

// Fills in the defaults.
ScoriaStatus scoria_mesh_desc_init(struct ScoriaMeshDesc *out, size_t size);

// Creates a mesh, and computes its bounds. End the handle with `scoria_mesh_release`.
// Fails where an index names a vertex past the vertex count, a position is not finite, or a vertex has no weight.
ScoriaStatus scoria_mesh_create(struct ScoriaContext context,
                                const struct ScoriaMeshDesc *desc,
                                struct ScoriaMesh *out);

// Replaces some attributes of `count` vertices from `first` on. The bounds follow.
// Fails where the mesh lacks an attribute, or has it in another format.
ScoriaStatus scoria_mesh_update_vertices(struct ScoriaMesh mesh,
                                         uint32_t first,
                                         uint32_t count,
                                         const struct ScoriaVertexAttribute *attributes,
                                         size_t attribute_count);

// Replaces `count` indices from `first` on. Fails as creating does, and where the mesh has the other width.
ScoriaStatus scoria_mesh_update_indices(struct ScoriaMesh mesh,
                                        uint32_t first,
                                        uint32_t count,
                                        const void *indices,
                                        ScoriaIndexType index_type);

// Ends the handle. The mesh lives on while a renderer uses it.
ScoriaStatus scoria_mesh_release(struct ScoriaMesh mesh);

// Fills in the defaults.
ScoriaStatus scoria_lod_group_desc_init(struct ScoriaLodGroupDesc *out, size_t size);

// Creates a LOD group, which stands wherever a renderer or an instancer takes a mesh. It keeps its levels alive. End
// the handle with `scoria_mesh_release`. Fails where the screen sizes do not fall, or a material is skipped.
ScoriaStatus scoria_lod_group_create(struct ScoriaContext context,
                                     const struct ScoriaLodGroupDesc *desc,
                                     struct ScoriaMesh *out);

// Fills in the defaults.
ScoriaStatus scoria_texture_desc_init(struct ScoriaTextureDesc *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_sampler_init(struct ScoriaSampler *out, size_t size);

// Creates a texture or a render target. End the handle with `scoria_texture_release`.
// Fails where the data has the wrong size, and as unsupported where the device cannot use the format in this way.
ScoriaStatus scoria_texture_create(struct ScoriaContext context,
                                   const struct ScoriaTextureDesc *desc,
                                   struct ScoriaTexture *out);

// Replaces all of a texture, with data laid out as at its creation. Generated mips are generated again. Fails where
// `size` does not fit that layout.
ScoriaStatus scoria_texture_update(struct ScoriaTexture texture, const void *data, size_t size);

// The size of a texture, or of a back buffer as it was last given. Fails for a temporary target, which has none before
// the submit.
ScoriaStatus scoria_texture_size(struct ScoriaContext context,
                                 struct ScoriaTexture texture,
                                 uint32_t *width,
                                 uint32_t *height);

// The bytes of a texture's texels, in all its mips, layers and samples. The driver may take somewhat more. Fails for a
// temporary target or a back buffer.
ScoriaStatus scoria_texture_byte_size(struct ScoriaTexture texture, uint64_t *out);

// Ends the handle. The texture lives on while a material, a global, a command or the GPU uses it.
ScoriaStatus scoria_texture_release(struct ScoriaTexture texture);

// Creates a buffer from `size` bytes of `data`, or of zeros where that is null. End the handle with
// `scoria_buffer_release`.
ScoriaStatus scoria_buffer_create(struct ScoriaContext context,
                                  const char *name,
                                  const void *data,
                                  size_t size,
                                  struct ScoriaBuffer *out);

// Replaces `size` bytes from `offset` on, for the whole of the next submit. Fails where they pass the buffer's end.
ScoriaStatus scoria_buffer_update(struct ScoriaBuffer buffer, size_t offset, const void *data, size_t size);

// Ends the handle. The buffer lives on while a material, a global, a command or the GPU uses it.
ScoriaStatus scoria_buffer_release(struct ScoriaBuffer buffer);

// Fills in the defaults.
ScoriaStatus scoria_pass_desc_init(struct ScoriaPassDesc *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_shader_desc_init(struct ScoriaShaderDesc *out, size_t size);

// Reflects a shader's SPIR-V and checks it against the contract in shaders/include. End the handle with
// `scoria_shader_release`. Fails as an invalid shader, naming the pass, where the SPIR-V is truncated or breaks the
// contract, or where two passes declare different materials. What the code computes is trusted.
ScoriaStatus scoria_shader_create(struct ScoriaContext context,
                                  const struct ScoriaShaderDesc *desc,
                                  struct ScoriaShader *out);

// Creates a shader from the `size` bytes of a bundle that `scoria shader build` wrote; they need no alignment, and are
// not kept. End the handle with `scoria_shader_release`. Fails as an invalid shader where the bundle is damaged or
// breaks the contract, and as unsupported where its format is newer than this version reads.
ScoriaStatus scoria_shader_load(struct ScoriaContext context,
                                const void *bundle,
                                size_t size,
                                struct ScoriaShader *out);

// Replaces a shader's passes and defaults with those of a bundle, from the next submit on. Its materials keep what was
// set on them, by name, and take the rest from the new defaults. Fails as `scoria_shader_load` does, and the shader
// then stays as it was.
ScoriaStatus scoria_shader_reload(struct ScoriaShader shader, const void *bundle, size_t size);

// A new handle to the built-in metallic-roughness shader; end it with `scoria_shader_release`. Its passes are
// DepthOnly, GBuffer and ShadowCaster, and the keyword _ALPHATEST_ON cuts out below _Cutoff. Its main properties are
// _BaseColor (4 floats), _EmissionColor (3 floats), _Metallic, _Roughness, _BaseMap and _NormalMap; docs/shaders.md
// has all.
ScoriaStatus scoria_shader_create_standard(struct ScoriaContext context, struct ScoriaShader *out);

// Ends the handle. The shader lives on while a material uses it.
ScoriaStatus scoria_shader_release(struct ScoriaShader shader);

// Compiles every pipeline that some commands could need, for all variants of the passes that they use, and runs none
// of them. It gives how many it compiled. Other threads can draw meanwhile.
//
// With a null `cmd` it takes the commands given since the last submit, so record a frame as usual and call this in
// place of `scoria_submit`: that covers all renderers that pass its filters, seen or not. A command buffer is for what
// is not in the scene yet: set temporary targets of any size, and draw each mesh layout with each shader.
ScoriaStatus scoria_warm_up(struct ScoriaContext context, struct ScoriaCommandBuffer cmd, uint32_t *out);

// Reads what `scoria_pipeline_cache_save` wrote, which makes compiling faster. It gives whether that could be used: a
// file that is missing, damaged or from another driver is ignored. `path` is UTF-8.
ScoriaStatus scoria_pipeline_cache_load(struct ScoriaContext context, const char *path, ScoriaBool *out);

// Writes what the driver has compiled or loaded so far. The file is replaced whole, or not at all. `path` is UTF-8.
// Fails where it cannot be written.
ScoriaStatus scoria_pipeline_cache_save(struct ScoriaContext context, const char *path);

// Creates a material with its shader's defaults; `name` is shown in messages. End the handle with
// `scoria_material_release`.
ScoriaStatus scoria_material_create(struct ScoriaShader shader, const char *name, struct ScoriaMaterial *out);

// Sets an `int`, `uint` or `bool`. This and the next three fail where the shader's material has no such member, where
// it has another type, and for a NaN. Only what changed is uploaded.
ScoriaStatus scoria_material_set_int(struct ScoriaMaterial material, ScoriaId name, int32_t value);

// Sets a `float`.
ScoriaStatus scoria_material_set_float(struct ScoriaMaterial material, ScoriaId name, float value);

// Sets a vector or linear colour of 2, 3 or 4 floats.
ScoriaStatus scoria_material_set_vector(struct ScoriaMaterial material,
                                        ScoriaId name,
                                        const float *values,
                                        size_t count);

// Sets a float4 to a linear colour of 4 floats, or a float3 to its red, green and blue.
ScoriaStatus scoria_material_set_color(struct ScoriaMaterial material, ScoriaId name, const float *color);

// Sets a matrix of 16 floats.
ScoriaStatus scoria_material_set_matrix(struct ScoriaMaterial material, ScoriaId name, const float *matrix);

// Gives a member's type and value. Fails where the shader's material has no such member.
ScoriaStatus scoria_material_get_value(struct ScoriaMaterial material, ScoriaId name, struct ScoriaValue *out);

// Sets a texture, which the material keeps alive. With a null `sampler` it is filtered, and repeats unless it is a
// target. Fails where the shader reads no texture of this name and kind.
ScoriaStatus scoria_material_set_texture(struct ScoriaMaterial material,
                                         ScoriaId name,
                                         struct ScoriaTexture texture,
                                         const struct ScoriaSampler *sampler);

// Sets a buffer, which the material keeps alive. Fails where the shader reads no buffer of this name.
ScoriaStatus scoria_material_set_buffer(struct ScoriaMaterial material, ScoriaId name, struct ScoriaBuffer buffer);

// Removes a texture or buffer, so that the shader's default, or else the global, is used.
ScoriaStatus scoria_material_unset(struct ScoriaMaterial material, ScoriaId name);

// Enables or disables a keyword. Fails where no variant of the shader has it.
ScoriaStatus scoria_material_set_keyword(struct ScoriaMaterial material, ScoriaId keyword, ScoriaBool enabled);

// Sets the render queue. Lower queues draw first.
ScoriaStatus scoria_material_set_queue(struct ScoriaMaterial material, int32_t queue);

// Replaces the cull mode of every pass. SCORIA_CULL_MODE_NONE makes the material double-sided.
ScoriaStatus scoria_material_set_cull_mode(struct ScoriaMaterial material, ScoriaCullMode mode);

// Goes back to each pass's own cull mode.
ScoriaStatus scoria_material_unset_cull_mode(struct ScoriaMaterial material);

// Ends the handle. The material lives on while a renderer or a command uses it.
ScoriaStatus scoria_material_release(struct ScoriaMaterial material);

// Fills in the defaults.
ScoriaStatus scoria_renderer_desc_init(struct ScoriaRendererDesc *out, size_t size);

// Adds a renderer to the scene, until `scoria_renderer_destroy`. It keeps its mesh and materials alive.
// Fails where the transform is not finite and affine, or the materials are not one for each submesh.
ScoriaStatus scoria_renderer_create(struct ScoriaContext context,
                                    const struct ScoriaRendererDesc *desc,
                                    struct ScoriaRenderer *out);

// Moves a renderer to a matrix of 16 floats. Fails where that is not finite and affine.
ScoriaStatus scoria_renderer_set_transform(struct ScoriaRenderer renderer, const float *matrix);

// Removes a renderer from the scene.
ScoriaStatus scoria_renderer_destroy(struct ScoriaRenderer renderer);

// Adds `count` renderers, or none, and writes their handles to the tightly packed `out`.
ScoriaStatus scoria_renderers_create(struct ScoriaContext context,
                                     const struct ScoriaRendererDesc *descs,
                                     size_t count,
                                     size_t stride,
                                     struct ScoriaRenderer *out);

// Moves each renderer to the matrix of 16 floats at its place in `matrices`. This is the fast way to move many.
ScoriaStatus scoria_renderers_set_transforms(const struct ScoriaRenderer *renderers,
                                             size_t count,
                                             size_t stride,
                                             const float *matrices,
                                             size_t matrix_stride);

// The same with packed matrices: three rows of four floats, with the translation at 3, 7 and 11.
ScoriaStatus scoria_renderers_set_transforms_3x4(const struct ScoriaRenderer *renderers,
                                                 size_t count,
                                                 size_t stride,
                                                 const float *matrices,
                                                 size_t matrix_stride);

// Shows or hides renderers.
ScoriaStatus scoria_renderers_set_enabled(const struct ScoriaRenderer *renderers,
                                          size_t count,
                                          size_t stride,
                                          ScoriaBool enabled);

// Puts renderers on a layer, 0 to 31.
ScoriaStatus scoria_renderers_set_layer(const struct ScoriaRenderer *renderers,
                                        size_t count,
                                        size_t stride,
                                        uint32_t layer);

// Sets the one box that each of these renderers is culled by, or with null goes back to their mesh's.
ScoriaStatus scoria_renderers_set_bounds(const struct ScoriaRenderer *renderers,
                                         size_t count,
                                         size_t stride,
                                         const struct ScoriaBounds *bounds);

// Gives renderers another mesh, with a material for each of its submeshes.
ScoriaStatus scoria_renderers_set_mesh(const struct ScoriaRenderer *renderers,
                                       size_t count,
                                       size_t stride,
                                       struct ScoriaMesh mesh,
                                       const struct ScoriaMaterial *materials,
                                       size_t material_count);

// Gives one submesh of each renderer another material. Fails where a renderer has no such submesh.
ScoriaStatus scoria_renderers_set_material(const struct ScoriaRenderer *renderers,
                                           size_t count,
                                           size_t stride,
                                           uint32_t submesh,
                                           struct ScoriaMaterial material);

// Removes renderers from the scene. Fails where one is named twice.
ScoriaStatus scoria_renderers_destroy(const struct ScoriaRenderer *renderers, size_t count, size_t stride);

// Sets the priority of renderers. Where draws are sorted by it, lower ones come first.
ScoriaStatus scoria_renderers_set_priority(const struct ScoriaRenderer *renderers,
                                           size_t count,
                                           size_t stride,
                                           int32_t priority);

// Sets the rendering layers of renderers. They are drawn where these share a bit with the filter's mask.
ScoriaStatus scoria_renderers_set_rendering_layers(const struct ScoriaRenderer *renderers,
                                                   size_t count,
                                                   size_t stride,
                                                   uint32_t mask);

// Says whether renderers are shadow casters.
ScoriaStatus scoria_renderers_set_shadow_casting(const struct ScoriaRenderer *renderers,
                                                 size_t count,
                                                 size_t stride,
                                                 ScoriaShadowCasting shadows);

// Says whether static batching may merge renderers.
ScoriaStatus scoria_renderers_set_static(const struct ScoriaRenderer *renderers,
                                         size_t count,
                                         size_t stride,
                                         ScoriaBool is_static);

// Chooses how renderers become draw calls, from the next submit on. The default is indirect.
ScoriaStatus scoria_context_set_batching_mode(struct ScoriaContext context, ScoriaBatchingMode mode);

// Turns static batching on, with chunks from a grid whose cells have this side in world units, or with 0 off. The
// next submit merges the static renderers, whose shaders then see world space as their object space. Fails where the
// size is negative or not finite.
ScoriaStatus scoria_context_set_static_batching(struct ScoriaContext context, float chunk_size);

// Declares a layout. The same declaration gives the same handle again. A record is a 4-byte signature, and then the
// properties in order, packed at 4 bytes and padded to 16.
// Fails where the identifier or a name is no ASCII identifier, a name comes twice, or a default is not finite.
ScoriaStatus scoria_object_layout_declare(const char *identifier,
                                          const struct ScoriaPropertyDesc *properties,
                                          size_t count,
                                          struct ScoriaObjectLayout *out);

// Gives a record's first word: a checksum of the identifier, and of the names, types, offsets and defaults.
ScoriaStatus scoria_object_layout_signature(struct ScoriaObjectLayout layout, uint32_t *out);

// Gives the bytes of a record.
ScoriaStatus scoria_object_layout_stride(struct ScoriaObjectLayout layout, uint32_t *out);

// Looks a property up once, for many calls. Fails where the layout has none of this name.
ScoriaStatus scoria_object_layout_property(struct ScoriaObjectLayout layout,
                                           const char *name,
                                           struct ScoriaObjectProperty *out);

// Gives a property's byte in the record.
ScoriaStatus scoria_object_property_offset(struct ScoriaObjectProperty property, uint32_t *out);

// Writes the one include, for GLSL and HLSL, that gives shaders these layouts. Their order does not matter, and a
// file that is current is left alone. `path` is UTF-8. Fails where two different layouts have one identifier.
ScoriaStatus scoria_object_include_write(const struct ScoriaObjectLayout *layouts, size_t count, const char *path);

// Says whether the file holds that include, and writes nothing. Its line endings do not count.
ScoriaStatus scoria_object_include_is_current(const struct ScoriaObjectLayout *layouts,
                                              size_t count,
                                              const char *path,
                                              ScoriaBool *out);

// Gives each renderer a record with the layout's defaults, and writes their blocks to the tightly packed `out`. One
// that has a record of this layout keeps it, with its values; one of another layout loses it. Values never break a
// batch. Fails where renderers are bound to a different layout with the same identifier.
ScoriaStatus scoria_renderers_bind(const struct ScoriaRenderer *renderers,
                                   size_t count,
                                   size_t stride,
                                   struct ScoriaObjectLayout layout,
                                   struct ScoriaObjectBlock *out);

// Frees the renderers' records, if they have any, and gives them back the user values that they had before.
ScoriaStatus scoria_renderers_unbind(const struct ScoriaRenderer *renderers, size_t count, size_t stride);

// Gives each renderer the word at its place in `values`, which shaders get from `scoria_user_value`. Fails where one
// is bound, since the word then holds its record's address.
ScoriaStatus scoria_renderers_set_user_values(const struct ScoriaRenderer *renderers,
                                              size_t count,
                                              size_t stride,
                                              const uint32_t *values,
                                              size_t value_stride);

// Gives a renderer's user value. While it is bound, that is its record's address, in units of 16 bytes.
ScoriaStatus scoria_renderer_user_value(struct ScoriaRenderer renderer, uint32_t *out);

// Sets a property to what `value` points at: an `int32_t`, or 1, 4 or 16 floats. A value with the bits that it has
// already uploads nothing. Fails where the property is another layout's or has another type, and for a NaN.
ScoriaStatus scoria_object_block_set(struct ScoriaObjectBlock block,
                                     struct ScoriaObjectProperty property,
                                     ScoriaPropertyType property_type,
                                     const void *value);

// The same, by the id of the property's name.
ScoriaStatus scoria_object_block_set_by_id(struct ScoriaObjectBlock block,
                                           ScoriaId name,
                                           ScoriaPropertyType property_type,
                                           const void *value);

// The same, by its name.
ScoriaStatus scoria_object_block_set_by_name(struct ScoriaObjectBlock block,
                                             const char *name,
                                             ScoriaPropertyType property_type,
                                             const void *value);

// Writes a property's value to `out`, which has room for its type. Fails as setting does.
ScoriaStatus scoria_object_block_get(struct ScoriaObjectBlock block,
                                     struct ScoriaObjectProperty property,
                                     ScoriaPropertyType property_type,
                                     void *out);

// The same, by the id of the property's name.
ScoriaStatus scoria_object_block_get_by_id(struct ScoriaObjectBlock block,
                                           ScoriaId name,
                                           ScoriaPropertyType property_type,
                                           void *out);

// The same, by its name.
ScoriaStatus scoria_object_block_get_by_name(struct ScoriaObjectBlock block,
                                             const char *name,
                                             ScoriaPropertyType property_type,
                                             void *out);

// Sets a property of each block to the value at its place in `values`. This is the fast way to set many.
ScoriaStatus scoria_object_blocks_set(const struct ScoriaObjectBlock *blocks,
                                      size_t count,
                                      size_t stride,
                                      struct ScoriaObjectProperty property,
                                      ScoriaPropertyType property_type,
                                      const void *values,
                                      size_t value_stride);

// Writes a property of each block to its place in `out`.
ScoriaStatus scoria_object_blocks_get(const struct ScoriaObjectBlock *blocks,
                                      size_t count,
                                      size_t stride,
                                      struct ScoriaObjectProperty property,
                                      ScoriaPropertyType property_type,
                                      void *out,
                                      size_t out_stride);

// Chooses how changes to per-object values and bones reach the GPU. The default is automatic.
ScoriaStatus scoria_context_set_object_upload(struct ScoriaContext context, ScoriaObjectUpload upload);

// Fills in the defaults.
ScoriaStatus scoria_instancer_desc_init(struct ScoriaInstancerDesc *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_instances_init(struct ScoriaInstances *out, size_t size);

// Creates an instancer with no instances. End the handle with `scoria_instancer_release`.
ScoriaStatus scoria_instancer_create(struct ScoriaContext context,
                                     const struct ScoriaInstancerDesc *desc,
                                     struct ScoriaInstancer *out);

// Forgets the instances that were submitted. What was flushed is drawn until the next flush.
ScoriaStatus scoria_instancer_begin(struct ScoriaInstancer instancer);

// Adds one instance or many, in any order of meshes and materials. It does not wait for the scene's lock.
// Fails where a matrix is not finite and affine, a value is NaN, or the materials are not one for each submesh.
ScoriaStatus scoria_instancer_submit(struct ScoriaInstancer instancer, const struct ScoriaInstances *instances);

// Puts the instances that were submitted since the begin in the scene, in place of this instancer's earlier ones.
// Each is culled on its own and drawn by every `scoria_draw_renderers` that it matches, and counts as a renderer
// against the limit. Fails past that limit.
ScoriaStatus scoria_instancer_flush(struct ScoriaInstancer instancer);

// Ends the handle, and takes its instances out of the scene.
ScoriaStatus scoria_instancer_release(struct ScoriaInstancer instancer);

// Poses skinned renderers, in place of any clip. Each takes the next `bone_count` matrices of 16 floats, which are
// `matrix_stride` bytes apart. A matrix is its joint's, in object space, times its inverse bind pose.
// Fails where a mesh has no skin or names a later bone, or a matrix is not finite and affine.
ScoriaStatus scoria_renderers_set_bones(const struct ScoriaRenderer *renderers,
                                        size_t count,
                                        size_t stride,
                                        const float *matrices,
                                        uint32_t bone_count,
                                        size_t matrix_stride);

// Fills in the defaults.
ScoriaStatus scoria_animation_clip_desc_init(struct ScoriaAnimationClipDesc *out, size_t size);

// Bakes a clip, for any number of renderers. End the handle with `scoria_animation_clip_release`.
// Fails where a matrix is not finite and affine, or an inverse bind pose has no inverse.
ScoriaStatus scoria_animation_clip_create(struct ScoriaContext context,
                                          const struct ScoriaAnimationClipDesc *desc,
                                          struct ScoriaAnimationClip *out);

// Ends the handle. The clip lives on while a renderer plays it, or last faded from it.
ScoriaStatus scoria_animation_clip_release(struct ScoriaAnimationClip clip);

// Fills in the defaults.
ScoriaStatus scoria_playback_init(struct ScoriaPlayback *out, size_t size);

// Has each skinned renderer play what is at its place in `playbacks`. The GPU advances the time, so from then on it
// costs the CPU nothing. Fails where a mesh has no skin or names a bone that its clip lacks, or where a fade starts
// from another number of bones.
ScoriaStatus scoria_renderers_play(const struct ScoriaRenderer *renderers,
                                   size_t count,
                                   size_t stride,
                                   const struct ScoriaPlayback *playbacks,
                                   size_t playback_stride);

// Takes renderers back to their meshes' own shape, and lets go of their clips.
ScoriaStatus scoria_renderers_reset_pose(const struct ScoriaRenderer *renderers, size_t count, size_t stride);

// Writes 16 floats: a joint's space to object space, at the frame's time and with any fade. Times the renderer's
// transform, it places an attachment. For live bones it is the matrix that was given. Fails where there is no pose.
ScoriaStatus scoria_renderer_joint(struct ScoriaRenderer renderer, uint32_t joint, float *out);

// Asks for one mip of one layer or face, as it is at this point of the next submit. Depth comes as floats. End the
// handle with `scoria_readback_release`. The submit fails where the texture has no such mip or layer.
ScoriaStatus scoria_request_texture_readback(struct ScoriaContext context,
                                             struct ScoriaTexture texture,
                                             uint32_t mip,
                                             uint32_t layer,
                                             struct ScoriaReadback *out);

// Asks for a buffer's bytes, as the commands given so far leave them. End the handle with `scoria_readback_release`.
ScoriaStatus scoria_request_buffer_readback(struct ScoriaContext context,
                                            struct ScoriaBuffer buffer,
                                            struct ScoriaReadback *out);

// Asks how many fragments the next `scoria_draw_renderers` or full-screen draw shades, as one `uint64_t`. End the
// handle with `scoria_readback_release`. Fails as unsupported where the device has no pipeline statistics.
ScoriaStatus scoria_request_fragment_count(struct ScoriaContext context, struct ScoriaReadback *out);

// Says what a readback holds, and whether it has arrived; it does not wait for the GPU. `size` is `sizeof *out`.
// Fails before the readback's submit, and where that was rejected.
ScoriaStatus scoria_readback_poll(struct ScoriaReadback readback, struct ScoriaReadbackInfo *out, size_t size);

// Copies a readback's data to `out`, waiting unless it has arrived. It can be read again.
// Fails as polling does, and where `size` is not exactly the data's.
ScoriaStatus scoria_readback_read(struct ScoriaReadback readback, void *out, size_t size);

// Ends the handle, whether or not the data has arrived.
ScoriaStatus scoria_readback_release(struct ScoriaReadback readback);

// Asks which renderers these results hold, of those that pass the filter. `filtering` may be null; its queues do not
// apply, since those belong to materials. End the handle with `scoria_readback_release`. Fails where the results are
// those of an earlier submit.
ScoriaStatus scoria_request_visible_renderers(struct ScoriaContext context,
                                              struct ScoriaCullingResults results,
                                              const struct ScoriaFilteringSettings *filtering,
                                              struct ScoriaReadback *out);

// Gives the number of visible renderers in `count`, and the first `capacity` of them in `renderers`, which may be
// null where that is 0. It waits unless the data has arrived. The handles are those of the submit, so one whose
// renderer has since been destroyed is stale. Fails as polling does, and for any other kind of readback.
ScoriaStatus scoria_readback_read_visible_renderers(struct ScoriaReadback readback,
                                                    struct ScoriaRenderer *renderers,
                                                    size_t capacity,
                                                    size_t *count);

// Fills in the defaults.
ScoriaStatus scoria_window_desc_init(struct ScoriaWindowDesc *out, size_t size);

// Connects to one of your windows, which must stay until `scoria_window_destroy`. A context may have any number.
// Fails as unsupported where the device cannot present to it.
ScoriaStatus scoria_window_create(struct ScoriaContext context,
                                  const struct ScoriaWindowDesc *desc,
                                  struct ScoriaWindow *out);

// Tells of a new size, in pixels. Wayland needs that; elsewhere only a side of 0 matters, which means minimised.
ScoriaStatus scoria_window_resize(struct ScoriaWindow window, uint32_t width, uint32_t height);

// Sets whether presenting waits for the display. Without vsync it may tear, where the window system allows that.
ScoriaStatus scoria_window_set_vsync(struct ScoriaWindow window, ScoriaBool vsync);

// Fits the window's back buffer to its present size, and gives it. Call it every frame, before drawing. The back
// buffer keeps its contents until the size changes. Its top row is the window's, as with every other target.
// Fails as not presentable while the window is minimised, and as surface lost once it is gone.
ScoriaStatus scoria_window_back_buffer(struct ScoriaWindow window, struct ScoriaBackBuffer *out);

// Shows the back buffer as the submits so far leave it, so call it after `scoria_submit`. With vsync, it waits while
// the display is behind. Fails as not presentable while the window is minimised or hidden, and as surface lost once
// it is gone.
ScoriaStatus scoria_window_present(struct ScoriaWindow window);

// Waits for the queue, and lets go of your window at once. Destroying the context does that too.
ScoriaStatus scoria_window_destroy(struct ScoriaWindow window);

// Has later submits measured for `scoria_context_profile`, or stops that and forgets them. It is off at first.
ScoriaStatus scoria_context_set_profiling(struct ScoriaContext context, ScoriaBool enabled);

// Gives the figures of a whole submit, and then of each of its scopes in the order in which they began. `submit` is
// the number of one of the last 64, from its statistics; or 0, for the newest that the GPU has finished.
//
// `count` gets the number of rows, and `rows` the first `capacity` of them; it may be null where that is 0. `size` is
// `sizeof *rows`. It never waits: there are no rows where the GPU has yet to finish. Fails while profiling is off.
ScoriaStatus scoria_context_profile(struct ScoriaContext context,
                                    uint64_t submit,
                                    struct ScoriaScopeStatistics *rows,
                                    size_t capacity,
                                    size_t size,
                                    size_t *count);

// Captures every submit from now until `scoria_capture_end`, those of a ready pipeline too. With `images`, that
// includes the targets after each event, up to about 1 GiB for a submit; past that, only some events have them. Fails
// where a capture has begun already.
//
// A captured submit draws what any other does, but then waits for the GPU. So it must not depend on a semaphore that
// the host has yet to signal.
ScoriaStatus scoria_capture_begin(struct ScoriaContext context, ScoriaBool images);

// Gives what has been captured, which does not change with the scene. End the handle with `scoria_capture_release`.
// Where a submit ran but could not be read back, as for lack of memory, this ends the capture with that error.
ScoriaStatus scoria_capture_end(struct ScoriaContext context, struct ScoriaCapture *out);

// Writes `frame.json`, the images and `frame.html` to a folder, which is made if need be. `folder` is UTF-8. Fails
// where a file cannot be written.
ScoriaStatus scoria_capture_save(struct ScoriaCapture capture, const char *folder);

// Says what one `scoria_draw_renderers` did with a submesh of a renderer. `draw` counts those calls from 0: within the
// scopes of one name, or in the whole capture where `scope` is 0. A LOD group's submeshes are counted level after
// level. `size` is `sizeof *out`. Fails where there is no such draw, or the renderer did not exist then.
ScoriaStatus scoria_capture_explain_renderer(struct ScoriaCapture capture,
                                             ScoriaId scope,
                                             uint32_t draw,
                                             struct ScoriaRenderer renderer,
                                             uint32_t submesh,
                                             struct ScoriaRendererExplanation *out,
                                             size_t size);

// Says why a batch could not join the one before. Batches are counted from 0 through the whole capture, as the
// statistics of its submits count them. `size` is `sizeof *out`. Fails where there is no such batch.
ScoriaStatus scoria_capture_explain_batch(struct ScoriaCapture capture,
                                          uint32_t batch,
                                          struct ScoriaBatchExplanation *out,
                                          size_t size);

// Ends the handle.
ScoriaStatus scoria_capture_release(struct ScoriaCapture capture);

// What a host's instance and device need. The lists are ours, and last for the process. `size` is `sizeof *out`.
ScoriaStatus scoria_vulkan_requirements(struct ScoriaVulkanRequirements *out, size_t size);

// Fills in the defaults.
ScoriaStatus scoria_vulkan_device_init(struct ScoriaVulkanDevice *out, size_t size);

// Turns on what Scoria needs or can use in `features`, a chain like `enabled_features`, and turns nothing off. Call it
// before vkCreateDevice: of `device`, it needs only the instance and the physical device.
// Fails as unsupported where the physical device does not fit, and says what it lacks.
ScoriaStatus scoria_vulkan_enable_features(const struct ScoriaVulkanDevice *device, void *features);

// The context's Vulkan handles, with the features that Scoria uses. They last as long as the context. `size` is
// `sizeof *out`.
ScoriaStatus scoria_context_vulkan_device(struct ScoriaContext context, struct ScoriaVulkanDevice *out, size_t size);

// The timeline VkSemaphore that every submit signals, and the value of the last one. It is ours; you may wait on it.
ScoriaStatus scoria_context_vulkan_timeline(struct ScoriaContext context, uint64_t *semaphore, uint64_t *value);

// Gives this thread the queue until `scoria_queue_unlock`, for your own vkQueueSubmit, vkQueuePresentKHR or
// vkDeviceWaitIdle. This thread may still make any call, though one on a window that another thread is presenting
// fails. Only `scoria_submit`, `scoria_warm_up`, `scoria_deferred_render`, `scoria_deferred_warm_up`,
// `scoria_window_present`, and destroying a window or the context use the queue, so you can guard those with a lock of
// your own instead. Fails where this thread has the queue already.
ScoriaStatus scoria_queue_lock(struct ScoriaContext context);

// Gives the queue back. Fails unless this thread has it.
ScoriaStatus scoria_queue_unlock(struct ScoriaContext context);

// Makes all of the next submit wait for a VkSemaphore of yours; `value` is for a timeline. A rejected submit does not
// wait, so a binary semaphore then stays signalled. Keep the semaphore until the GPU has finished that submit.
ScoriaStatus scoria_wait_semaphore(struct ScoriaContext context, uint64_t semaphore, uint64_t value);

// Makes the next submit signal a VkSemaphore of yours at its end; `value` is for a timeline. A rejected submit
// signals nothing, so check its status before you wait. Keep the semaphore until the GPU has finished that submit.
ScoriaStatus scoria_signal_semaphore(struct ScoriaContext context, uint64_t semaphore, uint64_t value);

// Fills in the defaults.
ScoriaStatus scoria_vulkan_image_init(struct ScoriaVulkanImage *out, size_t size);

// Makes a texture of an image of yours, which belongs to the context's device and queue family. It
// is a target where its usage lets it be written. Scoria's barriers order it against your earlier and later work on
// the same queue; other queues take semaphores. End the handle with `scoria_texture_release`.
//
// The image stays yours. Destroy it only when no material, global or command still names it, and the submits that
// used it have finished. Fails where its usage does not allow a layout.
ScoriaStatus scoria_texture_import(struct ScoriaContext context,
                                   const struct ScoriaVulkanImage *image,
                                   struct ScoriaTexture *out);

// Gives a texture's image, say for an editor's viewport. From the next submit on, one that Scoria created is shared
// like an imported one, with SHADER_READ_ONLY_OPTIMAL as both layouts. The image stays ours, so keep the handle until
// your work on it has finished. `size` is `sizeof *out`.
ScoriaStatus scoria_texture_export(struct ScoriaTexture texture, struct ScoriaVulkanImage *out, size_t size);

// Changes the two VkImageLayouts of an imported or exported texture, from the next submit on. Fails for any other
// texture, and for a layout that the image's usage does not allow.
ScoriaStatus scoria_texture_set_layouts(struct ScoriaTexture texture, uint32_t entry_layout, uint32_t exit_layout);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

/**
 * Returns a `ScoriaContextDesc` that holds the defaults of `scoria_context_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaContextDesc scoria_context_desc(void) {
    ScoriaContextDesc value;
    scoria_context_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaView` that holds the defaults of `scoria_view_init`. Any thread; cannot fail.
 */
static inline ScoriaView scoria_view(void) {
    ScoriaView value;
    scoria_view_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaRenderStateBlock` that holds the defaults of `scoria_render_state_block_init`. Any thread; cannot fail.
 */
static inline ScoriaRenderStateBlock scoria_render_state_block(void) {
    ScoriaRenderStateBlock value;
    scoria_render_state_block_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaDrawingSettings` that holds the defaults of `scoria_drawing_settings_init`. Any thread; cannot fail.
 */
static inline ScoriaDrawingSettings scoria_drawing_settings(void) {
    ScoriaDrawingSettings value;
    scoria_drawing_settings_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaFilteringSettings` that holds the defaults of `scoria_filtering_settings_init`. Any thread; cannot fail.
 */
static inline ScoriaFilteringSettings scoria_filtering_settings(void) {
    ScoriaFilteringSettings value;
    scoria_filtering_settings_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaTemporaryDesc` that holds the defaults of `scoria_temporary_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaTemporaryDesc scoria_temporary_desc(void) {
    ScoriaTemporaryDesc value;
    scoria_temporary_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaDrawDesc` that holds the defaults of `scoria_draw_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaDrawDesc scoria_draw_desc(void) {
    ScoriaDrawDesc value;
    scoria_draw_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaMeshDesc` that holds the defaults of `scoria_mesh_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaMeshDesc scoria_mesh_desc(void) {
    ScoriaMeshDesc value;
    scoria_mesh_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaLodGroupDesc` that holds the defaults of `scoria_lod_group_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaLodGroupDesc scoria_lod_group_desc(void) {
    ScoriaLodGroupDesc value;
    scoria_lod_group_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaTextureDesc` that holds the defaults of `scoria_texture_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaTextureDesc scoria_texture_desc(void) {
    ScoriaTextureDesc value;
    scoria_texture_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaSampler` that holds the defaults of `scoria_sampler_init`. Any thread; cannot fail.
 */
static inline ScoriaSampler scoria_sampler(void) {
    ScoriaSampler value;
    scoria_sampler_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaPassDesc` that holds the defaults of `scoria_pass_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaPassDesc scoria_pass_desc(void) {
    ScoriaPassDesc value;
    scoria_pass_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaShaderDesc` that holds the defaults of `scoria_shader_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaShaderDesc scoria_shader_desc(void) {
    ScoriaShaderDesc value;
    scoria_shader_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaRendererDesc` that holds the defaults of `scoria_renderer_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaRendererDesc scoria_renderer_desc(void) {
    ScoriaRendererDesc value;
    scoria_renderer_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaInstancerDesc` that holds the defaults of `scoria_instancer_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaInstancerDesc scoria_instancer_desc(void) {
    ScoriaInstancerDesc value;
    scoria_instancer_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaInstances` that holds the defaults of `scoria_instances_init`. Any thread; cannot fail.
 */
static inline ScoriaInstances scoria_instances(void) {
    ScoriaInstances value;
    scoria_instances_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaAnimationClipDesc` that holds the defaults of `scoria_animation_clip_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaAnimationClipDesc scoria_animation_clip_desc(void) {
    ScoriaAnimationClipDesc value;
    scoria_animation_clip_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaPlayback` that holds the defaults of `scoria_playback_init`. Any thread; cannot fail.
 */
static inline ScoriaPlayback scoria_playback(void) {
    ScoriaPlayback value;
    scoria_playback_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaWindowDesc` that holds the defaults of `scoria_window_desc_init`. Any thread; cannot fail.
 */
static inline ScoriaWindowDesc scoria_window_desc(void) {
    ScoriaWindowDesc value;
    scoria_window_desc_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaVulkanDevice` that holds the defaults of `scoria_vulkan_device_init`. Any thread; cannot fail.
 */
static inline ScoriaVulkanDevice scoria_vulkan_device(void) {
    ScoriaVulkanDevice value;
    scoria_vulkan_device_init(&value, sizeof value);
    return value;
}

/**
 * Returns a `ScoriaVulkanImage` that holds the defaults of `scoria_vulkan_image_init`. Any thread; cannot fail.
 */
static inline ScoriaVulkanImage scoria_vulkan_image(void) {
    ScoriaVulkanImage value;
    scoria_vulkan_image_init(&value, sizeof value);
    return value;
}

#endif  /* SCORIA_H */
