// What the `api` suite gives a host. src/api/host.rs and csharp/Sweep/SweepInput.cs mirror this.
//
// A host runs one group of steps on a new context. Where it fails, it prints why and ends the process.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const void *bytes;
    size_t size;
} SweepFile;

typedef struct {
    const char *name;
    size_t items;              // How many things the step's calls handled.
    double calls_ms;           // The time of those calls,
    double frames_ms;          // and of the two frames that apply them and free what they released.
    uint64_t draw_calls, bytes; // What the first of those drew and sent to the GPU.
} SweepStep;

// What a host's own Vulkan code would make. Surfaces are headless.
typedef struct {
    uint64_t (*create_surface)(void *instance);
    void (*destroy_surface)(void *instance, uint64_t surface);
    uint64_t (*create_timeline)(void *instance, void *device);
    void (*destroy_timeline)(void *instance, void *device, uint64_t semaphore);
    void *features; // A chain of feature structs.
} SweepVulkan;

typedef struct {
    const char *group;
    size_t count;                  // How many things the group has.
    const uint32_t *order;         // The numbers below `count`, shuffled.
    const uint32_t *sizes;         // From 1 to 64, one for each thing.
    const uint32_t *indices;       // 0, 1, 2 and so on. This and the next two are longer than any group needs.
    const float *noise;            // From 0 to 1.
    const float (*transforms)[16]; // Small and scattered, most of them within the default view.
    SweepFile bundle, vertex, fragment, compute;
    const char *path; // Where the group may write a file or a folder.
    SweepVulkan vulkan;
    double (*now)(void); // In milliseconds.
    void (*report)(void *steps, const SweepStep *step);
    void *steps;
} SweepInput;

void sweep_run(const SweepInput *input);
