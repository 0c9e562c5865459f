// The context, which creates everything else and runs the frame.
#pragma once

#include "animation.hpp"
#include "capture.hpp"
#include "commands.hpp"
#include "instancer.hpp"
#include "renderers.hpp"
#include "window.hpp"

namespace scoria {

/// The renderers that one view sees, until the next submit.
using CullingResults = Ref<ScoriaCullingResults>;

/// A device, a scene, and the commands of the next submit.
struct ContextRef : Ref<ScoriaContext> {
    using Ref::Ref;

    // The scene

    [[nodiscard]] Mesh create_mesh(const ScoriaMeshDesc &desc) const { return make<Mesh>(scoria_mesh_create, &desc); }
    /// It stands wherever a mesh does.
    [[nodiscard]] Mesh create_lod_group(const LodGroupDesc &desc) const {
        return make<Mesh>(scoria_lod_group_create, &desc);
    }
    [[nodiscard]] Texture create_texture(const ScoriaTextureDesc &desc) const {
        return make<Texture>(scoria_texture_create, &desc);
    }
    /// `{nullptr, size}` gives a buffer of zeros.
    [[nodiscard]] Buffer create_buffer(const char *name, Bytes data) const {
        return make<Buffer>(scoria_buffer_create, name, data.first, data.size);
    }
    [[nodiscard]] Shader create_shader(const ScoriaShaderDesc &desc) const {
        return make<Shader>(scoria_shader_create, &desc);
    }
    /// From what `scoria shader build` wrote.
    [[nodiscard]] Shader load_shader(Bytes bundle) const {
        return make<Shader>(scoria_shader_load, bundle.first, bundle.size);
    }
    [[nodiscard]] Shader standard_shader() const { return make<Shader>(scoria_shader_create_standard); }

    [[nodiscard]] Renderer create_renderer(const RendererDesc &desc) const {
        return make<Renderer>(scoria_renderer_create, &desc);
    }
    /// Creates all of them, or none.
    [[nodiscard]] Renderers create_renderers(Strided<ScoriaRendererDesc> descs) const {
        std::vector<RendererRef> list(descs.count);
        const ScoriaStatus status = scoria_renderers_create(*this, descs.first, descs.count, descs.stride, list.data());
        check(status);
        return status == SCORIA_STATUS_OK ? Renderers(*this, std::move(list)) : Renderers();
    }
    [[nodiscard]] Instancer create_instancer(const InstancerDesc &desc = {}) const {
        return make<Instancer>(scoria_instancer_create, &desc);
    }
    [[nodiscard]] AnimationClip create_clip(const AnimationClipDesc &desc) const {
        return make<AnimationClip>(scoria_animation_clip_create, &desc);
    }

    void set_object_upload(ScoriaObjectUpload upload) const { check(scoria_context_set_object_upload(*this, upload)); }
    void set_batching_mode(ScoriaBatchingMode mode) const { check(scoria_context_set_batching_mode(*this, mode)); }
    /// The side of a chunk's cell in world units, or 0 for off.
    void set_static_batching(float chunk_size) const { check(scoria_context_set_static_batching(*this, chunk_size)); }

    // The frame

    [[nodiscard]] CommandBuffer acquire_command_buffer(const char *name) const {
        return make<CommandBuffer>(scoria_cmd_acquire, name);
    }
    /// What `get_temporary` gives for this name, for commands that are recorded before it.
    TextureRef temporary(Id name) const { return make<TextureRef>(scoria_temporary_handle, name); }
    void begin_frame(double time) const { check(scoria_begin_frame(*this, time)); }
    CullingResults cull(const View &view) const { return make<CullingResults>(scoria_cull, &view); }
    /// For a light's view. The levels of detail and the culling mask are the camera's.
    CullingResults cull_shadows(const View &view, ScoriaCullingResults camera) const {
        return make<CullingResults>(scoria_cull_shadows, &view, camera);
    }

    /// Leaves all other layers out of the later draws and visible lists of these results.
    void set_culling_mask(ScoriaCullingResults results, uint32_t layer_mask) const {
        check(scoria_set_culling_mask(*this, results, layer_mask));
    }
    [[nodiscard]] OcclusionHistory create_occlusion_history() const {
        return make<OcclusionHistory>(scoria_occlusion_history_create);
    }
    /// Gives results that have subsets.
    CullingResults cull(const View &view, ScoriaOcclusionHistory history) const {
        return make<CullingResults>(scoria_cull_with_history, &view, history);
    }
    void resolve_occlusion(ScoriaCullingResults visible) const { check(scoria_resolve_occlusion(*this, visible)); }
    void execute(ScoriaCommandBuffer cmd) const { check(scoria_execute(*this, cmd)); }
    void draw_renderers(ScoriaCullingResults visible, const DrawingSettings &drawing,
                        const std::optional<ScoriaFilteringSettings> &filtering = {}) const {
        const ScoriaDrawingSettings resolved = drawing.resolved();
        check(scoria_draw_renderers(*this, visible, &resolved, detail::or_null(filtering)));
    }
    void submit() const { check(scoria_submit(*this)); }
    /// Drops the commands given since the last submit.
    void discard() const { check(scoria_discard(*this)); }
    void wait_idle() const { check(scoria_context_wait_idle(*this)); }

