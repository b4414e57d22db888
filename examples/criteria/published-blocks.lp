% Paper 4's discernibility function for the upper distribution. With * cells its Theorem 5 is false:
%
%   tca reducts example:cars --encoding examples/criteria/published-blocks.lp --beta 0.6
%   tca encodings check examples/criteria/published-blocks.lp --preserve upper --beta 0.7

block(Block) :- block(Block, _).
size(Block, Size) :- block(Block), Size = #count{Object : block(Block, Object)}.

% An object is in a class's upper approximation if the class has over 1 - beta of one of its blocks.
enough(Block, Class) :-
    size(Block, Size), class(_, Class), beta_fraction(Above, Below),
    #sum{Below, Object : block(Block, Object), class(Object, Class)} > (Below - Above) * Size.
upper(Object, Class) :- block(Block, Object), enough(Block, Class).

% A block is labelled with the classes whose approximation contains it.
label(Block, Class) :- block(Block), class(_, Class), upper(Object, Class) : block(Block, Object).
differ(One, Two; Two, One) :- label(One, Class), block(Two), not label(Two, Class).

% A block has its members' known value in a column. A lost cell agrees with nothing.
takes(Block, Column, Value) :- block(Block, Object), value(Object, Column, Value).
apart(One, Two, Column) :- differ(One, Two), block(One, Object), lost(Object, Column).
apart(One, Two, Column) :-
    differ(One, Two), takes(One, Column, Value), takes(Two, Column, Other), Value != Other.

discerns((One, Two), Column) :- apart(One, Two, Column), One > Two.
discerns((One, Two), Column) :- apart(Two, One, Column), One > Two.
