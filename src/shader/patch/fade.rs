//! The dither of a cross-fade. Each pixel is of one of 32 kinds, and an instance has a bit for each kind that it shows.

use spirv::{BuiltIn, Capability, ExecutionMode, Op};

use super::editor::{Editor, Instruction};

/// The reciprocals of the plastic number and of its square, as fractions of 2³². Any range of the sums of their
/// multiples is spread evenly over the screen.
const LATTICE: [u32; 2] = [0xC13F_A9A9, 0x91E1_0DA5];

/// Makes a fragment shader leave out the pixels that component 1 of `varying` has no bit for.
pub(super) fn dither(editor: &mut Editor, varying: u32) {
    // A helper invocation runs on, so its neighbours keep their derivatives.
    editor.require(&[Capability::DemoteToHelperInvocation], "SPV_EXT_demote_to_helper_invocation");
    // Early tests would write the depth of what is left out.
    let early = ExecutionMode::EarlyFragmentTests as u32;
    editor.head.retain(|Instruction(op, operands)| (*op, operands.get(1)) != (Op::ExecutionMode, Some(&early)));

    let (uint, float) = (editor.uint(), editor.plain_type(Op::TypeFloat, &[32]));
    let (vec4, boolean) = (editor.plain_type(Op::TypeVector, &[float, 4]), editor.plain_type(Op::TypeBool, &[]));
    let (position, pixels) = (editor.built_in_input(vec4, BuiltIn::FragCoord), editor.varying_input(varying, 1));
    let [zero, one, shift, across, down] = [0, 1, 27, LATTICE[0], LATTICE[1]].map(|value| editor.constant(value));
    editor.run_first(|editor| {
        let position = editor.compute(Op::Load, vec4, &[position]);
        let terms = [(0, across), (1, down)].map(|(axis, factor)| {
            let place = editor.compute(Op::CompositeExtract, float, &[position, axis]);
            let pixel = editor.compute(Op::ConvertFToU, uint, &[place]);
            editor.compute(Op::IMul, uint, &[pixel, factor])
        });
        let sum = editor.compute(Op::IAdd, uint, &terms);
        let kind = editor.compute(Op::ShiftRightLogical, uint, &[sum, shift]);
        let pixels = editor.compute(Op::Load, uint, &[pixels]);
        let bit = editor.compute(Op::BitFieldUExtract, uint, &[pixels, kind, one]);
        let is_left_out = editor.compute(Op::IEqual, boolean, &[bit, zero]);

        let (leave_out, go_on) = (editor.id(), editor.id());
        editor.add(Op::SelectionMerge, &[go_on, 0]);
        editor.add(Op::BranchConditional, &[is_left_out, leave_out, go_on]);
        editor.add(Op::Label, &[leave_out]);
        editor.add(Op::DemoteToHelperInvocation, &[]);
        editor.add(Op::Branch, &[go_on]);
        editor.add(Op::Label, &[go_on]);
    });
}
