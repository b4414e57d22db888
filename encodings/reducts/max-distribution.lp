% The discernibility matrix of the maximum distribution: the most frequent classes of each granule.
% Exact for tables without gaps.
%
%   tca reducts example:weather --encoding max-distribution.lp
%   tca encodings check max-distribution.lp --preserve max-distribution

% Only without gaps are the granules a partition.
:- dont_care(_, _).
:- lost(_, _).

% An object's granule holds those that no column tells it from.
tells(Object, Other, Column) :-
    value(Object, Column, Value), object(Other), not value(Other, Column, Value).
granule(Object, Other) :- object(Object), object(Other), not tells(Object, Other, _).

% So many of the granule belong to a class.
members(Object, Class, Count) :-
    object(Object), class(_, Class),
    Count = #count { Other : granule(Object, Other), class(Other, Class) }.

% A class is most frequent unless another has more of the granule.
most_frequent(Object, Class) :- members(Object, Class, _), not beaten(Object, Class).
beaten(Object, Class) :- members(Object, Class, Count), members(Object, _, More), More > Count.

% Granules must not merge if a class is most frequent in only one of them.
differ(Object, Other; Other, Object) :-
    most_frequent(Object, Class), object(Other), not most_frequent(Other, Class).
discerns((Object, Other), Column) :- differ(Object, Other), tells(Object, Other, Column).
