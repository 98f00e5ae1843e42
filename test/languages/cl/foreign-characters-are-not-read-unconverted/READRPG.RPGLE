**FREE
dcl-f GERMAN disk(4);
dcl-ds record len(4) end-ds;
read GERMAN record;
dsply record;
*inlr = *on;
