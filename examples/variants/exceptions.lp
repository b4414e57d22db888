% Concepts that tolerate exceptions: maximal rectangles in which at most k cells are not crosses.
%
%   tca concepts example:mixed --encoding examples/variants/exceptions.lp --const k=2

#const k = 1.

{ extent(Object) } :- object(Object).
{ intent(Attribute) } :- attribute(Attribute).

% The rectangle has at most k gaps.
gap(Object, Attribute) :- extent(Object), intent(Attribute), not has(Object, Attribute).
:- #count { Object, Attribute : gap(Object, Attribute) } > k.

% One object more, or one attribute more, would bring too many.
:- object(New), not extent(New),
   #count { O, A : gap(O, A); New, A : intent(A), not has(New, A) } <= k.
:- attribute(New), not intent(New),
   #count { O, A : gap(O, A); O, New : extent(O), not has(O, New) } <= k.

#show extent/1.
#show intent/1.
