//! The pipeline as the host holds it: its asset, its features and its lights.

use rustc_hash::FxHashMap;

use super::cascades::Cascades;
use super::exposure::LightRange;
use super::frame::{Frame, Passes};
use super::frustum::Frustum;
use super::lighting::Lighting;
use super::screen::Screen;
use super::shadows::{ShadowAtlas, atlas_width};
use super::{
    BuiltInFeature, Camera, Environment, FeatureAsset, Light, PassContext, PassQueue, PipelineAsset, RendererFeature,
};
use crate::{CommandBuffer, Context, Error, Id, Material, OcclusionHistory, Result, Statistics, Subset, Texture, View};

/// Renders cameras: shadows, Pre-Z, GBuffer, lighting, skybox, transparents and post-processing.
///
/// Its methods take the context that it was created with. One that fails leaves the pipeline as it was.
pub struct DeferredPipeline {
    shared: Shared,
    /// The asset's, and then the host's.
    features: Vec<Feature>,
    /// For occlusion culling, by the place of a camera in its list.
    histories: FxHashMap<usize, OcclusionHistory>,
    /// Each camera's latest, likewise.
    cascades: FxHashMap<usize, Cascades>,
    // The rest is kept for its memory.
    queue: PassQueue,
    cmd: CommandBuffer,
    order: Vec<(i32, usize)>,
}

/// What every camera's frame reads.
pub(super) struct Shared {
    pub asset: PipelineAsset,
    pub screen: Screen,
    pub lighting: Lighting,
    pub materials: FxHashMap<String, Material>,
}

pub(super) struct Feature {
    name: String,
    enabled: bool,
    camera_types: u32,
    code: Code,
}

enum Code {
    /// With the name of its pass.
    BuiltIn(Id, Box<BuiltInFeature>),
    Host(Box<dyn RendererFeature>),
}

impl DeferredPipeline {
    /// A pipeline with the default environment, and no sky or lights.
    pub fn new(context: &Context, asset: &PipelineAsset) -> Result<Self> {
        let shader = Screen::shader(context)?;
        let (screen, lighting) = (Screen::new(context, &shader)?, Lighting::new(context, &shader)?);
        let shared = Shared { asset: PipelineAsset::default(), screen, lighting, materials: FxHashMap::default() };
        let (queue, cmd) = (PassQueue::default(), CommandBuffer::new("deferred pipeline"));
        let (features, histories, cascades, order) = Default::default();
        let mut pipeline = Self { shared, features, histories, cascades, queue, cmd, order };
        pipeline.set_asset(context, asset).map(|()| pipeline)
    }

    /// Replaces the settings and the built-in features. The host's features, the materials and the lights stay.
    pub fn set_asset(&mut self, context: &Context, asset: &PipelineAsset) -> Result<()> {
        FeatureAsset::expect_count(asset.features.len())?;
        asset.check()?;
        let (width, limit) = (atlas_width(asset.shadow_cascades, asset.shadow_size), context.limits().texture_size);
        if width > limit {
            refuse!(LimitExceeded, "the shadow cascades are {width} texels wide; the device's limit is {limit}");
        }
        let replaced = self.shared.asset.features.len();
        asset.features.iter().try_for_each(|feature| expect_new_name(&feature.name, &self.features[replaced..]))?;
        let built_in = asset.features.iter().map(|feature| Feature {
            name: feature.name.clone(),
            enabled: feature.enabled,
            camera_types: feature.camera_types,
            code: Code::BuiltIn(feature.pass_name(), Box::new(feature.settings.clone())),
        });
        self.features.splice(..replaced, built_in);
        self.histories.retain(|_, _| asset.occlusion_culling);
        self.cascades.retain(|_, _| asset.shadow_size == self.shared.asset.shadow_size);
        self.shared.asset = asset.clone();
        Ok(())
    }

