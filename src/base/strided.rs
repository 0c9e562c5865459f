//! A view of one field in an array of the host's own structs.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::{Result, ensure};

/// Values of type `T` at a fixed distance from each other, with no alignment needed. A slice converts into one.
#[derive(Clone, Copy)]
pub struct Strided<'a, T> {
    bytes: &'a [u8],
    stride: usize,
    len: usize,
    item: PhantomData<T>,
}

impl<'a, T: Pod> Strided<'a, T> {
    /// `len` values, the first at the start of `bytes` and each `stride` bytes after the last. A stride of zero
    /// means tightly packed.
    pub fn new(bytes: &'a [u8], len: usize, stride: usize) -> Result<Self> {
        let (stride, span) = span(size_of::<T>(), len, stride)?;
        ensure!(span <= bytes.len(), InvalidArgument, "{len} values need {span} bytes, but got {}", bytes.len());
        Ok(Self { bytes, stride, len, item: PhantomData })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Checks that another list has a value for each of this one's.
    #[inline]
    pub(crate) fn expect_as_many(&self, given: usize, these: &str, those: &str) -> Result<()> {
        ensure!(self.len == given, InvalidArgument, "{} {these} were given with {given} {those}", self.len);
        Ok(())
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> T {
        bytemuck::pod_read_unaligned(&self.bytes[index * self.stride..][..size_of::<T>()])
    }

    /// The values as a slice, where they are tightly packed and aligned.
    pub(crate) fn as_slice(&self) -> Option<&'a [T]> {
        bytemuck::try_cast_slice(&self.bytes[..self.len * size_of::<T>()])
            .ok()
            .filter(|_| self.stride == size_of::<T>())
    }

    #[inline(always)]
    pub(crate) fn get_four(&self, first: usize) -> [T; 4] {
        [self.get(first), self.get(first + 1), self.get(first + 2), self.get(first + 3)]
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.len).map(move |index| self.get(index))
    }
}

/// The true stride of `len` values of `size` bytes, and the bytes from the first one's start to the last one's end.
pub(crate) fn span(size: usize, len: usize, stride: usize) -> Result<(usize, usize)> {
    let stride = if stride == 0 { size } else { stride };
    ensure!(stride >= size, InvalidArgument, "the stride is {stride} bytes, but each value takes {size}");
    let span = len.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    ensure!(span <= isize::MAX as usize, InvalidArgument, "{len} values at a stride of {stride} cannot fit in memory");
    Ok((stride, span))
}

impl<'a, T: Pod, S: AsRef<[T]> + ?Sized> From<&'a S> for Strided<'a, T> {
    fn from(values: &'a S) -> Self {
        let values = values.as_ref();
        Self { bytes: bytemuck::cast_slice(values), stride: size_of::<T>(), len: values.len(), item: PhantomData }
    }
}
