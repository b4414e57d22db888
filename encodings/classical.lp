% Classical concepts: a set of objects, and everything that they all have.
%
% Input:  object/1, attribute/1, has/2 (an unknown cell counts as not had).
% Output: extent/1, intent/1.

% An object is in the extent unless it misses an attribute of the intent.
extent(Object) :- object(Object), not excluded(Object).
excluded(Object) :- intent(Attribute), object(Object), not has(Object, Attribute).

% An attribute is in the intent unless an object of the extent misses it.
intent(Attribute) :- attribute(Attribute), not unshared(Attribute).
unshared(Attribute) :- extent(Object), attribute(Attribute), not has(Object, Attribute).

#show extent/1.
#show intent/1.
