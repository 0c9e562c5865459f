//! Asset files. None of this needs a device.

use scoria::deferred::*;
use scoria::{BatchingMode, DepthTest, Status, StencilOp};

use crate::support::assert_fails;

/// Every key of version 1. Later versions must read it alike.
const EVERYTHING: &str = r#"version = 1
pre_z = false
occlusion_culling = false
batching_mode = "persistent"
gbuffer_layout = "compact"
shadow_size = 2048
shadow_cascades = 2
shadow_distance = 50
render_scale = 0.75
bloom_threshold = 2
bloom_intensity = 0
tone_mapping = "reinhard"
opaque_layers = [0, 31]
transparent_layers = []

[[feature]]
type = "render_objects"
name = "Épée"
enabled = false
cameras = ["game", "reflection"]
event = "before_post_processing"
offset = -2
queue = "transparent"
layers = [2]
rendering_layers = [1]
passes = ["A", "B"]
override_material = "steel"
override_pass = "C"
depth_test = "farther"
depth_write = true
stencil = { pass = "invert" }
field_of_view = 40
camera_offset = [1, 2, 3]
restore_camera = false

[[feature]]
type = "occlusion_highlight"
layers = [3]
rendering_layers = [4]
color = [1, 0, 0, 0.5]
bias = 2

[[feature]]
type = "outline"
layers = [5]
rendering_layers = [6]
color = [0, 1, 0, 1]
width = 9
downsample = 4
"#;

#[test]
fn a_file_gives_the_struct_however_it_was_saved() {
    let mut stencil = scoria::RenderState::default().stencil;
    (stencil.front.pass, stencil.back.pass) = (StencilOp::Invert, StencilOp::Invert);
    let objects = BuiltInFeature::RenderObjects(RenderObjects {
        event: RenderPassEvent::BeforePostProcessing,
        offset: -2,
        queue: RenderQueueType::Transparent,
        layer_mask: 4,
        rendering_layer_mask: 2,
        passes: vec!["A".into(), "B".into()],
        override_material: "steel".into(),
        override_pass: "C".into(),
        depth_test: Some(DepthTest::Farther),
        depth_write: Some(true),
        stencil: Some(stencil),
        field_of_view: Some(40.0),
        camera_offset: [1.0, 2.0, 3.0],
        restore_camera: false,
    });
    let highlight =
        OcclusionHighlight { layer_mask: 8, rendering_layer_mask: 16, color: [1.0, 0.0, 0.0, 0.5], bias: 2.0 };
    let outline =
        Outline { layer_mask: 32, rendering_layer_mask: 64, color: [0.0, 1.0, 0.0, 1.0], width: 9.0, downsample: 4 };
    let expected = PipelineAsset {
        pre_z: false,
        occlusion_culling: false,
        batching_mode: BatchingMode::Persistent,
        gbuffer_layout: GbufferLayout::Compact,
        shadow_size: 2048,
        shadow_cascades: 2,
        shadow_distance: 50.0,
        render_scale: 0.75,
        bloom_threshold: 2.0,
        bloom_intensity: 0.0,
        tone_mapping: ToneMapping::Reinhard,
        opaque_layer_mask: 0x8000_0001,
        transparent_layer_mask: 0,
        features: vec![
            FeatureAsset { enabled: false, camera_types: 9, ..FeatureAsset::new("Épée", objects) },
            FeatureAsset::new("", BuiltInFeature::OcclusionHighlight(highlight)),
            FeatureAsset::new("", BuiltInFeature::Outline(outline)),
        ],
        ..PipelineAsset::default()
    };
    let windows = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [EVERYTHING.as_bytes(), windows.as_bytes(), &wide] {
        assert_eq!(PipelineAsset::from_toml("", bytes).unwrap(), expected);
    }
    assert_eq!(PipelineAsset::from_toml("", b"").unwrap(), PipelineAsset::default());
}

