// What the benchmark gives a host, and what it asks of one. src/hosts/host.rs and csharp/Input.cs mirror this.
//
// A host draws what the `scoria` subject of the `frame` suite does, but only layer 0. Where it fails, it prints why and
// ends the process.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float positions[4][3], normals[4][3];
    uint16_t indices[12];
} HostMesh;

typedef struct {
    float color[4], surface[4];
} HostMaterial;

typedef struct {
    size_t mesh, material;
} HostObject;

typedef struct {
    const uint32_t *words;
    size_t count;
} HostCode;

// Its lists last until `create` returns.
typedef struct {
    const HostMesh *meshes;
    size_t mesh_count;
    const HostMaterial *materials;
    size_t material_count;
    const HostObject *objects;
    size_t object_count;
    const float (*transforms)[16];
    HostCode depth_vertex, gbuffer_vertex, gbuffer_fragment;
    uint32_t size; // The width and height of every target.
} HostScene;

typedef struct {
    float view[16], projection[16];
    const float (*transforms)[12]; // One for each mover.
} HostFrame;

typedef struct {
    float transform[16], color[4];
    uint32_t layer, enabled;
} HostChange;

// The colour goes to the materials in turn.
typedef enum { HOST_SET_TRANSFORM, HOST_SET_ENABLED, HOST_SET_LAYER, HOST_SET_COLOR } HostSetter;

typedef struct {
    void *(*create)(const HostScene *scene);
    // Looks up the renderers of the objects that the next frame moves. Not timed.
    void (*name_movers)(void *host, const uint32_t *objects, size_t count);
    void (*submit)(void *host, const HostFrame *frame);
    void (*wait)(void *host);
    // Writes the three colour targets, one after another.
    void (*read)(void *host, uint8_t *out);
    // Makes one call for each object.
    void (*set_each)(void *host, HostSetter setter, const HostChange *changes);
    void (*destroy)(void *host);
} HostFunctions;

#ifdef __cplusplus
extern "C"
#endif
HostFunctions host_functions(void);
