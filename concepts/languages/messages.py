"""Sentences in a language, from its gettext catalogue. The English ones are the catalogues' keys."""

import gettext
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path

from basics.errors import InputError
from concepts.languages.language import ENGLISH, LANGUAGES


class Messages:
    def __init__(self, code: str) -> None:
        self.code = code
        self._catalogue = gettext.NullTranslations() if code == ENGLISH.code else _catalogue(code)

    def template(self, english: str) -> str:
        return self._catalogue.gettext(english)

    def say(self, english: str, **values: str | int) -> str:
        return self._filled(self.template(english), values)

    def count(self, one: str, several: str, count: int, **values: str | int) -> str:
        """In the plural form that the language has for `count`."""
        return self._filled(self._catalogue.ngettext(one, several, count), values | {"count": count})

    def listing(self, names: Sequence[str]) -> str:
        if self.code != ENGLISH.code:
            from babel.lists import format_list

            return format_list(names, locale=self.code)
        # "food and drink, and service" must not read as three things.
        last = ", and " if any(" and " in name for name in names) else " and "
        return last.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    def _filled(self, template: str, values: dict[str, str | int]) -> str:
        return template.format(
            **{name: x if isinstance(x, str) else self._number(x) for name, x in values.items()}
        )

    def _number(self, number: int) -> str:
        if self.code == ENGLISH.code or number < 1000:
            return f"{number:,}"
        from babel.numbers import format_decimal

        return format_decimal(number, locale=self.code)


def code_of(tag: str) -> str:
    """The language of a BCP 47 tag: "de" of "de-AT"."""
    if (code := tag.replace("_", "-").partition("-")[0].lower()) not in LANGUAGES:
        raise InputError(f"whytree does not speak {tag[:40]!r}. Choose one of {', '.join(LANGUAGES)}.")
    return code


def _catalogue(code: str) -> gettext.GNUTranslations:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with (Path(__file__).parent / code / "messages.po").open("rb") as file:
        write_mo(compiled := BytesIO(), read_po(file))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


messages_in = cache(Messages)
