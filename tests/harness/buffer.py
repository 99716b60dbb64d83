"""An editor's buffer, and LSP's UTF-16 positions."""

import codecs
import re

LINE_END = re.compile(r"\r\n|\r|\n")


def position_at(text, offset):
    """The LSP position of an index into `text`."""
    lines = LINE_END.split(text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_at(text, position):
    """The index into `text` of an LSP position. One past the end of its line or text is clamped."""
    starts = [0, *(match.end() for match in LINE_END.finditer(text))]
    if position["line"] >= len(starts):
        return len(text)
    start = starts[position["line"]]
    line = LINE_END.split(text[start:], maxsplit=1)[0]
    # A position inside a surrogate pair is the server's fault, and fails to decode.
    return start + len(line.encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le"))


def load(path):
    """A file's text and encoding. Like an editor, it hides a BOM and falls back to Latin-1."""
    content = path.read_bytes() if path.exists() else b""
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        return content.decode("latin-1"), "latin-1"


class Buffer:
    """An open file, with its `text`, `version`, `path` and `uri`. Only `save` touches the disk."""

    def __init__(self, editor, path, uri):
        self.editor, self.path, self.uri = editor, path, uri
        self.text, self.encoding = load(path)
        self.version = 0

    def range(self, text):
        """The LSP range of the first occurrence of `text`."""
        start = self.text.index(text)
        return self._range(start, start + len(text))

    def line(self, text):
        """The line, from 1, where `text` first occurs."""
        return self.range(text)["start"]["line"] + 1

    def splice(self, start, end, new):
        """Types `new` over `text[start:end]`."""
        with self.editor.lock:
            self.announce([self.change(start, end, new)])

    def replace(self, old, new):
        """Types `new` over the first occurrence of `old`."""
        with self.editor.lock:
            start = self.text.index(old)
            self.splice(start, start + len(old), new)

    def prepend(self, new):
        """Types at the start, which in the chat buffer is the prompt."""
        self.splice(0, 0, new)

    def append(self, new):
        """Types at the end."""
        with self.editor.lock:
            self.splice(len(self.text), len(self.text), new)

    def save(self):
        with self.editor.lock:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(self.text.encode(self.encoding))
            self.editor.notify("textDocument/didSave", {"textDocument": {"uri": self.uri}})

    def close(self):
        """Closes the buffer, dropping unsaved changes."""
        with self.editor.lock:
            del self.editor.buffers[self.path]
            self.editor.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})

    def wait_for_text(self, text):
        """Waits until the buffer holds exactly `text`."""
        self.editor.wait_for(lambda: self.text == text, lambda: f"{text!r}, not {self.text!r}")

    def wait_to_contain(self, text):
        """Waits until `text` is somewhere in the buffer."""
        self.editor.wait_for(lambda: text in self.text, lambda: f"{text!r} in {self.text!r}")

    def change(self, start, end, new):
        """Changes the text without telling the server, and returns the change for `announce`."""
        change = {"range": self._range(start, end), "text": new}
        self.text = self.text[:start] + new + self.text[end:]
        return change

    def announce(self, changes):
        """Sends `changes` as the buffer's next version."""
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": changes}
        self.editor.notify("textDocument/didChange", params)

    def _range(self, start, end):
        return {"start": position_at(self.text, start), "end": position_at(self.text, end)}
