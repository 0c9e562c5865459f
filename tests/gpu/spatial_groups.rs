//! Culling in scenes that are large enough for spatial groups, against where the tests put each object.

use fastrand::Rng;
use scoria::capture::{EventKind, Value};
use scoria::glam::{Mat4, Vec2, vec2, vec3};
use scoria::*;

use crate::support::*;

/// The sides of the field of tiles, and of what a camera sees of it.
const FIELD: u32 = 256;
const WINDOW: u32 = 48;

/// Unit squares at whole coordinates. Each adds 1 to its pixel.
struct Field {
    gpu: Gpu,
    material: Material,
    tiles: Vec<(Renderer, Vec2)>,
    rng: Rng,
}

fn cell(column: u32, row: u32) -> Vec2 {
    vec2(column as f32, row as f32)
}

fn camera_at(corner: Vec2, side: u32) -> Camera {
    let world_to_view = Mat4::from_translation(vec3(-corner.x, corner.y, 0.0));
    Camera { world_to_view, ..Camera::grid(side, side) }
}

fn at(cell: Vec2) -> Mat4 {
    place(cell.x as u32, cell.y as u32, 8.0)
}

impl Field {
    fn new(count: usize) -> Self {
        let (gpu, mut pass) = (Gpu::new(), Pass::paint().additive());
        pass.state.depth = DepthState::OFF;
        let material = gpu.paint(&gpu.shader(&[pass]), 1.0);
        let mut field = Self { gpu, material, tiles: Vec::new(), rng: Rng::with_seed(17) };
        field.spawn(count);
        field
    }

    fn random_cell(&mut self, side: u32) -> Vec2 {
        cell(self.rng.u32(..side), self.rng.u32(..side))
    }

    fn spawn(&mut self, count: usize) {
        for _ in 0..count {
            let cell = self.random_cell(FIELD);
            self.tiles.push((self.gpu.add(&self.gpu.quad, &self.material, at(cell)), cell));
        }
    }

    /// Moves random tiles by up to `reach` cells.
    fn scatter(&mut self, count: usize, reach: u32) {
        for _ in 0..count {
            let (tile, step) = (self.rng.usize(..self.tiles.len()), self.random_cell(reach + 1));
            let (renderer, cell) = &mut self.tiles[tile];
            *cell = (*cell + step) % FIELD as f32;
            self.gpu.set_transform(*renderer, at(*cell)).unwrap();
        }
    }

    /// How many tiles lie on each pixel, top row first.
    fn expected(&self, corner: Vec2, side: u32) -> Vec<f32> {
        let mut counts = vec![0.0; (side * side) as usize];
        for offset in self.tiles.iter().map(|(_, cell)| *cell - corner) {
            if offset.min_element() >= 0.0 && offset.max_element() < side as f32 {
                counts[(offset.y as u32 * side + offset.x as u32) as usize] += 1.0;
            }
        }
        counts
    }

    #[track_caller]
    fn check(&mut self, subject: &str) {
        let corner = self.random_cell(FIELD - WINDOW);
        let found = self.gpu.render(&camera_at(corner, WINDOW)).reds();
        assert!(found == self.expected(corner, WINDOW), "{subject}: the picture at {corner} is wrong");
    }

    /// How many objects the cull of one camera tests.
    fn objects_tested(&self, camera: &Camera) -> Result<f64> {
        self.gpu.begin_capture(false)?;
        self.gpu.render(camera);
        let capture = self.gpu.end_capture()?;
        let cull = capture.contents().frame.events.iter().find(|event| event.kind == EventKind::Cull).unwrap();
        let Some(&Value::Integer(tested)) = cull.details.get("objects_tested") else { panic!("{cull:?}") };
        Ok(tested as f64)
    }
}

#[test]
fn every_tile_in_view_is_drawn_once_while_tiles_move_come_and_go() -> Result<()> {
    let mut field = Field::new(5000);
    for frame in 0..120 {
        field.check(&format!("frame {frame}"));
        match frame {
            // For a while after that, there are no groups.
            30 => field.scatter(20_000, FIELD),
            80 => field.spawn(4000),
            _ if frame % 7 == 3 => {
                let gone = Vec::from_iter(field.tiles.drain(..300).map(|(renderer, _)| renderer));
                field.gpu.destroy_renderers(&gone)?;
                field.spawn(frame * 3);
            }
            _ => field.scatter(200, if frame % 2 == 0 { 1 } else { FIELD }),
        }
    }
    Ok(())
}

#[test]
fn an_object_at_rest_is_found_where_new_vertices_or_bounds_put_it() -> Result<()> {
    let mut field = Field::new(5000);
    let (outside, shifted) = (cell(900, 0), QUAD.map(|[x, y, z]| [x + 900.0, y, z]));
    let mesh = field.gpu.quad_with(&[]);
    let renderer = field.gpu.add(&mesh, &field.material, at(Vec2::ZERO));
    field.gpu.render(&camera_at(outside, 1));
    let shows = |field: &Field| field.gpu.render(&camera_at(outside, 1)).reds() == [1.0];
    field.gpu.update_vertices(&mesh, 0, 4, &[attribute(Semantic::Position, &shifted)])?;
    assert!(shows(&field), "its mesh's bounds have changed");

    field.gpu.set_bounds(&[renderer], Some(Bounds { center: [0.0; 3], extents: [1.0; 3] }))?;
    for _ in 0..60 {
        field.scatter(1000, FIELD);
        assert!(!shows(&field), "its own bounds are out of view");
    }
    field.gpu.set_bounds(&[renderer], Some(Bounds { center: [0.0; 3], extents: [1e30; 3] }))?;
    assert!(shows(&field), "its own bounds hold everything");
    Ok(())
}

