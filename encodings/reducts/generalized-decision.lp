% The discernibility matrix of the generalized decision: the classes that meet each granule.
% Exact for all tables.
%
%   tca reducts example:cars --encoding generalized-decision.lp
%   tca encodings check generalized-decision.lp --preserve generalized-decision

% A column tells an object from another if it has a value there that the other cannot match.
tells(Object, Other, Column) :-
    value(Object, Column, Value), object(Other),
    not value(Other, Column, Value), not dont_care(Other, Column).

% An object's granule, its characteristic set, holds those that no column tells it from.
granule(Object, Other) :- object(Object), object(Other), not tells(Object, Other, _).

% A class is possible for an object if it meets its granule.
possible(Object, Class) :- granule(Object, Other), class(Other, Class).

% No object of another class may enter the granule.
discerns((Object, Other), Column) :-
    tells(Object, Other, Column), class(Other, Class), not possible(Object, Class).
