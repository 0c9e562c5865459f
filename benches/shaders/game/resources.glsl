// Where the peers bind their resources, and how they pack an instance (see `grid.rs`).

#ifdef SDL
#define TRANSFORMS layout(set = 0, binding = 0)
#define BONES layout(set = 0, binding = 1)
#define CAMERA layout(set = 1, binding = 0)
#define TEXTURES layout(set = 2, binding = 0)
#define MATERIALS layout(set = 2, binding = 1)
#define LIGHTS layout(set = 2, binding = 2)
#else
#define TRANSFORMS layout(set = 0, binding = 0)
#define BONES layout(set = 0, binding = 1)
#define MATERIALS layout(set = 0, binding = 2)
#define LIGHTS layout(set = 0, binding = 3)
#define TEXTURES layout(set = 1, binding = 0)
#define SAMPLER layout(set = 1, binding = 1)
#define CAMERA layout(push_constant)
#endif

uint instance_material(uint instance) { return instance & 4095u; }
uint instance_object(uint instance) { return instance >> 12; }
