//! The ready pipeline's limits. `tests/c/deferred.c` has those of its cameras and passes.

use scoria::deferred::{
    self, DeferredPipeline, Light, MAX_FEATURES, MAX_LIGHTS, MAX_PASSES, PassContext, PassQueue, PipelineAsset,
    RenderPass, RenderPassEvent, RendererFeature, camera_color,
};
use scoria::*;

use crate::allocations::Allocations;
use crate::refuses;
use crate::support::*;

const PLAIN: &str = "shadow_size = 64\nbloom_intensity = 0\ntone_mapping = 'none'\n";

fn asset(text: &str) -> Result<PipelineAsset> {
    PipelineAsset::from_toml("limit.toml", text.as_bytes())
}

/// The red of a picture of one pixel.
fn render(gpu: &Gpu, pipeline: &mut DeferredPipeline) -> Result<f32> {
    let target = gpu.target("picture", 1, 1, Format::Rgba32f);
    pipeline.render(gpu, &[deferred::Camera::new(Camera::grid(1, 1).view(), &target)])?;
    Ok(gpu.finish(&target).reds()[0])
}

#[test]
fn bytes_of_an_asset() -> Result<()> {
    const LIMIT: usize = 1 << 20;
    let setting = "\nshadow_size = 128";
    let [longest, longer] = [LIMIT, LIMIT + 1].map(|bytes| "#".repeat(bytes - setting.len()) + setting);
    assert_eq!(asset(&longest)?.shadow_size, 128);
    refuses(LIMIT as u32, || asset(&longer));
    Ok(())
}

#[test]
fn features() -> Result<()> {
    let (gpu, outline) = (Gpu::new(), "[[feature]]\ntype = 'outline'\n");
    let (to_accept, most) = Allocations::of(|| asset(&outline.repeat(MAX_FEATURES)));
    let mut most = most?;
    assert_eq!(most.features.len(), MAX_FEATURES);
    let (mut pipeline, more) = (DeferredPipeline::new(&gpu, &most)?, outline.repeat(MAX_FEATURES + 1));
    // A file's features can only be counted once it is parsed. Its own limit bounds that.
    let (to_refuse, refusal) = Allocations::of(|| asset(&more));
    assert_fails(refusal, Status::LimitExceeded, &MAX_FEATURES.to_string());
    assert!(to_refuse.bytes < 2 * to_accept.bytes, "{to_refuse:?}, against {to_accept:?}");
    most.features.push(most.features[0].clone());
    refuses(MAX_FEATURES as u32, || pipeline.set_asset(&gpu, &most));
    Ok(())
}

/// The last light shines as it would alone, also after the refusal.
#[test]
fn lights() -> Result<()> {
    let gpu = Gpu::new();
    let mut pipeline = DeferredPipeline::new(&gpu, &asset(PLAIN)?)?;
    gpu.tile(0, &gpu.standard([1.0; 4]));
    let (near, unlit) = (Light { position: [0.5, 0.5, -7.0], ..Light::default() }, render(&gpu, &mut pipeline)?);
    pipeline.set_lights(&gpu, &[near])?;
    let lit = render(&gpu, &mut pipeline)?;
    assert!(lit > unlit + 0.1, "{lit} is hardly more than {unlit}");

    let mut lights = vec![Light { position: [500.0; 3], ..near }; MAX_LIGHTS + 1];
    lights[MAX_LIGHTS - 1] = near;
    pipeline.set_lights(&gpu, &lights[..MAX_LIGHTS])?;
    refuses(MAX_LIGHTS as u32, || pipeline.set_lights(&gpu, &lights));
    assert_eq!(render(&gpu, &mut pipeline)?, lit);
    Ok(())
}

/// Declares so many targets, clears the last to a quarter, and shows that.
struct Hoarder(usize);

impl Hoarder {
    fn name(number: usize) -> Id {
        Id::new(&format!("_Hoarded{number}"))
    }
}

impl RendererFeature for Hoarder {
    fn add_passes(&mut self, _: &deferred::Camera, _: usize, queue: &mut PassQueue) -> Result<()> {
        (1..=self.0).try_for_each(|number| queue.create_temporary(Self::name(number), &floats(1, 1)))?;
        let (last, pass) = (&[Self::name(self.0)], RenderPass::new("Hoard", RenderPassEvent::AfterPostProcessing));
        queue.enqueue(&RenderPass { colors: last, clear: Clear::color([0.25; 4]), ..pass })?;
        queue.enqueue(&RenderPass { inputs: last, key: 1, ..pass })
    }

    fn execute(&mut self, key: usize, pass: &PassContext) -> Result<()> {
        let [last, color] = [Self::name(self.0), camera_color()].map(Target::Temporary);
        if key == 1 { pass.context.execute(CommandBuffer::new("show").blit(last, color, false)) } else { Ok(()) }
    }
}

#[test]
fn temporary_targets() -> Result<()> {
    let gpu = Gpu::new();
    let mut pipeline = DeferredPipeline::new(&gpu, &asset(PLAIN)?)?;
    pipeline.add_feature("too many", u32::MAX, Box::new(Hoarder(MAX_PASSES + 1)))?;
    refuses(MAX_PASSES as u32, || render(&gpu, &mut pipeline));
    pipeline.remove_feature("too many")?;
    pipeline.add_feature("most", u32::MAX, Box::new(Hoarder(MAX_PASSES)))?;
    assert_eq!(render(&gpu, &mut pipeline)?, 0.25);
    Ok(())
}
