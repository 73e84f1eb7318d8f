"""The words of columns' names in other languages. Where one may mean two fields, the values decide."""

import re
import unicodedata

_IN_ENGLISH = {
    "rating review": """bewertung beurteilung valoracion avaliacao evaluation valutazione beoordeling
        degerlendirme 評価 评价 評價""",
    "rating": """note sterne punkte calificacion puntuacion estrellas nota etoiles estrelas classificacao voto
        stelle punteggio sterren cijfer waardering оценка рейтинг звезды puan yildiz 星 評点
        评分 評分 星级""",
    "review": """rezension kommentar erfahrung meinung comentario comentarios resena opiniones avis
        commentaire critique opiniao resenha recensione commento recensie opmerking отзыв отзыва
        комментарий yorum レビュー 口コミ クチコミ コメント 感想 评论 評論 点评""",
    "text": "inhalt texto contenido texte contenu conteudo testo tekst текст metin metni 本文 内容 內容",
    "title": "titel uberschrift titulo titre titolo заголовок baslik basligi タイトル 标题 標題",
    "user": """benutzer nutzer kunde gast autor verfasser rezensent usuario cliente huesped utilisateur client
        auteur utente autore klant gebruiker пользователь пользователя автор клиент покупатель kullanici
        musteri ユーザー 投稿者 顧客 用户 用戶 客户""",
    "product": """produkt artikel producto articulo produit produto prodotto articolo товар товара артикул
        urun 商品 製品 产品 產品""",
    "hotel": "unterkunft alojamiento hebergement albergo отель otel ホテル 酒店",
    "restaurant": "restaurante ristorante ресторан restoran レストラン 餐厅",
    "business": "betrieb negocio establecimiento etablissement estabelecimento struttura 店舗 店铺",
    "name": "nombre nom nome naam имя название adi isim 名前 名称 名",
    "id": "nummer nr numero codigo codice номер код kodu 番号 编号",
    "date": "datum fecha data дата tarih tarihi 日付 投稿日 日時 日期 时间",
    "pros": "vorteile positiv ventajas avantages vantagens vantaggi pluspunten достоинства плюсы 优点",
    "cons": """nachteile negativ desventajas contras inconvenients desvantagens contro minpunten недостатки
        минусы 缺点""",
    "reply": "antwort respuesta reponse resposta risposta antwoord ответ yanit 返信 回复",
    "average": "durchschnitt promedio media moyenne gemiddelde средняя ortalama 平均",
    "count": "anzahl aantal количество sayisi 数",
    "": "de del du des da do di la",
}


def _plain(word: str) -> str:
    decomposed = unicodedata.normalize("NFD", word.lower().replace("ı", "i"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


_ENGLISH = {_plain(word): english.split() for english, own in _IN_ENGLISH.items() for word in own.split()}
_PARTS = sorted(
    [*(word for word in _ENGLISH if _ENGLISH[word]), "hotel", "name", "text", "id"], key=len, reverse=True
)
_ANY = "|".join(_PARTS)
_PART = re.compile(rf"({_ANY})[sn]??(?={_ANY}|$)")


def in_english(word: str) -> list[str]:
    """Also of a compound: "Bewertungsdatum", "Kunden-", "商品名". Any other word stays as it is."""
    if (plain := _plain(word)) in _ENGLISH:
        return _ENGLISH[plain]
    parts = _PART.findall(plain)
    is_compound = (len(parts) > 1 or plain.endswith("en")) and not _PART.sub("", plain)
    return [each for part in parts for each in _ENGLISH.get(part, [part])] if is_compound else [word]
