% The discernibility matrix of the dependency degree: the number of objects whose class is certain.
% Exact for all tables, at beta 1. Below that, one object can make up for another, and no matrix is.
%
%   tca reducts example:cars --encoding dependency.lp
%   tca encodings check dependency.lp --preserve dependency

% A column tells an object from another if it has a value there that the other cannot match.
tells(Object, Other, Column) :-
    value(Object, Column, Value), object(Other),
    not value(Other, Column, Value), not dont_care(Other, Column).

% An object's granule, its characteristic set, holds those that no column tells it from.
granule(Object, Other) :- object(Object), object(Other), not tells(Object, Other, _).

% An object counts unless its granule holds one of another class.
counts(Object) :- object(Object), not uncertain(Object).
uncertain(Object) :- granule(Object, Other), class(Object, Class), not class(Other, Class).

% With fewer columns no new object counts, so the number stays only if each that counts still does.
discerns((Object, Other), Column) :-
    tells(Object, Other, Column), counts(Object), class(Object, Class), not class(Other, Class).
