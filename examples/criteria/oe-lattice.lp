% The discernibility matrix of the OE lattice: every extent stays one.
%
%   tca reducts example:mixed --encoding examples/criteria/oe-lattice.lp
%   tca encodings check examples/criteria/oe-lattice.lp --preserve lattice --kind oe

% Each attribute generates two extents: who has it, and who lacks it.
generator(has(Attribute); lacks(Attribute)) :- attribute(Attribute).
in(Object, has(Attribute)) :- has(Object, Attribute).
in(Object, lacks(Attribute)) :- lacks(Object, Attribute).
of(has(Attribute), Attribute; lacks(Attribute), Attribute) :- attribute(Attribute).

inside(Small, Large) :- generator(Small), generator(Large), in(Object, Large) : in(Object, Small).

% An object outside such an extent must stay outside one that contains it.
discerns((Small, Object), Attribute) :-
    inside(Small, Large), of(Large, Attribute), object(Object), not in(Object, Large).