    /// Adds a feature of the host's under a name of its own. Bit `n` of `camera_types` selects cameras of type `n`.
    pub fn add_feature(&mut self, name: &str, camera_types: u32, feature: Box<dyn RendererFeature>) -> Result<()> {
        require!(!name.is_empty(), "a feature of the host's needs a name");
        expect_new_name(name, &self.features)?;
        self.features.push(Feature { name: name.into(), enabled: true, camera_types, code: Code::Host(feature) });
        Ok(())
    }

    /// Drops a feature of the host's.
    pub fn remove_feature(&mut self, name: &str) -> Result<()> {
        let place = self.find(name)?;
        require!(place >= self.shared.asset.features.len(), "feature {name:?} is the asset's; set one without it");
        self.features.remove(place);
        Ok(())
    }

    /// Switches a feature. One of the asset's stays so until an asset is next set.
    pub fn set_feature_enabled(&mut self, name: &str, enabled: bool) -> Result<()> {
        self.find(name).map(|place| self.features[place].enabled = enabled)
    }

    fn find(&self, name: &str) -> Result<usize> {
        match self.features.iter().position(|feature| feature.name == name && !name.is_empty()) {
            Some(place) => Ok(place),
            None => refuse!(InvalidArgument, "the pipeline has no feature named {name:?}"),
        }
    }

    /// Gives the material that assets know by this name, or with `None` lets go of it.
    pub fn set_material(&mut self, name: &str, material: Option<&Material>) {
        match material {
            Some(material) => self.shared.materials.insert(name.into(), material.clone()),
            None => self.shared.materials.remove(name),
        };
    }

    /// Sets the sun and the ambient light.
    pub fn set_environment(&mut self, environment: &Environment) -> Result<()> {
        self.shared.lighting.environment = environment.checked().map_err(|error| error.within("the environment"))?;
        Ok(())
    }

    /// Sets the cube that is the background and the ambient light, or removes it. The next render filters it, so call
    /// this again when its contents have changed, and not every frame.
    pub fn set_sky(&mut self, context: &Context, cube: Option<&Texture>) -> Result<()> {
        self.shared.lighting.sky.replace(context, cube)
    }

    /// Replaces all lights, with at most 32,768.
    pub fn set_lights(&mut self, context: &Context, lights: &[Light]) -> Result<()> {
        self.shared.lighting.lights.replace(context, lights)
    }

    /// Records the cameras after the commands given so far, and submits them all. Where it fails, none of those run.
    pub fn render(&mut self, context: &Context, cameras: &[Camera]) -> Result<Statistics> {
        self.record(context, cameras)?;
        context.submit().inspect(|_| self.shared.lighting.sky.mark_drawn())
    }

    /// Compiles what rendering these cameras could need, and runs nothing. Returns how many pipelines it compiled.
    pub fn warm_up(&mut self, context: &Context, cameras: &[Camera]) -> Result<u32> {
        self.record(context, cameras)?;
        context.warm_up(None)
    }

    fn record(&mut self, context: &Context, cameras: &[Camera]) -> Result<()> {
        let (unfinished, submit) = (Unfinished(context), context.next_submit());
        Camera::expect_count(cameras.len())?;
        // The sky's passes need some view, and take none of a camera's.
        self.shared.lighting.bind(self.cmd.reset().set_view(Some(&View::default())), &self.shared.screen);
        self.cmd.set_view(None);
        self.order.clear();
        self.order.extend(cameras.iter().map(|camera| camera.order).zip(0..));
        self.order.sort_unstable();
        for place in 0..cameras.len() {
            let index = self.order[place].1;
            let recorded = self.record_camera(context, &cameras[index], index);
            recorded.map_err(|error| error.within(format_args!("camera {index}")))?;
        }
        expect_whole_frame(context, submit)?;
        Lighting::unbind(&mut self.cmd);
        context.execute(&self.cmd)?;
        context.override_batching_mode(self.shared.asset.batching_mode);
        std::mem::forget(unfinished);
        Ok(())
    }

