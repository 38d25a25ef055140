"""The zip of an artifact: the same bytes for the same content, and safe to read from anyone."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterable

from hubbound.artifact.checks import INSIDE
from hubbound.artifact.folder import too_large
from hubbound.artifact.manifest import MANIFEST_NAMES, without_allow
from hubbound.artifact.model import MAX_BYTES, MAX_FILES, Artifact, build, is_program
from hubbound.artifact.reading import listed_files, read_manifest
from hubbound.errors import HubBoundError, Problem
from hubbound.files.paths import why_malformed, why_unsafe
from hubbound.files.shape import invalid
from hubbound.files.text import MAX_TEXT, indented_json

# Room for the headers and the manifest of an artifact that is at the limits.
MAX_ARCHIVE = MAX_BYTES + MAX_TEXT
_MARK = b"hubbound archive, format "
_FORMAT = _MARK + b"1"
_REPACK = "get it again, or pack it again with `hubbound pack`."


def write_archive(artifact: Artifact) -> bytes:
    """Uncompressed, since zlib's output differs between versions."""
    files = {MANIFEST_NAMES[0]: indented_json(artifact.manifest), **artifact.files}
    buffer = io.BytesIO()
    try:
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = _FORMAT
            for path, data in files.items():
                archive.writestr(_entry(path, data), data)
    except ValueError:
        if buffer.closed:  # it closes when it cannot grow, and zipfile then reports only that
            raise MemoryError from None
        raise
    return buffer.getvalue()


def archive_without_allow(artifact: Artifact) -> bytes:
    """Its archive in releases before 0.3.0, which never said `"on_error": "allow"`."""
    manifest = artifact.manifest.with_hooks(list(map(without_allow, artifact.manifest.hooks)))
    return write_archive(Artifact(manifest, artifact.files))


def _entry(path: str, data: bytes) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
    entry.create_system = 3
    mode = 0o755 if is_program(data) else 0o644
    entry.external_attr = (stat.S_IFREG | mode) << 16
    return entry


def read_archive(data: bytes, label: str) -> Artifact:
    """The artifact in a zip, which may also be a zipped folder. Nothing is written to disk."""
    if data.count(b"PK\x01\x02") > 20 * MAX_FILES:  # before zipfile makes an object for each
        raise too_large(label)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if archive.comment.startswith(_MARK) and archive.comment != _FORMAT:
                raise HubBoundError(f"{label} is in a newer format.", "upgrade HubBound.")
            return _read(archive, _members(archive, label), label)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise HubBoundError(f"{label} is not a readable zip ({error}).", _REPACK) from None


def _members(archive: zipfile.ZipFile, label: str) -> dict[str, zipfile.ZipInfo]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    if len(entries) > MAX_FILES + 1 or sum(entry.file_size for entry in entries) > MAX_ARCHIVE:
        raise too_large(label)
    if sum(entry.compress_size for entry in entries) > MAX_ARCHIVE:  # entries can overlap
        raise too_large(label)
    members: dict[str, zipfile.ZipInfo] = {}
    problems = []
    for entry in entries:
        path = entry.orig_filename.replace("\\", "/").removeprefix("./")
        why = why_malformed(path)  # litter is harmless, as only listed files are read
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
            why = "is a link or a special file"
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            why = "uses a compression other than deflate"
        elif path in members:
            why = "is in the archive twice"
        if why:
            problems.append(Problem(label, "", f"{path} {why}", _REPACK))
        members[path] = entry
    if problems:
        raise invalid(label, problems)
    return members


def _manifest_among(paths: Iterable[str], label: str) -> str:
    """The manifest at the top or, in a zipped folder, one level down."""
    manifests = [path for path in paths if path.rpartition("/")[2] in MANIFEST_NAMES]
    found = [path for path in manifests if "/" not in path]
    if not found:
        found = [path for path in manifests if path.count("/") == 1]
    if len(found) != 1:
        raise HubBoundError(f"{label} must hold exactly one hubbound.json or .toml.", _REPACK)
    return found[0]


def _read(archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], label: str) -> Artifact:
    def content(path: str, limit: int) -> bytes:
        if members[path].file_size > limit:
            raise too_large(label)
        with archive.open(members[path]) as file:
            return file.read(members[path].file_size + 1)  # bounded, even if the header lies

    manifest = _manifest_among(members, label)
    prefix = manifest.rpartition("hubbound.")[0]
    file = f"{label}/{manifest}"
    values = read_manifest(content(manifest, MAX_TEXT), file)
    files = {}
    problems = []
    room = MAX_BYTES
    for _, path in listed_files(values):
        if path in MANIFEST_NAMES or path in files:
            continue
        if why := why_unsafe(path):
            problems.append(Problem(file, "files", f"{path} {why}", INSIDE))
        elif prefix + path in members:
            files[path] = content(prefix + path, room)
            room -= len(files[path])
        else:
            problems.append(Problem(file, "files", f"{path} is not in the archive", _REPACK))
    return build(values, files, file, problems)
