use super::subject::Section;
pub fn section() -> Section {
    Section { title: "Formulas", subjects: vec![] }
}
