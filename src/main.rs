fn main() -> std::process::ExitCode {
    judge::enter_helper();
    judge::command_line()
}
