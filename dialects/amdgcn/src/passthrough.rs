//! LLVM function attributes, which MLIR keeps in a list called `passthrough`.

use gpu_opt_mlir::{Attribute, Op};

/// The bytes of LDS that a kernel has allocated for itself.
pub const LDS_SIZE: &str = "amdgpu-lds-size";

fn entries(function: Op) -> impl Iterator<Item = Attribute> {
    function.attribute("passthrough").and_then(Attribute::as_array).into_iter().flatten()
}

/// The value of the attribute `key`; empty if it has none.
pub fn get(function: Op, key: &str) -> Option<&'static str> {
    entries(function).find_map(|entry| match entry.as_array() {
        Some(mut pair) => (pair.next()?.as_str()? == key).then(|| pair.next()?.as_str())?,
        None => (entry.as_str()? == key).then_some(""),
    })
}

/// The upper word of all addresses in the 32-bit constant space.
pub fn high_bits(function: Op) -> Result<u32, String> {
    const KEY: &str = "amdgpu-32bit-address-high-bits";
    let text = get(function, KEY).unwrap_or("0");
    let (digits, radix) = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    u32::from_str_radix(digits, radix)
        .map_err(|_| format!("the function's \"{KEY}\" must be a 32-bit number, not \"{text}\""))
}

pub fn add(function: Op, key: &str, value: &str) {
    let context = function.context();
    let pair = [key, value].map(|text| Attribute::string(context, text));
    let all: Vec<_> = entries(function).chain([Attribute::array(context, &pair)]).collect();
    function.set_attribute("passthrough", Attribute::array(context, &all));
}
