//! The `parlor-server` binary.

fn main() -> std::process::ExitCode {
    parlor_server::main()
}
