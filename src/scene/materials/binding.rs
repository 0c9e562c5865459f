//! What a material, a global or a default gives to a shader's resource.

use crate::base::{Result, ensure, fail};
use crate::scene::buffer::Buffer;
use crate::scene::sampler::Sampler;
use crate::scene::texture::Texture;
use crate::shader::{Resource, ResourceKind};

/// A texture or buffer given to a shader.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Texture(Texture, Sampler),
    Buffer(Buffer),
}

impl Binding {
    pub fn texture(texture: &Texture, sampler: Option<Sampler>) -> Result<Self> {
        let sampler = texture.info().sampler(sampler).map_err(|error| error.within(format_args!("{texture:?}")))?;
        Ok(Self::Texture(texture.clone(), sampler))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Texture(texture, _) => &texture.info().name,
            Self::Buffer(buffer) => &buffer.info().name,
        }
    }

    /// Checks that this suits a shader's resource.
    pub fn expect_fit(&self, resource: &Resource) -> Result<()> {
        let &Resource { name, kind: wanted, compares, .. } = resource;
        let given = match self {
            Self::Texture(texture, _) => ResourceKind::Texture(texture.info().kind),
            Self::Buffer(_) => ResourceKind::Buffer,
        };
        ensure!(given == wanted, InvalidArgument, "{name:?} is {}, but {} was given", wanted.noun(), given.noun());
        match (self, compares) {
            (Self::Texture(texture, _), Some(true)) => {
                let format = texture.info().format;
                ensure!(
                    format.is_depth(),
                    InvalidArgument,
                    "{name:?} is a shadow texture, but {format:?} is not depth"
                );
            }
            (Self::Texture(_, Sampler { compare: Some(_), .. }), Some(false)) => {
                fail!(InvalidArgument, "{name:?} is not a shadow texture, but its sampler compares")
            }
            _ => {}
        }
        Ok(())
    }
}
