//! What C handles refer to. Each names its context, and each context has a table for every kind of resource.
//!
//! A call holds its context alive, so destroying one while others call it is safe. No table's lock is held while
//! waiting for the scene's.

use std::ffi::CString;
use std::sync::{Arc, LazyLock, Mutex, RwLock, RwLockReadGuard};
use std::time::Duration;

#[cfg(feature = "deferred")]
use super::deferred::ScoriaDeferredPipeline;
use super::feature_chain::FeatureChain;
use super::guard::guard;
use super::handles::*;
use crate::base::{
    Handle, HandleTable, Id, Kind, Result, Slots, Statistics, Status, c_string, ensure, fail, lock, unpoisoned,
};
use crate::command::{CommandBuffer, OcclusionHistory, Readback, Target};
use crate::context::Context;
use crate::scene::{AnimationClip, Buffer, Instancer, Material, Mesh, Texture};
use crate::shader::Shader;

type Capture = Arc<crate::context::FrameCapture>;
type Window = Arc<crate::context::Window>;
#[cfg(feature = "deferred")]
type DeferredPipeline = Arc<Mutex<crate::deferred::DeferredPipeline>>;

/// By context index.
static HOSTS: LazyLock<RwLock<Slots<Arc<Host>>>> = LazyLock::new(RwLock::default);

pub(super) struct Host {
    pub context: Context,
    pub device_name: CString,
    pub features: FeatureChain,
    pub statistics: Mutex<Statistics>,
    handle: Handle,
    tables: Tables,
    command_buffers: RwLock<HandleTable<Mutex<CommandBuffer>>>,
    /// Released command buffers, which keep their memory.
    pool: Mutex<Vec<CommandBuffer>>,
}

/// A C handle to a resource.
pub(super) trait Resource: Copy {
    type Object: Clone;
    const KIND: Kind;
    fn table(host: &Host) -> &RwLock<HandleTable<Self::Object>>;
    fn new(handle: Handle) -> Self;
    fn handle(self) -> Handle;

    /// Calls `call` with the resource, and the host that it belongs to.
    fn with<T>(self, call: impl FnOnce(&Host, &Self::Object) -> Result<T>) -> Result<T> {
        let host = Host::of(self.handle(), Self::KIND)?;
        call(&host, &host.get(self)?)
    }

    fn release(self) -> Status {
        guard(|| {
            let host = Host::of(self.handle(), Self::KIND)?;
            // Dropping it may call the host, so the table is unlocked first.
            let object = unpoisoned(Self::table(&host).write()).remove(self.handle());
            object.map(drop)
        })
    }
}

