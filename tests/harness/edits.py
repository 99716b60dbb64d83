"""`workspace/applyEdit`, as editors really do it."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from .buffer import offset_at


@dataclass(slots=True)
class Quirks:
    """Ways to treat an edit. With none, a stale version is refused and anything else applied."""

    refuse_edits: bool = False
    skip_edits: bool = False  # Claims to have applied it, as Neovim does with a stale one.
    skip_stale_edits: bool = False
    late_changes: bool = False  # Sends didChange after the reply, as Neovim does.


def path_of(uri):
    parts = urlsplit(uri)
    assert parts.scheme == "file", f"not a file's URI: {uri}"
    return Path(unquote(parts.path, errors="surrogateescape"))


def apply_edit(editor, edit, announce):
    """Returns whether the editor claims success. Calls `announce(buffer, changes)` for each."""
    if editor.quirks.refuse_edits or editor.quirks.skip_edits:
        return not editor.quirks.refuse_edits
    steps = edit.get("documentChanges") or [
        {"textDocument": {"uri": uri, "version": None}, "edits": edits}
        for uri, edits in edit.get("changes", {}).items()
    ]
    for step in steps:
        if "kind" in step:
            if not FILE_OPERATIONS[step["kind"]](editor, step):
                return False
            continue
        buffer = editor.open(step["textDocument"]["uri"])
        if step["textDocument"]["version"] in (None, buffer.version):
            announce(buffer, edit_text(buffer, step["edits"]))
        elif not editor.quirks.skip_stale_edits:
            return False
    return True


def edit_text(buffer, edits):
    spans = [
        (*(offset_at(buffer.text, edit["range"][end]) for end in ("start", "end")), order)
        for order, edit in enumerate(edits)
    ]
    changes, limit = [], len(buffer.text)
    # Last first, since every range refers to the text as it was.
    for start, end, order in sorted(spans, reverse=True):
        assert start <= end <= limit, f"reversed or overlapping ranges: {edits}"
        changes.append(buffer.change(start, end, edits[order]["newText"]))
        limit = start
    return changes


def create(editor, step):
    path = path_of(step["uri"])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"")  # Helix and Neovim empty a file that exists.
    return True


def rename(editor, step):
    old, new = path_of(step["oldUri"]), path_of(step["newUri"])
    if not old.exists() or (new.exists() and not step.get("options", {}).get("overwrite")):
        return False
    new.parent.mkdir(parents=True, exist_ok=True)
    old.replace(new)
    if buffer := editor.buffers.get(old):
        buffer.close()
        editor.open(new, buffer.text)
    return True


def delete(editor, step):
    path = path_of(step["uri"])
    path.unlink(missing_ok=True)
    if buffer := editor.buffers.get(path):
        buffer.close()
    return True


FILE_OPERATIONS = {"create": create, "rename": rename, "delete": delete}
