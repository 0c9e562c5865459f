//! An SDL GPU device without a window, with its buffers, textures and submits.
//!
//! The device owns all that it creates: each pointer that it returns is valid until the device is dropped.

use std::cell::RefCell;
use std::ffi::CStr;
use std::time::Duration;
use std::{ptr, slice, thread};

use anyhow::{Result, bail};
use sdl3_sys::everything::*;

use crate::frame::image::{Size, target_bytes};
use crate::frame::scene::{TEXTURE_SIZE, Texture};

pub const COLOR_FORMATS: [SDL_GPUTextureFormat; 3] = [
    SDL_GPUTextureFormat::R8G8B8A8_UNORM_SRGB,
    SDL_GPUTextureFormat::R10G10B10A2_UNORM,
    SDL_GPUTextureFormat::R8G8B8A8_UNORM,
];
pub const DEPTH_FORMAT: SDL_GPUTextureFormat = SDL_GPUTextureFormat::D32_FLOAT;

const POLL_INTERVAL: Duration = Duration::from_micros(100);

pub struct Device {
    pub raw: *mut SDL_GPUDevice,
    releases: RefCell<Vec<Box<dyn FnOnce()>>>,
    /// The last frame's; null before the first.
    fence: *mut SDL_GPUFence,
}

/// Turns SDL's `false` into its error message.
pub fn check(succeeded: bool) -> Result<()> {
    if !succeeded {
        // SAFETY: SDL returns a string that lasts until this thread's next SDL call.
        bail!("SDL: {}", unsafe { CStr::from_ptr(SDL_GetError()) }.to_string_lossy());
    }
    Ok(())
}

/// Turns SDL's null into its error message.
pub fn non_null<T>(pointer: *mut T) -> Result<*mut T> {
    check(!pointer.is_null()).map(|()| pointer)
}

impl Device {
    pub fn new() -> Result<Self> {
        // SAFETY: the strings are terminated, and the benchmark runs on the main thread.
        let raw = unsafe {
            SDL_SetHint(SDL_HINT_VIDEO_DRIVER, c"offscreen".as_ptr());
            check(SDL_Init(SDL_INIT_VIDEO))?;
            non_null(SDL_CreateGPUDevice(SDL_GPUShaderFormat::SPIRV, false, c"vulkan".as_ptr()))?
        };
        Ok(Self { raw, releases: RefCell::default(), fence: ptr::null_mut() })
    }

