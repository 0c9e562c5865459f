//! Walks the node hierarchy, without recursion, to find where each mesh of the scene stands.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use gltf::json::{Accessor, Index, Mesh, Node, Skin};
use indexmap::IndexMap;
use scoria::glam::{Mat4, Quat, Vec4};
use serde::Deserialize;

use super::accessor::Rows;
use super::document::{Document, at, extension, label};
use super::pose::is_skinned;

/// What decides a mesh's vertices. Nodes with the same shape share them.
#[derive(PartialEq, Eq, Hash)]
pub struct Shape {
    pub mesh: Index<Mesh>,
    pub skin: Option<Index<Skin>>,
    /// The bits of each morph weight.
    pub weights: Vec<u32>,
}

/// Every node of the file, since a skin's joints need not be in the scene.
pub struct Nodes {
    pub world: Vec<Mat4>,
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
    pub fn new(document: &Document) -> Result<Self> {
        let nodes = &document.json.nodes;
        let (mut world, mut is_shown) = (vec![Mat4::IDENTITY; nodes.len()], vec![false; nodes.len()]);
        for &root in scene_roots(document)? {
            at(nodes, root).context("the scene")?;
            is_shown[root.value()] = true;
        }
        for (number, parent) in parents_first(nodes)? {
            let (node, name) = (&nodes[number], || name(nodes, number));
            let others = node.extensions.as_ref().map(|extensions| &extensions.others);
            let visibility = extension::<Visibility>(others, "KHR_node_visibility").with_context(name)?;
            is_shown[number] |= parent.is_some_and(|parent| is_shown[parent]);
            is_shown[number] &= visibility.and_then(|visibility| visibility.visible).unwrap_or(true);
            world[number] = parent.map_or(Mat4::IDENTITY, |parent| world[parent]) * local(node);
        }
        Ok(Self { world, is_shown })
    }

    /// Each shape in the scene, with the world transform of each copy of it.
    pub fn placements(&self, document: &Document) -> Result<IndexMap<Shape, Vec<Mat4>>> {
        let (nodes, mut placements) = (&document.json.nodes, IndexMap::new());
        for (number, node) in nodes.iter().enumerate().filter(|&(number, _)| self.is_shown[number]) {
            place(document, node, self.world[number], &mut placements).with_context(|| name(nodes, number))?;
        }
        Ok(placements)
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

fn local(node: &Node) -> Mat4 {
    let from_parts = || compose(node.translation, node.rotation.map(|rotation| rotation.0), node.scale);
    node.matrix.as_ref().map_or_else(from_parts, Mat4::from_cols_array)
}

fn compose(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Mat4 {
    let rotation = Quat::from_vec4(Vec4::from(rotation.unwrap_or_default()).normalize_or(Vec4::W));
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or_default());
    Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into())
}

fn place(document: &Document, node: &Node, world: Mat4, placements: &mut IndexMap<Shape, Vec<Mat4>>) -> Result<()> {
    let Some(index) = node.mesh else { return Ok(()) };
    let mesh = at(&document.json.meshes, index)?;
    let skin = node.skin.filter(|_| mesh.primitives.iter().any(is_skinned));
    let weights = node.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten().map(|weight| weight.to_bits());
    let transforms = placements.entry(Shape { mesh: index, skin, weights: weights.collect() }).or_default();

    // Its joints alone place a skinned mesh.
    let world = if skin.is_some() { Mat4::IDENTITY } else { world };
    ensure!(world.is_finite(), "its world transform is too large for a float");
    match extension(node.extensions.as_ref().map(|extensions| &extensions.others), "EXT_mesh_gpu_instancing")? {
        Some(instancing) => transforms.extend(instances(document, &instancing)?.map(|instance| world * instance)),
        None => transforms.push(world),
    }
    Ok(())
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
