% Minimal generators: sets of attributes in which each one narrows the extent.
%
%   tca concepts example:mixed --encoding examples/variants/minimal-generators.lp

% The intent is any set of attributes, and the extent is the objects that have them all.
{ intent(Attribute) } :- attribute(Attribute).
misses(Object, Attribute) :- intent(Attribute), object(Object), not has(Object, Attribute).
extent(Object) :- object(Object), not misses(Object, _).

% Each attribute is needed: it is the only one that some object misses.
needed(Attribute) :- misses(Object, Attribute), #count { Any : misses(Object, Any) } = 1.
:- intent(Attribute), not needed(Attribute).

#show extent/1.
#show intent/1.
