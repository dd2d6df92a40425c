"""A library in several files, through the API."""

from tests.support.made_up_cells import LOGIC, STORAGE, gate, lef, library
from tests.support.service import error


def post(client, liberty, **lefs):
    files = [("liberty", (name, text.encode())) for name, text in liberty.items()]
    files += [("lef", (name, text.encode())) for name, text in lefs.items()]
    return client.post("/technologies", data={"name": "lab"}, files=files)


def test_includes_corners_and_footprints(client_of):
    mo = client_of("mo")
    top = {"top.lib": library(STORAGE + 'include_file ("cells/all logic.inc");')}
    assert "includes cells/all logic.inc, which is not among" in error(post(mo, top), 422)["message"]
    two = {"a.lib": library(LOGIC), "b.lib": library(STORAGE, "nom_voltage : 1.2;")}
    assert (
        "b.lib, line 1: its supply is 1.2 V, and that of a.lib is 1 V" in error(post(mo, two), 422)["message"]
    )

    logic = {"all logic.inc": LOGIC + gate("nand2_12", 2, "!(A&B)")}
    added = post(mo, logic | top, cells=lef(nand2_12=26)).json()
    assert added["technology"]["help"].startswith("7 cells")
    assert added["technology"]["library"]["resized"] == ["nand2_12"]
    assert any("nand2_12 26 (not 2)" in note for note in added["notes"])
