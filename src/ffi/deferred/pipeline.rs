//! Creating a pipeline, and changing its asset.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex};

use super::assets::{ScoriaPipelineAsset, read_asset};
use super::callbacks::expect_outside_callbacks;
use crate::base::{Id, Result, Status, lock};
use crate::deferred::{DeferredPipeline, PipelineAsset};
use crate::ffi::args::{data, label, returning};
use crate::ffi::guard::guard;
use crate::ffi::handles::{ScoriaContext, ScoriaId, ScoriaMaterial};
use crate::ffi::host::{Host, Resource};

/// An asset, features and lights, which render cameras.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaDeferredPipeline {
    /// 0 is null.
    pub id: u64,
}

impl ScoriaDeferredPipeline {
    /// Calls `call` with the pipeline locked.
    pub(super) fn enter<T>(self, call: impl FnOnce(&Host, &mut DeferredPipeline) -> Result<T>) -> Result<T> {
        expect_outside_callbacks()?;
        self.with(|host, pipeline| call(host, &mut lock(pipeline)))
    }
}

/// Creates a pipeline with the default environment, and no sky or lights; `asset` may be null. End the handle with
/// `scoria_deferred_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_create(
    context: ScoriaContext,
    asset: *const ScoriaPipelineAsset,
    out: *mut ScoriaDeferredPipeline,
) -> Status {
    returning(out, || {
        let (host, asset) =
            (context.host()?, if asset.is_null() { PipelineAsset::default() } else { read_asset(asset)? });
        host.add(Arc::new(Mutex::new(DeferredPipeline::new(&host.context, &asset)?)))
    })
}

/// Ends the handle and disposes of the host's features, once any render that has begun is over.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_deferred_release(pipeline: ScoriaDeferredPipeline) -> Status {
    pipeline.release()
}

/// Replaces the settings and the built-in features. The host's features, the materials and the lights stay.
/// Fails where a value is out of its range, or a feature's name is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_set_asset(
    pipeline: ScoriaDeferredPipeline,
    asset: *const ScoriaPipelineAsset,
) -> Status {
    guard(|| pipeline.enter(|host, pipeline| pipeline.set_asset(&host.context, &read_asset(asset)?)))
}

/// The same, from the bytes of a TOML file of at most 1 MiB. An unknown key or a bad value gives a message that starts
/// with `name` and the line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_load_asset(
    pipeline: ScoriaDeferredPipeline,
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
) -> Status {
    guard(|| {
        let asset = PipelineAsset::from_toml(&label(name), data(bytes.cast(), size, "bytes")?)?;
        pipeline.enter(|host, pipeline| pipeline.set_asset(&host.context, &asset))
    })
}

/// Gives the material that assets know by this name, or with a null one lets go of it. The pipeline keeps it
/// alive until then.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_deferred_set_material(
    pipeline: ScoriaDeferredPipeline,
    name: ScoriaId,
    material: ScoriaMaterial,
) -> Status {
    guard(|| {
        pipeline.enter(|host, pipeline| {
            let material = (material.id != 0).then(|| host.get(material)).transpose()?;
            Id::from_number(name).map(|name| pipeline.set_material(name.name(), material.as_ref()))
        })
    })
}
