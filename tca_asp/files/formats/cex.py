"""ConExp's .cex."""

import re
from xml.etree import ElementTree

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, TooLarge, quoted
from tca_asp.base.message import Message
from tca_asp.data.context import Context
from tca_asp.data.crosses import Crosses, of_cells
from tca_asp.files.format import Fit, Format
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source
from tca_asp.names.spelling import tidy

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def recognise(source: Source) -> Fit:
    is_xml = "".join(source.head[:1]).startswith(("<?xml", "<ConceptualSystem"))
    return Fit.SIGNATURE if is_xml else Fit.NONE


def read(source: Source) -> Crosses:
    from defusedxml.ElementTree import fromstring

    if len(source.data) > limits.XML_BYTES:
        raise TooLarge(f"the XML is past the limit of {limits.XML_BYTES >> 20} MB")
    try:
        root = fromstring(source.text().lstrip(), forbid_dtd=True)
    except ElementTree.ParseError as error:
        raise TcaError(f"this is not well-formed XML: {error}") from None
    except TcaError:
        raise
    except ValueError:
        raise TcaError(
            "XML with a DTD or entities is refused, as it can expand without bound"
        ) from None
    contexts = root.findall("Contexts/Context")
    numbers = [str(number) for number in range(1, len(contexts) + 1)]
    if not contexts:
        raise TcaError("this is not a ConExp file: it has no Context element")
    if (source.sheet or ("1" if len(contexts) == 1 else "")) not in numbers:
        raise TcaError(
            Message("the file has {} contexts; choose one with {sheet:N}", len(contexts))
        )
    context = contexts[int(source.sheet or 1) - 1]
    attributes, objects = context.findall("Attributes/Attribute"), context.findall("Objects/Object")
    columns = {attribute.get("Identifier"): at for at, attribute in enumerate(attributes)}
    if len(columns) < len(attributes):
        raise TcaError("two attributes have the same Identifier")
    limits.check_cells(len(objects), len(attributes))
    has = np.zeros((len(objects), len(attributes)), bool)
    for row, element in zip(has, objects):
        for cross in element.iterfind("Intent/HasAttribute"):
            if (identifier := cross.get("AttributeIdentifier")) not in columns:
                raise TcaError(f"an object has the undeclared attribute {quoted(str(identifier))}")
            row[columns[identifier]] = True
    names = ([tidy(each.findtext("Name", "")) for each in side] for side in (objects, attributes))
    return of_cells(next(names), next(names), has, origin=source.origin("ConExp"))


def write(context: Context, path: PathName) -> None:
    for name in filter(_NOT_XML.search, (*context.objects, *context.attributes)):
        raise TcaError(f"XML cannot hold the control character in {quoted(name)}")
    add = ElementTree.SubElement
    root = ElementTree.Element("ConceptualSystem")
    add(root, "Version", MajorNumber="1", MinorNumber="0")
    body = add(add(root, "Contexts"), "Context", Identifier="0", Type="Binary")
    attributes, objects = add(body, "Attributes"), add(body, "Objects")
    for at, name in enumerate(context.attributes):
        add(add(attributes, "Attribute", Identifier=str(at)), "Name").text = name
    for name, row in zip(context.objects, context.has):
        element = add(objects, "Object")
        add(element, "Name").text = name
        intent = add(element, "Intent")
        for column in np.flatnonzero(row):
            add(intent, "HasAttribute", AttributeIdentifier=str(column))
    add(root, "RecalculationPolicy", Value="Clear")
    add(root, "Lattices")  # ConExp opens no file without it.
    ElementTree.indent(root)
    with text_output(path) as file:
        file.write(
            f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
        )


FORMAT = Format("cex", (".cex",), read, recognise, write=write, takes=("charset", "sheet"))
