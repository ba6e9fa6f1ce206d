//! Opens the DWARF of a program, of the objects in an rlib, or of a `.dSYM` folder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gimli::{DwarfSections, EndianSlice, RelocateReader, RunTimeEndian, SectionId};
use object::read::archive::ArchiveFile;
use object::{BinaryFormat, Object, ObjectKind, ObjectSection, RelocationMap, SectionKind};

pub type Reader<'a> = RelocateReader<EndianSlice<'a, RunTimeEndian>, &'a Section<'a>>;
pub type Unit<'u, 'a> = gimli::UnitRef<'u, Reader<'a>>;
pub type Entry<'a> = gimli::DebuggingInformationEntry<Reader<'a>>;

type Visit<'v> = dyn FnMut(Unit) -> Result<()> + 'v;

#[derive(Debug, Default)]
pub struct Section<'a> {
    data: &'a [u8],
    /// Until an object is linked, its offsets into other sections are relocations.
    relocations: RelocationMap,
}

impl gimli::Relocate for &Section<'_> {
    fn relocate_address(&self, offset: usize, value: u64) -> gimli::Result<u64> {
        Ok(self.relocations.relocate(offset as u64, value))
    }

    fn relocate_offset(&self, offset: usize, value: usize) -> gimli::Result<usize> {
        gimli::ReaderOffset::from_u64(self.relocations.relocate(offset as u64, value as u64))
    }
}

/// Also says whether the file holds any code, since an empty library has no debug info either.
pub fn for_each_unit(path: &Path, visit: &mut Visit) -> Result<bool> {
    let mut has_code = false;
    if path.is_dir() {
        for file in fs::read_dir(path.join("Contents/Resources/DWARF"))? {
            has_code |= for_each_unit(&file?.path(), visit)?;
        }
        return Ok(has_code);
    }
    let data = fs::read(path)?;
    let Ok(archive) = ArchiveFile::parse(&*data) else { return visit_object(&data, visit) };
    for member in archive.members() {
        let member = member?;
        if member.name().ends_with(b".rcgu.o") {
            has_code |= visit_object(member.data(&*data)?, visit)?;
        }
    }
    Ok(has_code)
}

fn visit_object(data: &[u8], visit: &mut Visit) -> Result<bool> {
    let file = object::File::parse(data).context("--rustc reads only ELF and Mach-O files")?;
    ensure!(
        !matches!(file.format(), BinaryFormat::Coff | BinaryFormat::Pe)
            || file.section_by_name(".debug_info").is_some(),
        "--rustc reads DWARF, and a build for Windows has none; run it under WSL"
    );
    let endian = if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let sections = DwarfSections::load(|id| section(&file, id))?;
    let dwarf = sections
        .borrow(|section| RelocateReader::new(EndianSlice::new(section.data, endian), section));
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        visit(dwarf.unit(header)?.unit_ref(&dwarf))?;
    }
    Ok(file.sections().any(|section| section.kind() == SectionKind::Text && section.size() > 0))
}

fn section<'a>(file: &object::File<'a>, id: SectionId) -> Result<Section<'a>> {
    let Some(section) = file.section_by_name(id.name()) else { return Ok(Section::default()) };
    ensure!(
        section.compressed_file_range()?.format == object::CompressionFormat::None,
        "it is compressed; take --compress-debug-sections out of the linker's flags"
    );
    let mut relocations = RelocationMap::default();
    if file.kind() == ObjectKind::Relocatable {
        for (offset, relocation) in section.relocations() {
            // Those that it does not know are addresses, as of a thread-local. None is needed.
            _ = relocations.add(file, offset, relocation);
        }
    }
    Ok(Section { data: section.data()?, relocations })
}
