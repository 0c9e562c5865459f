//! Our enums as Vulkan's. Those of the render state have Vulkan's own values, with reverse-Z making nearer greater.

use ash::vk;

use crate::base::{Format, Rect};
use crate::plan::Usage;
use crate::scene::{Filter, IndexType, Topology, VertexFormat, Wrap};
use crate::shader::{BlendFactor, BlendOp, CullMode, DepthTest, StencilOp, StencilTest};

macro_rules! same_values {
    ($($ours:ty => $theirs:ident,)*) => {$(
        #[doc(hidden)]
        impl From<$ours> for vk::$theirs {
            fn from(value: $ours) -> Self {
                Self::from_raw(value as _)
            }
        }
    )*};
}

same_values! {
    BlendFactor => BlendFactor,
    BlendOp => BlendOp,
    CullMode => CullModeFlags,
    DepthTest => CompareOp,
    Filter => Filter,
    Filter => SamplerMipmapMode,
    IndexType => IndexType,
    StencilOp => StencilOp,
    StencilTest => CompareOp,
    Wrap => SamplerAddressMode,
}

/// Every format but the one that depends on the device.
pub(super) fn plain_format(format: Format) -> Option<vk::Format> {
    use vk::Format as Vk;
    Some(match format {
        Format::R8 => Vk::R8_UNORM,
        Format::Rg8 => Vk::R8G8_UNORM,
        Format::Rgba8 => Vk::R8G8B8A8_UNORM,
        Format::Rgba8Srgb => Vk::R8G8B8A8_SRGB,
        Format::Bgra8 => Vk::B8G8R8A8_UNORM,
        Format::Bgra8Srgb => Vk::B8G8R8A8_SRGB,
        Format::Rgb10a2 => Vk::A2B10G10R10_UNORM_PACK32,
        Format::R11g11b10f => Vk::B10G11R11_UFLOAT_PACK32,
        Format::R16f => Vk::R16_SFLOAT,
        Format::Rg16f => Vk::R16G16_SFLOAT,
        Format::Rgba16f => Vk::R16G16B16A16_SFLOAT,
        Format::R32f => Vk::R32_SFLOAT,
        Format::Rg32f => Vk::R32G32_SFLOAT,
        Format::Rgba32f => Vk::R32G32B32A32_SFLOAT,
        Format::Depth => Vk::D32_SFLOAT,
        Format::DepthStencil => return None,
        Format::Bc1 => Vk::BC1_RGBA_UNORM_BLOCK,
        Format::Bc1Srgb => Vk::BC1_RGBA_SRGB_BLOCK,
        Format::Bc2 => Vk::BC2_UNORM_BLOCK,
        Format::Bc2Srgb => Vk::BC2_SRGB_BLOCK,
        Format::Bc3 => Vk::BC3_UNORM_BLOCK,
        Format::Bc3Srgb => Vk::BC3_SRGB_BLOCK,
        Format::Bc4 => Vk::BC4_UNORM_BLOCK,
        Format::Bc5 => Vk::BC5_UNORM_BLOCK,
        Format::Bc6h => Vk::BC6H_UFLOAT_BLOCK,
        Format::Bc7 => Vk::BC7_UNORM_BLOCK,
        Format::Bc7Srgb => Vk::BC7_SRGB_BLOCK,
    })
}

/// Our name for a format, where we have one.
pub(crate) fn our_format(format: vk::Format) -> Option<Format> {
    let has_stencil = matches!(format, vk::Format::D24_UNORM_S8_UINT | vk::Format::D32_SFLOAT_S8_UINT);
    let mut all = (0..Format::COUNT as u32).map(bytemuck::checked::cast);
    all.find(|&ours| plain_format(ours).map_or(has_stencil, |plain| plain == format))
}

pub(crate) fn vertex_format(format: VertexFormat) -> vk::Format {
    use vk::Format as Vk;
    match format {
        VertexFormat::Float => Vk::R32_SFLOAT,
        VertexFormat::Float2 => Vk::R32G32_SFLOAT,
        VertexFormat::Float3 => Vk::R32G32B32_SFLOAT,
        VertexFormat::Float4 => Vk::R32G32B32A32_SFLOAT,
        VertexFormat::Half2 => Vk::R16G16_SFLOAT,
        VertexFormat::Half4 => Vk::R16G16B16A16_SFLOAT,
        VertexFormat::Unorm8x4 => Vk::R8G8B8A8_UNORM,
        VertexFormat::Snorm8x4 => Vk::R8G8B8A8_SNORM,
        VertexFormat::Unorm16x2 => Vk::R16G16_UNORM,
        VertexFormat::Unorm16x4 => Vk::R16G16B16A16_UNORM,
        VertexFormat::Snorm16x2 => Vk::R16G16_SNORM,
        VertexFormat::Snorm16x4 => Vk::R16G16B16A16_SNORM,
    }
}

