//! A user's folder of shaders, with the program run in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::in_checkout;

/// The `scoria` program under test.
pub fn program() -> String {
    std::env::var("CARGO_BIN_EXE_scoria").expect("cargo names the program")
}

pub fn example(name: &str) -> String {
    fs::read_to_string(in_checkout("shaders/examples").join(name)).unwrap()
}

pub struct Project(TempDir);

impl Project {
    /// Its path has the characters that shells and build tools trip on.
    pub fn new() -> Self {
        Self(TempDir::with_prefix("my $haders #é ").unwrap())
    }

    /// Holds `shader.toml`, and the source of the unlit example in both languages.
    pub fn unlit(description: &str) -> Self {
        let project = Self::new();
        project.write("unlit.glsl", example("unlit.glsl")).write("unlit.hlsl", example("unlit.hlsl"));
        project.write("shader.toml", description);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The program, in this folder and with no Vulkan driver.
    pub fn scoria(&self) -> Command {
        let mut scoria = Command::new(program());
        scoria.current_dir(self.path("")).env("VK_DRIVER_FILES", self.path("no driver"));
        scoria.env_remove("VK_ICD_FILENAMES");
        scoria
    }

    /// What `scoria shader` said: as an error where it failed.
    pub fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.scoria().arg("shader").args(arguments).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "it crashed: {messages}");
        if output.status.success() { Ok(messages) } else { Err(messages) }
    }

    /// The bundle of `shader.toml`, which must build without a word.
    #[track_caller]
    pub fn build(&self) -> Vec<u8> {
        assert_eq!(self.run(&["build", "shader.toml"]), Ok(String::new()));
        self.read("shader.bundle")
    }

    /// Building `shader.toml` fails, with a line that starts with `place` and holds `cause`.
    #[track_caller]
    pub fn assert_refused(&self, place: &str, cause: &str) {
        let messages = self.run(&["build", "shader.toml"]).expect_err(cause);
        let is_named = messages.lines().any(|line| line.starts_with(place) && line.contains(cause));
        assert!(is_named, "expected {place} and {cause:?}, but got:\n{messages}");
    }
}
