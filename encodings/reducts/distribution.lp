% The discernibility matrix of the distribution: each class's share of each granule.
% Exact for tables without gaps.
%
%   tca reducts example:weather --encoding distribution.lp
%   tca encodings check distribution.lp --preserve distribution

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
size(Object, Size) :- object(Object), Size = #count { Other : granule(Object, Other) }.

% Two granules differ if some class has not the same share of both.
differ(Object, Other) :-
    members(Object, Class, Count), size(Object, Size),
    members(Other, Class, OtherCount), size(Other, OtherSize), Count * OtherSize != OtherCount * Size.

% Such granules must not merge.
discerns((Object, Other), Column) :- differ(Object, Other), tells(Object, Other, Column).
