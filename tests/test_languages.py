"""Every message of the server and the client has its Spanish, and the catalogues hold nothing else."""

from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from server.languages import catalogue, preferred_language

ROOT = Path(__file__).parents[1]
SOURCES = {
    "server": (
        [("**.py", "python"), ("**.html", "jinja2"), ("**.xhtml", "jinja2")],
        {"_": None, "translator": None, "Phrase": None, "Problem": (3,)},
    ),
    "web": ([("**.js", "javascript")], {"t": None}),
}


def messages_in(folder):
    methods, keywords = SOURCES[folder]
    options = {"**.js": {"template_string": True, "parse_template_string": True}}
    return {
        message for _file, _line, message, *_ in extract_from_dir(ROOT / folder, methods, options, keywords)
    }


def placeholders(message):
    return {name for _text, name, *_ in Formatter().parse(message) if name}


@pytest.mark.parametrize("folder, area", [("server", ""), ("web", "web")])
def test_no_message_lacks_its_spanish(folder, area):
    messages, spanish = messages_in(folder), catalogue("es", area)
    assert len(messages) > 100
    assert sorted(message for message in messages if not spanish.get(message)) == []


def test_no_translation_is_left_over():
    assert sorted(set(catalogue("es")) - messages_in("server") - messages_in("web")) == []


def test_a_translation_has_the_placeholders_of_its_message():
    assert [
        english
        for english, spanish in catalogue("es").items()
        if placeholders(english) != placeholders(spanish)
    ] == []


def test_no_message_is_translated_two_ways():
    translations = defaultdict(set)
    for file in (ROOT / "server/locale/es").glob("*.po"):
        with file.open("rb") as source:
            for entry in read_po(source):
                translations[entry.id].add(entry.string)
    assert {english: ways for english, ways in translations.items() if english and len(ways) > 1} == {}


@pytest.mark.parametrize(
    "header, language",
    [("es-MX,es;q=0.9,en;q=0.8", "es"), ("fr, en;q=0.2, es;q=0.1", "en"), ("fr", None), ("es;q=x", None)],
)
def test_the_browsers_best_language_is_chosen(header, language):
    assert preferred_language(header) == language
