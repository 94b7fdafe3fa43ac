//! Generates the protocol's code. protox stands in for protoc, so there is nothing to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto/bot.proto");
    let protocol = protox::compile(["bot.proto"], ["proto"])?;
    tonic_prost_build::configure()
        .build_client(false)
        .compile_fds(protocol)?;
    Ok(())
}
