// The benchmark's host in C++, through scoria.hpp. A failure throws, and that ends the process with its message.
#include "host.h"

#include <scoria.hpp>
#include <vector>

namespace {

class Host {
  public:
    explicit Host(const HostScene &scene)
        : gbuffer_{create_target(scene.size, SCORIA_FORMAT_RGBA8_SRGB),
                   create_target(scene.size, SCORIA_FORMAT_RGB10A2), create_target(scene.size, SCORIA_FORMAT_RGBA8)},
          depth_(create_target(scene.size, SCORIA_FORMAT_DEPTH)), target_bytes_(size_t{scene.size} * scene.size * 4) {
        const scoria::Shader shader = create_shader(scene);
        for (size_t at = 0; at < scene.material_count; at++) {
            const scoria::Material &material = materials_.emplace_back(shader.create_material(nullptr));
            material.set_vector(color_, scene.materials[at].color);
            material.set_vector("_Surface", scene.materials[at].surface);
        }

        std::vector<scoria::Mesh> meshes;
        for (size_t at = 0; at < scene.mesh_count; at++) meshes.push_back(create_mesh(scene.meshes[at]));
        std::vector<scoria::RendererDesc> descs;
        for (size_t at = 0; at < scene.object_count; at++) {
            const auto [mesh, material] = scene.objects[at];
            descs.emplace_back(meshes[mesh], materials_[material], scene.transforms[at]);
        }
        renderers_ = context_.create_renderers(descs);
    }

    void name_movers(const uint32_t *objects, size_t count) {
        movers_.resize(count);
        for (size_t at = 0; at < count; at++) movers_[at] = renderers_[objects[at]];
    }

    void submit(const HostFrame *frame) const {
        scoria::set_transforms_3x4(movers_, {*frame->transforms, movers_.size()});
        context_.begin_frame(0);

        scoria::View view(frame->view, frame->projection);
        view.reversed_z = true;
        const scoria::CullingResults visible = context_.cull(view);
        draw_pass(visible, depth_tag_, {}, SCORIA_CLEAR_DEPTH);
        draw_pass(visible, gbuffer_tag_, gbuffer_, SCORIA_CLEAR_COLOR);
        context_.submit();
    }

    void wait() const { context_.wait_idle(); }

    void read(uint8_t *out) const {
        for (const scoria::Texture &target : gbuffer_) {
            const scoria::Readback readback = context_.request_readback(target);
            context_.submit();
            readback.read(out, target_bytes_);
            out += target_bytes_;
        }
    }

    void set_each(HostSetter setter, const HostChange *change) const {
        switch (setter) {
        case HOST_SET_TRANSFORM:
            for (const scoria::RendererRef &renderer : renderers_) renderer.set_transform(change++->transform);
            break;
        case HOST_SET_ENABLED:
            for (const scoria::RendererRef &renderer : renderers_) renderer.set_enabled(change++->enabled);
            break;
        case HOST_SET_LAYER:
            for (const scoria::RendererRef &renderer : renderers_) renderer.set_layer(change++->layer);
            break;
        case HOST_SET_COLOR:
            auto material = materials_.begin();
            for (const HostChange *end = change + renderers_.size(); change != end; change++) {
                material->set_vector(color_, change->color);
                if (++material == materials_.end()) material = materials_.begin();
            }
            break;
        }
    }

  private:
    scoria::Texture create_target(uint32_t size, ScoriaFormat format) const {
        scoria::TextureDesc desc(size, size, format);
        desc.target = true;
        return context_.create_texture(desc);
    }

    scoria::Shader create_shader(const HostScene &scene) const {
        const auto words = [](HostCode code) { return std::vector<uint32_t>(code.words, code.words + code.count); };
        const auto depth = words(scene.depth_vertex), vertex = words(scene.gbuffer_vertex),
                   fragment = words(scene.gbuffer_fragment);
        const scoria::Variant depth_only(depth), gbuffer(vertex, fragment);
        scoria::PassDesc passes[] = {{depth_tag_, depth_only}, {gbuffer_tag_, gbuffer}};
        passes[1].depth_test = SCORIA_DEPTH_TEST_EQUAL;
        passes[1].depth_write = false;
        return context_.create_shader(scoria::ShaderDesc("bench", passes));
    }

    scoria::Mesh create_mesh(const HostMesh &mesh) const {
        const ScoriaVertexAttribute attributes[] = {
            scoria::attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, mesh.positions),
            scoria::attribute(SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, mesh.normals),
        };
        scoria::MeshDesc desc;
        desc.set_vertices(std::size(mesh.positions), attributes);
        desc.set_indices(mesh.indices);
        return context_.create_mesh(desc);
    }

    void draw_pass(scoria::CullingResults visible, scoria::Id tag, scoria::Span<ScoriaTexture> colors,
                   uint32_t clear) const {
        cmd_.reset();
        cmd_.set_targets(colors, depth_);
        cmd_.clear(clear);
        context_.execute(cmd_);
        context_.draw_renderers(visible, {tag}, scoria::FilteringSettings::opaque(1));
    }

    const scoria::Id depth_tag_ = "DepthOnly", gbuffer_tag_ = "GBuffer", color_ = "_Color";
    const scoria::Context context_ = scoria::create_context();
    const scoria::CommandBuffer cmd_ = context_.acquire_command_buffer("frame");
    const scoria::Texture gbuffer_[3], depth_;
    const size_t target_bytes_;
    std::vector<scoria::Material> materials_;
    scoria::Renderers renderers_;
    std::vector<scoria::RendererRef> movers_;
};

// A member as a C function.
template <auto member, typename... Arguments> void call(void *host, Arguments... arguments) noexcept {
    (static_cast<Host *>(host)->*member)(arguments...);
}

} // namespace

HostFunctions host_functions() {
    return {
        [](const HostScene *scene) noexcept -> void * { return new Host(*scene); },
        call<&Host::name_movers>,
        call<&Host::submit>,
        call<&Host::wait>,
        call<&Host::read>,
        call<&Host::set_each>,
        [](void *host) noexcept { delete static_cast<Host *>(host); },
    };
}
