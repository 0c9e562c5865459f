//! Renderers. Each change takes a list, as a slice or a `Strided`, and applies to all of it or to none.

use super::{Context, State};
use crate::base::{Result, Strided, lock};
use crate::scene::{BatchingMode, Bounds, Material, Mesh, Renderer, RendererDesc, ShadowCasting, Transform};

impl Context {
    /// Adds one renderer to the scene.
    pub fn create_renderer(&self, desc: &RendererDesc) -> Result<Renderer> {
        Ok(self.create_renderers(std::slice::from_ref(desc))?[0])
    }

    /// Adds renderers to the scene. Each keeps its mesh and materials alive.
    pub fn create_renderers(&self, descs: &[RendererDesc]) -> Result<Vec<Renderer>> {
        self.add_renderers(descs.iter().copied())
    }

    /// Both copies of the iterator give the same.
    pub(crate) fn add_renderers<'a>(
        &self,
        descs: impl ExactSizeIterator<Item = RendererDesc<'a>> + Clone,
    ) -> Result<Vec<Renderer>> {
        let State { scene, gpu, .. } = &mut *self.state()?;
        scene.create_renderers(descs, &mut gpu.uploader.moves)
    }

    /// Removes renderers from the scene.
    pub fn destroy_renderers<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>) -> Result<()> {
        self.state()?.scene.destroy_renderers(renderers.into())
    }

    /// Moves one renderer.
    pub fn set_transform(&self, renderer: Renderer, transform: impl Transform) -> Result<()> {
        self.set_transforms(&[renderer], &[transform])
    }

    /// Moves each renderer to the transform at its place in the list.
    pub fn set_transforms<'a, T: Transform>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        transforms: impl Into<Strided<'a, T>>,
    ) -> Result<()> {
        let State { scene, gpu, .. } = &mut *self.state()?;
        scene.set_transforms(renderers.into(), transforms.into(), &mut gpu.uploader.moves)
    }

    /// Shows or hides renderers.
    pub fn set_enabled<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, enabled: bool) -> Result<()> {
        self.state()?.scene.set_enabled(renderers.into(), enabled)
    }

    /// Puts renderers on a layer, 0 to 31.
    pub fn set_layer<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, layer: u32) -> Result<()> {
        self.state()?.scene.set_layer(renderers.into(), layer)
    }

    /// Sets the box that renderers are culled by, or with `None` goes back to their mesh's.
    pub fn set_bounds<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, bounds: Option<Bounds>) -> Result<()> {
        self.state()?.scene.set_bounds(renderers.into(), bounds)
    }

    /// Gives renderers another mesh, with a material for each of its submeshes.
    pub fn set_mesh<'a>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        mesh: &Mesh,
        materials: &[Material],
    ) -> Result<()> {
        self.state()?.scene.set_mesh(renderers.into(), mesh, materials)
    }

    /// Gives one submesh of each renderer another material.
    pub fn set_material<'a>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        submesh: usize,
        material: &Material,
    ) -> Result<()> {
        self.state()?.scene.set_material(renderers.into(), submesh, material)
    }

    /// Sets the priority of renderers. Where draws are sorted by it, lower ones come first.
    pub fn set_priority<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, priority: i32) -> Result<()> {
        self.state()?.scene.set_priority(renderers.into(), priority)
    }

    /// Sets the rendering layers of renderers. They are drawn where these share a bit with the filter's mask.
    pub fn set_rendering_layers<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, mask: u32) -> Result<()> {
        self.state()?.scene.set_rendering_layers(renderers.into(), mask)
    }

    /// Says whether renderers are shadow casters.
    pub fn set_shadow_casting<'a>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        shadows: ShadowCasting,
    ) -> Result<()> {
        self.state()?.scene.set_shadow_casting(renderers.into(), shadows)
    }

    /// Says whether static batching may merge renderers.
    pub fn set_static<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, is_static: bool) -> Result<()> {
        self.state()?.scene.set_static(renderers.into(), is_static)
    }

    /// Chooses how renderers become draw calls, from the next submit on.
    pub fn set_batching_mode(&self, mode: BatchingMode) -> Result<()> {
        let state = &mut *self.state()?;
        state.batching_mode = mode;
        state.scene.set_batching_mode(mode);
        Ok(())
    }

    /// The same, for the next submit alone.
    pub fn override_batching_mode(&self, mode: BatchingMode) {
        lock(&self.stream).batching_mode = Some(mode);
    }

    /// Turns static batching on, with chunks from a grid whose cells have this side in world units, or off.
    ///
    /// The next submit merges the static renderers, whose shaders then see world space as their object space.
    pub fn set_static_batching(&self, chunk_size: Option<f32>) -> Result<()> {
        self.state()?.scene.set_static_batching(chunk_size)
    }
}
