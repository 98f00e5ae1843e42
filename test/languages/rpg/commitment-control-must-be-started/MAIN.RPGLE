**FREE
dcl-f accounts usage(*update) keyed usropn commit(guarded);
commit(e);
dsply %char(%status);
rolbk(e);
dsply %char(%status);
guarded = *on;
open(e) accounts;
dsply %char(%status);
guarded = *off;
open accounts;
dsply %open(accounts);
*inlr = *on;
