//! What the mouse and the keys do.

use clap::ValueEnum;
use scoria::glam::{Vec2, vec2};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use crate::camera::Camera;
use crate::options::Channel;

/// A touchpad scrolls in pixels.
const PIXELS_PER_NOTCH: f32 = 40.0;

pub struct Controls<'a> {
    pub camera: Camera<'a>,
    pub channel: Channel,
    pointer: Option<Vec2>,
    is_dragging: bool,
}

impl<'a> Controls<'a> {
    pub fn new(camera: Camera<'a>, channel: Channel) -> Self {
        Self { camera, channel, pointer: None, is_dragging: false }
    }

    pub fn follow(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = vec2(position.x as f32, position.y as f32);
                if let Some(before) = self.pointer.replace(pointer).filter(|_| self.is_dragging) {
                    self.camera.orbit(pointer - before);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.camera.zoom(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            }),
            _ => self.channel = pressed(event).and_then(channel_of).unwrap_or(self.channel),
        }
    }
}

pub fn asks_to_quit(event: &WindowEvent) -> bool {
    *event == WindowEvent::CloseRequested || pressed(event) == Some(&Key::Named(NamedKey::Escape))
}

fn pressed(event: &WindowEvent) -> Option<&Key> {
    match event {
        WindowEvent::KeyboardInput { event: KeyEvent { logical_key, state: ElementState::Pressed, .. }, .. } => {
            Some(logical_key)
        }
        _ => None,
    }
}

fn channel_of(key: &Key) -> Option<Channel> {
    let number: i32 = key.to_text()?.parse().ok()?;
    Channel::value_variants().iter().copied().find(|&channel| channel as i32 == number)
}
