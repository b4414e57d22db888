% The discernibility matrix of consistency: the smallest condition extent around each decision extent.
% Exact for all contexts, also with unknown cells, and for each kind.
% It lists the decision extents, which for OE double with each class.
%
%   tca reducts example:decision-context --encoding consistency.lp --kind oe
%   tca encodings check consistency.lp --preserve consistency --kind oe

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

% The decision extents are all items, and what the decisions' literals cut from those, in rising order.
extent(all, #inf).
extent(cut(Extent, Literal), Literal) :-
    extent(Extent, Last), literal(Literal, Attribute), decision(Attribute), Last < Literal,
    in(Item, Extent), not holds(Item, Literal).
in(Item, all) :- item(Item).
in(Item, cut(Extent, Literal)) :- extent(cut(Extent, Literal), _), in(Item, Extent), holds(Item, Literal).

% An item that misses a condition's literal which the whole extent shares must still miss one.
unshared(Extent, Literal) :- in(Item, Extent), literal(Literal, _), not holds(Item, Literal).
discerns((Extent, Item), Attribute) :-
    extent(Extent, _), literal(Literal, Attribute), not decision(Attribute),
    not unshared(Extent, Literal), item(Item), not holds(Item, Literal).
