//! Declaring layouts, and their include.

use std::fs;

use scoria::glam::{Mat4, Vec4};
use scoria::*;

use crate::support::*;

#[test]
fn properties_are_packed_at_four_bytes_after_the_signature() -> Result<()> {
    let properties = [
        PropertyDesc::new("_I", 1),
        PropertyDesc::new("_F", 1.0),
        PropertyDesc::new("_V", Vec4::ONE),
        PropertyDesc::new("_C", Color([1.0; 4])),
        PropertyDesc::new("_M", Mat4::IDENTITY),
    ];
    let layout = ObjectLayout::new("Packed", &properties)?;
    assert_eq!(["_I", "_F", "_V", "_C", "_M"].map(|name| layout.offset(name).unwrap()), [4, 8, 12, 28, 44]);
    assert_eq!((layout.stride(), ObjectLayout::new("Packed", &properties[..1])?.stride()), (112, 16));
    assert_eq!(layout, ObjectLayout::new("Packed", &properties)?);
    Ok(())
}

#[test]
fn the_signature_covers_the_identifier_names_types_offsets_and_defaults() {
    let (a, b) = (PropertyDesc::new("_A", Vec4::ZERO), PropertyDesc::new("_B", 0));
    let mut signatures = [
        ("Signed", [a, b]),
        ("Other", [a, b]),
        ("Signed", [a, PropertyDesc::new("_C", 0)]),
        ("Signed", [a, PropertyDesc::new("_B", 0.0)]),
        ("Signed", [PropertyDesc::new("_A", Color([0.0; 4])), b]),
        ("Signed", [b, a]),
        ("Signed", [a, PropertyDesc::new("_B", 1)]),
    ]
    .map(|(identifier, properties)| ObjectLayout::new(identifier, &properties).unwrap().signature());
    // Bundles hold signatures, so this one stays: Python's zlib.crc32 of the bytes that the manual gives.
    assert_eq!(signatures[0], 0x9E5F_FBBF);
    signatures.sort_unstable();
    assert!(signatures.array_windows().all(|[a, b]| a != b), "{signatures:?}");
}

#[test]
fn a_name_can_be_nothing_but_a_name() {
    let fine = [PropertyDesc::new("_A", 0)];
    for name in ["", "1st", "two words", "é", "a; discard", "a\n#error", "gl_Position", "scoria_data", "a__b"] {
        assert_fails(ObjectLayout::new(name, &fine), Status::InvalidArgument, &format!("{name:?}"));
        assert_fails(ObjectLayout::new("A", &[PropertyDesc::new(name, 0)]), Status::InvalidArgument, "layout \"A\"");
    }
    assert_fails(ObjectLayout::new("A", &[fine[0]; 2]), Status::InvalidArgument, "\"_A\" is declared twice");
    assert_fails(ObjectLayout::new("A", &[]), Status::InvalidArgument, "no properties");
    assert_fails(ObjectLayout::new("A", &[fine[0]; 257]), Status::LimitExceeded, "256");
    assert_fails(ObjectLayout::new(&"A".repeat(129), &fine), Status::LimitExceeded, "128");
    assert_fails(ObjectLayout::new("A", &[PropertyDesc::new("_A", f32::NAN)]), Status::InvalidArgument, "NaN");
}

#[test]
fn the_include_depends_only_on_the_set_of_layouts() -> Result<()> {
    let [a, b, other_b] = [("IncludedA", 0), ("IncludedB", 0), ("IncludedB", 1)]
        .map(|(identifier, default)| ObjectLayout::new(identifier, &[PropertyDesc::new("_A", default)]).unwrap());
    assert_eq!(ObjectLayout::include(&[a, b])?, ObjectLayout::include(&[b, a, b])?);
    assert_fails(ObjectLayout::include(&[b, a, other_b]), Status::InvalidArgument, "identifier \"IncludedB\"");

    let path = std::env::temp_dir().join(format!("scoria layouts é {}.inc", std::process::id()));
    assert!(!ObjectLayout::is_include_current(&[a, b], &path)?);
    ObjectLayout::write_include(&[a, b], &path)?;
    let from_windows = format!("\u{FEFF}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
    fs::write(&path, &from_windows).unwrap();
    assert!(
        ObjectLayout::is_include_current(&[a, b], &path)? && !ObjectLayout::is_include_current(&[a, other_b], &path)?
    );
    ObjectLayout::write_include(&[a, b], &path)?;
    assert_eq!(fs::read_to_string(&path).unwrap(), from_windows, "a current file is left alone");
    assert_fails(ObjectLayout::write_include(&[a], path.join("below")), Status::Io, "below");
    fs::remove_file(path).unwrap();
    Ok(())
}
