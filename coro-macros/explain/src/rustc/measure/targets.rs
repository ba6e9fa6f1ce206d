//! Finds which packages to build, and which of their targets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

pub struct Selection {
    pub workspace: PathBuf,
    /// Cargo runs here, so that it finds the crate's own configuration.
    pub folder: PathBuf,
    pub packages: Vec<Package>,
    /// Cargo's arguments for the targets. With none, it builds the library and the binaries.
    pub arguments: Vec<String>,
    /// The canonical folders of the packages, and the file that was asked for.
    sources: Vec<PathBuf>,
}

impl Selection {
    /// The targets that `file`, a canonical path, may be a part of.
    pub fn holding(file: &Path) -> Result<Self> {
        let outside = || {
            format!("{} is in no cargo package, so --rustc has nothing to build", file.display())
        };
        let mut manifests = file.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
        let manifest = manifests.find(|path| path.is_file()).with_context(outside)?;
        let metadata = metadata(&manifest)?;
        let has_as_root = |package: &&Package| package.targets.iter().any(|t| root(t) == file);
        let nearest = package_at(&metadata, &manifest);
        let package = (nearest.filter(has_as_root))
            .or_else(|| metadata.packages.iter().find(has_as_root))
            .or(nearest)
            .with_context(outside)?;
        let mut selection = Self::new(&metadata, &manifest, vec![package.clone()]);
        selection.sources.push(file.to_owned());
        selection.arguments = arguments(package, &targets_holding(package, file));
        Ok(selection)
    }

    /// A package, or every member of a workspace that is not one itself.
    pub fn all_of(manifest: &Path) -> Result<Self> {
        let metadata = metadata(manifest)?;
        let packages = match package_at(&metadata, manifest) {
            Some(package) => vec![package.clone()],
            None => metadata.packages.clone(),
        };
        Ok(Self::new(&metadata, manifest, packages))
    }

    fn new(metadata: &Metadata, manifest: &Path, packages: Vec<Package>) -> Self {
        let folders = packages.iter().map(|p| resolved(folder_of(p.manifest_path.as_std_path())));
        Self {
            workspace: metadata.workspace_root.clone().into(),
            folder: folder_of(manifest).to_owned(),
            sources: folders.collect(),
            packages,
            arguments: Vec::new(),
        }
    }

    /// Whether a canonical path is one of the packages' files.
    pub fn owns(&self, file: &Path) -> bool {
        // The folder of a package may hold other packages.
        let is_package = |folder: &&Path| folder.join("Cargo.toml").is_file();
        let package = file.ancestors().find(is_package);
        self.sources.iter().any(|source| source == file || Some(source.as_path()) == package)
    }

    pub fn names(&self) -> String {
        Vec::from_iter(self.packages.iter().map(|package| package.name.as_str())).join(", ")
    }
}

fn metadata(manifest: &Path) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    command.manifest_path(manifest).current_dir(folder_of(manifest)).no_deps();
    command.exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            let cause = stderr.trim().trim_start_matches("error: ");
            anyhow!("cargo cannot read {}: {cause}", manifest.display())
        }
        other => anyhow!("cannot run cargo: {other}"),
    })
}

fn package_at<'a>(metadata: &'a Metadata, manifest: &Path) -> Option<&'a Package> {
    let manifest = resolved(manifest);
    metadata.packages.iter().find(|p| resolved(p.manifest_path.as_std_path()) == manifest)
}

/// The targets whose root is `file`, or else those whose root is in the nearest folder above it.
/// Following `mod` would miss the modules that macros declare.
fn targets_holding<'a>(package: &'a Package, file: &Path) -> Vec<&'a Target> {
    let targets = || package.targets.iter().filter(|target| !target.is_custom_build());
    let at = |place: &Path| {
        let is_there = |root: &Path| root == place || folder_of(root) == place;
        Vec::from_iter(targets().filter(|target| is_there(&root(target))))
    };
    file.ancestors().map(at).find(|targets| !targets.is_empty()).unwrap_or_default()
}

fn arguments(package: &Package, targets: &[&Target]) -> Vec<String> {
    let mut arguments = Vec::new();
    let has_library = targets.iter().any(|target| kind(target).is_none());
    if has_library {
        // Only its users instantiate a library's generic functions.
        let has_binary = package.targets.iter().any(Target::is_bin);
        arguments.push("--lib".to_owned());
        arguments.extend(has_binary.then(|| "--bins".to_owned()));
    }
    for target in targets.iter().filter(|target| !(has_library && target.is_bin())) {
        arguments.extend(kind(target).map(|kind| format!("--{kind}={}", target.name)));
        arguments.extend(target.required_features.iter().map(|name| format!("--features={name}")));
    }
    arguments
}

/// Cargo's word for a target that is not the library.
fn kind(target: &Target) -> Option<&'static str> {
    match target {
        _ if target.is_bin() => Some("bin"),
        _ if target.is_example() => Some("example"),
        _ if target.is_test() => Some("test"),
        _ if target.is_bench() => Some("bench"),
        _ => None,
    }
}

fn root(target: &Target) -> PathBuf {
    resolved(target.src_path.as_std_path())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
