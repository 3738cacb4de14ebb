//! Minifies the browser client, a file at a time, into the folder that the server embeds.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_span::SourceType;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=web");
    let minified = PathBuf::from(env::var("OUT_DIR")?).join("web");
    if minified.exists() {
        fs::remove_dir_all(&minified)?;
    }
    minify_folder("web".as_ref(), &minified)
}

fn minify_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            minify_folder(&from, &to)?;
        } else {
            fs::write(to, minify(&from).map_err(|why| format!("{}: {why}", from.display()))?)?;
        }
    }
    Ok(())
}

fn minify(file: &Path) -> Result<Vec<u8>> {
    Ok(match file.extension().and_then(|it| it.to_str()) {
        Some("js") => minify_script(&fs::read_to_string(file)?)?.into(),
        Some("css") => minifier::css::minify(&fs::read_to_string(file)?)?.to_string().into(),
        _ => fs::read(file)?,
    })
}

fn minify_script(source: &str) -> Result<String> {
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, source, SourceType::mjs()).parse();
    if let Some(fault) = parsed.diagnostics.first() {
        return Err(fault.to_string().into());
    }
    let minified =
        Minifier::new(MinifierOptions::default()).minify(&allocator, &mut parsed.program);
    let writer = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings);
    Ok(writer.build(&parsed.program).code)
}
