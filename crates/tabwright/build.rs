fn main() {
    // `include_dir!` does not trigger a rebuild when a file is added to the folder.
    println!("cargo::rerun-if-changed=../../web/extension/dist");
}