macro_rules! tables {
    ($($(#[$condition:meta])? $table:ident: $handle:ident => $object:ident,)*) => {
        struct Tables {
            $($(#[$condition])? $table: RwLock<HandleTable<$object>>,)*
        }

        impl Tables {
            fn new(owner: u32) -> Self {
                Self { $($(#[$condition])? $table: RwLock::new(HandleTable::new(Kind::$object, owner)),)* }
            }
        }

        $($(#[$condition])? impl Resource for $handle {
            type Object = $object;
            const KIND: Kind = Kind::$object;

            fn table(host: &Host) -> &RwLock<HandleTable<$object>> {
                &host.tables.$table
            }

            fn new(handle: Handle) -> Self {
                Self { id: handle.0 }
            }

            fn handle(self) -> Handle {
                Handle(self.id)
            }
        })*
    };
}

tables! {
    meshes: ScoriaMesh => Mesh,
    textures: ScoriaTexture => Texture,
    buffers: ScoriaBuffer => Buffer,
    shaders: ScoriaShader => Shader,
    materials: ScoriaMaterial => Material,
    readbacks: ScoriaReadback => Readback,
    windows: ScoriaWindow => Window,
    instancers: ScoriaInstancer => Instancer,
    histories: ScoriaOcclusionHistory => OcclusionHistory,
    captures: ScoriaCapture => Capture,
    clips: ScoriaAnimationClip => AnimationClip,
    #[cfg(feature = "deferred")]
    pipelines: ScoriaDeferredPipeline => DeferredPipeline,
}

impl ScoriaContext {
    pub(super) fn register(context: Context) -> Self {
        let owner = context.owner.number;
        let handle = Handle::new(Kind::Context, owner, 0, 0);
        let host = Host {
            device_name: c_string(context.device_name()),
            features: FeatureChain::new(context.vulkan_device().features),
            context,
            statistics: Mutex::default(),
            handle,
            tables: Tables::new(owner),
            command_buffers: RwLock::new(HandleTable::new(Kind::CommandBuffer, owner)),
            pool: Mutex::default(),
        };
        unpoisoned(HOSTS.write()).insert(handle.context_index(), Arc::new(host));
        Self { id: handle.0 }
    }

    pub(super) fn host(self) -> Result<Arc<Host>> {
        let host = Host::of(Handle(self.id), Kind::Context)?;
        ensure!(host.handle.0 == self.id, InvalidHandle, "the context handle is stale: its context was destroyed");
        Ok(host)
    }

    /// Makes the handle stale, and waits for the calls that have already begun.
    pub(super) fn unregister(self) -> Result<Host> {
        #[cfg(feature = "deferred")]
        super::deferred::expect_outside_callbacks()?;
        let host = self.host()?;
        host.context.device.queue.close();
        let removed = unpoisoned(HOSTS.write()).remove(host.handle.context_index()).is_some();
        ensure!(removed, InvalidHandle, "the context handle is stale: its context was destroyed");
        while Arc::strong_count(&host) > 1 {
            std::thread::sleep(Duration::from_micros(100));
        }
        Ok(Arc::into_inner(host).expect("no new call can find it"))
    }
}

impl Host {
    /// The host that a handle of this kind names.
    #[inline]
    pub fn of(handle: Handle, kind: Kind) -> Result<Arc<Self>> {
        handle.expect_kind(kind)?;
        let Some(host) = unpoisoned(HOSTS.read()).get(handle.context_index()).cloned() else {
            fail!(InvalidHandle, "the {kind} handle is stale: its context was destroyed");
        };
        Ok(host)
    }

    #[cfg(feature = "deferred")]
    pub fn handle(&self) -> ScoriaContext {
        ScoriaContext { id: self.handle.0 }
    }

    pub fn add<R: Resource>(&self, object: R::Object) -> Result<R> {
        unpoisoned(R::table(self).write()).insert(object).map(R::new)
    }

    pub fn get<R: Resource>(&self, resource: R) -> Result<R::Object> {
        self.read::<R>().get(resource.handle()).cloned()
    }

    /// For looking up many.
    pub fn read<R: Resource>(&self) -> RwLockReadGuard<'_, HandleTable<R::Object>> {
        unpoisoned(R::table(self).read())
    }

    /// The handle that stands for whichever temporary target has this name.
    pub fn temporary(&self, name: Id) -> Result<ScoriaTexture> {
        let (number, limit) = (name.number(), Handle::INDICES);
        ensure!(number < limit, LimitExceeded, "only the first {limit} ids can name a temporary target");
        Ok(ScoriaTexture::new(Handle::new(Kind::Temporary, self.context.owner.number, 0, number)))
    }

    pub fn target(&self, texture: ScoriaTexture) -> Result<Target> {
        if texture.handle().is(Kind::BackBuffer) {
            let window = ScoriaWindow::new(texture.handle().with_kind(Kind::Window));
            return self.get(window).map(|window| window.target());
        }
        if !texture.handle().is(Kind::Temporary) {
            return self.get(texture).map(Target::Texture);
        }
        let (handle, owner) = (texture.handle(), self.context.owner.number);
        handle.expect(Kind::Temporary, owner)?;
        let is_live = handle.generation(owner) == 0;
        ensure!(is_live, InvalidHandle, "the temporary target handle is stale: its context was destroyed");
        Id::from_number(handle.index() as u32).map(Target::Temporary)
    }

    pub fn acquire_commands(&self, name: &str) -> Result<ScoriaCommandBuffer> {
        let mut buffer = lock(&self.pool).pop().unwrap_or_default();
        name.clone_into(&mut buffer.name);
        Ok(ScoriaCommandBuffer { id: unpoisoned(self.command_buffers.write()).insert(buffer.into())?.0 })
    }

    pub fn release_commands(&self, cmd: ScoriaCommandBuffer) -> Result<()> {
        let mut buffer = unpoisoned(unpoisoned(self.command_buffers.write()).remove(Handle(cmd.id))?.into_inner());
        buffer.reset();
        lock(&self.pool).push(buffer);
        Ok(())
    }

    pub fn with_commands<T>(
        &self,
        cmd: ScoriaCommandBuffer,
        call: impl FnOnce(&mut CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        let table = unpoisoned(self.command_buffers.read());
        call(&mut lock(table.get(Handle(cmd.id))?))
    }
}
