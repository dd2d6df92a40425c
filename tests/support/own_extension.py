"""Small uploaded extensions, made from the template."""

from ibex_dse.catalog.uploads import local
from ibex_dse.catalog.uploads.templates import from_template


def template(name="mine", *changes):
    """Each change replaces one text with another, wherever it stands."""
    files = from_template("extension", name)
    for old, new in changes:
        assert any(old.encode() in content for content in files.values()), old
        files = {path: content.replace(old.encode(), new.encode()) for path, content in files.items()}
    return files


def with_lines(*lines, name="mine"):
    """The template with these lines in its module, from line 13 on."""
    return template(name, ("  // The mask and match of extension.toml.", "\n".join(lines)))


def upload(settings, files, name="mine"):
    files = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return local.add(settings, local.describe_files(files, name), files)
