use std::process::ExitCode;

// Stages allocate and free large vectors task after task; mimalloc reuses their pages where glibc returns them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    sensemill::main(std::env::args_os().collect(), None).into()
}
