//! Takes bundles apart and puts them together, from the format in `docs/shaders.md` and without the library.

pub type Record = (String, Vec<u8>);

pub fn records(bundle: &[u8]) -> Vec<Record> {
    let mut rest = &bundle[16..bundle.len() - 4];
    let next = || {
        let (tag, size) = rest.split_off(..8)?.split_at(4);
        let body = rest.split_off(..u32::from_le_bytes(size.try_into().unwrap()) as usize).unwrap();
        Some((str::from_utf8(tag).unwrap().into(), body.into()))
    };
    std::iter::from_fn(next).collect()
}

pub fn seal(version: u32, records: &[Record]) -> Vec<u8> {
    let record = |(tag, body): &Record| [tag.as_bytes(), &(body.len() as u32).to_le_bytes(), body].concat();
    let records: Vec<_> = records.iter().flat_map(record).collect();
    let bundle =
        [b"SCORIASH", &version.to_le_bytes()[..], &(records.len() as u32 + 20).to_le_bytes(), &records].concat();
    let step = |crc: u32, _| if crc & 1 == 0 { crc >> 1 } else { crc >> 1 ^ 0xEDB8_8320 };
    let checksum = !bundle.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    [&bundle[..], &checksum.to_le_bytes()].concat()
}
