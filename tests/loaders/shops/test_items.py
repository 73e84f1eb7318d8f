import json

import pandas as pd
import pytest

from basics import limits
from loaders.shops.items import read_items
from loaders.shops.reviews import ReviewOptions


@pytest.mark.parametrize(
    ("record", "paths"),
    [
        ({"categories": [["Toys", "Games"], ["Gifts"]]}, [["Toys", "Games"], ["Gifts"]]),
        ({"category": ["Home &amp; Garden", "Pots"]}, [["Home & Garden", "Pots"]]),
        ({"categories": [], "main_category": "Beauty"}, [["Beauty"]]),
        ({"categories": "[['Toys', 'Games']]"}, [["Toys", "Games"]]),
        ({"categories": "Toys > Games, Gifts > Small"}, [["Toys", "Games"], ["Gifts", "Small"]]),
        ({"categories": "Food, Beverages > Tea"}, [["Food, Beverages", "Tea"]]),
        ({"categories": "Pizza, Bars"}, [["Pizza"], ["Bars"]]),
        ({"genres": "Comedy|Drama"}, [["Comedy"], ["Drama"]]),
        ({"tags": ["red", "wool"]}, [["red"], ["wool"]]),
        ({"categories": [{"id": 3, "name": "Toys"}]}, [["Toys"]]),
        ({"categories": [["Toys", None, float("nan"), ["deep"]], {"odd": 1}]}, [["Toys"]]),
        ({"categories": float("nan")}, []),
        ({"category": ["Toys", "x" * limits.ID_LENGTH]}, [["Toys"]]),
    ],
)
def test_shapes_of_categories(write, record, paths):
    assert read_items(write(json.dumps({"asin": "007"} | record))).categories[0] == paths


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Make, See &amp;amp; <b>Do</b>\n", "Make, See & Do"),
        ("Salt&notes <3", "Salt&notes <3"),
        ({"en": "Kettle"}, "Kettle"),
        (1984, "1984"),
        (float("nan"), ""),
        ("x" * 9000, "x" * limits.ID_LENGTH),
    ],
    ids=range(6),
)
def test_shapes_of_a_name(write, title, name):
    assert read_items(write(json.dumps({"asin": "007", "title": title}))).name[0] == name


def test_yelp_business_and_amazon_2014_metadata(write):
    yelp = {"business_id": "b", "name": "Nowhere Inn", "is_open": 0, "categories": ["Bars", "Pizza"]}
    assert read_items(write(json.dumps(yelp))).values.tolist() == [
        ["b", "Nowhere Inn", [["Bars"], ["Pizza"]], False]
    ]
    amazon = "{'asin': '007', 'salesRank': {'Toys': 1}, 'title': \"Ann's kite\", 'categories': [['Toys']]}\n"
    assert read_items(write(amazon)).values.tolist() == [["007", "Ann's kite", [["Toys"]], None]]


def test_variant_rows_make_one_item_and_rows_without_an_id_are_told(write):
    path = write("Handle,Titel,Availability\ncoat,Coat,out of stock\ncoat,,in_stock\nhat,Hat,0\n,Lost,\n")
    notes = []
    items = read_items(path, ReviewOptions(columns={"items.name": "Titel", "item": "x"}), notes.append)
    assert items.values.tolist() == [["coat", "Coat", [], True], ["hat", "Hat", [], False]]
    assert "no id" in notes[0]


def test_a_price_is_read_as_written_and_an_items_lowest_stands(write):
    written = {"$1,299.50": 1299.5, "1.299,50 €": 1299.5, "from 9 - 12": 9, "2 500": 2500, "19.990": 19.99}
    written |= {"0": 0, "$$": None, "-3": None, "": None, ".a-box-inner{background:#123}": None}
    written |= {"1.25E+01": 12.5, "１２．５": 12.5, "#DIV/0!": None}
    rows = "".join(f'{number},"{cell}"\n' for number, cell in enumerate(written))
    assert read_items(write(f"id,price\n{rows}0,2000\n")).price.tolist() == list(written.values())


def test_parquet_lists(tmp_path):
    pd.DataFrame({"id": [7, 8], "categories": [[["Toys", "Games"]], None]}).to_parquet(tmp_path / "items")
    assert read_items(tmp_path / "items").values.tolist() == [
        ["7", "", [["Toys", "Games"]], None],
        ["8", "", [], None],
    ]