    // Compiling ahead

    /// Compiles what `cmd` needs, or else takes the commands in place of `submit`. Returns how many pipelines were new.
    uint32_t warm_up(ScoriaCommandBuffer cmd = {}) const { return detail::get<uint32_t>(scoria_warm_up, *this, cmd); }
    /// Returns whether the file could be used. Both paths are UTF-8.
    bool load_pipeline_cache(const char *path) const {
        return detail::get<ScoriaBool>(scoria_pipeline_cache_load, *this, path) != 0;
    }
    void save_pipeline_cache(const char *path) const { check(scoria_pipeline_cache_save(*this, path)); }

    // Reading back

    [[nodiscard]] Readback request_readback(ScoriaTexture texture, uint32_t mip = 0, uint32_t layer = 0) const {
        return make<Readback>(scoria_request_texture_readback, texture, mip, layer);
    }
    [[nodiscard]] Readback request_readback(ScoriaBuffer buffer) const {
        return make<Readback>(scoria_request_buffer_readback, buffer);
    }
    [[nodiscard]] Readback request_fragment_count() const { return make<Readback>(scoria_request_fragment_count); }
    [[nodiscard]] Readback
    request_visible_renderers(ScoriaCullingResults visible,
                              const std::optional<ScoriaFilteringSettings> &filtering = {}) const {
        return make<Readback>(scoria_request_visible_renderers, visible, detail::or_null(filtering));
    }

    // Windows, and the host's own Vulkan

    [[nodiscard]] Window create_window(const WindowDesc &desc) const {
        return make<Window>(scoria_window_create, &desc);
    }
    [[nodiscard]] Texture import_texture(const ScoriaVulkanImage &image) const {
        return make<Texture>(scoria_texture_import, &image);
    }

    /// These two are for the next submit, and `value` is for a timeline.
    void wait_semaphore(Native semaphore, uint64_t value = 0) const {
        check(scoria_wait_semaphore(*this, semaphore.bits, value));
    }
    void signal_semaphore(Native semaphore, uint64_t value = 0) const {
        check(scoria_signal_semaphore(*this, semaphore.bits, value));
    }

    [[nodiscard]] QueueLock lock_queue() const {
        const ScoriaStatus status = scoria_queue_lock(*this);
        check(status);
        return status == SCORIA_STATUS_OK ? QueueLock(*this) : QueueLock();
    }

    ScoriaVulkanDevice vulkan_device() const {
        return detail::get_sized<ScoriaVulkanDevice>(scoria_context_vulkan_device, *this);
    }
    Timeline vulkan_timeline() const {
        Timeline timeline = {uint64_t{0}, 0};
        check(scoria_context_vulkan_timeline(*this, &timeline.semaphore.bits, &timeline.value));
        return timeline;
    }

    // Profiling and capturing

    void set_profiling(bool enabled) const { check(scoria_context_set_profiling(*this, enabled)); }
    /// Copies as many rows as fit, and returns how many there are. Submit 0 is the newest that has finished.
    size_t profile(ScoriaScopeStatistics *rows, size_t capacity, uint64_t submit = 0) const {
        return detail::get<size_t>(scoria_context_profile, *this, submit, rows, capacity, sizeof *rows);
    }
    /// The whole submit's row, and then each scope's. It is empty until the GPU has finished.
    std::vector<ScoriaScopeStatistics> profile(uint64_t submit = 0) const {
        ScoriaScopeStatistics whole = {};
        std::vector<ScoriaScopeStatistics> rows(profile(&whole, 1, submit));
        if (!rows.empty()) rows.resize(profile(rows.data(), rows.size(), whole.submit));
        return rows;
    }

    /// Captures every submit until `end_capture`. Each of them waits for the GPU.
    void begin_capture(bool images = true) const { check(scoria_capture_begin(*this, images)); }
    [[nodiscard]] Capture end_capture() const { return make<Capture>(scoria_capture_end); }

    // Questions

    const char *device_name() const { return detail::get<const char *>(scoria_context_device_name, *this); }
    ScoriaLimits limits() const { return detail::get_sized<ScoriaLimits>(scoria_context_limits, *this); }
    /// The width and height of a texture or a back buffer.
    std::pair<uint32_t, uint32_t> texture_size(ScoriaTexture texture) const {
        std::pair<uint32_t, uint32_t> size;
        check(scoria_texture_size(*this, texture, &size.first, &size.second));
        return size;
    }
    ScoriaStatistics statistics() const {
        return detail::get_sized<ScoriaStatistics>(scoria_context_statistics, *this);
    }
    /// Takes the validation layer's oldest message, or gives null.
    const char *next_message() const { return detail::get<const char *>(scoria_context_next_message, *this); }

  private:
    template <typename Result, typename Function, typename... Arguments>
    Result make(Function function, const Arguments &...arguments) const {
        return Result(detail::get<typename Result::Handle>(function, *this, arguments...));
    }
};
using Context = Owner<ContextRef, scoria_context_destroy>;

/// The version of the library, in the form of SCORIA_VERSION.
inline uint32_t version() { return scoria_version(); }

[[nodiscard]] inline Context create_context(const ScoriaContextDesc &desc = ContextDesc()) {
    return Context(detail::get<ScoriaContext>(scoria_context_create, &desc));
}

} // namespace scoria
