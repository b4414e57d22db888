% The discernibility matrix of the blocks: the maximal sets of objects that agree in pairs.
% Exact for all tables. It reads no class, so no decision is guessed.
%
%   tca reducts example:cars --encoding blocks.lp
%   tca encodings check blocks.lp --preserve blocks

% Two objects disagree in a column if they have different values there. A * cell has none.
disagree(Object, Other, Column) :-
    value(Object, Column, Value), value(Other, Column, OtherValue), Value != OtherValue.

% A lost cell agrees with nothing.
disagree(Object, Other, Column; Other, Object, Column) :- lost(Object, Column), object(Other).

% The blocks stay exactly if all objects that disagree still do.
discerns((Object, Other), Column) :- disagree(Object, Other, Column), Object != Other.
