//! Minifies the browser client into the folder that the server embeds, with its modules joined into
//! one script, which compresses far better.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use oxc_allocator::Allocator;
use oxc_ast::ast::{ImportDeclarationSpecifier, Program, Statement};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=web");
    let (source, built) = (Path::new("web"), PathBuf::from(env::var("OUT_DIR")?).join("web"));
    if built.exists() {
        fs::remove_dir_all(&built)?;
    }
    copy_all_but_scripts(source, &built)?;
    let mut script = JoinedScript::default();
    script.add(&source.join("main.js"))?;
    Ok(fs::write(built.join("main.js"), minify(&script.code)?)?)
}

fn copy_all_but_scripts(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match from.extension().and_then(|it| it.to_str()) {
            _ if from.is_dir() => copy_all_but_scripts(&from, &to)?,
            Some("js") => {}
            Some("css") => {
                fs::write(to, minifier::css::minify(&fs::read_to_string(from)?)?.to_string())?
            }
            _ => fs::write(to, fs::read(from)?)?,
        }
    }
    Ok(())
}

/// Modules in the order that a browser would run them. Each top-level name ends in its module's
/// number, and each import is replaced by the name that it stands for.
#[derive(Default)]
struct JoinedScript {
    modules: Vec<PathBuf>,
    code: String,
}

impl JoinedScript {
    /// Adds the module after all that it imports, and gives its number.
    fn add(&mut self, path: &Path) -> Result<usize> {
        let in_module = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        let path = path.canonicalize().map_err(|why| in_module(&why))?;
        if let Some(number) = self.modules.iter().position(|known| *known == path) {
            return Ok(number);
        }
        let number = self.modules.len();
        self.modules.push(path.clone());
        let (allocator, source) = (Allocator::default(), fs::read_to_string(&path)?);
        let mut program = parse(&allocator, &source).map_err(|why| in_module(&why))?;
        let mut names = SemanticBuilder::new().build(&program).semantic.into_scoping();
        for symbol in Vec::from_iter(names.iter_bindings_in(names.root_scope_id())) {
            let name = format!("{}${number}", names.symbol_name(symbol));
            names.set_symbol_name(symbol, name.as_str().into());
        }
        let unsupported =
            || in_module(&"use only `import { … }` and `export` before a declaration");
        for statement in Vec::from_iter(program.body.drain(..)) {
            match statement {
                Statement::ImportDeclaration(import) => {
                    let from = self.add(&path.with_file_name(import.source.value.as_str()))?;
                    for specifier in import.specifiers.iter().flatten() {
                        let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier else {
                            return Err(unsupported().into());
                        };
                        let name = format!("{}${from}", named.imported.name());
                        names.set_symbol_name(named.local.symbol_id(), name.as_str().into());
                    }
                }
                Statement::ExportDeclaration(export) => {
                    program.body.push(export.unbox().declaration.into())
                }
                other if other.is_module_declaration() => return Err(unsupported().into()),
                other => program.body.push(other),
            }
        }
        self.code += &Codegen::new().with_scoping(Some(names)).build(&program).code;
        Ok(number)
    }
}

fn minify(script: &str) -> Result<String> {
    let allocator = Allocator::default();
    let mut program = parse(&allocator, script)?;
    let minified = Minifier::new(MinifierOptions::default()).minify(&allocator, &mut program);
    let writer = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings);
    Ok(writer.build(&program).code)
}

fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Result<Program<'a>> {
    let parsed = Parser::new(allocator, source, SourceType::mjs()).parse();
    match parsed.diagnostics.first() {
        Some(fault) => Err(fault.to_string().into()),
        None => Ok(parsed.program),
    }
}
