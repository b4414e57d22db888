% The discernibility matrix of dominance: each object keeps the worst class of those that
% dominate it, and the best class of those that it dominates.
% Exact for all ordered tables under --relation dominance, also with missing cells.
%
%   tca reducts example:pupils --encoding dominance.lp --relation dominance --order 'bad<medium<good'
%   tca encodings check dominance.lp --relation dominance --preserve generalized-decision

% A column keeps an object from dominating another if it is worse there.
worse(Object, Other, Column) :-
    rank(Object, Column, Rank), rank(Other, Column, OtherRank), Rank < OtherRank.

% A column without ranks must be equal.
worse(Object, Other, Column) :-
    value(Object, Column, Value), not rank(Object, Column, _),
    value(Other, Column, OtherValue), Value != OtherValue.

% An object dominates another if it is worse in no column.
dominates(Object, Other) :- object(Object), object(Other), not worse(Object, Other, _).

% These two bounds on its class are its generalized decision.
lowest(Object, Least) :-
    object(Object), Least = #min { Rank : dominates(Other, Object), class_rank(Other, Rank) }.
highest(Object, Most) :-
    object(Object), Most = #max { Rank : dominates(Object, Other), class_rank(Other, Rank) }.

% No new dominance may lower the one bound, or raise the other.
discerns((Object, Other), Column) :-
    worse(Object, Other, Column), class_rank(Object, Rank), lowest(Other, Least), Rank < Least.
discerns((Object, Other), Column) :-
    worse(Object, Other, Column), class_rank(Other, Rank), highest(Object, Most), Rank > Most.
