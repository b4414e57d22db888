% The discernibility matrix of the concept lattice: every extent stays one.
% Exact for all contexts, also with unknown cells, and for each kind.
%
%   tca reducts example:mixed --encoding lattice.lp --kind oe
%   tca encodings check lattice.lp --preserve lattice --kind oe

% The kind of concept, which --kind sets.
#const kind = oe.
:- kind != oe, kind != ae, kind != classical.

% Extents consist of items: the objects and, for AE, their negations.
item(Object) :- object(Object).
item(no(Object)) :- object(Object), kind = ae.

% Intents consist of literals: the attributes and, for OE, their negations.
literal(Attribute, Attribute) :- attribute(Attribute).
literal(no(Attribute), Attribute) :- attribute(Attribute), kind = oe.

% A negation holds only where the attribute is known to be lacking.
holds(Object, Attribute) :- has(Object, Attribute).
holds(Object, no(Attribute)) :- lacks(Object, Attribute), kind = oe.
holds(no(Object), Attribute) :- lacks(Object, Attribute), kind = ae.

% Each literal generates an extent, and all others are intersections of those.
implies(Literal, Other) :-
    literal(Literal, _), literal(Other, _), holds(Item, Other) : holds(Item, Literal).

% An item outside such an extent must stay outside one that contains it.
discerns((Literal, Item), Attribute) :-
    implies(Literal, Other), literal(Other, Attribute), item(Item), not holds(Item, Other).
