//! How files spell a stencil state: a table whose keys all have defaults, with the back face following the front.

use serde::{Deserialize, Deserializer};

use super::{RenderState, StencilFace, StencilOp, StencilState, StencilTest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { reference = 1, pass = \"replace\" }")]
struct StencilTable {
    reference: Option<u8>,
    read_mask: Option<u8>,
    write_mask: Option<u8>,
    test: Option<StencilTest>,
    pass: Option<StencilOp>,
    fail: Option<StencilOp>,
    depth_fail: Option<StencilOp>,
    #[serde(default)]
    back: FaceTable,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { pass = \"invert\" }")]
struct FaceTable {
    test: Option<StencilTest>,
    pass: Option<StencilOp>,
    fail: Option<StencilOp>,
    depth_fail: Option<StencilOp>,
}

impl FaceTable {
    fn over(self, base: StencilFace) -> StencilFace {
        StencilFace {
            test: self.test.unwrap_or(base.test),
            pass: self.pass.unwrap_or(base.pass),
            fail: self.fail.unwrap_or(base.fail),
            depth_fail: self.depth_fail.unwrap_or(base.depth_fail),
        }
    }
}

impl<'de> Deserialize<'de> for StencilState {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let (table, base) = (StencilTable::deserialize(source)?, RenderState::default().stencil);
        let StencilTable { test, pass, fail, depth_fail, .. } = table;
        let front = FaceTable { test, pass, fail, depth_fail }.over(base.front);
        Ok(Self {
            front,
            back: table.back.over(front),
            reference: table.reference.map_or(base.reference, u32::from),
            read_mask: table.read_mask.map_or(base.read_mask, u32::from),
            write_mask: table.write_mask.map_or(base.write_mask, u32::from),
        })
    }
}