#[test]
fn a_fault_has_its_line() {
    for (old, new, cause) in [
        ("pre_z", "prez", "unknown field `prez`"),
        ("\"compact\"", "\"tiny\"", "`full` or `compact`"),
        ("culling = false", "culling = true", "needs `pre_z`"),
        ("2048", "-1", "u32"),
        ("2048", "16", "`shadow_size` is 16, not 64 to 8192"),
        ("0.75", "nan", "`render_scale` is NaN"),
        ("0.75", "", "string"),
        ("[0, 31]", "[32]", "no layer 32"),
        ("\"outline\"", "\"blur\"", "unknown variant `blur`"),
        ("\"reflection\"", "\"mirror\"", "unknown variant `mirror`"),
        ("\"before_post_processing\"", "\"after_shadows\"", "before the camera has any target"),
        ("{ pass", "{ past", "unknown field `past`"),
        ("bias = 2", "width = 2", "unknown field `width`"),
        ("bias = 2", "bias = -2", "`bias` is -2.0"),
        ("bias = 2", "name = \"Épée\"", "an earlier feature"),
        ("[0, 1, 0, 1]", "[0, 1, 0]", "4 numbers, not 3"),
        ("[0, 1, 0, 1]", "[0, 1, 0, 1, 1]", "4 numbers, not 5"),
        ("downsample = 4", "downsample = 3", "not 2 or 4"),
        ("[[feature]]\ntype = \"outline\"", "[[feature]]", "needs a `type`"),
    ] {
        let line = 1 + EVERYTHING[..EVERYTHING.find(old).unwrap()].matches('\n').count();
        let result =
            PipelineAsset::from_toml("a.toml", EVERYTHING.replacen(old, new, 1).replace('\n', "\r\n").as_bytes());
        assert_fails(result.clone(), Status::InvalidArgument, &format!("a.toml:{line}: "));
        assert_fails(result, Status::InvalidArgument, cause);
    }
    let early = EVERYTHING.replace("before_post_processing", "after_opaques");
    assert_fails(PipelineAsset::from_toml("a", early.as_bytes()), Status::InvalidArgument, "`field_of_view` needs");
    let many = "[[feature]]\ntype = 'outline'\n".repeat(scoria::deferred::MAX_FEATURES + 1);
    assert_fails(PipelineAsset::from_toml("a", many.as_bytes()), Status::LimitExceeded, "a:2049: 1025 features");
    assert_fails(PipelineAsset::from_toml("a", b"[feature]"), Status::InvalidArgument, "a:1: write each feature as");
    assert_fails(PipelineAsset::from_toml("a", b"\n[[feature]]\nname = '\xe9'"), Status::InvalidArgument, "a:3: ");
    assert_fails(PipelineAsset::from_toml("a", b"\nversion = 2\nnew = 1"), Status::Unsupported, "a:2: ");
    assert_fails(PipelineAsset::from_toml("a", &vec![b' '; (1 << 20) + 1]), Status::LimitExceeded, "at most");
}

#[test]
fn values_from_a_fixed_list_are_read_in_any_letter_case() {
    let read = |[curve, kind, camera]: [&str; 3]| {
        let text =
            format!("tone_mapping = '{curve}'\n[[feature]]\ntype = '{kind}'\nname = 'Rim'\ncameras = ['{camera}']");
        PipelineAsset::from_toml("case.toml", text.as_bytes()).unwrap()
    };
    let asset = read(["Reinhard", "OUTLINE", "Reflection"]);
    assert_eq!(asset, read(["reinhard", "outline", "reflection"]));
    assert_eq!(asset.features[0].name, "Rim");
}

#[test]
fn shadow_splits_are_one_fewer_than_the_cascades_and_rise() {
    let read = |text: &str| PipelineAsset::from_toml("a", text.as_bytes());
    let asset = read("shadow_cascades = 2\nshadow_splits = [0.25]\nshadow_softness = 3").unwrap();
    assert_eq!((asset.shadow_splits, asset.shadow_softness), ([0.25, 0.0, 0.0], 3.0));
    for (list, cause) in [
        ("[0.25]", "4 cascades need 3 shares"),
        ("[0.2, 0.1, 0.5]", "rise"),
        ("[5, 15, 40]", "from 0 to 1"),
        ("[0.1, nan, 0.5]", "NaN"),
        ("[0.1, 0.2, 0.5, 1]", "at most 3 splits"),
    ] {
        let result = read(&format!("\nshadow_splits = {list}"));
        assert_fails(result.clone(), Status::InvalidArgument, "a:2: ");
        assert_fails(result, Status::InvalidArgument, cause);
    }
}
