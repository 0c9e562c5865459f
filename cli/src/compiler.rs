//! Gets each stage's SPIR-V, from glslc or from a file, and has spirv-val check it.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::path::{self, Path};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use crate::description::{Description, Text};
use crate::mistakes::KeywordPragmas;
use crate::module::Module;
use crate::preprocessed::{Mistake, Preprocessed};
use crate::semantics::{Insertions, Interface, Varyings};
use crate::sources::Sources;
use crate::variants::{is_spirv, pass_macro};
use crate::{BuildOptions, files, mistakes};

/// One stage of one variant.
pub struct Job<'a> {
    pub tag: &'a str,
    pub keywords: &'a BTreeSet<&'a str>,
    pub stage: &'static str,
    pub code: &'a Text,
}

/// A stage's module, and what its source says besides.
#[derive(Default)]
struct Compiled {
    module: Vec<u8>,
    /// Of a vertex stage in HLSL.
    varyings: Option<Varyings>,
    /// What to say if the built-in instance index turns out to be taken for the instance.
    instance_index: Option<Mistake>,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Glsl,
    Hlsl,
}

pub struct Compiler<'a> {
    options: &'a BuildOptions,
    description: &'a Description,
    source: Option<(Sources<'a>, Language)>,
    pragmas: Mutex<KeywordPragmas>,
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
            pragmas: Mutex::default(),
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

    /// Once all variants are compiled.
    pub fn check_pragmas(&self) -> Result<()> {
        let (Some((sources, _)), Some(name)) = (&self.source, &self.description.shader.source) else { return Ok(()) };
        let checked = self.pragmas.lock().expect("no thread has panicked").check(sources);
        checked.map_err(|mistake| self.description.fault(name, self.refuse(name, &mistake)))
    }

    /// The vertex, fragment and compute modules of one variant.
    pub fn modules(&self, jobs: &[Option<Job>; 3]) -> Result<[Option<Vec<u8>>; 3]> {
        let stage = |job: &Option<Job>, varyings| job.as_ref().map(|job| self.stage(job, varyings)).transpose();
        let vertex = stage(&jobs[0], None)?;
        let fragment = stage(&jobs[1], vertex.as_ref().and_then(|vertex| vertex.varyings.as_ref()))?;
        if let (Some(job), Some(Compiled { module, instance_index: Some(mistake), .. })) = (&jobs[0], &vertex) {
            let fragment = fragment.as_ref().map(|fragment| Module::new(&fragment.module));
            if Module::new(module).takes_index_for_instance(fragment.as_ref()) {
                return Err(self.blame(job, self.refuse(job.code, mistake)));
            }
        }
        let compute = stage(&jobs[2], None)?;
        Ok([vertex, fragment, compute].map(|stage| Some(stage?.module)))
    }

    fn stage(&self, job: &Job, varyings: Option<&Varyings>) -> Result<Compiled> {
        let compiled = match is_spirv(job.code) {
            true => {
                files::read(&self.description.locate(job.code)).map(|module| Compiled { module, ..Compiled::default() })
            }
            false => self.compile(job, varyings),
        };
        compiled
            .and_then(|compiled| self.validate(&compiled.module).map(|()| compiled))
            .map_err(|error| self.blame(job, error))
    }

    fn blame(&self, Job { tag, keywords, stage, code }: &Job, error: Error) -> Error {
        let variant = if keywords.is_empty() { String::new() } else { format!(", variant {keywords:?}") };
        self.description.fault(code, format!("pass {tag:?}{variant}, {stage} stage: {error:#}"))
    }

    fn refuse(&self, code: &Text, Mistake(message): &Mistake) -> Error {
        self.source.iter().for_each(|(sources, _)| self.show(&sources.with_real_paths(message)));
        anyhow!("{:?} would not draw as it should", code.get_ref())
    }

    /// `varyings` are those that a fragment stage gets from a vertex stage in HLSL.
    fn compile(&self, job: &Job, varyings: Option<&Varyings>) -> Result<Compiled> {
        let (sources, language) = self.source.as_ref().context("the description names no `source`")?;
        let (is_hlsl, function) = (*language == Language::Hlsl, job.code.get_ref());
        let mut text = String::new();
        if is_hlsl || sources.words.iter().any(|word| mistakes::is_telltale(word)) {
            let output =
                run(self.glslc(job, sources, *language)?.arg("-E").arg(Sources::name_of(0)), Stdio::null(), "--glslc")?;
            // Where this fails, so does compiling, which says why. In HLSL, glslc calls the first line 0.
            if output.status.success() {
                text = String::from_utf8_lossy(&output.stdout).replacen("#line 0 ", "#line 1 ", 1);
            }
        }
        let source = Preprocessed::new(&text);
        let interface = is_hlsl.then(|| Interface::of(&source, function));
        let vertex_interface = interface.as_ref().filter(|_| job.stage == "vertex");
        let insertions = vertex_interface.map_or(Ok(Insertions::new()), Interface::place_attributes);
        let insertions = insertions.map_err(|mistake| self.refuse(job.code, &mistake))?;
        let edited = (!insertions.is_empty()).then(|| {
            let mut edited = text.clone();
            insertions.iter().rev().for_each(|(&offset, insertion)| edited.insert_str(offset, insertion));
            edited
        });
        let mut module = self.translate(job, (sources, *language), edited.as_deref())?;
        if let Some((interface, varyings)) = interface.as_ref().zip(varyings) {
            let moves = interface.place_varyings(varyings).map_err(|mistake| self.refuse(job.code, &mistake))?;
            Module::move_inputs(&mut module, &moves);
        }

        let compiled = Module::new(&module);
        (interface.as_ref().map_or(Ok(()), |interface| interface.check_outputs(job.stage, &compiled)))
            .and_then(|()| mistakes::check_matrices(&source, &compiled, is_hlsl))
            .and_then(|()| mistakes::check_object_setup(&source, if is_hlsl { function } else { "main" }))
            .map_err(|mistake| self.refuse(job.code, &mistake))?;
        self.pragmas.lock().expect("no thread has panicked").note(&source, job.keywords);
        let properties = source.object_properties().into_iter().map(String::from);
        self.object_properties.lock().expect("no thread has panicked").extend(properties);
        let varyings = vertex_interface.map(|found| found.varyings(&compiled));
        Ok(Compiled { module, varyings, instance_index: mistakes::instance_index(&source) })
    }

    /// The command for a stage, but for its input.
    fn glslc(&self, job: &Job, sources: &Sources, language: Language) -> Result<Command> {
        let function = job.code.get_ref();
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
        glslc.current_dir(sources.folder()).args(["-o", "-"]);
        Ok(glslc)
    }

    /// Compiles the source, or else `edited` in its place.
    fn translate(&self, job: &Job, (sources, language): (&Sources, Language), edited: Option<&str>) -> Result<Vec<u8>> {
        let (mut glslc, function) = (self.glslc(job, sources, language)?, job.code.get_ref());
        let output = match edited {
            Some(text) => run(glslc.arg("-"), as_input(text.as_bytes())?, "--glslc")?,
            None => run(glslc.arg(Sources::name_of(0)), Stdio::null(), "--glslc")?,
        };
        let messages = sources.with_real_paths(&String::from_utf8_lossy(&output.stderr));
        // In HLSL this is only a warning, and the module is empty.
        if ["Entry point not found", "Missing entry point"].iter().any(|missing| messages.contains(missing)) {
            bail!("the source has no function {function:?} for this stage");
        }
        self.show(&messages);
        ensure!(output.status.success(), "{function:?} does not compile");
        Ok(output.stdout)
    }

    fn validate(&self, module: &[u8]) -> Result<()> {
        let mut validator = Command::new(&self.options.spirv_val);
        let output = run(validator.args(["--target-env", "vulkan1.3", "-"]), as_input(module)?, "--spirv-val")?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "the SPIR-V is not valid: {}", messages.trim());
        Ok(())
    }

    fn show(&self, messages: &str) {
        let mut said = self.said.lock().expect("no thread panics while it prints");
        messages.lines().filter(|&line| said.insert(line.into())).for_each(|line| eprintln!("{line}"));
    }
}

fn as_input(bytes: &[u8]) -> Result<Stdio> {
    let mut file = tempfile::tempfile().context("cannot create a temporary file")?;
    file.write_all(bytes).and_then(|()| file.rewind())?;
    Ok(file.into())
}

fn run(command: &mut Command, input: Stdio, option: &str) -> Result<Output> {
    command.stdin(input).output().with_context(|| {
        let program = command.get_program().display();
        format!("cannot start {program}, which comes with the Vulkan SDK; put it on PATH, or give {option}")
    })
}
