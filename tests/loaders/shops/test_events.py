import pytest

from basics.errors import InputError
from loaders.shops.events import read_events


@pytest.mark.parametrize("header", ["", "Email,Lineitem sku,Created at\n"])
def test_a_pair_keeps_its_latest_purchase(write, header):
    path = write(header + "NA,007,2024-01-02\nNA,007,2024-01-01\nNA,7,\n")
    assert read_events(path).values.tolist() == [["NA", "007", 1704153600], ["NA", "7", 0]]


def test_views_and_guests_are_left_out_aloud(write):
    notes = []
    path = write("user,item,event\nann,x,view\nann,y,Purchase\n,z,purchase\n")
    assert read_events(path, warn=notes.append).values.tolist() == [["ann", "y", 0]]
    assert "not purchases ('view')" in notes[0]
    assert "no buyer" in notes[1]


def test_a_bad_row_names_its_line(write):
    with pytest.raises(InputError, match="line 3: 'soon'"):
        read_events(write("user,item,time\nann,x,\nann,y,soon\n"))


def test_a_return_is_no_purchase_however_its_minus_is_written(write):
    path = write("user,item,quantity\nann,x,1\nann,a,-1\nann,b,−1\nann,c,(1)\nann,d,1-\n")
    assert read_events(path).item.tolist() == ["x"]
