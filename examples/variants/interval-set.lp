% Interval-set concepts of an incomplete context (a set of objects, and an interval of attribute
% sets): the objects surely share the lower bound, and may share the upper one.
%
%   tca concepts example:flu --encoding examples/variants/interval-set.lp

% An attribute is in the lower bound if every object of the extent is known to have it.
lower(Attribute) :- attribute(Attribute), not doubtful(Attribute).
doubtful(Attribute) :- extent(Object), attribute(Attribute), not has(Object, Attribute).

% It is in the upper bound unless one of them is known to lack it.
upper(Attribute) :- attribute(Attribute), not refuted(Attribute).
refuted(Attribute) :- extent(Object), lacks(Object, Attribute).

% An object is in the extent if it has all of the lower bound, and may have all of the upper.
extent(Object) :- object(Object), not excluded(Object).
excluded(Object) :- lower(Attribute), object(Object), not has(Object, Attribute).
excluded(Object) :- upper(Attribute), lacks(Object, Attribute).

#show extent/1.
#show lower/1.
#show upper/1.
