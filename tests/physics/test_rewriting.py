import codecs

import pytest

from kinelab.physics import InputError
from kinelab.physics.formats.files import read_text
from kinelab.physics.formats.rewriting import ByHand, Rewrite, Span, TextEdit

TEXT = "é first\r\nk = 10 ; old\nc = 20\r\nlast\r\x1a"


def plan(path, prove=lambda: None, **changes):
    whole = read_text(path)
    starts = {name: whole.index(f"{name} = ") + 4 for name in changes}
    spans = {name: Span.within(path, whole, start, start + 2) for name, start in starts.items()}
    return Rewrite(tuple(TextEdit(spans[name], text) for name, text in changes.items()), prove)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "ship.cfg").write_bytes(TEXT.encode())
    return tmp_path / "ship.cfg"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_only_the_edited_bytes_change(path, mark, encoding):
    path.write_bytes(old := mark + TEXT.encode(encoding))
    rewrite = plan(path, k="1.5", c="7")
    assert "-k = 10 ; old\n-c = 20\n+k = 1.5 ; old\n+c = 7\n" in rewrite.diff()
    assert path.read_bytes() == old
    assert rewrite.write()[path].read_bytes() == old
    assert path.read_bytes() == mark + TEXT.replace("10", "1.5").replace("20", "7").encode(encoding)


def test_no_backup_replaces_another(path):
    names = [plan(path, k=text).write()[path].name for text in ("11", "12")]
    assert names == ["ship.cfg.bak", "ship.cfg-2.bak"]
    assert path.with_name(names[0]).read_bytes() == TEXT.encode()


def test_a_failed_proof_restores_the_file(path):
    def prove():
        raise InputError(f"it reads {read_text(path).split()[4]}")

    with pytest.raises(InputError, match="undone: it reads 11"):
        plan(path, prove, k="11").write()
    assert [file.read_bytes() for file in path.parent.iterdir()] == [TEXT.encode()]


def test_a_file_that_changed_meanwhile_is_left_alone(path):
    rewrite = plan(path, k="11")
    path.write_text("one more line\n" + TEXT, encoding="utf-8")
    with pytest.raises(InputError, match="changed since it was read"):
        rewrite.write()


def test_nothing_is_written_while_a_change_needs_a_hand(path):
    rewrite = Rewrite(plan(path, k="11").edits, lambda: None, (ByHand("ship.cfg", 3, "a loop", "c = 5"),))
    with pytest.raises(InputError, match="line 3: a loop; paste this:\nc = 5"):
        rewrite.write()
    assert path.read_bytes() == TEXT.encode()
