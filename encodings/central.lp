% Central concepts: classical concepts whose conditions make their decisions certain.
%
% Input:  object/1, attribute/1, decision/1 (the attributes that are decisions),
%         has/2, unknown/2 (a don't-care cell, which may match any condition).
% Output: extent/1, intent/1.

% The extent is the objects that have the whole intent, and the intent is all that they share.
extent(Object) :- object(Object), not excluded(Object).
excluded(Object) :- intent(Attribute), object(Object), not has(Object, Attribute).
intent(Attribute) :- attribute(Attribute), not unshared(Attribute).
unshared(Attribute) :- extent(Object), attribute(Attribute), not has(Object, Attribute).

% The concept is comprehensive: it has an object, a condition and a decision.
:- not extent(_).
:- #count { Attribute : intent(Attribute), not decision(Attribute) } = 0.
:- #count { Attribute : intent(Attribute), decision(Attribute) } = 0.

% An object may match the conditions unless it is known to miss one.
mismatch(Object) :-
    intent(Attribute), not decision(Attribute),
    object(Object), not has(Object, Attribute), not unknown(Object, Attribute).

% The concept is central: every object that may match its conditions has its decisions.
:- object(Object), not mismatch(Object),
   intent(Attribute), decision(Attribute), not has(Object, Attribute).

#show extent/1.
#show intent/1.
