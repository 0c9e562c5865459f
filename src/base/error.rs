//! The one error type: a status that programs act on, and a message that people read.

use std::fmt;

/// How a call ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum Status {
    /// The call succeeded.
    Ok = 0,
    /// An argument was null, out of range, not finite or of the wrong type.
    InvalidArgument = 1,
    /// A handle was null, released, of another kind or from another context.
    InvalidHandle = 2,
    /// SPIR-V or a bundle was damaged, or broke the shader contract.
    InvalidShader = 3,
    /// A submit was rejected; the message names the command at fault.
    InvalidCommand = 4,
    /// The call would pass a stated limit.
    LimitExceeded = 5,
    /// No device fits, or the device lacks a format or feature.
    Unsupported = 6,
    /// Host or device memory ran out.
    OutOfMemory = 7,
    /// The device was lost. Destroy the context and create another.
    DeviceLost = 8,
    /// The Vulkan validation layer left messages that were never read.
    Validation = 9,
    /// A fault in Scoria or in the driver.
    Internal = 10,
    /// The window is minimised or hidden. Skip its frame and try again later; everything else keeps working.
    NotPresentable = 11,
    /// The window's surface is gone for good. Destroy the window; everything else keeps working.
    SurfaceLost = 12,
    /// A file could not be read or written.
    Io = 13,
}

/// Why a call failed.
#[derive(Clone, Debug)]
pub struct Error(Box<(Status, String)>);

/// The result of a fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the host's own, as a renderer feature returns.
    #[cold]
    pub fn new(status: Status, message: fmt::Arguments) -> Self {
        Self(Box::new((status, message.to_string())))
    }

    /// Puts the name of the thing at fault before the message.
    #[cold]
    pub fn within(mut self, subject: impl fmt::Display) -> Self {
        self.0.1 = format!("{subject}: {}", self.0.1);
        self
    }

    pub(crate) fn with_status(mut self, status: Status) -> Self {
        self.0.0 = status;
        self
    }

    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.0.0
    }

    /// Names the object at fault and the cause.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Returns an error with the given status and formatted message.
macro_rules! fail {
    ($status:ident, $($message:tt)+) => {
        return Err($crate::base::Error::new($crate::base::Status::$status, format_args!($($message)+)))
    };
}

/// Returns an error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => $crate::base::fail!($($error)+),
        }
    };
}

pub(crate) use {ensure, fail};
