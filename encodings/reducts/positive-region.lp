% The discernibility matrix of the positive region: the objects whose class is certain.
% Exact for all tables, at epsilon 0.
%
%   tca reducts example:cars --encoding positive-region.lp
%   tca encodings check positive-region.lp --preserve positive-region

% An object's rivals are those of another class.
rivals(Object, Other) :- class(Object, Class), object(Other), not class(Other, Class).

% A column tells an object from a rival if it has a value there that the rival cannot match.
tells(Object, Other, Column) :-
    rivals(Object, Other), value(Object, Column, Value),
    not value(Other, Column, Value), not dont_care(Other, Column).

% An object is in the boundary if no column tells it from some rival.
boundary(Object) :- rivals(Object, Other), not tells(Object, Other, _).

% Every other object must stay apart from all its rivals.
discerns((Object, Other), Column) :- tells(Object, Other, Column), not boundary(Object).
