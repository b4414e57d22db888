% Merged (OAE) concepts: an AE concept in which one side of the extent alone determines the
% intent, together with what that side shares under the opposite sign.
%
% Input:  object/1, attribute/1, has/2, lacks/2.
% Output: positive/1 and negative/1 (objects), intent/1 and contrary/1 (attributes).

% The positive objects have the whole intent, and the negative objects lack the whole of it.
positive(Object) :- object(Object), not misses_some(Object).
misses_some(Object) :- intent(Attribute), object(Object), not has(Object, Attribute).
negative(Object) :- object(Object), not may_have_some(Object).
may_have_some(Object) :- intent(Attribute), object(Object), not lacks(Object, Attribute).

% Seen from the lacking side, having and lacking change places.
side(having; lacking).
member(having, Object) :- positive(Object).
member(lacking, Object) :- negative(Object).
agrees(having, Object, Attribute) :- has(Object, Attribute).
agrees(lacking, Object, Attribute) :- lacks(Object, Attribute).
opposes(having, Object, Attribute) :- lacks(Object, Attribute).
opposes(lacking, Object, Attribute) :- has(Object, Attribute).

% The intent is the attributes on which the members of both sides agree.
intent(Attribute) :- attribute(Attribute), not disagreed(_, Attribute).
disagreed(Side, Attribute) :-
    member(Side, Object), attribute(Attribute), not agrees(Side, Object, Attribute).

% The concept arises on one side, whose members agree on nothing beyond the intent.
1 { arises(Side) : side(Side) } 1.
agrees_on_more(Side) :-
    side(Side), attribute(Attribute), not disagreed(Side, Attribute), not intent(Attribute).
:- arises(Side), agrees_on_more(Side).

% The contrary attributes are those that all members of that side oppose.
contrary(Attribute) :- arises(Side), attribute(Attribute), not unopposed(Side, Attribute).
unopposed(Side, Attribute) :-
    member(Side, Object), attribute(Attribute), not opposes(Side, Object, Attribute).

% A concept that arises alike on both sides counts once.
sides_differ :- side(Side), unopposed(_, Attribute), not unopposed(Side, Attribute).
:- arises(lacking), not agrees_on_more(having), not sides_differ.

#show positive/1.
#show negative/1.
#show intent/1.
#show contrary/1.
