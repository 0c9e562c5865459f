//! The command line.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use scoria::deferred::DebugView;
use scoria::glam::Vec3;

use crate::model::Choice;

/// Shows a glTF model and plays its animation. +Y is up, and camera options that are left out frame the model.
///
/// In the window, dragging orbits, the wheel zooms, the keys 1 to 8 choose what is shown, and Escape quits.
#[derive(Parser)]
#[command(name = "viewer", args_override_self = true)]
pub struct Options {
    /// A .gltf or .glb file
    pub model: PathBuf,
    /// Open no window, and write lit.png to DIR, with the GBuffer as albedo.png, normal.png, surface.png and
    /// emission.png
    #[arg(long, value_name = "DIR", group = "folder")]
    pub out: Option<PathBuf>,
    /// The same without lit.png, which is quicker
    #[arg(long, value_name = "DIR", group = "folder")]
    pub gbuffer: Option<PathBuf>,
    /// Open no window, and capture the frame to DIR, as frame.json, images/ and frame.html. Without --out or --gbuffer,
    /// the pictures go there too
    #[arg(long, value_name = "DIR")]
    pub capture: Option<PathBuf>,
    /// A pipeline asset to render with. Without one, the shadows are fitted to the model
    #[arg(long, value_name = "FILE.toml")]
    pub pipeline: Option<PathBuf>,
    /// What the file's lights are multiplied by. Without it, they are scaled so that the model is well exposed
    #[arg(long, value_name = "FACTOR", value_parser = not_negative)]
    pub light_scale: Option<f32>,
    /// The brightness of the light from all around. Without it, that is 1, or 0.2 where the file has lights
    #[arg(long, value_name = "FACTOR", value_parser = not_negative)]
    pub sky: Option<f32>,
    /// The animation to show, counted from 0. Without it, a window plays the first, and --out shows the rest pose
    #[arg(long, value_name = "INDEX")]
    pub clip: Option<u32>,
    /// The time in the clip that --out shows, or from which a window plays it in a loop
    #[arg(long, value_name = "SECONDS", default_value = "0", requires = "clip", value_parser = not_negative)]
    pub time: f32,
    /// What the window shows at first
    #[arg(long, value_enum, default_value_t = Channel::Lit, conflicts_with_all = ["folder", "capture"])]
    pub show: Channel,
    /// Close the window after this many frames
    #[arg(long, value_name = "N", conflicts_with_all = ["folder", "capture"])]
    pub frames: Option<NonZeroU32>,
    /// The size of the window or the pictures, in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    pub size: Size,
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub eye: Option<Vec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub target: Option<Vec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", default_value = "45", value_parser = angle)]
    pub fov: f32,
    /// The distance to the near plane
    #[arg(long, value_name = "DISTANCE", value_parser = distance)]
    pub near: Option<f32>,
    /// The distance to the far plane
    #[arg(long, value_name = "DISTANCE", value_parser = distance)]
    pub far: Option<f32>,
    /// Part of the name of the Vulkan device to use
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
    /// Run under the Vulkan validation layer, and fail on any message from it
    #[arg(long)]
    pub validate: bool,
}

impl Options {
    /// Where the pictures go, when there is to be no window.
    pub fn folder(&self) -> Option<&Path> {
        self.out.as_deref().or(self.gbuffer.as_deref()).or(self.capture.as_deref())
    }

    pub fn clip(&self) -> Choice {
        let unnamed = if self.folder().is_some() { Choice::RestPose } else { Choice::FirstIfAny };
        self.clip.map_or(unnamed, Choice::Number)
    }
}

/// What the window shows. Their numbers are their keys.
#[derive(Clone, Copy, ValueEnum)]
pub enum Channel {
    Lit = 1,
    Albedo,
    Normal,
    Roughness,
    Metallic,
    Occlusion,
    Emission,
    Depth,
}

impl From<Channel> for DebugView {
    fn from(channel: Channel) -> Self {
        match channel {
            Channel::Lit => Self::None,
            Channel::Albedo => Self::Albedo,
            Channel::Normal => Self::Normal,
            Channel::Roughness => Self::Roughness,
            Channel::Metallic => Self::Metallic,
            Channel::Occlusion => Self::Occlusion,
            Channel::Emission => Self::Emission,
            Channel::Depth => Self::Depth,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }
}

fn size(text: &str) -> Result<Size, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.map(|(width, height)| Size { width, height }).ok_or("expected two whole numbers above 0, such as 1280x720")
}

fn number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    match text.split(',').map(number).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err("expected three numbers, such as 0,1.5,-4"),
    }
}

fn angle(text: &str) -> Result<f32, &'static str> {
    number(text).filter(|&degrees| degrees > 0.0 && degrees < 180.0).ok_or("expected a number between 0 and 180")
}

fn not_negative(text: &str) -> Result<f32, &'static str> {
    number(text).filter(|&number| number >= 0.0).ok_or("expected a number that is 0 or more")
}

fn distance(text: &str) -> Result<f32, &'static str> {
    number(text).filter(|&distance| distance > 0.0).ok_or("expected a number above 0")
}
