% The discernibility matrix of the granules: the smallest extent of each item stays.
% Exact for all contexts, also with unknown cells, and for each kind.
%
%   tca reducts example:mixed --encoding granules.lp --kind oe
%   tca encodings check granules.lp --preserve granules --kind oe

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

% Another item is outside that extent if it misses one of the item's literals, and must stay outside.
discerns((Item, Other), Attribute) :-
    holds(Item, Literal), literal(Literal, Attribute), item(Other), not holds(Other, Literal).
