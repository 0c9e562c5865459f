//! Reading the caller's arguments, and writing its results. `what` names the argument in messages.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod};

use super::guard::guard;
use crate::base::{MAX_SUBMESHES, Result, Status, Strided, ensure, fail, span};

/// No struct will ever be larger, so a greater size is garbage.
pub(super) const MAX_STRUCT_SIZE: usize = 4096;
/// Passes, variants and the like, of which submeshes may be the most. It is low enough to refuse garbage at once.
const MAX_LIST: usize = MAX_SUBMESHES;

fn expect_pointer<T>(pointer: *const T, what: &str) -> Result<()> {
    ensure!(!pointer.is_null(), InvalidArgument, "{what} is null");
    ensure!(pointer.is_aligned(), InvalidArgument, "{what} is not aligned to {} bytes", align_of::<T>());
    Ok(())
}

pub(super) unsafe fn input<T: Copy>(pointer: *const T, what: &str) -> Result<T> {
    expect_pointer(pointer, what).map(|()| pointer.read())
}

pub(super) unsafe fn optional<T: Copy>(pointer: *const T, what: &str) -> Result<Option<T>> {
    (!pointer.is_null()).then(|| input(pointer, what)).transpose()
}

pub(super) unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    named_output(pointer, "out")
}

pub(super) unsafe fn named_output<'a, T>(pointer: *mut T, what: &str) -> Result<&'a mut MaybeUninit<T>> {
    expect_pointer(pointer, what).map(|()| &mut *pointer.cast())
}

/// Checks `out`, and then fills it with what `produce` gives, or with the null value where that fails.
pub(super) unsafe fn returning<T: Default>(out: *mut T, produce: impl FnOnce() -> Result<T>) -> Status {
    returning_in(out, "out", produce)
}

/// The same, where the argument has another name.
pub(super) unsafe fn returning_in<T: Default>(out: *mut T, what: &str, produce: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        let out = named_output(out, what)?.write(T::default());
        produce().map(|value| *out = value)
    })
}

/// Bulk data. Whoever receives it checks its length against a limit before reading any.
pub(super) unsafe fn data<'a, T>(pointer: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    expect_pointer(pointer, what)?;
    span(size_of::<T>(), count, 0)?;
    Ok(std::slice::from_raw_parts(pointer, count))
}

/// A short array that is read at once.
pub(super) unsafe fn list<'a, T>(pointer: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    ensure!(count <= MAX_LIST, LimitExceeded, "{count} {what} were given; the limit is {MAX_LIST}");
    data(pointer, count, what)
}

/// The bytes that `count` values of `size` bytes reach over, at this stride.
pub(super) unsafe fn spanned<'a>(
    first: *const u8,
    size: usize,
    count: usize,
    stride: usize,
    what: &str,
) -> Result<&'a [u8]> {
    data(first, span(size, count, stride).map_err(|error| error.within(what))?.1, what)
}

#[inline]
pub(super) unsafe fn strided<'a, T: Pod>(
    first: *const u8,
    count: usize,
    stride: usize,
    what: &str,
) -> Result<Strided<'a, T>> {
    Strided::new(spanned(first, size_of::<T>(), count, stride, what)?, count, stride)
}

pub(super) unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a str> {
    expect_pointer(text, what)?;
    CStr::from_ptr(text).to_str().or_else(|_| fail!(InvalidArgument, "{what} is not UTF-8"))
}

/// A name that is only shown in messages. It may be null.
pub(super) unsafe fn label<'a>(text: *const c_char) -> Cow<'a, str> {
    if text.is_null() { "".into() } else { CStr::from_ptr(text).to_string_lossy() }
}

/// An enum, or a struct of them.
pub(super) unsafe fn checked<T: CheckedBitPattern>(raw: MaybeUninit<T>, what: &str) -> Result<T> {
    let words = std::slice::from_raw_parts(raw.as_ptr().cast::<u32>(), size_of::<T>() / 4);
    match bytemuck::checked::try_pod_read_unaligned(bytemuck::cast_slice(words)) {
        Ok(value) => Ok(value),
        Err(_) => fail!(InvalidArgument, "{what} has an unknown enum value: {words:?}"),
    }
}

/// Refusing other values now lets a later version give them a meaning.
pub(super) fn reserved(value: u32) -> Result<()> {
    ensure!(value == 0, InvalidArgument, "the reserved field is {value}, not 0");
    Ok(())
}

/// Writes a struct that may have grown since the caller's header: as much as fits, and zeros after it.
pub(super) unsafe fn write_sized<T>(out: *mut T, size: usize, value: T) -> Result<()> {
    expect_pointer(out.cast::<u32>(), "out")?;
    ensure!((4..=MAX_STRUCT_SIZE).contains(&size), InvalidArgument, "the size is {size}; pass the struct's sizeof");
    out.cast::<u8>().write_bytes(0, size);
    out.cast::<u8>().copy_from((&raw const value).cast(), size.min(size_of::<T>()));
    Ok(())
}
