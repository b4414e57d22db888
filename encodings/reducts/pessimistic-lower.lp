% The discernibility matrix of the pessimistic lower distribution: that approximation of every class.
% Exact for tables without * cells, at any beta. Cells may be lost.
%
%   tca reducts example:weather --encoding pessimistic-lower.lp --beta 0.7
%   tca encodings check pessimistic-lower.lp --preserve pessimistic-lower --beta 0.7

% Only without * cells are the blocks a partition.
:- dont_care(_, _).

size(Block, Size) :- block(Block, _), Size = #count { Object : block(Block, Object) }.
members(Block, Class, Count) :-
    size(Block, _), class(_, Class),
    Count = #count { Object : block(Block, Object), class(Object, Class) }.

% An object is in a class's lower approximation unless the class has under beta of one of its blocks.
lower(Object, Class) :- object(Object), class(_, Class), not doubtful(Object, Class).
doubtful(Object, Class) :-
    block(Block, Object), members(Block, Class, Count), size(Block, Size),
    beta_fraction(Numerator, Denominator), Count * Denominator < Numerator * Size.

% Two objects agree in a column if they have the same value. A lost cell agrees with nothing.
agree(Object, Other, Column) :- value(Object, Column, Value), value(Other, Column, Value).

% Objects must stay apart if an approximation holds one and not the other.
differ(Object, Other; Other, Object) :- lower(Object, Class), object(Other), not lower(Other, Class).
discerns((Object, Other), Column) :-
    differ(Object, Other), column(Column), not agree(Object, Other, Column).
