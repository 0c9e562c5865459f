//! What a device lets shaders use, and the check of a module's capabilities against that.
//!
//! A capability is accepted only where the feature behind it is enabled, so the driver never sees one that it lacks.

use spirv::{Capability, ExecutionModel};

use crate::base::{Limits, Result, ensure, fail};

/// The limits and the optional features that a shader is checked against when it loads.
#[derive(Clone, Copy)]
pub(crate) struct ShaderSupport {
    pub limits: Limits,
    /// Whether `shaderDrawParameters` is enabled.
    pub draw_parameters: bool,
    /// Whether `subgroupSupportedStages` has the vertex stage, and the fragment stage. It always has the compute stage.
    pub vertex_subgroups: bool,
    pub fragment_subgroups: bool,
}

impl ShaderSupport {
    /// That of the most generous device, for checks that have none.
    pub fn of_any_device() -> Self {
        Self {
            limits: Limits::of_any_device(),
            draw_parameters: true,
            vertex_subgroups: true,
            fragment_subgroups: true,
        }
    }

    /// Checks the operand of an `OpCapability`.
    pub(super) fn expect_capability(&self, number: u32) -> Result<()> {
        use Capability::*;
        match Capability::from_u32(number) {
            // Vulkan 1.3 grants these with no feature.
            Some(Matrix | Shader | ImageQuery | DerivativeControl | Sampled1D | SampledBuffer) => {}
            Some(StorageImageExtendedFormats | GroupNonUniform) => {}
            // Its feature is one that every context requires.
            Some(DemoteToHelperInvocation) => {}
            Some(DrawParameters) => ensure!(
                self.draw_parameters,
                Unsupported,
                "the SPIR-V has the capability DrawParameters, for the draw index, the base vertex or the base \
                instance; that needs the feature shaderDrawParameters, which the device lacks or was created without"
            ),
            other => {
                let name = other.map_or(number.to_string(), |capability| format!("{capability:?}"));
                fail!(InvalidShader, "the SPIR-V needs the capability {name}, which Scoria does not enable");
            }
        }
        Ok(())
    }

    /// Checks a stage that has a subgroup operation.
    pub(super) fn expect_subgroups(&self, stage: ExecutionModel) -> Result<()> {
        let is_supported = match stage {
            ExecutionModel::Vertex => self.vertex_subgroups,
            ExecutionModel::Fragment => self.fragment_subgroups,
            _ => true,
        };
        ensure!(
            is_supported,
            Unsupported,
            "the SPIR-V has a subgroup operation, but this stage is not among the device's subgroupSupportedStages"
        );
        Ok(())
    }
}
