% Object-induced (OE) concepts: a set of objects, everything that they all have,
% and everything that they all lack.
%
% Input:  object/1, attribute/1, has/2, unknown/2.
% Output: extent/1 (objects), positive/1 and negative/1 (attributes).

% An object lacks an attribute only if it is known not to have it.
may_have(Object, Attribute) :- has(Object, Attribute).
may_have(Object, Attribute) :- unknown(Object, Attribute).

% An object is in the extent if it has every positive attribute and lacks every negative one.
extent(Object) :- object(Object), not excluded(Object).
excluded(Object) :- positive(Attribute), object(Object), not has(Object, Attribute).
excluded(Object) :- negative(Attribute), may_have(Object, Attribute).

% An attribute is positive if every object of the extent has it.
positive(Attribute) :- attribute(Attribute), not not_all_have(Attribute).
not_all_have(Attribute) :- extent(Object), attribute(Attribute), not has(Object, Attribute).

% An attribute is negative if every object of the extent lacks it.
negative(Attribute) :- attribute(Attribute), not not_all_lack(Attribute).
not_all_lack(Attribute) :- extent(Object), may_have(Object, Attribute).

#show extent/1.
#show positive/1.
#show negative/1.
