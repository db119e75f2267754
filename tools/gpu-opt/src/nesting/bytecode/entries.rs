//! How deeply the entries of the table of attributes and types nest. They name each other by number.

use super::{Reader, Sections};
use crate::nesting::{LIMIT, text};

#[derive(Clone, Copy)]
enum Field {
    Attribute,
    Type,
    Attributes,
    NamedAttributes,
    Types,
    Number,
    Numbers,
}

use Field::*;

/// The fields of a builtin attribute, up to the last one that can nest.
fn attribute_fields(kind: usize) -> &'static [Field] {
    match kind {
        0 | 12 => &[Attributes],            // array, fused location
        1 => &[NamedAttributes],            // dictionary
        3 => &[Number, Type],               // typed string
        6 | 16..=20 => &[Type],             // type, elements
        10 | 14 => &[Attribute, Attribute], // call site, named location
        13 => &[Attributes, Attribute],     // fused location with metadata
        21 => &[Attribute],                 // distinct
        _ => &[],
    }
}

fn type_fields(kind: usize) -> &'static [Field] {
    match kind {
        2 => &[Types, Types],                         // function
        9 | 16 | 18 => &[Type],                       // complex, unranked memref and tensor
        10 => &[Numbers, Type, Attribute],            // memref
        11 => &[Attribute, Numbers, Type, Attribute], // memref in a memory space
        13 | 19 => &[Numbers, Type],                  // tensor, vector
        14 => &[Attribute, Numbers, Type],            // tensor with an encoding
        15 => &[Types],                               // tuple
        17 => &[Attribute, Type],                     // unranked memref in a memory space
        _ => &[],
    }
}

/// An attribute or a type. Attributes are numbered first.
#[derive(Default)]
struct Entry {
    height: usize,
    users: Vec<usize>,
    unmeasured_parts: usize,
}

pub fn depth(sections: Sections) -> Option<usize> {
    let mut entries = read_entries(sections)?;
    let mut ready: Vec<_> =
        (0..entries.len()).filter(|&entry| entries[entry].unmeasured_parts == 0).collect();
    while let Some(part) = ready.pop() {
        let height = entries[part].height + 1;
        for number in std::mem::take(&mut entries[part].users) {
            let user = &mut entries[number];
            user.height = user.height.max(height);
            user.unmeasured_parts -= 1;
            if user.unmeasured_parts == 0 {
                ready.push(number);
            }
        }
    }
    // What is still unmeasured contains itself.
    let height = |entry: &Entry| if entry.unmeasured_parts > 0 { LIMIT + 1 } else { entry.height };
    entries.iter().map(height).max()
}

fn read_entries(sections: Sections) -> Option<Vec<Entry>> {
    let dialects = dialect_names(&sections)?;
    let Sections { entries: mut data, entry_sizes: mut sizes, .. } = sections;
    let (first_type, _types) = (sizes.number()?, sizes.number()?);
    let (mut entries, mut uses) = (Vec::new(), Vec::new());
    while let Some(dialect) = sizes.number() {
        let is_builtin = *dialects.get(dialect)? == b"builtin\0";
        for _ in 0..sizes.number()? {
            let (size, is_binary) = sizes.number_and_flag()?;
            let (bytes, user) = (data.take(size)?, entries.len());
            let height = if is_binary { 0 } else { text::depth(bytes).unwrap_or(LIMIT + 1) };
            entries.push(Entry { height, ..Entry::default() });
            if is_binary && is_builtin {
                let fields = if user < first_type { attribute_fields } else { type_fields };
                visit_parts(Reader::new(bytes), fields, first_type, |part| uses.push((user, part)));
            }
        }
    }
    for (user, part) in uses {
        if let Some(part) = entries.get_mut(part) {
            part.users.push(user);
            entries[user].unmeasured_parts += 1;
        }
    }
    Some(entries)
}

fn visit_parts(
    mut entry: Reader,
    fields: fn(usize) -> &'static [Field],
    first_type: usize,
    mut visit: impl FnMut(usize),
) -> Option<()> {
    for field in fields(entry.number()?) {
        let count = match field {
            Attribute | Type | Number => 1,
            Attributes | Types | Numbers => entry.number()?,
            NamedAttributes => entry.number()?.checked_mul(2)?,
        };
        for _ in 0..count {
            let number = entry.number()?;
            match field {
                Attribute | Attributes | NamedAttributes => visit(number),
                Type | Types => visit(first_type.checked_add(number)?),
                Number | Numbers => {}
            }
        }
    }
    Some(())
}

/// With their terminators.
fn dialect_names<'a>(sections: &Sections<'a>) -> Option<Vec<&'a [u8]>> {
    let Sections { mut strings, mut dialects, version, .. } = *sections;
    // The sizes come first, last string first.
    let mut texts = Vec::new();
    for _ in 0..strings.number()? {
        let size = strings.number()?;
        texts.push(strings.take_last(size)?);
    }
    texts.reverse();
    let mut names = Vec::new();
    for _ in 0..dialects.number()? {
        let (name, has_version) =
            if version == 0 { (dialects.number()?, false) } else { dialects.number_and_flag()? };
        if has_version {
            let (_, size) = dialects.section_header()?;
            dialects.take(size)?;
        }
        names.push(*texts.get(name)?);
    }
    Some(names)
}
