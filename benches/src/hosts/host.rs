//! A host as a subject. The structs and functions here are those of `benches/hosts/host.h`.

use std::ffi::c_void;
use std::path::Path;

use anyhow::Result;
use libloading::Library;

use crate::frame::image::{IMAGE_BYTES, Image, SIZE};
use crate::frame::scene::{self, Frame, Material, Mesh, Object, Scene, Transform};
use crate::frame::subjects::scoria::Shading;
use crate::frame::subjects::{Subject, scoria_shaders};

#[repr(C)]
pub struct List<T> {
    first: *const T,
    count: usize,
}

impl<T> From<&[T]> for List<T> {
    fn from(items: &[T]) -> Self {
        Self { first: items.as_ptr(), count: items.len() }
    }
}

#[repr(C)]
struct HostMesh {
    positions: [[f32; 3]; 4],
    normals: [[f32; 3]; 4],
    indices: [u16; 12],
}

impl HostMesh {
    fn new(Mesh { positions, normals, indices }: &Mesh) -> Option<Self> {
        Some(Self { positions: *positions.as_array()?, normals: *normals.as_array()?, indices: *indices.as_array()? })
    }
}

#[repr(C)]
struct HostScene {
    meshes: List<HostMesh>,
    materials: List<Material>,
    objects: List<Object>,
    transforms: *const [f32; 16],
    code: [List<u32>; 3],
    size: u32,
}

#[repr(C)]
struct HostFrame {
    view: [f32; 16],
    projection: [f32; 16],
    transforms: *const Transform,
}

/// New values for one object. Each setter takes one of them.
#[repr(C)]
pub struct Change {
    pub transform: [f32; 16],
    pub color: [f32; 4],
    pub layer: u32,
    pub enabled: u32,
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Setter {
    Transform,
    Enabled,
    Layer,
    Color,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Functions {
    create: unsafe extern "C" fn(*const HostScene) -> *mut c_void,
    name_movers: unsafe extern "C" fn(*mut c_void, *const u32, usize),
    submit: unsafe extern "C" fn(*mut c_void, *const HostFrame),
    wait: unsafe extern "C" fn(*mut c_void),
    read: unsafe extern "C" fn(*mut c_void, *mut u8),
    set_each: unsafe extern "C" fn(*mut c_void, Setter, *const Change),
    destroy: unsafe extern "C" fn(*mut c_void),
}

/// What a host exports.
type Entry = unsafe extern "C" fn() -> Functions;

impl Functions {
    /// Loads a C or C++ host, for good.
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: the library is a host, and stays loaded.
        unsafe { Ok(Box::leak(Box::new(Library::new(path)?)).get::<Entry>(b"host_functions")?()) }
    }
}

pub struct Host {
    functions: Functions,
    pub state: *mut c_void,
    object_count: usize,
    mover_count: usize,
}

impl Host {
    pub fn new(functions: Functions, scene: &Scene, shading: Shading) -> Self {
        let (transforms, code): (Vec<_>, _) =
            (scene.transforms.iter().map(scene::matrix).collect(), scoria_shaders(shading));
        let meshes = Vec::from_iter(scene.meshes.iter().map(|mesh| HostMesh::new(mesh).expect("it is a tetrahedron")));
        let given = HostScene {
            meshes: meshes[..].into(),
            materials: scene.materials[..].into(),
            objects: scene.objects[..].into(),
            transforms: transforms.as_ptr(),
            code: code.each_ref().map(|words| words[..].into()),
            size: SIZE,
        };
        // SAFETY: the lists outlive the call, and there is a transform for each object.
        let state = unsafe { (functions.create)(&given) };
        Self { functions, state, object_count: scene.objects.len(), mover_count: 0 }
    }

    /// Has the host call a setter once for each object.
    pub fn set_each(&mut self, setter: Setter, changes: &[Change]) {
        assert_eq!(changes.len(), self.object_count);
        // SAFETY: the state is live, and there is a change for each object.
        unsafe { (self.functions.set_each)(self.state, setter, changes.as_ptr()) }
    }
}

impl Subject for Host {
    fn name_movers(&mut self, frame: &Frame) {
        self.mover_count = frame.movers.len();
        // SAFETY: the state is live, and the movers are objects of its scene.
        unsafe { (self.functions.name_movers)(self.state, frame.movers.as_ptr(), frame.movers.len()) }
    }

    fn submit(&mut self, Frame { camera, transforms, .. }: &Frame) -> Result<()> {
        assert_eq!(transforms.len(), self.mover_count);
        let (view, projection) = (camera.view.to_cols_array(), camera.projection.to_cols_array());
        // SAFETY: the state is live, and there is a transform for each mover.
        unsafe {
            (self.functions.submit)(self.state, &HostFrame { view, projection, transforms: transforms.as_ptr() })
        };
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        // SAFETY: the state is live.
        unsafe { (self.functions.wait)(self.state) };
        Ok(())
    }

    fn read(&mut self) -> Result<Image> {
        let mut bytes = vec![0; IMAGE_BYTES as usize];
        // SAFETY: the state is live, and there is room for its three targets.
        unsafe { (self.functions.read)(self.state, bytes.as_mut_ptr()) };
        Ok(Image::new((SIZE, SIZE), &bytes))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: this is the state's last use.
        unsafe { (self.functions.destroy)(self.state) }
    }
}
