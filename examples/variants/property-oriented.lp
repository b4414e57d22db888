% Property-oriented concepts (Düntsch and Gediga): everything that some of these objects
% has, and the objects that have nothing else.
%
%   tca concepts example:mixed --encoding examples/variants/property-oriented.lp

% An attribute is in the intent if some object of the extent has it.
intent(Attribute) :- extent(Object), has(Object, Attribute).

% An object is in the extent unless it has an attribute outside the intent.
extent(Object) :- object(Object), not escapes(Object).
escapes(Object) :- has(Object, Attribute), not intent(Attribute).

#show extent/1.
#show intent/1.
