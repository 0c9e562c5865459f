//! The C# host as a subject of the `per-object` suite. The functions are those of `Painter.cs`.

use std::ffi::c_void;

use anyhow::Result;

use super::dotnet;
use super::host::Host;
use crate::Options;
use crate::frame::scene::{Frame, Scene};
use crate::frame::subjects::Subject;
use crate::frame::subjects::scoria::Shading;
use crate::per_object::{Paint, Painter, Way};

#[repr(C)]
struct Functions {
    prepare: unsafe extern "C" fn(*mut c_void, Way),
    write: unsafe extern "C" fn(*mut c_void, *const Paint, *const u32, usize),
    counts: unsafe extern "C" fn(*mut c_void, *mut [u64; 2]),
}

struct CSharp(Host, Functions);

pub fn create_csharp_painter(scene: &Scene, way: Way, options: &Options) -> Result<Box<dyn Painter>> {
    let shading = if way == Way::PerDrawValues { Shading::Plain } else { Shading::PerObject };
    let host = Host::new(super::load("csharp", options)?, scene, shading);
    // SAFETY: that is what the method returns, and the state is that of a C# host.
    unsafe {
        let functions: Functions = dotnet::call(c"GetPainterFunctions", options)?;
        (functions.prepare)(host.state, way);
        Ok(Box::new(CSharp(host, functions)))
    }
}

impl Painter for CSharp {
    fn write(&mut self, paints: &[Paint], in_view: &[u32]) -> Result<()> {
        // SAFETY: the state is live, and there is a paint for each object.
        unsafe { (self.1.write)(self.0.state, paints.as_ptr(), in_view.as_ptr(), in_view.len()) };
        Ok(())
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        self.0.submit(frame)
    }

    fn subject(&mut self) -> Option<&mut dyn Subject> {
        Some(&mut self.0)
    }

    fn counts(&self) -> Result<[u64; 2]> {
        let mut counts = [0; 2];
        // SAFETY: the state is live.
        unsafe { (self.1.counts)(self.0.state, &mut counts) };
        Ok(counts)
    }
}
