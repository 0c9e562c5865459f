//! Walks the node hierarchy, without recursion, to find where each mesh of the scene stands, at any time of a clip.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use gltf::json::{Accessor, Index, Mesh, Node, Skin};
use indexmap::IndexMap;
use scoria::glam::{Mat4, Vec3};
use serde::Deserialize;

use super::accessor::Rows;
use super::clip::{Clip, Motion};
use super::curve::{Curve, unit_quaternion};
use super::document::{Document, at, extension, label};
use super::skin::is_skinned;

/// What decides a mesh's vertices. Nodes with the same shape share them.
#[derive(PartialEq, Eq, Hash)]
pub struct Shape {
    pub mesh: Index<Mesh>,
    pub skin: Option<Index<Skin>>,
    /// The bits of each morph weight.
    pub weights: Vec<u32>,
    /// The node whose animated weights replace those. It shares its vertices with no other.
    pub morphed_by: Option<usize>,
}

/// One copy of a shape.
#[derive(Clone, Copy)]
pub struct Placement {
    /// A skinned mesh has none: its joints alone place it.
    node: Option<usize>,
    instance: Mat4,
}

impl Placement {
    /// `world` holds the world transform of each node.
    pub fn transform(&self, world: &[Mat4]) -> Mat4 {
        self.node.map_or(self.instance, |node| world[node] * self.instance)
    }
}

/// Every node of the file, since a skin's joints need not be in the scene, and the clip that moves them.
pub struct Nodes {
    pub clip: Clip,
    all: Vec<Node>,
    /// Each node with its parent, which comes before it.
    order: Vec<(usize, Option<usize>)>,
    is_shown: Vec<bool>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: HashMap<String, Index<Accessor>>,
}

impl Nodes {
    pub fn new(document: &Document, clip: Clip) -> Result<Self> {
        let nodes = &document.json.nodes;
        let mut is_shown = vec![false; nodes.len()];
        for &root in scene_roots(document)? {
            at(nodes, root).context("the scene")?;
            is_shown[root.value()] = true;
        }
        let order = parents_first(nodes)?;
        for &(number, parent) in &order {
            let (node, name) = (&nodes[number], || name(nodes, number));
            let others = node.extensions.as_ref().map(|extensions| &extensions.others);
            let visibility = extension::<Visibility>(others, "KHR_node_visibility").with_context(name)?;
            is_shown[number] |= parent.is_some_and(|parent| is_shown[parent]);
            is_shown[number] &= visibility.and_then(|visibility| visibility.visible).unwrap_or(true);
        }
        Ok(Self { clip, all: nodes.clone(), order, is_shown })
    }

    /// The world transform of each node, at a time of the clip.
    pub fn world(&self, time: f32) -> Vec<Mat4> {
        let (mut world, at_rest) = (vec![Mat4::IDENTITY; self.all.len()], Motion::default());
        for &(number, parent) in &self.order {
            let local = local(&self.all[number], self.clip.motions.get(&number).unwrap_or(&at_rest), time);
            world[number] = parent.map_or(local, |parent| world[parent] * local);
        }
        world
    }

    /// The curve of a node's morph weights, where the clip has one.
    pub fn animated_weights(&self, number: usize) -> Option<&Curve> {
        self.clip.motions.get(&number)?.weights.as_ref()
    }

    /// Each shape in the scene, with its copies.
    pub fn placements(&self, document: &Document) -> Result<IndexMap<Shape, Vec<Placement>>> {
        let mut placements = IndexMap::new();
        self.visit_shown(|number, _| self.place(document, number, &mut placements))?;
        Ok(placements)
    }

    /// Visits each node that the scene shows. An error is given the node's name.
    pub fn visit_shown(&self, mut visit: impl FnMut(usize, &Node) -> Result<()>) -> Result<()> {
        let mut shown = self.all.iter().enumerate().filter(|&(number, _)| self.is_shown[number]);
        shown.try_for_each(|(number, node)| visit(number, node).with_context(|| name(&self.all, number)))
    }

