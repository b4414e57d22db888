% Three-way property-oriented concepts: what some of these objects has, what some of them lacks,
% and the objects that have and lack nothing else.
%
%   tca concepts example:mixed --encoding examples/variants/three-way-property-oriented.lp

some_have(Attribute) :- extent(Object), has(Object, Attribute).
some_lack(Attribute) :- extent(Object), lacks(Object, Attribute).

extent(Object) :- object(Object), not escapes(Object).
escapes(Object) :- has(Object, Attribute), not some_have(Attribute).
escapes(Object) :- lacks(Object, Attribute), not some_lack(Attribute).

#show extent/1.
#show some_have/1.
#show some_lack/1.
