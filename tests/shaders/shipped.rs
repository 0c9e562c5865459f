//! What the shipped shaders declare. `spirq` and `spirv-reflect` are opinions independent of the library's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use spirq::ReflectConfig;
use spirq::ty::{DescriptorType, Type};
use spirq::var::Variable;
use spirv::{BuiltIn, Capability, Decoration, ExecutionModel, Op};
use spirv_reflect::ShaderModule;
use spirv_reflect::types::{ReflectBlockVariable, ReflectDescriptorType};

use crate::modules::{built_in, compile_file, compile_gbuffer_pass, find, instructions, modules_in, words};
use crate::support::in_checkout;

/// The offset of each member within its struct, by its path from the block.
type Offsets = BTreeMap<String, usize>;
/// By set and binding.
type Bindings = BTreeMap<(u32, u32), (ReflectDescriptorType, Offsets)>;

fn by_spirq(module: &[u8]) -> Bindings {
    fn offsets(path: &str, ty: &Type) -> Offsets {
        let members = match ty {
            Type::Array(array) => return offsets(path, &array.element_ty),
            Type::Struct(block) => &block.members[..],
            _ => &[],
        };
        let each = members.iter().flat_map(|member| {
            let path = format!("{path}.{}", member.name.as_ref().unwrap());
            offsets(&path, &member.ty).into_iter().chain([(path, member.offset.unwrap())])
        });
        each.collect()
    }
    let entries = ReflectConfig::new().spv(words(module)).ref_all_rscs(true).reflect().unwrap();
    let binding = |variable: &Variable| {
        let Variable::Descriptor { desc_bind, desc_ty, ty, .. } = variable else { return None };
        let kind = match desc_ty {
            DescriptorType::Sampler() => ReflectDescriptorType::Sampler,
            DescriptorType::CombinedImageSampler() => ReflectDescriptorType::CombinedImageSampler,
            DescriptorType::SampledImage() => ReflectDescriptorType::SampledImage,
            DescriptorType::StorageImage(_) => ReflectDescriptorType::StorageImage,
            DescriptorType::UniformBuffer() => ReflectDescriptorType::UniformBuffer,
            DescriptorType::StorageBuffer(_) => ReflectDescriptorType::StorageBuffer,
            other => panic!("{other:?} needs its counterpart here"),
        };
        Some((desc_bind.into_inner(), (kind, offsets("", ty))))
    };
    entries[0].vars.iter().filter_map(binding).collect()
}

fn by_spirv_reflect(module: &[u8]) -> Bindings {
    fn gather(path: &str, block: &ReflectBlockVariable, offsets: &mut Offsets) {
        for member in &block.members {
            let path = format!("{path}.{}", member.name);
            gather(&path, member, offsets);
            offsets.insert(path, member.offset as usize);
        }
    }
    let module = ShaderModule::load_u32_data(&words(module)).unwrap();
    let each = module.enumerate_descriptor_bindings(None).unwrap().into_iter().map(|binding| {
        let mut offsets = Offsets::new();
        gather("", &binding.block, &mut offsets);
        ((binding.set, binding.binding), (binding.descriptor_type, offsets))
    });
    each.collect()
}

#[test]
fn two_reflectors_agree_on_every_binding_and_offset() {
    // For any later target, spirv-reflect omits storage buffers or aborts.
    let options = "--target-env=vulkan1.0";
    let sources = find(&in_checkout("shaders"), &["vert", "frag", "comp"]);
    assert_eq!(sources.len(), find(&in_checkout("shaders/spirv"), &["spv"]).len(), "each built-in module is compared");
    let internal = sources.iter().map(|source| (source.display().to_string(), compile_file(source, options)));
    let mut nested_members = 0;
    for (name, module) in internal.chain(compile_gbuffer_pass(options).map(|module| ("GBuffer".into(), module))) {
        let bindings = by_spirq(&module);
        assert_eq!(bindings, by_spirv_reflect(&module), "{name}");
        let has_block = bindings.values().any(|(_, offsets)| !offsets.is_empty());
        let needs_none = ["empty.frag", "mip_reduce.comp"].iter().any(|file| name.ends_with(file));
        assert!(has_block || needs_none, "{name} has no block to compare");
        let paths = bindings.values().flat_map(|(_, offsets)| offsets.keys());
        nested_members += paths.filter(|path| path.matches('.').count() > 1).count();
    }
    assert!(nested_members > 0, "the members of materials are compared");
}

