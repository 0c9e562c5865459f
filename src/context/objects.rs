//! Per-object values, and instances that have no renderers.

use std::sync::MutexGuard;

use super::{Context, State};
use crate::base::{Result, Strided};
use crate::scene::{Instancer, InstancerDesc, ObjectBlock, ObjectUpload, Renderer};
use crate::shader::{ObjectLayout, PropertyKey, PropertyValue};

impl Context {
    /// Gives each renderer a record with the layout's defaults, unless it has one of that layout already.
    ///
    /// Fails where renderers are bound to another layout with the same identifier.
    pub fn bind_blocks<'a>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        layout: ObjectLayout,
    ) -> Result<Vec<ObjectBlock>> {
        self.state_without_released()?.scene.bind(renderers.into(), layout)
    }

    /// A released instancer would still hold its layout's identifier, and count against the limits.
    fn state_without_released(&self) -> Result<MutexGuard<'_, State>> {
        let mut state = self.state()?;
        state.free_released();
        Ok(state)
    }

    /// Frees the renderers' records, and gives them back the user values that they had before.
    pub fn unbind_blocks<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>) -> Result<()> {
        self.state()?.scene.unbind(renderers.into())
    }

    /// What shaders get from `scoria_user_value`. While the renderer is bound, it is its record's address.
    pub fn user_value(&self, renderer: Renderer) -> Result<u32> {
        self.state()?.scene.user_value(renderer)
    }

    /// Gives each renderer the user value at its place in the list. Fails where one is bound.
    pub fn set_user_values<'a>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        values: impl Into<Strided<'a, u32>>,
    ) -> Result<()> {
        self.state()?.scene.set_user_values(renderers.into(), values.into())
    }

    /// A property, by its name, its id or its handle.
    pub fn object_value<'a, T: PropertyValue>(&self, block: ObjectBlock, key: impl Into<PropertyKey<'a>>) -> Result<T> {
        self.state()?.scene.object_value(block, key.into())
    }

    /// A property of each block.
    pub fn object_values<'a, T: PropertyValue>(
        &self,
        blocks: impl Into<Strided<'a, ObjectBlock>>,
        key: impl Into<PropertyKey<'a>>,
    ) -> Result<Vec<T>> {
        let (blocks, key, scene) = (blocks.into(), key.into(), &self.state()?.scene);
        scene.limits.expect_bulk_count(blocks.len())?;
        let read = |(place, block)| {
            scene.object_value(block, key).map_err(|error| error.within(format_args!("block {place}")))
        };
        blocks.iter().enumerate().map(read).collect()
    }

    /// Sets a property. A value with the bits that it has already uploads nothing.
    pub fn set_object_value<'a>(
        &self,
        block: ObjectBlock,
        key: impl Into<PropertyKey<'a>>,
        value: impl PropertyValue,
    ) -> Result<()> {
        self.state()?.scene.set_object_value(block, key.into(), value)
    }

    /// Sets a property of each block to the value at its place in the list. All blocks have one layout.
    pub fn set_object_values<'a, T: PropertyValue>(
        &self,
        blocks: impl Into<Strided<'a, ObjectBlock>>,
        key: impl Into<PropertyKey<'a>>,
        values: impl Into<Strided<'a, T>>,
    ) -> Result<()> {
        self.state()?.scene.set_object_values(blocks.into(), key.into(), values.into())
    }

    /// Chooses how changes to per-object values and bones reach the GPU.
    pub fn set_object_upload(&self, upload: ObjectUpload) -> Result<()> {
        self.state().map(|mut state| state.scene.data.upload = upload)
    }

    /// Creates an instancer with no instances. When it is dropped, they leave the scene.
    pub fn create_instancer(&self, desc: &InstancerDesc) -> Result<Instancer> {
        Instancer::create(&self.state_for_creating()?.scene, desc)
    }

    /// Puts the instances that were submitted since `begin` in the scene, in place of the instancer's earlier ones.
    pub fn flush_instancer(&self, instancer: &Instancer) -> Result<()> {
        let State { scene, instancers, gpu, .. } = &mut *self.state_without_released()?;
        instancers.flush(instancer, scene, &mut gpu.uploader.moves)
    }
}