    fn place(&self, document: &Document, number: usize, shapes: &mut IndexMap<Shape, Vec<Placement>>) -> Result<()> {
        let node = &self.all[number];
        let Some(index) = node.mesh else { return Ok(()) };
        let mesh = at(&document.json.meshes, index)?;
        let skin = node.skin.filter(|_| mesh.primitives.iter().any(is_skinned));
        let weights = node.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten().copied().map(f32::to_bits);
        let morphed_by = self.animated_weights(number).map(|_| number);
        let placements = shapes.entry(Shape { mesh: index, skin, weights: weights.collect(), morphed_by }).or_default();

        let place = |instance| Placement { node: skin.is_none().then_some(number), instance };
        match extension(node.extensions.as_ref().map(|extensions| &extensions.others), "EXT_mesh_gpu_instancing")? {
            Some(instancing) => placements.extend(instances(document, &instancing)?.map(place)),
            None => placements.push(place(Mat4::IDENTITY)),
        }
        Ok(())
    }
}

fn name(nodes: &[Node], number: usize) -> String {
    label(Index::<Node>::new(number as u32), &nodes[number].name)
}

/// The roots of the default scene, or else of the first. A file without scenes is a library, and shows nothing.
fn scene_roots(document: &Document) -> Result<&[Index<Node>]> {
    let scenes = &document.json.scenes;
    let scene = document.json.scene.map(|index| at(scenes, index)).transpose()?.or(scenes.first());
    if scene.is_none() {
        eprintln!("warning: the file has no scene, so nothing is drawn");
    }
    Ok(scene.map_or(&[], |scene| &scene.nodes))
}

/// Each node with its parent, in an order that has every parent before its children.
fn parents_first(nodes: &[Node]) -> Result<Vec<(usize, Option<usize>)>> {
    let children = |number: usize| nodes[number].children.iter().flatten().copied();
    let mut parents = vec![None; nodes.len()];
    for (parent, child) in (0..nodes.len()).flat_map(|parent| children(parent).map(move |child| (parent, child))) {
        at(nodes, child).with_context(|| name(nodes, parent))?;
        if let Some(other) = parents[child.value()].replace(parent) {
            bail!(
                "node {child} is a child of both node {other} and node {parent}: nodes must form trees, with no cycle"
            );
        }
    }

    let mut order: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).map(|node| (node, None)).collect();
    let mut is_reached = vec![false; nodes.len()];
    let mut next = 0;
    while let Some(&(node, _)) = order.get(next) {
        order.extend(children(node).map(|child| (child.value(), Some(node))));
        is_reached[node] = true;
        next += 1;
    }
    // What no root leads to hangs from a cycle, and climbing far enough from it ends inside that cycle.
    if let Some(stray) = is_reached.iter().position(|&is_reached| !is_reached) {
        let inside = (0..nodes.len()).fold(stray, |node, _| parents[node].unwrap_or(node));
        bail!("the nodes form a cycle: {} is its own ancestor", name(nodes, inside));
    }
    Ok(order)
}

fn local(node: &Node, motion: &Motion, time: f32) -> Mat4 {
    let vector = |curve: &Option<Curve>| curve.as_ref().map(|curve| Vec3::from_slice(&curve.at(time)).into());
    let rotation = motion.rotation.as_ref().map(|curve| curve.rotation_at(time).into());
    let rotation = rotation.or(node.rotation.map(|rotation| rotation.0));
    let (translation, scale) = (vector(&motion.translation).or(node.translation), vector(&motion.scale).or(node.scale));
    node.matrix.as_ref().map_or_else(|| compose(translation, rotation, scale), Mat4::from_cols_array)
}

fn compose(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Mat4 {
    let rotation = unit_quaternion(&rotation.unwrap_or_default());
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or_default());
    Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into())
}

fn instances(
    document: &Document,
    Instancing { attributes }: &Instancing,
) -> Result<impl Iterator<Item = Mat4> + use<>> {
    let counts = attributes.values().map(|&index| document.count(index)).collect::<Result<Vec<_>>>()?;
    let count = counts.into_iter().max().unwrap_or(1);
    let rows = Rows::First(count);
    let translations = document.optional_floats(attributes.get("TRANSLATION").copied(), rows)?;
    let rotations = document.optional_floats(attributes.get("ROTATION").copied(), rows)?;
    let scales = document.optional_floats(attributes.get("SCALE").copied(), rows)?;
    Ok((0..count)
        .map(move |row| compose(translations.get(row).copied(), rotations.get(row).copied(), scales.get(row).copied())))
}
