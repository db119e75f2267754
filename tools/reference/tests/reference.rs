use std::{env, fs, path::Path};

#[test]
fn the_committed_references_are_current() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference");
    for (name, text) in gpu_opt_reference::pages() {
        let path = directory.join(&name);
        if env::var_os("UPDATE_REFERENCE").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let current = fs::read_to_string(&path).is_ok_and(|committed| committed == text);
        assert!(current, "docs/reference/{name} is stale: run this test with UPDATE_REFERENCE=1");
    }
}
