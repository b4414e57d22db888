% The discernibility matrix of the three regions of every class.
% Exact for tables without gaps, at any thresholds.
%
%   tca reducts example:weather --encoding regions.lp --thresholds 0.75,0.4
%   tca encodings check regions.lp --preserve regions --thresholds 0.6,0.3

% The thresholds, which --thresholds or --losses sets.
#const alpha_numerator = 1. #const alpha_denominator = 1.
#const beta_numerator = 0. #const beta_denominator = 1.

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

% An object is positive for a class with at least alpha of its granule, and negative with at most beta.
region(Object, Class, positive) :-
    members(Object, Class, Count), size(Object, Size), Count * alpha_denominator >= alpha_numerator * Size.
region(Object, Class, negative) :-
    members(Object, Class, Count), size(Object, Size), Count * beta_denominator <= beta_numerator * Size.

% Granules must not merge if they lie in different regions. The boundary is what these two leave.
differ(Object, Other; Other, Object) :-
    region(Object, Class, Region), object(Other), not region(Other, Class, Region).
discerns((Object, Other), Column) :- differ(Object, Other), tells(Object, Other, Column).
