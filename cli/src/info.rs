//! `scoria info`: the machine's devices, and what each lacks.

use std::io::Write;

use anyhow::{Result, ensure};
use scoria::ash::vk::{self, PhysicalDeviceType as Kind};
use scoria::{DeviceFit, DeviceInfo, Limits};

/// Fails where no device fits, so that a script can ask.
pub fn print(devices: &[DeviceInfo], out: &mut impl Write) -> Result<()> {
    ensure!(!devices.is_empty(), "no Vulkan device was found; install a driver for Vulkan 1.3");
    let default = devices.iter().position(|device| device.fit.is_ok());
    for (place, device) in devices.iter().enumerate() {
        writeln!(out, "{}", device.name)?;
        for (label, text) in rows(device, default == Some(place)) {
            writeln!(out, "  {label:<9}{text}")?;
        }
    }
    ensure!(default.is_some(), "Scoria can use none of these devices");
    Ok(())
}

fn rows(device: &DeviceInfo, is_default: bool) -> Vec<(&'static str, String)> {
    let kind = match device.kind {
        Kind::DISCRETE_GPU => "discrete GPU",
        Kind::INTEGRATED_GPU => "integrated GPU",
        Kind::VIRTUAL_GPU => "virtual GPU",
        Kind::CPU => "software, on the CPU",
        _ => "other",
    };
    let version = [vk::api_version_major, vk::api_version_minor, vk::api_version_patch];
    let version = version.map(|part| part(device.api_version).to_string()).join(".");
    let mut rows = vec![("kind", kind.into()), ("Vulkan", version)];
    match &device.fit {
        Err(reason) => rows.push(("usable", format!("no: {reason}"))),
        Ok(DeviceFit { lacks, limits: Limits { renderers, texture_size, color_targets, .. } }) => rows.extend([
            ("usable", if is_default { "yes, and the default" } else { "yes" }.into()),
            ("lacks", if lacks.is_empty() { "nothing".into() } else { format!("{} (optional)", lacks.join(", ")) }),
            ("limits", format!("{renderers} renderers, {texture_size} pixels a side, {color_targets} colour targets")),
        ]),
    }
    rows
}

#[cfg(test)]
mod tests {
    use scoria::{Error, Status};

    use super::*;

    fn printed(devices: &[DeviceInfo]) -> (String, bool) {
        let mut out = Vec::new();
        let succeeded = print(devices, &mut out).is_ok();
        (String::from_utf8(out).unwrap(), succeeded)
    }

    #[test]
    fn the_default_is_the_first_device_that_fits_and_the_others_say_why_not() {
        let fit = Err(Error::new(Status::Unsupported, format_args!("it lacks multiDrawIndirect")));
        let old = DeviceInfo { name: "old".into(), kind: Kind::DISCRETE_GPU, api_version: vk::API_VERSION_1_3, fit };
        let fit = Ok(DeviceFit { lacks: vec!["samplerAnisotropy".into()], limits: bytemuck::Zeroable::zeroed() });
        let new = DeviceInfo { name: "new".into(), fit, ..old.clone() };

        let (text, succeeded) = printed(&[old.clone(), new.clone(), new]);
        let verdicts = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("  usable   ")));
        assert_eq!(verdicts, ["no: it lacks multiDrawIndirect", "yes, and the default", "yes"]);
        assert!(succeeded && text.contains("samplerAnisotropy (optional)"), "{text}");
        assert!(!printed(&[old]).1);
    }
}