    fn record_camera(&mut self, context: &Context, camera: &Camera, camera_index: usize) -> Result<()> {
        let Self { shared, features, histories, cascades, queue, cmd, .. } = self;
        let (frustum, size) = (Frustum::new(&camera.view)?, camera.render_size(context, shared.asset.render_scale)?);
        queue.clear();
        for (place, feature) in features.iter_mut().enumerate() {
            if feature.enabled && feature.camera_types & camera.camera_type.bit() != 0 {
                queue.feature = place;
                feature.add_passes(camera, camera_index, queue).map_err(|error| feature.blame(error, None))?;
            }
        }
        queue.schedule();
        for (place, pass) in queue.passes.iter().enumerate() {
            queue.check(place, &shared.asset).map_err(|error| features[pass.feature].blame(error, Some(pass.name)))?;
        }
        if shared.asset.occlusion_culling && !histories.contains_key(&camera_index) {
            histories.insert(camera_index, context.create_occlusion_history()?);
        }
        let results = match histories.get(&camera_index) {
            Some(history) => context.cull_with_history(&camera.view, history)?,
            None => context.cull(&camera.view)?,
        };
        context.set_culling_mask(results, camera.layer_mask)?;
        let pass = PassContext { context, camera, camera_index, results, size };
        let range = LightRange::new(context, camera);
        let cascades = cascades.entry(camera_index).or_default();
        *cascades = shared.lighting.cascades(camera, &frustum, &shared.asset, cascades);
        let shadows = ShadowAtlas::new(cascades, shared.asset.shadow_size);
        let frame = Frame { pass, shared, frustum, range, cmd, kept_view: None, opaques: Subset::Unoccluded };
        frame.render(&shadows, &mut Passes { queue, features, next: 0 })
    }
}

/// Drops half a frame, after an error or a feature's panic.
struct Unfinished<'a>(&'a Context);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.0.discard();
    }
}

/// `submit` is the number that the next submit had when the frame began.
pub(super) fn expect_whole_frame(context: &Context, submit: u64) -> Result<()> {
    require!(context.next_submit() == submit, "something submitted or discarded a part of the frame");
    Ok(())
}

fn expect_new_name(name: &str, features: &[Feature]) -> Result<()> {
    require!(features.iter().all(|feature| feature.name != name), "the pipeline already has a feature named {name:?}");
    Ok(())
}

impl Feature {
    fn add_passes(&mut self, camera: &Camera, camera_index: usize, queue: &mut PassQueue) -> Result<()> {
        match &mut self.code {
            Code::Host(feature) => feature.add_passes(camera, camera_index, queue),
            Code::BuiltIn(name, feature) => match &**feature {
                BuiltInFeature::RenderObjects(settings) => settings.enqueue(*name, queue),
                BuiltInFeature::OcclusionHighlight(_) => super::highlight::enqueue(*name, queue),
                BuiltInFeature::Outline(_) => super::outline::enqueue(*name, queue),
            },
        }
    }

    pub fn execute(&mut self, key: usize, frame: &mut Frame) -> Result<()> {
        match &mut self.code {
            Code::Host(feature) => frame.flush().and_then(|()| feature.execute(key, &frame.pass)),
            Code::BuiltIn(_, feature) => match &**feature {
                BuiltInFeature::RenderObjects(settings) => settings.draw(frame),
                BuiltInFeature::OcclusionHighlight(settings) => settings.draw(frame),
                BuiltInFeature::Outline(settings) => settings.draw(frame),
            },
        }
    }

    pub fn blame(&self, error: Error, pass: Option<Id>) -> Error {
        match (&self.code, pass) {
            (Code::BuiltIn(name, _), _) => error.within(format_args!("feature {name:?}")),
            (_, Some(pass)) => error.within(format_args!("feature {:?}, pass {pass:?}", self.name)),
            (_, None) => error.within(format_args!("feature {:?}", self.name)),
        }
    }
}