pub(crate) fn topology(topology: Topology) -> vk::PrimitiveTopology {
    match topology {
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
    }
}

pub(crate) fn rect(Rect { x, y, width, height }: Rect) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } }
}

/// One side of a barrier.
pub(crate) type Access = (vk::PipelineStageFlags2, vk::AccessFlags2);

pub(crate) fn image_state(usage: Usage) -> (Access, vk::ImageLayout) {
    use vk::{AccessFlags2 as A, ImageLayout as L, PipelineStageFlags2 as S};
    let (shaders, tests) = (S::VERTEX_SHADER | S::FRAGMENT_SHADER, S::EARLY_FRAGMENT_TESTS | S::LATE_FRAGMENT_TESTS);
    let color = A::COLOR_ATTACHMENT_READ | A::COLOR_ATTACHMENT_WRITE;
    let depth = A::DEPTH_STENCIL_ATTACHMENT_READ | A::DEPTH_STENCIL_ATTACHMENT_WRITE;
    match usage {
        Usage::Sampled => ((shaders | S::COMPUTE_SHADER, A::SHADER_READ), L::READ_ONLY_OPTIMAL),
        Usage::ReadOnlyDepth => {
            ((shaders | tests, A::SHADER_READ | A::DEPTH_STENCIL_ATTACHMENT_READ), L::READ_ONLY_OPTIMAL)
        }
        Usage::Storage => ((S::COMPUTE_SHADER, A::SHADER_READ | A::SHADER_WRITE), L::GENERAL),
        Usage::ColorTarget => ((S::COLOR_ATTACHMENT_OUTPUT, color), L::ATTACHMENT_OPTIMAL),
        Usage::DepthTarget => ((tests, depth), L::ATTACHMENT_OPTIMAL),
        Usage::ResolvedDepth => ((tests | S::COLOR_ATTACHMENT_OUTPUT, depth | color), L::ATTACHMENT_OPTIMAL),
        Usage::CopyWithin => ((S::ALL_TRANSFER, A::TRANSFER_READ | A::TRANSFER_WRITE), L::GENERAL),
        Usage::CopySource => ((S::ALL_TRANSFER, A::TRANSFER_READ), L::TRANSFER_SRC_OPTIMAL),
        Usage::CopyDestination => ((S::ALL_TRANSFER, A::TRANSFER_WRITE), L::TRANSFER_DST_OPTIMAL),
        // Nothing on the queue accesses an image in this layout, so no cache needs flushing for it.
        Usage::Host(layout) if L::from_raw(layout) == L::PRESENT_SRC_KHR => {
            ((S::ALL_COMMANDS, A::NONE), L::PRESENT_SRC_KHR)
        }
        Usage::Host(layout) => ((S::ALL_COMMANDS, A::MEMORY_READ | A::MEMORY_WRITE), L::from_raw(layout)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of our variants against those of the Vulkan values that they convert to.
    fn assert_same_names<Ours, Theirs>(rename: impl Fn(String) -> String)
    where
        Ours: bytemuck::CheckedBitPattern + std::fmt::Debug + Into<Theirs>,
        Theirs: std::fmt::Debug,
    {
        for value in (0u32..).map_while(|number| bytemuck::checked::try_cast::<u32, Ours>(number).ok()) {
            let theirs = format!("{:?}", value.into()).replace("_AND_", "").replace('_', "");
            assert_eq!(rename(format!("{value:?}").to_uppercase()), theirs);
        }
    }

    #[test]
    fn render_state_enums_have_the_values_of_their_vulkan_namesakes() {
        assert_same_names::<BlendFactor, vk::BlendFactor>(|name| name);
        assert_same_names::<BlendOp, vk::BlendOp>(|name| name);
        assert_same_names::<StencilOp, vk::StencilOp>(|name| name);
        assert_same_names::<StencilTest, vk::CompareOp>(|name| name);
        assert_same_names::<DepthTest, vk::CompareOp>(|name| {
            name.replace("NEARER", "GREATER").replace("FARTHER", "LESS")
        });
    }
}
