//! `scoria shader build`: from a description to a bundle. Nothing is written unless all of it is sound.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use scoria::{Id, MaterialDefault, PassDesc, ShaderDesc, VariantDesc};

use crate::compiler::{Compiler, Job};
use crate::description::{Description, Pass};
use crate::variants::{STAGES, Variant, is_spirv};
use crate::{BuildOptions, files, properties};

/// A variant's keywords and modules.
struct Code {
    keywords: Vec<Id>,
    modules: [Option<Vec<u8>>; 3],
}

pub fn run(options: &BuildOptions) -> Result<()> {
    let description = Description::read(&options.description)?;
    let (queue, variants) = (description.queue()?, description.variants()?);
    let compiler = Compiler::new(options, &description)?;
    let code = (description.shader.passes.iter().zip(&variants))
        .map(|(pass, variants)| variants.par_iter().map(|variant| compile(&compiler, pass, variant)).collect())
        .collect::<Result<Vec<_>>>()?;
    compiler.check_pragmas()?;
    let bundle = bundle(&description, &compiler, queue, &code)?;

    let stages = variants.iter().flatten().flat_map(|variant| variant.stages).flatten();
    let mut inputs: BTreeSet<_> = stages.filter(|stage| is_spirv(stage)).map(|file| description.locate(file)).collect();
    inputs.extend(compiler.inputs().chain([&*description.path]).map(Path::to_path_buf));
    write(options, &bundle, &inputs)
}

fn compile(compiler: &Compiler, pass: &Pass, variant: &Variant) -> Result<Code> {
    let (tag, keywords) = (pass.tag.get_ref(), &variant.keywords);
    let jobs = [0, 1, 2].map(|at| variant.stages[at].map(|code| Job { tag, keywords, stage: STAGES[at], code }));
    let modules = compiler.modules(&jobs)?;
    Ok(Code { keywords: keywords.iter().copied().map(Id::new).collect(), modules })
}

impl Code {
    fn desc(&self) -> VariantDesc<'_> {
        let [vertex, fragment, compute] = self.modules.each_ref().map(Option::as_deref);
        VariantDesc { keywords: &self.keywords, vertex: vertex.unwrap_or_default(), fragment, compute }
    }
}

/// The library does the checking. What it refuses is blamed on the first pass or property that makes it do so.
fn bundle(description: &Description, compiler: &Compiler, queue: i32, code: &[Vec<Code>]) -> Result<Vec<u8>> {
    let variants: Vec<Vec<_>> = code.iter().map(|pass| pass.iter().map(Code::desc).collect()).collect();
    let passes: Vec<_> = (description.shader.passes.iter().zip(&variants))
        .map(|(pass, variants)| PassDesc { tag: Id::new(pass.tag.get_ref()), state: pass.state(), variants })
        .collect();
    let shader = ShaderDesc { name: &description.name(), passes: &passes, defaults: &[], queue };
    let known = shader.check().map_err(|error| {
        let at = first_at_fault(&passes, |passes| ShaderDesc { passes, ..shader });
        description.fault(&description.shader.passes[at].tag, error)
    })?;

    if let Some(source) = &description.shader.source
        && let Some((name, _)) = known.iter().find(|(name, _)| compiler.has_object_property(name.name()))
    {
        let message = format!("{name:?} is in both the material and the per-object layout; rename one of them");
        return Err(description.fault(source, message));
    }

    let (mut names, mut defaults) = (Vec::new(), Vec::new());
    for (name, given) in &description.shader.properties {
        let id = Id::new(name.get_ref());
        let property = known.iter().find(|property| property.0 == id);
        let default = properties::default(given, property.and_then(|property| property.1));
        let default = default.map_err(|error| description.fault(name, format!("{id:?}: {error}")))?;
        // It is no mistake to declare a texture, or a whole material, that no line reads at present.
        let may_be_unread = matches!(default, MaterialDefault::Texture(_)) || known.iter().all(|(_, ty)| ty.is_none());
        if property.is_some() || !may_be_unread || !compiler.mentions(id.name()) {
            names.push(name);
            defaults.push((id, default));
        }
    }
    ShaderDesc { defaults: &defaults, ..shader }.to_bundle().map_err(|error| {
        match names.get(first_at_fault(&defaults, |defaults| ShaderDesc { defaults, ..shader })) {
            Some(name) => description.fault(name, error),
            None => error.into(),
        }
    })
}

/// How many of the items, from the start, make a sound shader.
fn first_at_fault<'a, T>(items: &'a [T], shader_with: impl Fn(&'a [T]) -> ShaderDesc<'a>) -> usize {
    (1..=items.len()).collect::<Vec<_>>().partition_point(|&count| shader_with(&items[..count]).check().is_ok())
}

/// The bundle comes last, so that a build tool never takes it for done while its list of inputs is old.
fn write(options: &BuildOptions, bundle: &[u8], inputs: &BTreeSet<PathBuf>) -> Result<()> {
    let output = options.output.clone().unwrap_or_else(|| options.description.with_extension("bundle"));
    for path in [&options.depfile, &options.input_list].into_iter().flatten().chain([&output]) {
        let is_input = inputs.iter().any(|input| files::identity(input) == files::identity(path));
        ensure!(!is_input, "cannot write {}: it is one of the shader's inputs", path.display());
    }
    let listed = || inputs.iter().map(|input| files::for_build_tools(input)).collect::<Result<Vec<_>>>();
    if let Some(path) = &options.depfile {
        files::write(path, files::depfile(&output, &listed()?).as_bytes())?;
    }
    if let Some(path) = &options.input_list {
        files::write(path, (listed()?.join("\n") + "\n").as_bytes())?;
    }
    files::write(&output, bundle)
}
