//! Culling on the GPU: the upkeep of the spatial groups, the culls, the sorts by depth and the resolves of occlusion.

mod culls;
mod groups;
mod occlusion;
mod sorts;

pub(crate) use sorts::SortJob;

use std::sync::Arc;

use ash::vk::DescriptorType as Type;

use super::device::CULL_BUFFERS;
use super::pipelines::{Compiler, Kernels, with_views};
use super::resources::Stores;
use crate::base::Result;
use crate::plan::Script;
use crate::scene::Store;
use crate::shader::built_in;

pub(super) struct Culler {
    pub groups: Arc<Kernels>,
    pub cull: Arc<Kernels>,
    pub sort: Arc<Kernels>,
    /// A level of the pyramid, and then the test.
    pub occlusion: Arc<Kernels>,
}

impl Culler {
    pub fn new(compiler: &Arc<Compiler>) -> Result<Self> {
        let (storage, uniform) = (Type::STORAGE_BUFFER, Type::UNIFORM_BUFFER_DYNAMIC);
        let cull_bindings = with_views::<{ CULL_BUFFERS as usize }>(Type::STORAGE_BUFFER_DYNAMIC);
        Ok(Self {
            groups: Kernels::new(compiler, &[storage; 5], &groups::KERNELS)?,
            cull: Kernels::new(compiler, &cull_bindings, &culls::KERNELS)?,
            sort: Kernels::new(compiler, &with_views::<6>(uniform), &sorts::KERNELS)?,
            occlusion: Kernels::new(
                compiler,
                &[storage, storage, storage, uniform, storage, storage, Type::COMBINED_IMAGE_SAMPLER],
                &[built_in!("occlusion_reduce.comp"), built_in!("occlusion_test.comp")],
            )?,
        })
    }

    pub fn kernels(&self) -> [&Arc<Kernels>; 4] {
        [&self.groups, &self.cull, &self.sort, &self.occlusion]
    }
}

/// Makes room for all that a script's culls, sorts and resolves write.
pub(super) fn reserve_results(stores: &mut Stores, Script { cull_words, culling, .. }: &Script) -> Result<()> {
    let culls = (0..).map(Store::CullResults).zip(cull_words.iter().map(|words| 4 * words));
    let sorts =
        (0..).map(Store::SortResults).zip(culling.sorts.iter().map(|sort| SortJob::laid_out(sort.count).size()));
    let sizes = culling.resolves.iter().map(|resolve| occlusion::results_size(resolve, culling));
    let mut all = culls.chain(sorts).chain((0..).map(Store::OcclusionResults).zip(sizes));
    all.try_for_each(|(store, size)| stores.reserve_results(store, size))
}
