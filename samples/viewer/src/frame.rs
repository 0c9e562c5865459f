//! The passes of a frame. Nothing reaches the GPU until `submit`, which checks it all and places the barriers.

use scoria::{
    Clear, CommandBuffer, Context, DepthState, DrawingSettings, FilteringSettings, Format, Material, PassDesc,
    RenderState, Result, ShaderDesc, Target, VariantDesc, View,
};

use crate::options::{Channel, Size};

/// Draws Pre-Z and the GBuffer into temporary targets, and returns the four that hold colour.
pub fn draw_gbuffer(context: &Context, view: &View, Size { width, height }: Size) -> Result<[Target; 4]> {
    let visible = context.cull(view)?;
    let opaque = FilteringSettings::OPAQUE;

    // Pre-Z finds the nearest surface at each pixel.
    let mut cmd = CommandBuffer::new("Pre-Z");
    let depth = cmd.get_temporary("_Depth", width, height, Format::Depth);
    cmd.set_targets(&[], Some(&depth)).clear(Clear::DEPTH);
    context.execute(&cmd)?;
    context.draw_renderers(visible, &DrawingSettings::new(&["DepthOnly".into()]), &opaque)?;

    // The GBuffer pass tests for equal depth, and so shades only that surface.
    let mut cmd = CommandBuffer::new("GBuffer");
    let targets = [
        cmd.get_temporary("_GBuffer0", width, height, Format::Rgba8Srgb),
        cmd.get_temporary("_GBuffer1", width, height, Format::Rgb10a2),
        cmd.get_temporary("_GBuffer2", width, height, Format::Rgba8),
        cmd.get_temporary("_GBuffer3", width, height, Format::R11g11b10f),
    ];
    cmd.set_targets(&targets, Some(&depth)).clear(Clear::color([0.0; 4]));
    context.execute(&cmd)?;
    context.draw_renderers(visible, &DrawingSettings::new(&["GBuffer".into()]), &opaque)?;
    Ok(targets)
}

/// The full-screen pass that turns the GBuffer into a picture.
pub struct Lighting(Material);

impl Lighting {
    pub fn new(context: &Context) -> Result<Self> {
        let pass = PassDesc {
            light_mode: "Lighting".into(),
            state: RenderState { depth: DepthState::OFF, ..RenderState::default() },
            variants: &[VariantDesc {
                compute: None,
                keywords: &[],
                vertex: include_bytes!("../shaders/spirv/lighting.vert.spv"),
                fragment: Some(include_bytes!("../shaders/spirv/lighting.frag.spv")),
            }],
        };
        let shader = context.create_shader(&ShaderDesc { name: "Lighting", passes: &[pass], ..Default::default() })?;
        context.create_material(&shader, "Lighting").map(Self)
    }

    /// Follows `draw_gbuffer`. The shader finds its temporary targets by their names.
    pub fn draw(&self, context: &Context, channel: Channel, target: Target) -> Result<()> {
        let mut cmd = CommandBuffer::new("Lighting");
        cmd.set_targets(&[target], None).set_global("_Channel", channel as i32).draw_fullscreen(&self.0, "Lighting");
        context.execute(&cmd)
    }
}
