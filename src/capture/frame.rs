//! The events of a frame, as `frame.json` spells them. Whatever is empty is left out of the file.

use serde::{Deserialize, Serialize};

use super::Table;

/// Everything that a frame did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The device's name.
    pub device: String,
    /// What holds for the whole frame, such as the batching mode.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub details: Table,
    /// In the order in which they ran. A group comes before its members.
    pub events: Vec<Event>,
}

/// One step of a frame, or a group of steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// What it does.
    pub kind: EventKind,
    /// A scope's name, or a few words that tell this step from its neighbours.
    pub name: String,
    /// The place in [`Frame::events`] of the group that holds it. That is the event before, or one of its groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// What it writes to, or tests against.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    /// The barriers that were derived for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub barriers: Vec<Barrier>,
    /// What a draw or a dispatch runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
    /// Why a batch could not join the one before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch_break: Option<BatchBreak>,
    /// The render state, with every override applied.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub state: Table,
    /// The material's values, textures and buffers, by their names in the shader.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub values: Table,
    /// Counts, such as `instances` and `triangles`, and the times `cpu_ms` and `gpu_ms`. A group's cover its members.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub statistics: Table,
    /// Whatever else its kind has, such as a viewport, a filter or a copy's source.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub details: Table,
}

/// What an event does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The group of all that one submit ran.
    Submit,
    /// A named scope, a command buffer, or a feature's pass.
    Scope,
    /// The group of the batches of one `draw_renderers`.
    DrawRenderers,
    /// Starts rendering to its targets. It is no group, since it may outlast the scope that it starts in.
    RenderPass,
    /// Clears part of the targets.
    Clear,
    /// A batch, or a single draw.
    Draw,
    /// Runs a compute pass.
    Dispatch,
    /// Culls, sorts or resolves occlusion on the GPU.
    Cull,
    /// Blits, copies, resolves, generates mips or updates a buffer.
    Copy,
    /// Sends something back to the host.
    Readback,
    /// None of those, or a kind that a later release added.
    #[default]
    #[serde(other)]
    Other,
}

/// One mip of one layer of a texture, as an event leaves it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The texture's name, or a temporary's id.
    pub name: String,
    /// Its format's name.
    pub format: String,
    /// The mip's width, in pixels.
    pub width: u32,
    /// The mip's height, in pixels.
    pub height: u32,
    /// How its render pass starts: `load`, or `clear`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load: Option<String>,
    /// How its render pass ends: `store`, `resolve`, or `none` where it is only read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub store: Option<String>,
    /// Such as its mip, layer, samples and clear value.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub details: Table,
    /// The image of its colour after the event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<usize>,
    /// The image of its depth after the event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<usize>,
    /// The image of its stencil after the event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stencil: Option<usize>,
}

/// Makes one use of a resource wait for the one before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Barrier {
    /// A texture's name, or words for what else it covers.
    pub resource: String,
    /// The use before.
    pub from: String,
    /// The use after.
    pub to: String,
}

/// One variant of one pass of a shader.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The shader's name.
    pub shader: String,
    /// The pass's tag.
    pub pass: String,
    /// The keywords that chose the variant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// The material whose values the event lists: the first that a batch drew.
    pub material: String,
}

/// Why two neighbouring batches are not one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BatchBreak {
    /// A word for programs, such as `texture`.
    pub cause: String,
    /// A sentence that names both sides.
    pub message: String,
}

impl Target {
    pub(super) fn images(&self) -> [Option<usize>; 3] {
        [self.color, self.depth, self.stencil]
    }
}
