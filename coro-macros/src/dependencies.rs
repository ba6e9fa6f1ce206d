//! Finds out which crates the user's code can name, and what it calls them.
//!
//! Cargo tells rustc so in its arguments: `--extern coro=target/debug/deps/libcoro_core-1f2e.rmeta`.
//! An editor runs macros without those, so there cargo is asked. To read `Cargo.toml` instead would
//! take a TOML parser, which every cold build would wait for.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use tinyjson::JsonValue;

#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    /// What the user's code calls the crate.
    pub name: String,
    /// What the crate calls itself.
    pub own_name: String,
}

/// Those of the crate that is being compiled.
pub fn dependencies() -> Vec<Dependency> {
    let arguments = Vec::from_iter(env::args_os());
    let pairs = arguments.windows(2).filter(|pair| pair[0] == "--extern");
    let given = Vec::from_iter(pairs.map(|pair| from_argument(&pair[1].to_string_lossy())));
    if given.is_empty() { from_cargo().unwrap_or_default() } else { given }
}

/// Reads `name` or `name=folder/libown_name-hash.rmeta`.
fn from_argument(argument: &str) -> Dependency {
    let (name, path) = argument.split_once('=').unwrap_or((argument, ""));
    let file = Path::new(path).file_name().and_then(|file| file.to_str());
    let own_name = file.and_then(|file| file.strip_prefix("lib")?.split(['-', '.']).next());
    // Options may come first, as in `priv:name`.
    let name = name.rsplit_once(':').map_or(name, |(_, name)| name);
    Dependency { name: name.to_owned(), own_name: own_name.unwrap_or(name).to_owned() }
}

/// What cargo said of a package.
struct Answer {
    dependencies: Vec<Dependency>,
    /// The package's manifest and its workspace's, with the time at which each was last changed.
    manifests: [(PathBuf, Option<SystemTime>); 2],
}

/// An editor keeps the macro loaded for all its packages, so an answer lasts until a manifest changes.
fn from_cargo() -> Option<Vec<Dependency>> {
    static ANSWERS: Mutex<BTreeMap<PathBuf, Answer>> = Mutex::new(BTreeMap::new());
    let manifest = Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("Cargo.toml");
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    let is_current = |old: &Answer| old.manifests.iter().all(|(path, at)| changed_at(path) == *at);
    if !answers.get(&manifest).is_some_and(is_current) {
        answers.insert(manifest.clone(), ask_cargo(&manifest)?);
    }
    Some(answers[&manifest].dependencies.clone())
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// With `--no-deps`, cargo reads only the workspace's manifests, and does not wait for a build.
fn ask_cargo(manifest: &Path) -> Option<Answer> {
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["metadata", "--format-version=1", "--no-deps", "--offline", "--manifest-path"])
        .arg(manifest)
        .output()
        .ok()?;
    let metadata: JsonValue = str::from_utf8(&output.stdout).ok()?.parse().ok()?;
    let is_ours = |package: &&JsonValue| {
        text(package, "manifest_path").is_some_and(|path| Path::new(path) == manifest)
    };
    let package = list(&metadata, "packages")?.iter().find(is_ours)?;
    let dependencies = list(package, "dependencies")?.iter().filter_map(|dependency| {
        let own_name = text(dependency, "name")?;
        let name = text(dependency, "rename").unwrap_or(own_name);
        let [name, own_name] = [name, own_name].map(|name| name.replace('-', "_"));
        (text(dependency, "kind") != Some("build")).then_some(Dependency { name, own_name })
    });
    let workspace = Path::new(text(&metadata, "workspace_root")?).join("Cargo.toml");
    let manifests = [manifest, &workspace].map(|path| (path.to_owned(), changed_at(path)));
    Some(Answer { dependencies: dependencies.collect(), manifests })
}

fn field<'a>(object: &'a JsonValue, key: &str) -> Option<&'a JsonValue> {
    object.get::<HashMap<_, _>>()?.get(key)
}

fn text<'a>(object: &'a JsonValue, key: &str) -> Option<&'a str> {
    field(object, key)?.get().map(String::as_str)
}

fn list<'a>(object: &'a JsonValue, key: &str) -> Option<&'a [JsonValue]> {
    field(object, key)?.get().map(Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn dependency(name: &str, own_name: &str) -> Dependency {
        Dependency { name: name.to_owned(), own_name: own_name.to_owned() }
    }

    #[test]
    fn an_argument_gives_both_names() {
        let renamed = dependency("coro", "coro_core");
        assert_eq!(from_argument("coro=/my-crate/deps/libcoro_core-1f2e.rmeta"), renamed);
        assert_eq!(from_argument("priv:coro=libcoro_core.rlib"), renamed);
        assert_eq!(from_argument("proc_macro"), dependency("proc_macro", "proc_macro"));
    }

    #[test]
    fn cargo_gives_a_name_that_is_inherited_from_the_workspace() {
        let root = tempfile::tempdir().unwrap();
        let workspace = "[workspace]\nmembers = ['app']\n[workspace.dependencies]\n\
                         my-coro = { package = 'coro-core', version = '0.1' }";
        let package = "[package]\nname = 'app'\n[lib]\npath = 'lib.rs'\n\
                       [dependencies]\nmy-coro.workspace = true\n[build-dependencies]\nlog = '0.4'";
        let manifest = root.path().join("app").join("Cargo.toml");
        fs::create_dir(root.path().join("app")).unwrap();
        fs::write(root.path().join("Cargo.toml"), workspace).unwrap();
        fs::write(&manifest, package).unwrap();
        let answer = ask_cargo(&manifest).unwrap();
        assert_eq!(answer.dependencies, [dependency("my_coro", "coro_core")]);
    }
}
