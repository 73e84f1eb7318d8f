"""Files as shops in other countries save them."""

from datetime import UTC, datetime

import pytest

from loaders.shops.reviews import read_reviews

MAY_FOURTH = int(datetime(2021, 5, 4, tzinfo=UTC).timestamp())
TEXTS = [
    "Ein sehr schönes Hotel mit nettem Personal.",
    "Das Zimmer war leider klein und laut.",
    "Gut gelegen, gerne wieder.",
]


@pytest.mark.parametrize(
    ("header", "rating", "date"),
    [
        ("Kunde;Produkt;Bewertung;Datum;Kommentar", "4,0 von 5 Sternen", "4. Mai 2021"),
        (
            "Kundenname;Artikelnummer;Sterne;Bewertungsdatum;Bewertung",
            "4",
            "Rezension aus Deutschland vom 4. Mai 2021",
        ),
        ("usuario;producto;valoración;fecha;comentario", "4,0 de 5 estrellas", "4 de mayo de 2021"),
        ("client;produit;note;date;avis", "4 étoiles sur 5", "4 mai 2021"),
        ("cliente;produto;nota;data;comentário", "4,0", "4 de mai. de 2021"),
        ("utente;prodotto;voto;data;recensione", "4 su 5 stelle", "4 maggio 2021"),
        ("klant;product;sterren;datum;recensie", "4,0 van 5 sterren", "4 mei 2021"),
        ("Автор;Товар;Оценка;Дата;Отзыв", "4 из 5", "4 мая 2021 г."),
        ("Kullanıcı;Ürün;Puan;Tarih;Yorum", "5 yıldız üzerinden 4,0", "4 Mayıs 2021"),
        ("投稿者;商品名;評価;投稿日;レビュー", "5つ星のうち4.0", "2021年5月4日"),
        ("用户;商品;评分;日期;评论", "4.0 颗星，最多 5 颗星", "2021年05月04日"),
    ],
)
def test_headers_ratings_and_dates_in_another_language(write, header, rating, date):
    rows = [
        f"{user};inn;{rating};{date};{text}" for user, text in zip(("ann", "bob", "cat"), TEXTS, strict=True)
    ]
    reviews = read_reviews(write("\n".join([header, *rows]))).reviews
    found = reviews[["user", "item", "rating", "time", "text"]].to_numpy().tolist()
    assert found[0] == ["ann", "inn", 4, MAY_FOURTH, TEXTS[0]] and len(found) == 3


def test_a_month_that_is_an_english_word_and_a_clock(write):
    rows = "user,item,rating,date\nann,inn,4,4 ago 2021\n"
    rows += "bob,inn,4,4. Mai 2021 um 14:30 Uhr\ncat,inn,4,2 days ago\n"
    assert read_reviews(write(rows)).reviews.time.tolist() == [
        MAY_FOURTH + 92 * 86_400,
        MAY_FOURTH + 52_200,
        0,
    ]
