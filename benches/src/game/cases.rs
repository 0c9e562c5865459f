//! The cases of the `game` suite: the size of each, and what it is judged by.

use super::assets::AssetCounts;
use super::counts::SHADERS;
use super::scene::SceneCounts;

pub struct Case {
    pub name: &'static str,
    pub assets: AssetCounts,
    pub scene: SceneCounts,
    /// Whether its frames have `Events`.
    pub is_busy: bool,
    /// Whether the subject `near` takes part.
    pub has_near: bool,
    /// The least that the faster peer's `cpu_ms` divided by Scoria's may be, if there is a limit.
    pub cpu_speedup: Option<f64>,
    /// The most that Scoria's `wall_ms` may be, as a multiple of the faster peer's and of `near`'s.
    pub wall_ratio: Option<f64>,
    pub frames: u32,
}

pub const QUIET: Case = Case {
    name: "quiet",
    assets: AssetCounts {
        shaders: SHADERS,
        materials: 2_000,
        textures: 256,
        meshes: 3_000,
        skinned_meshes: 40,
        lod_groups: 300,
    },
    scene: SceneCounts { objects: 100_000, side: 32, rigs: 200, movers: 1_000, lamps: 0 },
    is_busy: false,
    has_near: false,
    cpu_speedup: Some(3.0),
    wall_ratio: Some(1.25),
    frames: 50,
};

/// As in `QUIET`, its frames outlast the staging buffers that loading leaves in their pool.
pub const VIEWS: Case = Case { name: "views", scene: SceneCounts { lamps: 600, ..QUIET.scene }, frames: 31, ..QUIET };

const WORLD: Case = Case {
    name: "world",
    scene: SceneCounts { objects: 1_000_000, side: 160, movers: 0, ..QUIET.scene },
    has_near: true,
    cpu_speedup: None,
    frames: 21,
    ..QUIET
};

/// All that the other cases do, with few enough assets for a test.
pub const SMALL: Case = Case {
    name: "small",
    assets: AssetCounts { shaders: 6, materials: 120, textures: 24, meshes: 150, skinned_meshes: 3, lod_groups: 15 },
    scene: SceneCounts { objects: 20_000, side: 24, rigs: 20, movers: 1_000, lamps: 24 },
    is_busy: true,
    has_near: true,
    cpu_speedup: None,
    wall_ratio: None,
    frames: 21,
};

pub const CASES: [Case; 6] = [
    QUIET,
    Case { name: "busy", is_busy: true, ..QUIET },
    VIEWS,
    WORLD,
    Case { name: "world-moving", scene: SceneCounts { movers: 10_000, ..WORLD.scene }, ..WORLD },
    SMALL,
];
