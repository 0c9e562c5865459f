//! A deferred frame up to the GBuffer, and that GBuffer read back.

use scoria::glam::{Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use scoria::*;

use super::{Camera, Gpu, Image};

/// Where the GBuffer pass gets its depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DepthMode {
    PreZ,
    /// Pre-Z is just left out.
    NoPreZ,
    /// Pre-Z is left out, and the drawing settings say to test and write depth.
    Override,
}

impl DepthMode {
    pub const ALL: [Self; 3] = [Self::PreZ, Self::NoPreZ, Self::Override];
}

/// The four colour targets, and depth.
pub const GBUFFER_FORMATS: [Format; 5] =
    [Format::Rgba8Srgb, Format::Rgb10a2, Format::Rgba8, Format::R11g11b10f, Format::Depth];

/// What to render.
#[derive(Clone, Debug)]
pub struct Shot {
    pub camera: Camera,
    pub mode: DepthMode,
    pub filter: FilteringSettings,
    /// For Pre-Z, and for the GBuffer pass.
    pub sorting: [Option<SortingCriteria>; 2],
}

impl From<Camera> for Shot {
    fn from(camera: Camera) -> Self {
        Self { camera, mode: DepthMode::PreZ, filter: FilteringSettings::default(), sorting: [None; 2] }
    }
}

#[derive(PartialEq)]
pub struct GBuffer {
    pub albedo: Image,
    pub normal: Image,
    pub surface: Image,
    pub emission: Image,
    pub depth: Image,
}

impl GBuffer {
    /// Unfolds the octahedron.
    pub fn world_normal(&self, pixel: usize) -> Vec3 {
        let folded = self.normal.texels[pixel].xy() * 2.0 - 1.0;
        let point = folded.extend(1.0 - folded.abs().element_sum());
        let overhang = Vec2::splat((-point.z).max(0.0)).copysign(folded);
        (point.xy() - overhang).extend(point.z).normalize()
    }

    pub fn covered_pixels(&self) -> usize {
        self.albedo.texels.iter().filter(|texel| texel.w == 1.0).count()
    }
}

impl Gpu {
    /// Adds a shot to the next submit, and calls `before_shading` just before its GBuffer pass.
    pub fn draw_gbuffer(&self, shot: &Shot, targets: &[Target; 5], before_shading: impl FnOnce()) {
        let (Shot { camera, mode, filter, sorting }, [colors @ .., depth]) = (shot, targets);
        let results = self.cull(&camera.view()).unwrap();
        let draw = |tag: &str, sorting, depth| {
            let (tags, state) = ([tag.into()], RenderStateBlock { depth, ..RenderStateBlock::default() });
            self.draw_renderers(results, &DrawingSettings { sorting, state, ..DrawingSettings::new(&tags) }, filter)
                .unwrap();
        };
        if *mode == DepthMode::PreZ {
            self.record(|cmd| cmd.set_targets(&[], Some(depth)).clear(Clear::DEPTH));
            draw("DepthOnly", sorting[0], None);
        }
        self.record(|cmd| cmd.set_targets(colors, Some(depth)));
        before_shading();
        draw("GBuffer", sorting[1], (*mode == DepthMode::Override).then_some(DepthState::OPAQUE));
    }

    /// The same, into temporary targets that are read back.
    pub fn request_gbuffer(&self, shot: &Shot, before_shading: impl FnOnce()) -> [Readback; 5] {
        let (Camera { width, height, .. }, mut cmd) = (shot.camera, CommandBuffer::new("GBuffer"));
        let targets =
            GBUFFER_FORMATS.map(|format| cmd.get_temporary(format!("_{format:?}").as_str(), width, height, format));
        self.execute(&cmd).unwrap();
        self.draw_gbuffer(shot, &targets, before_shading);
        targets.map(|target| {
            let readback = self.request_texture_readback(&target, 0, 0).unwrap();
            self.record(|cmd| cmd.release_temporary(&target));
            readback
        })
    }

    pub fn receive_gbuffer(&self, readbacks: &[Readback; 5]) -> GBuffer {
        let [albedo, normal, surface, emission, depth] = readbacks.each_ref().map(|readback| self.image(readback));
        GBuffer { albedo, normal, surface, emission, depth }
    }

    #[track_caller]
    pub fn gbuffer(&self, shot: impl Into<Shot>) -> GBuffer {
        let readbacks = self.request_gbuffer(&shot.into(), || ());
        self.send();
        self.receive_gbuffer(&readbacks)
    }
}
