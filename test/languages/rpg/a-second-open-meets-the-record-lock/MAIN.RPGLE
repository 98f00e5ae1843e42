**FREE
dcl-f lines usage(*update) keyed;
dcl-f again usage(*update) keyed extdesc('LINES') extfile(*extdesc) rename(line : other) prefix(o_);
chain (1 : 1) line;
chain(n) (1 : 1) other;
dsply %found;
chain(e) (1 : 1) other;
dsply %char(%status);
unlock lines;
chain(e) (1 : 1) other;
dsply (%error + %char(o_amount));
*inlr = *on;
