fn main() -> std::process::ExitCode {
    hivetune::cli::main()
}
