// The names that the manual's fragments of C++ take for granted.
#include <scoria_deferred.hpp>

#include <iostream>

// The C library has a function of this name.
#define time frame_time

using Matrix = std::array<float, 16>;
using Color = std::array<float, 4>;

struct Entity {
    Matrix transform;
    Color tint;
    scoria::Renderer renderer;
};

scoria::Context context;
scoria::CommandBuffer cmd;
scoria::DeferredPipeline pipeline;
scoria::CullingResults visible;
scoria::OcclusionHistory history;
scoria::View view, sun, from_above;
scoria::Texture albedo, normal, surface, emission, cube, back_buffer;
scoria::Buffer particles;
scoria::Mesh mesh, fine, coarse, billboard;
scoria::MeshDesc desc;
scoria::Shader shader;
scoria::Material material, outline, marker, simulation, sparks;
scoria::Renderer wall, hero, tree;
scoria::Renderers crowd, scenery;
scoria::ObjectLayout layout;

std::vector<scoria::RendererDesc> descs;
std::vector<scoria::RendererRef> refs;
std::vector<Entity> entities;
std::vector<Matrix> matrices, frames, inverse_bind_poses;
std::vector<Color> tints;
std::vector<uint16_t> joints;
std::vector<float> weights;
std::vector<char> bytes;

Matrix transform, world_to_view, projection;
double time;
float resolution, seconds;
uint32_t width, height, count;
struct HINSTANCE__ *hinstance;
struct HWND__ *hwnd;

void record_a_frame();
void draw_frame();
void log(ScoriaStatus status, const char *message);
