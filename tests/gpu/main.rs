//! Tests that draw through the public API on a real Vulkan device, where any validation message is a failure.
//!
//! Run them with `cargo xtask exec [--driver old] [--strict] -- cargo test --workspace --test gpu`.

mod host;
mod reference;
mod support;

mod adoption;
mod batching;
mod bindless;
mod capture;
mod commands;
mod compute;
mod copies;
mod culling;
mod cut_outs;
mod debug_utils;
#[cfg(feature = "deferred")]
mod deferred;
mod explanations;
mod filtering;
mod instancing;
mod lifetime;
mod lods;
mod materials;
mod meshes;
mod mips;
mod multisampling;
mod normal_maps;
mod object_layouts;
mod object_values;
mod occlusion;
mod optional_features;
mod overrides;
mod pre_z;
mod profiling;
mod random_scenes;
mod readback;
mod rejected;
mod reload;
mod render_state;
mod reuse;
mod samplers;
mod scale;
mod scaled_targets;
mod scene_changes;
mod screen;
mod shared_images;
mod single_draws;
mod skinning;
mod slices;
mod sorting;
mod sorting_on_gpu;
mod spatial_groups;
mod spawning;
mod standard_shader;
mod static_batching;
mod streaming;
mod swapchain;
mod targets;
mod textures;
mod viewports;
mod visibility;
mod warm_up;
