// The faults that are none. Each pattern matches "FAULT Struct.field", or "FAULT function.name" for an argument
// or any field within one.
#ifndef EXCEPTIONS_H
#define EXCEPTIONS_H

// These have a meaning, so a call may accept them or give another status. It must still not crash, or upset the
// validation layer.
static const char *const meaningful[] = {
    // Optional arguments and fields.
    "null context_create.desc",
    "null id_name.id",
    "null ScoriaContextDesc.device_name",
    "null ScoriaContextDesc.host_device",
    "null ScoriaVulkanDevice.get_instance_proc_addr",
    "null *.filtering",
    "null *.sampler",
    "null *.bounds",
    "null ScoriaDrawingSettings.override_material",
    "null ScoriaDrawingSettings.state_block",
    "null warm_up.cmd",
    "null cmd_set_view.view",
    "null cmd_set_target*.depth",
    "null cmd_set_viewport.viewport",
    "null cmd_set_scissor.scissor",
    "null cmd_clear.color",
    "null cmd_copy_texture.area",
    "null ScoriaDrawDesc.transform",
    "null ScoriaDrawDesc.arguments",
    "null buffer_create.data",
    "null ScoriaInstancerDesc.layout",
    "null ScoriaInstances.values",
    "null ScoriaAnimationClipDesc.inverse_bind_poses",
    "null deferred_create.asset",
    "null deferred_set_material.material",
    "null deferred_set_sky.cube",
    "null ScoriaBuiltInFeature.pass_tags",
    "null ScoriaRenderPass.*",
    "null ScoriaRendererFeature.user",
    "null ScoriaRendererFeature.commands",
    // Names that are only shown in messages, which may be null or not UTF-8.
    "n[uo]* *_create.name",
    "n[uo]* cmd_acquire.name",
    "n[uo]* deferred_load_asset.name",
    "n[uo]* ScoriaVulkanImage.name",
    "null ScoriaBuiltInFeature.name",
    // Numbers that count nothing.
    "huge *mask",
    "huge *.rendering_layers",
    "huge *.camera_types",
    "huge ScoriaStencilState.reference",
    "huge ScoriaRenderPass.key",
    "huge renderers_set_user_values.values",
    "huge ScoriaVulkanDevice.api_version",
    // More room than is needed.
    "huge *.capacity",
    "huge cmd_set_scissor.*",
    // What is not read: the offset in no buffer, a size that X11 knows, and a device that is yet to be created.
    "huge cmd_draw_procedural.arguments_offset",
    "huge window_*.width",
    "huge window_*.height",
    "null vulkan_enable_features.queue",
    "null vulkan_enable_features.device",
    "null vulkan_enable_features.enabled_features",
    "huge vulkan_enable_features.queue_family",
    // Nor does Render Objects read these. tests/c/deferred.c gives them to the features that do.
    "NaN ScoriaBuiltInFeature.color",
    "NaN ScoriaBuiltInFeature.bias",
    "NaN ScoriaBuiltInFeature.width",
    "huge ScoriaBuiltInFeature.downsample",
};

// These are not tried, since the header leaves them to the caller.
static const char *const trusted[] = {
    "huge *_semaphore.*",
    "zero signal_semaphore.value",
    "huge ScoriaVulkanImage.image",
    "huge ScoriaWindowDesc.window",
};

#endif