fn has_invariant_position(module: &[u8]) -> bool {
    let words = words(module);
    let decorated = |decoration: &[u32]| -> Vec<&[u32]> {
        let all = instructions(&words).filter_map(|(_, op, operands)| match op {
            Op::Decorate => Some(operands.split_at(1)),
            Op::MemberDecorate => Some(operands.split_at(2)),
            _ => None,
        });
        all.filter(|(_, given)| *given == decoration).map(|(target, _)| target).collect()
    };
    let positions = decorated(&[Decoration::BuiltIn as u32, BuiltIn::Position as u32]);
    assert_eq!(positions.len(), 1);
    decorated(&[Decoration::Invariant as u32]).contains(&positions[0])
}

#[test]
fn every_shipped_vertex_module_has_an_invariant_position() {
    assert!(built_in(ExecutionModel::Vertex).iter().all(|module| has_invariant_position(module)));
    let other_output = "#version 450\nlayout(location = 0) invariant out vec4 v; void main() { gl_Position = v; }";
    assert!(!has_invariant_position(&crate::support::compile("glsl", "vert", other_output)));
}

/// Every module that the library holds, with the file that it is in.
fn shipped_modules() -> Vec<(PathBuf, Vec<u8>)> {
    let files = find(&in_checkout("shaders/spirv"), &["spv", "bundle"]);
    let all = files.iter().flat_map(|file| modules_in(file).into_iter().map(|module| (file.clone(), module)));
    let all = Vec::from_iter(all);
    assert!(all.len() > files.len(), "the bundles' modules are among them");
    all
}

#[test]
fn no_shipped_module_needs_an_optional_feature() {
    use Capability::{DemoteToHelperInvocation, DerivativeControl, ImageQuery, Shader};
    for (file, module) in shipped_modules() {
        for (_, _, operands) in instructions(&words(&module)).filter(|(_, op, _)| *op == Op::Capability) {
            let capability = Capability::from_u32(operands[0]).unwrap();
            let is_required = matches!(capability, Shader | ImageQuery | DerivativeControl | DemoteToHelperInvocation);
            assert!(is_required, "{file:?} declares {capability:?}");
        }
    }
}

/// Whether it has `isnan`, `isinf` or a comparison of a float with itself, all of which a driver may compile away.
fn tests_floats_for_nan(module: &[u8]) -> bool {
    let (words, mut pointers) = (words(module), BTreeMap::new());
    instructions(&words).any(|(_, op, operands)| match (op, operands) {
        (Op::IsNan | Op::IsInf, _) => true,
        (Op::Load, &[_, value, pointer, ..]) => {
            pointers.insert(value, pointer);
            false
        }
        (Op::Store | Op::FunctionCall, _) => {
            pointers.clear();
            false
        }
        (Op::FOrdEqual | Op::FUnordEqual | Op::FOrdNotEqual | Op::FUnordNotEqual, [_, _, left, right]) => {
            pointers.get(left).unwrap_or(left) == pointers.get(right).unwrap_or(right)
        }
        _ => false,
    })
}

#[test]
fn shipped_shaders_find_nans_and_infinities_only_by_their_bits() {
    for (file, module) in shipped_modules() {
        assert!(!tests_floats_for_nan(&module), "{file:?}");
    }
    // An include may have functions that no shipped module calls.
    for file in find(&in_checkout("shaders"), &["glsl", "hlsl", "inc"]) {
        let source = std::fs::read_to_string(&file).unwrap();
        assert!(!["isnan", "isinf", "isfinite"].iter().any(|function| source.contains(function)), "{file:?}");
    }
    for test in ["isnan(x)", "isinf(x)", "x != x"] {
        let source = format!("#version 450\nvoid main() {{ float x = gl_FragCoord.z; if ({test}) discard; }}");
        assert!(tests_floats_for_nan(&crate::support::compile("glsl", "frag", &source)), "{test}");
    }
}
