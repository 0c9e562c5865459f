//! Starts the .NET runtime in this process, through its hosting library `hostfxr`, and loads the C# host into it.

use std::ffi::{CStr, CString, c_char, c_void};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut, without_provenance};

use anyhow::{Context, Result, ensure};
use libloading::{Library, library_filename};

use crate::Options;

type Text = *const c_char;
type Initialize = unsafe extern "C" fn(config: Text, parameters: *const c_void, context: *mut *mut c_void) -> i32;
type GetDelegate = unsafe extern "C" fn(context: *mut c_void, kind: i32, delegate: *mut Option<LoadMethod>) -> i32;
type LoadMethod = unsafe extern "C" fn(
    assembly: Text,
    type_name: Text,
    method: Text,
    signature: Text,
    reserved: *mut c_void,
    function: *mut c_void,
) -> i32;

/// The kind of delegate that is a `LoadMethod`.
const LOAD_ASSEMBLY_AND_GET_FUNCTION_POINTER: i32 = 5;
/// The signature that stands for a method marked `[UnmanagedCallersOnly]`.
const UNMANAGED_CALLERS_ONLY: Text = without_provenance(usize::MAX);

/// Loads the host, for good, and calls one of its exports.
///
/// # Safety
/// The method takes nothing, and returns a `T`.
pub unsafe fn call<T>(method: &CStr, options: &Options) -> Result<T> {
    let (root, folder) =
        (options.dotnet.as_ref().context("name a .NET 8 runtime with --dotnet DIR")?, super::folder(options)?);
    let file = |name| CString::new(folder.join(name).into_os_string().into_vec());
    let (config, assembly) = (file("host-csharp.runtimeconfig.json")?, file("host-csharp.dll")?);
    let (type_name, method) = (c"Bench.Exports, host-csharp".as_ptr(), method.as_ptr());
    let (mut context, mut load_method, mut entry) = (null_mut(), None, None::<unsafe extern "C" fn() -> T>);
    // SAFETY: the signatures are those of hostfxr.h, coreclr_delegates.h and Exports.cs, and nothing is unloaded.
    unsafe {
        let hostfxr = Box::leak(Box::new(Library::new(find_hostfxr(root)?)?));
        let initialize = hostfxr.get::<Initialize>(b"hostfxr_initialize_for_runtime_config")?;
        check(initialize(config.as_ptr(), null(), &mut context), "find its runtime")?;

        let get_delegate = hostfxr.get::<GetDelegate>(b"hostfxr_get_runtime_delegate")?;
        check(get_delegate(context, LOAD_ASSEMBLY_AND_GET_FUNCTION_POINTER, &mut load_method), "start")?;

        let load_method = load_method.context(".NET gave no loader")?;
        let status = load_method(
            assembly.as_ptr(),
            type_name,
            method,
            UNMANAGED_CALLERS_ONLY,
            null_mut(),
            (&raw mut entry).cast(),
        );
        check(status, "load the assembly")?;
        Ok(entry.context(".NET gave no function")?())
    }
}

fn find_hostfxr(root: &Path) -> Result<PathBuf> {
    let versions = fs::read_dir(root.join("host/fxr")).into_iter().flatten().flatten();
    let version = versions.map(|entry| entry.path()).max();
    let version = version.with_context(|| format!("there is no .NET runtime in {}", root.display()))?;
    Ok(version.canonicalize()?.join(library_filename("hostfxr")))
}

fn check(status: i32, action: &str) -> Result<()> {
    ensure!(status >= 0, ".NET could not {action}: error {status:#x}");
    Ok(())
}
