//! Reads accessors of every form: any component type, normalised or not, strided, sparse, or with no buffer view.

use anyhow::{Context, Result, bail, ensure};
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::{Accessor, Index};

use super::document::{Document, at, known, label};

/// No bytes back an accessor without a buffer view, so this stops a damaged count from taking all memory.
const MAX_UNBACKED_COUNT: usize = 1 << 24;

/// Which elements of an accessor to read.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    All,
    First(usize),
    /// In ascending order.
    Only(&'a [u32]),
}

impl Document {
    /// Elements of `N` components each, with normalised integers taken to their range.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>, rows: Rows) -> Result<Vec<[f32; N]>> {
        self.read(index, rows, |source, normalized| {
            let scale = |value: f32, most: f32| if normalized { (value / most).max(-1.0) } else { value };
            Ok(match source.component {
                ComponentType::F32 => source.decode(f32::from_le_bytes),
                ComponentType::I8 => source.decode(|bytes| scale(i8::from_le_bytes(bytes).into(), 127.0)),
                ComponentType::U8 => source.decode(|bytes| scale(u8::from_le_bytes(bytes).into(), 255.0)),
                ComponentType::I16 => source.decode(|bytes| scale(i16::from_le_bytes(bytes).into(), 32767.0)),
                ComponentType::U16 => source.decode(|bytes| scale(u16::from_le_bytes(bytes).into(), 65535.0)),
                ComponentType::U32 => source.decode(|bytes| u32::from_le_bytes(bytes) as f32),
            })
        })
    }

    /// As `floats`, and nothing where there is no accessor.
    pub fn optional_floats<const N: usize>(&self, index: Option<Index<Accessor>>, rows: Rows) -> Result<Vec<[f32; N]>> {
        index.map_or(Ok(Vec::new()), |index| self.floats(index, rows))
    }

    /// Elements of `N` unsigned integers each.
    pub fn integers<const N: usize>(&self, index: Index<Accessor>, rows: Rows) -> Result<Vec<[u32; N]>> {
        self.read(index, rows, |source, _| source.integers())
    }

    /// The number of elements, once they are known to fit their buffer view.
    pub fn count(&self, index: Index<Accessor>) -> Result<usize> {
        let accessor = at(&self.json.accessors, index)?;
        self.dense(accessor, Rows::All).with_context(|| label(index, &accessor.name))?;
        Ok(accessor.count.0 as usize)
    }

    /// The components of each element.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        width(at(&self.json.accessors, index)?)
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        rows: Rows,
        decode: impl Fn(Source, bool) -> Result<Vec<[T; N]>>,
    ) -> Result<Vec<[T; N]>> {
        let accessor = at(&self.json.accessors, index)?;
        let read = || {
            let found = width(accessor)?;
            ensure!(found == N, "its elements have {found} components, but {N} are needed");
            let mut values = decode(self.dense(accessor, rows)?, accessor.normalized)?;
            if let Some(sparse) = &accessor.sparse {
                let (places, replacements) = self.sparse(accessor, sparse).context("its sparse data")?;
                for (&place, value) in places.iter().zip(decode(replacements, accessor.normalized)?) {
                    let row = match rows {
                        Rows::Only(rows) => rows.binary_search(&place).ok(),
                        _ => Some(place as usize),
                    };
                    if let Some(slot) = row.and_then(|row| values.get_mut(row)) {
                        *slot = value;
                    }
                }
            }
            Ok(values)
        };
        read().with_context(|| label(index, &accessor.name))
    }

    fn dense<'a>(&'a self, accessor: &Accessor, rows: Rows<'a>) -> Result<Source<'a>> {
        let (count, component) = (accessor.count.0 as usize, known(accessor.component_type, "componentType")?.0);
        let needed = match rows {
            Rows::All => count,
            Rows::First(count) => count,
            Rows::Only(rows) => rows.last().map_or(0, |&last| last as usize + 1),
        };
        ensure!(needed <= count, "it has {count} elements, but {needed} are needed");

        let source = if let Some(view) = accessor.buffer_view {
            let stride = at(&self.json.buffer_views, view)?.byte_stride.map_or(0, |stride| stride.0);
            let offset = accessor.byte_offset.unwrap_or_default().0;
            Source::new(self.view(view)?, offset, stride, component, width(accessor)?, count)?
        } else {
            ensure!(count <= MAX_UNBACKED_COUNT, "it has {count} elements and no buffer view");
            Source { bytes: &[0; 64], stride: 0, component, count, only: None }
        };
        Ok(Source { count: needed, only: if let Rows::Only(rows) = rows { Some(rows) } else { None }, ..source })
    }

    /// The places that sparse data replaces, and what it puts there.
    fn sparse(&self, accessor: &Accessor, sparse: &Sparse) -> Result<(Vec<u32>, Source<'_>)> {
        let (count, Sparse { indices, values, .. }) = (sparse.count.0 as usize, sparse);
        let component = known(indices.component_type, "componentType")?.0;
        let places = Source::new(self.view(indices.buffer_view)?, indices.byte_offset.0, 0, component, 1, count)?;
        let places = places.integers::<1>()?.into_flattened();
        check_range(&places, accessor.count.0 as usize, "element")?;

        let (bytes, component) = (self.view(values.buffer_view)?, known(accessor.component_type, "componentType")?.0);
        Ok((places, Source::new(bytes, values.byte_offset.0, 0, component, width(accessor)?, count)?))
    }
}

/// Checks that every index names one of `count` things.
pub fn check_range(indices: &[u32], count: usize, thing: &str) -> Result<()> {
    let Some(&last) = indices.iter().max() else { return Ok(()) };
    ensure!((last as usize) < count, "an index names {thing} {last}, but there are only {count}");
    Ok(())
}

fn width(accessor: &Accessor) -> Result<usize> {
    Ok(known(accessor.type_, "type")?.multiplicity())
}

/// Elements that are known to lie within their bytes.
struct Source<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    count: usize,
    only: Option<&'a [u32]>,
}

impl<'a> Source<'a> {
    /// A stride of zero means tightly packed.
    fn new(
        view: &'a [u8],
        offset: u64,
        stride: usize,
        component: ComponentType,
        width: usize,
        count: usize,
    ) -> Result<Self> {
        let size = component.size() * width;
        let stride = if stride == 0 { size } else { stride };
        ensure!(stride >= size, "its elements take {size} bytes, but its buffer view's stride is {stride}");
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = view.get(offset as usize..).and_then(|bytes| bytes.get(..span));
        let bytes = bytes.with_context(|| format!("its {count} elements run past the end of its buffer view"))?;
        Ok(Self { bytes, stride, component, count, only: None })
    }

    fn integers<const N: usize>(&self) -> Result<Vec<[u32; N]>> {
        Ok(match self.component {
            ComponentType::U8 => self.decode(|[byte]| byte.into()),
            ComponentType::U16 => self.decode(|bytes| u16::from_le_bytes(bytes).into()),
            ComponentType::U32 => self.decode(u32::from_le_bytes),
            other => bail!("it holds {other:?}, but unsigned integers are needed"),
        })
    }

    fn decode<T, const SIZE: usize, const N: usize>(&self, convert: impl Fn([u8; SIZE]) -> T) -> Vec<[T; N]> {
        let element = |row: usize| {
            let components = self.bytes[row * self.stride..][..SIZE * N].as_chunks().0;
            std::array::from_fn(|number| convert(components[number]))
        };
        match self.only {
            Some(rows) => rows.iter().map(|&row| element(row as usize)).collect(),
            None => (0..self.count).map(element).collect(),
        }
    }
}
