//! Structs whose first field is their size, as a `u32`, so that a host and a library of different versions agree.
//!
//! An older header's struct is shorter, and takes the defaults for the fields that it lacks. A newer header's is
//! longer, and is accepted while what it adds is zero.

use super::args::{MAX_STRUCT_SIZE, input, write_sized};
use super::guard::guard;
use crate::base::{Result, Status, ensure, span};

/// Implemented by [`descriptor_fields`].
pub(super) trait Descriptor: Copy + Default {
    /// Where each field after `size` starts. An older struct ends at one of these, and never in the midst of a pointer.
    const FIELD_OFFSETS: &[usize];
}

/// Makes a struct a [`Descriptor`], given every field after `size`.
macro_rules! descriptor_fields {
    ($name:ident: $($field:ident),+) => {
        impl $crate::ffi::descriptor::Descriptor for $name {
            const FIELD_OFFSETS: &[usize] = &[$(std::mem::offset_of!(Self, $field)),+];
        }
        // This does not compile where a field is left out.
        const _: fn($name) = |$name { size: _, $($field: _),+ }| {};
    };
}
pub(super) use descriptor_fields;

/// Checks the host's descriptor, and returns its size. It may be less aligned than `T`, which may have gained a
/// pointer.
unsafe fn checked_size<T: Descriptor>(pointer: *const T, what: &str) -> Result<usize> {
    let (size, known) = (input(pointer.cast::<u32>(), what)? as usize, size_of::<T>());
    let is_possible = (known..=MAX_STRUCT_SIZE).contains(&size) || T::FIELD_OFFSETS.contains(&size);
    ensure!(is_possible, InvalidArgument, "{what} has a size of {size}, not {known}; start from its initialiser");
    let added = &std::slice::from_raw_parts(pointer.cast::<u8>(), size)[known.min(size)..];
    ensure!(added.iter().all(|&byte| byte == 0), Unsupported, "{what} sets fields that this version of Scoria lacks");
    Ok(size)
}

/// Reads a descriptor that has been checked.
pub(super) unsafe fn with_defaults<T: Descriptor>(pointer: *const T) -> T {
    let size = pointer.cast::<u32>().read() as usize;
    if size >= size_of::<T>() {
        return pointer.read_unaligned();
    }
    let mut whole = T::default();
    (&raw mut whole).cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size);
    whole
}

pub(super) unsafe fn descriptor<T: Descriptor>(pointer: *const T, what: &str) -> Result<T> {
    checked_size(pointer, what).map(|_| with_defaults(pointer))
}

/// Checks descriptors that lie `stride` bytes apart, or their own size apart where that is 0, and returns their
/// addresses. The caller has bounded `count`.
pub(super) unsafe fn descriptor_addresses<T: Descriptor>(
    first: *const T,
    count: usize,
    mut stride: usize,
    what: &str,
) -> Result<impl ExactSizeIterator<Item = *const T> + Clone + use<T>> {
    for index in 0..count {
        let size = checked_size(first.byte_add(index * stride), "desc")
            .map_err(|error| error.within(format_args!("{what} {index}")))?;
        if index == 0 {
            (stride, _) = span(size, count, stride)?;
        }
    }
    Ok((0..count).map(move |index| first.byte_add(index * stride)))
}

/// The same, and reads each one.
pub(super) unsafe fn descriptors<T: Descriptor>(
    first: *const T,
    count: usize,
    stride: usize,
    what: &str,
) -> Result<impl ExactSizeIterator<Item = T> + Clone + use<T>> {
    Ok(descriptor_addresses(first, count, stride, what)?.map(|address| with_defaults(address)))
}

/// Writes a descriptor, and its size.
pub(super) unsafe fn write_descriptor<T: Descriptor>(out: *mut T, size: usize, value: T) -> Result<()> {
    write_sized(out, size, value).map(|()| out.cast::<u32>().write(size as u32))
}

/// Writes a descriptor's defaults.
pub(super) unsafe fn initialise<T: Descriptor>(out: *mut T, size: usize) -> Status {
    guard(|| write_descriptor(out, size, T::default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its first version had only `count` and `scale`, and so was 12 bytes long and aligned to 4.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown {
        size: u32,
        count: u32,
        scale: u32,
        flags: u32,
        address: u64,
    }

    descriptor_fields!(Grown: count, scale, flags, address);

    impl Default for Grown {
        fn default() -> Self {
            Self { size: 0, count: 1, scale: 2, flags: 3, address: 4 }
        }
    }

    fn read(words: &[u32], count: usize) -> Result<Vec<Grown>> {
        // SAFETY: each test gives as many words as its sizes say.
        unsafe { descriptors(words.as_ptr().cast(), count, 0, "item").map(Iterator::collect) }
    }

    #[test]
    fn an_array_of_the_first_version_takes_the_defaults_for_the_later_fields() {
        let older = |count, scale| Grown { size: 12, count, scale, ..Grown::default() };
        assert_eq!(read(&[12, 10, 20, 12, 30, 40], 2).unwrap(), [older(10, 20), older(30, 40)]);
    }

    #[test]
    fn a_size_that_ends_within_a_field_is_refused() {
        for size in [0, 2, 6, 20, 23] {
            let error = read(&[size, 0, 0, 0, 0, 0], 1).unwrap_err();
            assert!(error.message().contains(&format!("has a size of {size}, not 24")), "{error}");
        }
    }

    #[test]
    fn an_initialiser_fills_a_struct_of_the_first_version_and_nothing_after_it() {
        let mut words = [9; 8];
        for start in [0, 1] {
            words.fill(9);
            // SAFETY: there is room for 12 bytes.
            assert_eq!(unsafe { initialise::<Grown>(words[start..].as_mut_ptr().cast(), 12) }, Status::Ok);
            assert_eq!(words[start..][..4], [12, 1, 2, 9]);
        }
    }
}
