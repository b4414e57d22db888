% Object-oriented concepts (Yao): the attributes that only these objects have, and the
% objects that have at least one of those attributes.
%
%   tca concepts example:mixed --encoding examples/variants/object-oriented.lp

% An object is in the extent if it has some attribute of the intent.
extent(Object) :- intent(Attribute), has(Object, Attribute).

% An attribute is in the intent unless an object outside the extent has it.
intent(Attribute) :- attribute(Attribute), not escapes(Attribute).
escapes(Attribute) :- has(Object, Attribute), not extent(Object).

#show extent/1.
#show intent/1.
