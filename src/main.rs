fn main() -> std::process::ExitCode {
    qbook::cli::main()
}
