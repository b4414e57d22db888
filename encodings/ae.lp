% Attribute-induced (AE) concepts: a set of attributes, the objects that have them all,
% and the objects that lack them all.
%
% Input:  object/1, attribute/1, has/2, unknown/2.
% Output: positive/1 and negative/1 (objects), intent/1 (attributes).

% An object lacks an attribute only if it is known not to have it.
may_have(Object, Attribute) :- has(Object, Attribute).
may_have(Object, Attribute) :- unknown(Object, Attribute).

% An attribute is in the intent if every positive object has it and every negative one lacks it.
intent(Attribute) :- attribute(Attribute), not excluded(Attribute).
excluded(Attribute) :- positive(Object), attribute(Attribute), not has(Object, Attribute).
excluded(Attribute) :- negative(Object), may_have(Object, Attribute).

% An object is positive if it has every attribute of the intent.
positive(Object) :- object(Object), not misses_some(Object).
misses_some(Object) :- intent(Attribute), object(Object), not has(Object, Attribute).

% An object is negative if it lacks every attribute of the intent.
negative(Object) :- object(Object), not may_have_some(Object).
may_have_some(Object) :- intent(Attribute), may_have(Object, Attribute).

#show positive/1.
#show negative/1.
#show intent/1.
