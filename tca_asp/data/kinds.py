"""The kinds of concept, and the sides that their concepts have."""

from collections.abc import Sequence
from itertools import compress

from tca_asp.base.errors import Choice, TcaError, check_choice
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags
from tca_asp.names.names import Signed


class Kind(Choice):
    """A kind of concept. Functions also take its name as plain text."""

    OE = "oe"
    AE = "ae"
    CLASSICAL = "classical"
    MERGED = "merged"
    CENTRAL = "central"

    @property
    def extent_parts(self) -> tuple[str, ...]:
        """The predicates of an answer's extent. With two, it has a positive and a negative part."""
        return ("positive", "negative") if self in (Kind.AE, Kind.MERGED) else ("extent",)

    @property
    def intent_parts(self) -> tuple[str, ...]:
        if self is Kind.OE:
            return "positive", "negative"
        return ("intent", "contrary") if self is Kind.MERGED else ("intent",)

    @property
    def shown(self) -> str:
        """Its name in prose."""
        return self.upper() if self in (Kind.OE, Kind.AE) else str(self)


LATTICE_KINDS = (Kind.OE, Kind.AE, Kind.CLASSICAL)
"""The others give ordered sets without meet and join."""


def lattice_kind(kind: Kind | str | None) -> Kind:
    """A kind whose concepts form a lattice; by default OE."""
    check_choice(kind or Kind.OE, "kind", LATTICE_KINDS)
    return Kind(kind or Kind.OE)


def implication_kind(kind: Kind | str | None, classical: bool | None) -> Kind | None:
    """The kind that either parameter asks for, if one does. Implications have only two."""
    flagged = None if classical is None else Kind.CLASSICAL if classical else Kind.OE
    if kind is None:
        return flagged
    check_choice(kind, "kind", (Kind.OE, Kind.CLASSICAL))
    if flagged not in (None, kind):
        raise TcaError(Message("{kind:{}} contradicts {classical:{}}", kind, classical))
    return Kind(kind)


def signed(names: Sequence[str], flags: Flags) -> Signed:
    """The names of flags for all names and then, if there are more flags, for their negations."""
    chosen = flags.tolist()
    return Signed(tuple(compress(names, chosen)), tuple(compress(names, chosen[len(names) :])))
