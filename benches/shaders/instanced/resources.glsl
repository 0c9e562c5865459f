// Where the instanced subjects bind their resources, and how they pack an instance (see `instances.rs`).

#ifdef SDL
#define TRANSFORMS layout(set = 0, binding = 0)
#define MATERIALS layout(set = 2, binding = 0)
#define CAMERA layout(set = 1, binding = 0)
#define SCATTER_SOURCE layout(set = 0, binding = 0)
#define SCATTER_TARGET layout(set = 1, binding = 0)
#define SCATTER_PARAMETERS layout(set = 2, binding = 0)
#else
#define TRANSFORMS layout(set = 0, binding = 0)
#define MATERIALS layout(set = 0, binding = 1)
#define CAMERA layout(push_constant)
#define SCATTER_SOURCE layout(set = 0, binding = 1)
#define SCATTER_TARGET layout(set = 0, binding = 0)
#define SCATTER_PARAMETERS layout(push_constant)
#endif

uint instance_mesh(uint instance) { return instance & 15u; }
uint instance_material(uint instance) { return (instance >> 4) & 63u; }
uint instance_object(uint instance) { return instance >> 10; }
