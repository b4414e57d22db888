% Three-way object-oriented concepts: the attributes that only these objects have, those that only
% they lack, and the objects that have one of the former or lack one of the latter.
%
%   tca concepts example:mixed --encoding examples/variants/three-way-object-oriented.lp

extent(Object) :- only_had(Attribute), has(Object, Attribute).
extent(Object) :- only_lacked(Attribute), lacks(Object, Attribute).

only_had(Attribute) :- attribute(Attribute), not had_outside(Attribute).
had_outside(Attribute) :- has(Object, Attribute), not extent(Object).

only_lacked(Attribute) :- attribute(Attribute), not lacked_outside(Attribute).
lacked_outside(Attribute) :- lacks(Object, Attribute), not extent(Object).

#show extent/1.
#show only_had/1.
#show only_lacked/1.
