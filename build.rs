fn main() {
    // These folders are built into the binary, and cargo cannot see that by itself.
    for folder in ["migrations", "web/app"] {
        // Naming a folder that is not there would rebuild the crate every time.
        if std::path::Path::new(folder).exists() {
            println!("cargo:rerun-if-changed={folder}");
        }
    }
}