    /// Creates a resource that lives as long as the device.
    ///
    /// # Safety
    /// `info` must be valid for `create`, and `release` must be its counterpart.
    pub(super) unsafe fn own<Info, T: 'static>(
        &self,
        info: Info,
        create: unsafe extern "C" fn(*mut SDL_GPUDevice, *const Info) -> *mut T,
        release: unsafe extern "C" fn(*mut SDL_GPUDevice, *mut T),
    ) -> Result<*mut T> {
        let raw = self.raw;
        // SAFETY: the caller vouches for `info`.
        let resource = non_null(unsafe { create(raw, &info) })?;
        // SAFETY: this runs once, just before the device is destroyed.
        self.releases.borrow_mut().push(Box::new(move || unsafe { release(raw, resource) }));
        Ok(resource)
    }

    pub fn buffer(&self, usage: SDL_GPUBufferUsageFlags, size: u32) -> Result<*mut SDL_GPUBuffer> {
        let info = SDL_GPUBufferCreateInfo { usage, size, ..Default::default() };
        // SAFETY: `info` holds no pointers.
        unsafe { self.own(info, SDL_CreateGPUBuffer, SDL_ReleaseGPUBuffer) }
    }

    pub fn transfer_buffer(&self, usage: SDL_GPUTransferBufferUsage, size: u32) -> Result<*mut SDL_GPUTransferBuffer> {
        let info = SDL_GPUTransferBufferCreateInfo { usage, size, ..Default::default() };
        // SAFETY: `info` holds no pointers.
        unsafe { self.own(info, SDL_CreateGPUTransferBuffer, SDL_ReleaseGPUTransferBuffer) }
    }

    pub fn filled_buffer(&self, usage: SDL_GPUBufferUsageFlags, bytes: &[u8]) -> Result<*mut SDL_GPUBuffer> {
        let size = bytes.len() as u32;
        let buffer = self.buffer(usage, size)?;
        self.upload(bytes, |pass, transfer_buffer| {
            let source = SDL_GPUTransferBufferLocation { transfer_buffer, offset: 0 };
            // SAFETY: both buffers hold `size` bytes.
            unsafe { SDL_UploadToGPUBuffer(pass, &source, &SDL_GPUBufferRegion { buffer, offset: 0, size }, false) }
        })?;
        Ok(buffer)
    }

    /// An array with these layers, and its sampler.
    pub fn texture_array(&self, layers: &[Texture]) -> Result<SDL_GPUTextureSamplerBinding> {
        let info = SDL_GPUTextureCreateInfo {
            r#type: SDL_GPUTextureType::_2D_ARRAY,
            format: SDL_GPUTextureFormat::R8G8B8A8_UNORM_SRGB,
            usage: SDL_GPUTextureUsageFlags::SAMPLER,
            width: TEXTURE_SIZE,
            height: TEXTURE_SIZE,
            layer_count_or_depth: layers.len() as u32,
            num_levels: 1,
            ..Default::default()
        };
        let (min_filter, mag_filter) = (SDL_GPUFilter::LINEAR, SDL_GPUFilter::LINEAR);
        let filtering = SDL_GPUSamplerCreateInfo { min_filter, mag_filter, ..Default::default() };
        // SAFETY: neither description holds pointers, and each layer lies within the transfer buffer.
        unsafe {
            let texture = self.own(info, SDL_CreateGPUTexture, SDL_ReleaseGPUTexture)?;
            self.upload(layers.as_flattened().as_flattened(), |pass, transfer_buffer| {
                for layer in 0..layers.len() as u32 {
                    let (offset, w, h) = (layer * size_of::<Texture>() as u32, TEXTURE_SIZE, TEXTURE_SIZE);
                    let source = SDL_GPUTextureTransferInfo { transfer_buffer, offset, ..Default::default() };
                    let target = SDL_GPUTextureRegion { texture, layer, w, h, d: 1, ..Default::default() };
                    SDL_UploadToGPUTexture(pass, &source, &target, false);
                }
            })?;
            let sampler = self.own(filtering, SDL_CreateGPUSampler, SDL_ReleaseGPUSampler)?;
            Ok(SDL_GPUTextureSamplerBinding { texture, sampler })
        }
    }

    /// Submits a copy pass, which `copy` fills with copies from a buffer that holds `bytes`.
    fn upload(&self, bytes: &[u8], copy: impl FnOnce(*mut SDL_GPUCopyPass, *mut SDL_GPUTransferBuffer)) -> Result<()> {
        let transfer_buffer = self.transfer_buffer(SDL_GPUTransferBufferUsage::UPLOAD, bytes.len() as u32)?;
        // SAFETY: the buffer is new and of that size, and the pass ends before the submit.
        unsafe {
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.raw, transfer_buffer, false))?;
            ptr::copy_nonoverlapping(bytes.as_ptr(), mapped.cast(), bytes.len());
            SDL_UnmapGPUTransferBuffer(self.raw, transfer_buffer);
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.raw))?;
            let pass = SDL_BeginGPUCopyPass(commands);
            copy(pass, transfer_buffer);
            SDL_EndGPUCopyPass(pass);
            check(SDL_SubmitGPUCommandBuffer(commands))
        }
    }

    pub fn target(&self, format: SDL_GPUTextureFormat, (width, height): Size) -> Result<*mut SDL_GPUTexture> {
        let usage = match format {
            DEPTH_FORMAT => SDL_GPUTextureUsageFlags::DEPTH_STENCIL_TARGET,
            _ => SDL_GPUTextureUsageFlags::COLOR_TARGET,
        };
        let info = SDL_GPUTextureCreateInfo {
            format,
            usage,
            width,
            height,
            layer_count_or_depth: 1,
            num_levels: 1,
            ..Default::default()
        };
        // SAFETY: `info` holds no pointers.
        unsafe { self.own(info, SDL_CreateGPUTexture, SDL_ReleaseGPUTexture) }
    }

    /// Lends a transfer buffer's first `size` bytes to `access`, which should not read those of an upload.
    ///
    /// # Safety
    /// The buffer must be this device's and that large, and no unfinished work may use it.
    pub unsafe fn map<T>(
        &self,
        buffer: *mut SDL_GPUTransferBuffer,
        size: u32,
        access: impl FnOnce(&mut [u32]) -> T,
    ) -> Result<T> {
        // SAFETY: the mapping is aligned, and the caller vouches for the rest.
        unsafe {
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.raw, buffer, false))?;
            let result = access(slice::from_raw_parts_mut(mapped.cast(), size as usize / 4));
            SDL_UnmapGPUTransferBuffer(self.raw, buffer);
            Ok(result)
        }
    }

    /// Waits for the GPU, and gives the texels of one of this device's targets, which has this size.
    pub fn download(&self, texture: *mut SDL_GPUTexture, size @ (w, h): Size) -> Result<Vec<u8>> {
        let transfer_buffer = self.transfer_buffer(SDL_GPUTransferBufferUsage::DOWNLOAD, target_bytes(size))?;
        let source = SDL_GPUTextureRegion { texture, w, h, d: 1, ..Default::default() };
        let target = SDL_GPUTextureTransferInfo { transfer_buffer, ..Default::default() };
        // SAFETY: the buffer holds the whole target, and is mapped only once the GPU has written it.
        unsafe {
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.raw))?;
            let pass = SDL_BeginGPUCopyPass(commands);
            SDL_DownloadFromGPUTexture(pass, &source, &target);
            SDL_EndGPUCopyPass(pass);
            check(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(self.raw))?;
            self.map(transfer_buffer, target_bytes(size), |words| bytemuck::cast_slice(words).to_vec())
        }
    }

    /// Submits a frame.
    ///
    /// # Safety
    /// `commands` must be recording, outside any pass.
    pub unsafe fn submit(&mut self, commands: *mut SDL_GPUCommandBuffer) -> Result<()> {
        // SAFETY: the caller vouches for `commands`.
        let fence = non_null(unsafe { SDL_SubmitGPUCommandBufferAndAcquireFence(commands) })?;
        // The last fence must outlive this submit. Otherwise SDL reuses it, finds it unsignalled, and never recycles
        // the last command buffer.
        self.replace_fence(fence);
        Ok(())
    }

    /// Waits for the last frame. It polls, because SDL's blocking waits would also recycle the frame's resources.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the fence is held until the next submit.
        while !self.fence.is_null() && !unsafe { SDL_QueryGPUFence(self.raw, self.fence) } {
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    fn replace_fence(&mut self, fence: *mut SDL_GPUFence) {
        if !self.fence.is_null() {
            // SAFETY: the fence was acquired from this device, and is forgotten next.
            unsafe { SDL_ReleaseGPUFence(self.raw, self.fence) };
        }
        self.fence = fence;
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.replace_fence(ptr::null_mut());
        self.releases.take().into_iter().rev().for_each(|release| release());
        // SAFETY: nothing uses the device after this, and SDL waits for its work to end.
        unsafe {
            SDL_DestroyGPUDevice(self.raw);
            SDL_QuitSubSystem(SDL_INIT_VIDEO);
        }
    }
}
