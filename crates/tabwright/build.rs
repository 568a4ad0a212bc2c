fn main() {
    // `include_dir!` does not trigger a rebuild when a file is added to the folder.
    println!("cargo::rerun-if-changed=../../web/extension/dist");
    // A script may use 4 MB of the main thread's stack. Windows gives it 1 MB, where Linux and macOS give 8.
    const STACK_BYTES: usize = 8 << 20;
    match std::env::var("TARGET").unwrap_or_default() {
        target if target.ends_with("windows-msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        target if target.contains("windows") => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
        _ => {}
    }
}