def test_public_amazon_2023_metadata(shared_data):
    (item,) = read_items(shared_data / "formats" / "amazon2023_meta.jsonl").itertuples()
    assert len(item.id) == 10
    assert item.name
    assert len(item.categories) == 1


WOOCOMMERCE = """ID,Type,SKU,Name,Published,Visibility in catalog,In stock?,Stock,Parent
1,simple,,yes,1,visible,1,,
2,simple,,yes,1,visible,backorder,-2,
3,simple,,no,0,visible,1,,
4,simple,,no,'-1,visible,1,,
5,simple,,no,2,visible,1,,
6,simple,,no,1,hidden,1,,
7,simple,,no,1,visible,0,0,
8,variable,COAT,no,-1,visible,1,,
9,variation,,,1,visible,1,,COAT
10,variable,HAT,no,1,visible,1,,
11,variation,,,1,visible,0,,HAT
12,variation,,,0,visible,1,,HAT
13,variable,CAP,yes,1,visible,1,,
14,variation,,,0,visible,1,,CAP
15,variation,,,1,visible,1,,CAP
"""
SHOPIFY_ROWS = """a,yes,true,active,shopify,0,deny
a,,,,shopify,3,deny
b,no,true,active,shopify,0,deny
b,,,,,,
c,yes,true,active,,0,deny
d,yes,true,active,shopify,0,continue
e,no,false,active,shopify,5,deny
e,,,,shopify,5,deny
f,no,true,draft,shopify,5,deny
"""
SOLD_OUT = {"inventory_management": "shopify", "inventory_quantity": 0, "inventory_policy": "deny"}
OVERSOLD = SOLD_OUT | {"inventory_policy": "continue"}
CATALOGUES = {
    "woocommerce": WOOCOMMERCE,
    "shopify": "Handle,Title,Published,Status,Variant Inventory Tracker,Variant Inventory Qty,"
    f"Variant Inventory Policy\n{SHOPIFY_ROWS}",
    "shopify's newer names": "URL handle,Title,Published on online store,Status,Inventory tracker,"
    f"Inventory quantity,Continue selling when out of stock\n{SHOPIFY_ROWS}",
    "woocommerce's api": json.dumps(
        [
            {"id": 1, "name": "yes", "status": "publish", "stock_status": "onbackorder", "stock_quantity": 0},
            {"id": 2, "name": "no", "status": "private", "stock_status": "instock"},
            {"id": 3, "name": "no", "status": "publish", "stock_status": "outofstock"},
        ]
    ),
    "shopify's api": json.dumps(
        {
            "products": [
                {"id": 1, "title": "yes", "published_at": "2025", "variants": [SOLD_OUT, OVERSOLD]},
                {"id": 2, "title": "no", "published_at": "2025", "variants": [SOLD_OUT]},
                {"id": 3, "title": "no", "published_at": None, "variants": [{"inventory_quantity": 4}]},
            ]
        }
    ),
}


@pytest.mark.parametrize("content", CATALOGUES.values(), ids=CATALOGUES)
def test_what_is_unpublished_or_sold_out_is_not_available(write, content):
    items = read_items(write(content))
    assert items.available.tolist() == (items.name == "yes").tolist() and set(items.name) == {"yes", "no"}


def test_woocommerce_lists_categories(write):
    path = write('ID,Published,Categories\n1,1,"Home, Home > Pots\\, pans &amp; lids, Sale"\n')
    assert read_items(path).categories[0] == [["Home"], ["Home", "Pots, pans & lids"], ["Sale"]]
    record = {"id": 1, "categories": [{"id": 9, "name": "Home"}, {"id": 4, "name": "Sale"}]}
    assert read_items(write(json.dumps(record))).categories[0] == [["Home"], ["Sale"]]


def test_a_row_of_totals_is_no_item(write):
    assert read_items(write("id,name,price\npan,Pan,8\nTotal,,8\n")).id.tolist() == ["pan"]
    assert read_items(write("id,name,price\npan,Pan,8\nTotal,Toothpaste,8\n")).id.tolist() == ["pan", "Total"]
