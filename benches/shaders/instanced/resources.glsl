// Where the instanced subjects bind their resources, and how they pack an instance (see `instances.rs`).

#ifdef SDL
#define TRANSFORMS layout(set = 0, binding = 0)
#ifdef TEXTURED
#define TEXTURES layout(set = 2, binding = 0)
#define MATERIALS layout(set = 2, binding = 1)
#else
#define MATERIALS layout(set = 2, binding = 0)
#endif
#define CAMERA layout(set = 1, binding = 0)
#define SCATTER_SOURCE layout(set = 0, binding = 0)
#define SCATTER_TARGET layout(set = 1, binding = 0)
#define SCATTER_PARAMETERS layout(set = 2, binding = 0)
#define CULL_INPUT(slot) layout(set = 0, binding = slot)
#define CULL_OUTPUT(slot) layout(set = 1, binding = slot)
#define CULL_PLANES layout(set = 2, binding = 0)
#else
#define TRANSFORMS layout(set = 0, binding = 0)
#define MATERIALS layout(set = 0, binding = 1)
#define TEXTURES layout(set = 1, binding = 0)
#define SAMPLER layout(set = 1, binding = 1)
#define CAMERA layout(push_constant)
#define SCATTER_SOURCE layout(set = 0, binding = 1)
#define SCATTER_TARGET layout(set = 0, binding = 0)
#define SCATTER_PARAMETERS layout(push_constant)
#define CULL_INPUT(slot) layout(set = 0, binding = slot)
#define CULL_OUTPUT(slot) layout(set = 0, binding = 2 + slot)
#define CULL_PLANES layout(push_constant)
#endif

#ifdef TEXTURED
uint instance_material(uint instance) { return instance & 4095u; }
#else
uint instance_material(uint instance) { return (instance >> 4) & 255u; }
#endif
uint instance_object(uint instance) { return instance >> 12; }