#[test]
fn objects_that_coincide_or_lie_vastly_far_away_hide_no_others() {
    let mut field = Field::new(1000);
    let far = [vec3(1e30, 0.0, 0.0), vec3(0.0, -1e30, 0.0), vec3(1e17, 1e17, 0.0), vec3(5000.0, 0.0, 0.0)];
    for place in far.iter().cycle().take(4000) {
        field.gpu.add(&field.gpu.quad, &field.material, Mat4::from_translation(*place));
    }
    for frame in 0..6 {
        field.check(&format!("frame {frame}"));
        field.scatter(100, FIELD);
    }
}

#[test]
fn every_submesh_is_drawn_however_many_an_object_has() -> Result<()> {
    let field = Field::new(3000);
    for (column, count) in (900..).zip([2, 32, 33, 200]) {
        let mesh = field.gpu.create_mesh(&MeshDesc {
            vertex_count: 4,
            attributes: &[attribute(Semantic::Position, &QUAD)],
            indices: Some(Indices::U16(&QUAD_INDICES)),
            submeshes: &vec![Submesh { first_index: 0, index_count: 6, base_vertex: 0 }; count],
            ..MeshDesc::default()
        })?;
        let materials = vec![field.material.clone(); count];
        field.gpu.create_renderer(&RendererDesc::new(&mesh, &materials, at(cell(column, 0))))?;
    }
    assert_eq!(field.gpu.render(&camera_at(cell(900, 0), 4)).reds()[..4], [2.0, 32.0, 33.0, 200.0]);
    Ok(())
}

#[test]
fn the_objects_that_a_cull_tests_do_not_grow_with_those_far_out_of_view() -> Result<()> {
    let (field, camera) = (Field::new(8000), camera_at(cell(100, 100), WINDOW));
    let alone = field.objects_tested(&camera)?;
    assert!((200.0..2000.0).contains(&alone), "{alone} objects are tested, and about 280 are in view");

    let (materials, mut rng) = ([field.material.clone()], Rng::with_seed(2));
    let far = |_| at(cell(rng.u32(400..1300), rng.u32(..900)));
    let far = Vec::from_iter((0..100_000).map(far).map(|place| RendererDesc::new(&field.gpu.quad, &materials, place)));
    field.gpu.create_renderers(&far)?;
    let among_many = field.objects_tested(&camera)?;
    assert!(among_many <= 2.0 * alone, "{alone} tests became {among_many}");
    Ok(())
}

#[test]
fn objects_that_have_moved_and_come_to_rest_are_grouped_again() -> Result<()> {
    let (mut field, camera) = (Field::new(8000), camera_at(cell(100, 100), WINDOW));
    let at_first = field.objects_tested(&camera)?;
    field.scatter(3000, FIELD);
    assert!(field.objects_tested(&camera)? > at_first + 2000.0);
    for _ in 0..40 {
        field.scatter(1, 1);
        field.gpu.render(&camera);
    }
    let at_last = field.objects_tested(&camera)?;
    assert!(at_last <= 2.0 * at_first, "{at_first} tests became {at_last}");
    Ok(())
}

#[test]
fn more_views_than_one_wave_holds_each_draw_their_own_tiles_in_bounded_memory() -> Result<()> {
    const VIEWS: u32 = 1000;
    let mut field = Field::new(30_000);
    field.check("one view");
    let (before, canvas) = (field.gpu.statistics().memory_bytes, field.gpu.canvas(2, 2 * VIEWS));
    let mut expected = Vec::new();
    for view in 0..VIEWS as i32 {
        let corner = field.random_cell(FIELD);
        field.gpu.record(|cmd| cmd.set_viewport(rect(0, 2 * view, 2, 2)));
        field.gpu.draw_all(&camera_at(corner, 2));
        expected.extend(field.expected(corner, 2));
    }
    assert!(field.gpu.finish(canvas).reds() == expected);
    let Statistics { render_passes, memory_bytes, .. } = field.gpu.statistics();
    assert!(render_passes > 1, "they took one wave");
    assert!(memory_bytes - before < 64 << 20, "they took {} bytes", memory_bytes - before);
    Ok(())
}

#[test]
fn the_submit_that_gives_back_the_memory_of_earlier_culls_can_be_captured() -> Result<()> {
    // Memory that the last 32 submits have not needed goes at every 32nd.
    for earlier_submits in [63, 64] {
        let (field, camera) = (Field::new(3000), camera_at(cell(100, 100), WINDOW));
        field.gpu.canvas(WINDOW, WINDOW);
        for _ in 0..40 {
            let results = field.gpu.cull(&camera.view())?;
            field.gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::default())?;
        }
        while field.gpu.vulkan_timeline()?.1 < earlier_submits {
            field.gpu.submit()?;
        }
        let tested = field.objects_tested(&camera)?;
        assert!((64.0..1500.0).contains(&tested), "{tested} objects are tested, and about 100 are in view");
    }
    Ok(())
}
