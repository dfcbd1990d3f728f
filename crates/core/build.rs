//! Finds the shipped models. `weights` is a link to the workspace's folder, so that a package holds
//! them. Where Git makes no links, as on Windows, it is a plain file.

fn main() {
    let folder = if std::path::Path::new("weights").is_dir() {
        "weights"
    } else {
        "../../weights"
    };
    println!("cargo:rustc-env=SHIPPED_MODELS={folder}");
    println!("cargo:rerun-if-changed=build.rs");
}
