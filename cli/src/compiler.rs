//! Gets each stage's SPIR-V, from glslc or from a file, and has spirv-val check it.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::path::{self, Path};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use crate::description::{Description, Text};
use crate::sources::Sources;
use crate::variants::{is_spirv, pass_macro};
use crate::{BuildOptions, files};

/// One stage of one variant.
pub struct Job<'a> {
    pub tag: &'a str,
    pub keywords: &'a BTreeSet<&'a str>,
    pub stage: &'static str,
    pub code: &'a Text,
}

#[derive(Clone, Copy)]
enum Language {
    Glsl,
    Hlsl,
}

pub struct Compiler<'a> {
    options: &'a BuildOptions,
    description: &'a Description,
    source: Option<(Sources<'a>, Language)>,
    /// What the tools have said. Variants repeat each other's messages, and each is shown once.
    said: Mutex<BTreeSet<String>>,
    /// The properties of the per-object layouts that any stage has selected.
    object_properties: Mutex<BTreeSet<String>>,
}

impl<'a> Compiler<'a> {
    pub fn new(options: &'a BuildOptions, description: &'a Description) -> Result<Self> {
        let source = description.shader.source.as_ref().map(|source| {
            let path = description.locate(source);
            let language = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("glsl") => Language::Glsl,
                Some("hlsl") => Language::Hlsl,
                _ => return Err(description.fault(source, "the source's name must end in .glsl or .hlsl")),
            };
            let sources =
                Sources::copy(&path, &options.include_folders).map_err(|error| description.fault(source, error))?;
            Ok((sources, language))
        });
        Ok(Self {
            options,
            description,
            source: source.transpose()?,
            said: Mutex::default(),
            object_properties: Mutex::default(),
        })
    }

    /// The source and what it includes.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.source.iter().flat_map(|(sources, _)| sources.paths())
    }

    /// Whether the source or one of its includes has this word.
    pub fn mentions(&self, word: &str) -> bool {
        self.source.as_ref().is_some_and(|(sources, _)| sources.words.contains(word))
    }

    pub fn has_object_property(&self, name: &str) -> bool {
        self.object_properties.lock().expect("no thread has panicked").contains(name)
    }

    pub fn module(&self, job: &Job) -> Result<Vec<u8>> {
        let module =
            if is_spirv(job.code) { files::read(&self.description.locate(job.code)) } else { self.compile(job) };
        module.and_then(|module| self.validate(&module).map(|()| module)).map_err(|error| {
            let Job { tag, keywords, stage, code } = job;
            let variant = if keywords.is_empty() { String::new() } else { format!(", variant {keywords:?}") };
            self.description.fault(code, format!("pass {tag:?}{variant}, {stage} stage: {error:#}"))
        })
    }

    fn compile(&self, job: &Job) -> Result<Vec<u8>> {
        let function = job.code.get_ref();
        let (sources, language) = self.source.as_ref().context("the description names no `source`")?;
        // It runs in the scratch folder, where a relative path would mean something else.
        let program = &self.options.glslc;
        let is_bare = program.components().count() == 1;
        let mut glslc = Command::new(if is_bare { program.clone() } else { path::absolute(program)? });
        // Neither -O nor -g is used: the first drops the names of properties, and the second adds paths.
        match language {
            Language::Glsl => glslc.args(["-xglsl", "--target-env=vulkan1.3"]).arg(format!("-D{function}=main")),
            // Older versions of glslc get structured buffers wrong for any later target.
            Language::Hlsl => glslc.args(["-xhlsl", "--target-env=vulkan1.1"]).arg(format!("-fentry-point={function}")),
        };
        glslc.arg(format!("-fshader-stage={}", job.stage));
        let own_macros = [format!("SCORIA_{}", job.stage.to_uppercase()), pass_macro(job.tag)];
        let macros = own_macros.iter().map(String::as_str).chain(job.keywords.iter().copied());
        glslc.args(macros.map(|name| format!("-D{name}=1")));
        glslc.current_dir(sources.folder()).args(["-o", "-"]).arg(Sources::name_of(0));

        let output = run(&mut glslc, Stdio::null(), "--glslc")?;
        let messages = sources.with_real_paths(&String::from_utf8_lossy(&output.stderr));
        // In HLSL this is only a warning, and the module is empty.
        if ["Entry point not found", "Missing entry point"].iter().any(|missing| messages.contains(missing)) {
            bail!("the source has no function {function:?} for this stage");
        }
        self.show(&messages);
        ensure!(output.status.success(), "{function:?} does not compile");
        if self.mentions("ScoriaObjectValues") {
            self.note_object_properties(&run(glslc.arg("-E"), Stdio::null(), "--glslc")?.stdout);
        }
        Ok(output.stdout)
    }

    /// They leave no sure trace in a module, so they are taken from the preprocessed source.
    fn note_object_properties(&self, source: &[u8]) {
        let source = String::from_utf8_lossy(source);
        let members = source.split_once("ScoriaObjectValues").and_then(|(_, rest)| rest.split_once('}'));
        let names = members.unwrap_or_default().0.split(';').filter_map(|member| member.split_whitespace().last());
        self.object_properties.lock().expect("no thread has panicked").extend(names.map(String::from));
    }

    fn validate(&self, module: &[u8]) -> Result<()> {
        let mut input = tempfile::tempfile().context("cannot create a temporary file")?;
        input.write_all(module).and_then(|()| input.rewind())?;
        let mut validator = Command::new(&self.options.spirv_val);
        let output = run(validator.args(["--target-env", "vulkan1.3", "-"]), input.into(), "--spirv-val")?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "the SPIR-V is not valid: {}", messages.trim());
        Ok(())
    }

    fn show(&self, messages: &str) {
        let mut said = self.said.lock().expect("no thread panics while it prints");
        messages.lines().filter(|&line| said.insert(line.into())).for_each(|line| eprintln!("{line}"));
    }
}

fn run(command: &mut Command, input: Stdio, option: &str) -> Result<Output> {
    command.stdin(input).output().with_context(|| {
        let program = command.get_program().display();
        format!("cannot start {program}, which comes with the Vulkan SDK; put it on PATH, or give {option}")
    })
}
